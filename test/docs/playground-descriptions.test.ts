// What the playground makes of a text, without a browser.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { CONSTANT } from "../../docs/playground/describe/description.js";
import { describe } from "../../docs/playground/describe/index.js";
import { Lines } from "../../docs/playground/draw/lines.js";
import { EXAMPLES } from "../../docs/playground/examples.js";
import { range } from "../helpers.js";
import { PROJECT, withFolder } from "../runtimes/programs.js";
import { moduleOf } from "./blocks.js";

const asText = (json: unknown) => (typeof json === "string" ? json : JSON.stringify(json));
const traceOf = (json: unknown) => [...describe(asText(json)).trace()];
const MATRIX = { view: { shape: [2, 3] } };

test.for([
  [{ ...MATRIX, flip: 0 }, [3, 4, 5, 0, 1, 2]],
  [{ ...MATRIX, flip: [0, 1] }, [5, 4, 3, 2, 1, 0]],
  [{ ...MATRIX, reshape: [3, 2], transpose: [] }, [0, 2, 4, 1, 3, 5]],
  [{ ...MATRIX, slice: 1, broadcastTo: [2, 3] }, [3, 4, 5, 3, 4, 5]],
  [{ view: { shape: [2, 3], order: "F", lowerBounds: [1, 1] }, section: [2, [1, 3, 2]] }, [1, 5]],
  [{ view: { dtype: "uint16", shape: [2, 2], byteStrides: [-16, 2] } }, [16, 17, 18, 19, 0, 1, 2, 3]],
  [{ view: { dtype: "uint16", shape: [2], strides: [-2], byteOffset: 5 } }, [5, 6, 1, 2]],
  [{ view: { dtype: "uint16", shape: [2], byteOrder: "big" } }, [1, 0, 3, 2]],
  [{ view: { dtype: "bool", shape: [3] }, flip: [] }, [2, 1, 0]],
  [{ view: { shape: [] } }, [0]],
  [{ view: { shape: [0, 3], strides: [-5, 1] } }, []],
  [{ kind: "indexedBlock", type: "uint8", displacements: [2 ** 24 + 258, 0, 65536] }, [2 ** 24 + 258, 0, 65536]],
  ['"int16"', [0, 1]],
])("%j takes its bytes from %j", ([json, positions]) => {
  expect(traceOf(json)).toEqual(positions);
});

test.for([
  ["{", "This is not JSON: "],
  ["[1]", /must be an object with one of the keys kind, view.*, got \[1\]$/],
  [{ shape: [2] }, 'got the keys ["shape"]'],
  [{ view: 5 }, /^`view` must be an object of options.*, got 5$/],
  [{ view: {} }, /^`view.shape` must be a list of lengths.*, got nothing$/],
  [{ view: { shape: [-1, 2] } }, /^`view.shape` .* got \[-1,2\]$/],
  [{ view: { shape: [2], stride: [1] } }, /^At `view`: .*stride\b/],
  [{ view: { shape: [2], dtype: "int" } }, /`dtype` .* got "int"/],
  [{ view: { shape: [2, 2], byteStrides: [1] } }, /`byteStrides` .* 2 axes, got 1/],
  [{ view: { shape: [5], byteStrides: [-16], byteOffset: 8 } }, /^`view.byteOffset` .* at least 64, since .*, got 8$/],
  [{ view: { shape: [1e5, 1e5] } }, "With `view` the data takes 10000000000 bytes"],
  [{ kind: "vector", type: "uint8", count: 2, stride: 1e12 }, "the data takes 1000000000001 bytes"],
  [{ ...MATRIX, flip: 2 }, /^At `flip`: .* got 2/],
  [{ ...MATRIX, reshape: [4, 2] }, /^At `reshape`: .* got \[4, 2\]/],
  [{ ...MATRIX, constructor: [] }, "`constructor` is not known here"],
  ['{ "view": { "shape": [2] }, "flip": 0, "fl\\u0069p": 0 }', "`flip` may be given once"],
])("%j is refused", ([json, message]) => {
  expect(() => describe(asText(json))).toThrow(message);
});

test("a key may come again in another object, or inside a string", () => {
  const fields = [
    { type: "uint8", name: '{"type":' },
    { type: "uint8", name: "type" },
  ];
  expect(traceOf({ kind: "struct", fields })).toEqual([0, 1]);
});

test("three or more rows of gaps fold into one line, and every address has a line", () => {
  const lines = new Lines([-16, 32, 96], -20, 1e12, 16);
  const expected = [-32, -16, 0, 16, 32, "48 folded", 96, "112 folded"];
  expect(lines.page(0).map(({ start, isFold }) => (isFold ? `${start} folded` : start))).toEqual(expected);
  expect([-20, 47, 48, 95, 96, 1e12 - 1].map((address) => lines.indexOf(address))).toEqual([0, 4, 5, 5, 6, 7]);
});

const PROGRAMS = Object.entries({
  ...EXAMPLES,
  "a big-endian view with a negative stride": {
    view: { dtype: "float32", shape: [3, 2], byteStrides: [-16, 4], byteOrder: "big" },
    reshape: [3, 1, 2],
  },
  "nested layouts": {
    kind: "resized",
    type: { kind: "struct", fields: [{ name: 'a"b', type: { kind: "contiguous", type: "int16", count: 2 } }] },
    lb: -4,
    extent: 32,
  },
}).map(([name, json]) => ({ name, description: describe(asText(json)) }));

/** Never 0, which is what the constants in these programs hold. */
const byteAt = (position: number) => 1 + ((position * 167) % 251);

test.for(PROGRAMS)("the code for $name makes the result that is drawn", async ({ name, description }) => {
  let code = `${description.code}\nexport { result };`;
  for (const { name, start, end } of description.arrays) {
    const bytes = range(end - start, start).map(byteAt);
    code = code.replace(`${name} = new Uint8Array(${end - start})`, `${name} = Uint8Array.from([${bytes}])`);
  }
  const { result } = await import(moduleOf(`playground ${name}`, code).href);
  const expected = [...description.trace()].map((position) => (position === CONSTANT ? 0 : byteAt(position)));
  expect([...new Uint8Array(result.buffer, result.byteOffset, result.byteLength)]).toEqual(expected);
});

test("the code passes strict TypeScript", () =>
  withFolder(async (folder) => {
    const files = PROGRAMS.map((_, i) => join(folder, `${i}.mts`));
    for (const [i, file] of files.entries()) writeFileSync(file, PROGRAMS[i].description.code);
    const program = ts.createProgram(files, {
      strict: true,
      skipLibCheck: true,
      types: [],
      module: ts.ModuleKind.NodeNext,
      paths: { restride: [join(PROJECT, "dist/index.d.ts")] },
    });
    const problems = ts.getPreEmitDiagnostics(program);
    expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
  }));
