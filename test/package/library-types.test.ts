// The dtype that `viewOf` infers from other libraries' own declarations. Each line of the program states it.
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { PROJECT } from "../runtimes/programs.js";

const PROGRAM = `
import type { NDArray } from "numpy-ts";
import type { Tensor, TypedTensor } from "onnxruntime-common";
import type { PyBufferView } from "pyodide/ffi";
import type { typedndarray, complex64ndarray } from "@stdlib/types/ndarray";
import type { Chunk } from "zarrita";
import { type View, viewOf } from "restride";
import { typeOf } from "./programs/typed/expect.js";
declare function some<T>(): T;

typeOf(viewOf(some<ImageData>())).is<View<"uint8">>();
typeOf(viewOf(some<Chunk<"int16">>())).is<View<"int16">>();
typeOf(viewOf(some<Chunk<"uint8" | "float32">>())).is<View<"uint8" | "float32">>();
typeOf(viewOf(some<Chunk<"bool">>())).is<View>();
typeOf(viewOf(some<TypedTensor<"float32">>())).is<View<"float32">>();
typeOf(viewOf(some<TypedTensor<"float16">>())).is<View<"float16">>();
typeOf(viewOf(some<TypedTensor<"bool">>())).is<View<"bool">>();
typeOf(viewOf(some<Tensor>())).is<View>();
typeOf(viewOf(some<NDArray<"complex64">>())).is<View<"complex64">>();
typeOf(viewOf(some<PyBufferView>())).is<View>();
typeOf(viewOf(some<typedndarray<number>>())).is<View>();
viewOf(some<complex64ndarray>()).dtype === "complex64";
`;

test("viewOf infers a dtype from the declarations of the real libraries, and none that could be wrong", () => {
  const file = join(PROJECT, "test/package/libraries.ts");
  const options = { strict: true, module: ts.ModuleKind.Preserve, target: ts.ScriptTarget.ES2022, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path === file ? PROGRAM : ts.sys.readFile(path));
  const program = ts.createProgram([file, join(PROJECT, "node_modules/@stdlib/types/index.d.ts")], options, host);
  expect(ts.formatDiagnostics(program.getSemanticDiagnostics(program.getSourceFile(file)), host)).toBe("");
});
