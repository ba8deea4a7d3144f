import StdlibArray from "@stdlib/ndarray-ctor";
import ndarray from "ndarray";
import * as np from "numpy-ts";
import { Tensor } from "onnxruntime-common";
import {
  BufferAttribute,
  Data3DTexture,
  DataArrayTexture,
  DataTexture,
  DataUtils,
  Float16BufferAttribute,
  InterleavedBuffer,
  InterleavedBufferAttribute,
} from "three";
import { expect, test } from "vitest";
import * as zarr from "zarrita";
import { copy, viewOf } from "../../src/index.js";
import { counting, expectRefusal } from "../helpers.js";
import { runInProcess } from "../runtimes/process.js";

const contents = (array: object) => {
  const made = viewOf(array);
  return [made.dtype, made.shape, [...made.toTypedArray()]];
};

test("an ndarray, with its offset and negative strides", () => {
  const array = ndarray(counting(Int16Array, 12), [3, 4]).lo(1, 1).step(1, -2).transpose(1, 0);
  expect(contents(array)).toEqual([
    "int16",
    [2, 2],
    [array.get(0, 0), array.get(0, 1), array.get(1, 0), array.get(1, 1)],
  ]);
  copy(Int16Array.of(-1, -2, -3, -4), viewOf(array));
  expect(array.get(1, 0)).toBe(-3);
  expectRefusal(() => viewOf(ndarray([1, 2])), "UNSUPPORTED");
});

test("a zarrita chunk, of numbers or of bools", async () => {
  const create = (dtype: string) =>
    zarr.create(zarr.root(new Map()), { shape: [2, 3], chunkShape: [2, 3], dtype, fillValue: 0 });
  const [floats, flags] = [await create("float32"), await create("bool")];
  await zarr.set(floats, null, { data: counting(Float32Array, 6), shape: [2, 3], stride: [1, 2] });
  expect(contents(await zarr.get(floats))).toEqual(["float32", [2, 3], [0, 2, 4, 1, 3, 5]]);
  await zarr.set(flags, [1, null], true);
  expect(contents(await zarr.get(flags))).toEqual(["bool", [2, 3], [0, 0, 0, 1, 1, 1]]);
});

test("a three.js interleaved attribute", () => {
  const uv = new InterleavedBufferAttribute(new InterleavedBuffer(counting(Float32Array, 10), 5), 2, 3);
  expect(contents(uv)).toEqual(["float32", [2, 2], [uv.getX(0), uv.getY(0), uv.getX(1), uv.getY(1)]]);
});

test("a three.js attribute, plain, normalised or of half floats", () => {
  expect(contents(new BufferAttribute(counting(Float32Array, 6), 3))).toEqual(["float32", [2, 3], [0, 1, 2, 3, 4, 5]]);
  expect(contents(new BufferAttribute(Uint8Array.of(0, 255), 1, true))).toEqual(["uint8", [2, 1], [0, 255]]);
  const halves = new Float16BufferAttribute([0, 0, 0.5, -3], 2);
  const read = () => [viewOf(halves).dtype, viewOf(halves).get(1, 0), viewOf(halves).get(1, 1)];
  expect(read()).toEqual([globalThis.Float16Array ? "float16" : "float32", 0.5, -3]);
  // Older releases keep the bits in a Uint16Array.
  halves.array = Uint16Array.from([0, 0, 0.5, -3], DataUtils.toHalfFloat);
  expect(read()).toEqual(["float16", 0.5, -3]);
});

test("a @stdlib array, which is no target if it is read-only", () => {
  const data = counting(Float32Array, 6);
  const over = (readonly: boolean) => new StdlibArray("float32", data, [2, 2], [-3, 1], 4, "row-major", { readonly });
  expect(contents(over(true))).toEqual(["float32", [2, 2], [4, 5, 1, 2]]);
  expectRefusal(() => copy(new Float32Array(4), viewOf(over(true)).flip()), "INVALID_ARGUMENT", "read-only");
  expectRefusal(() => viewOf(over(true)).set([0, 0], 9), "INVALID_ARGUMENT", "read-only");
  expect([...data]).toEqual([0, 1, 2, 3, 4, 5]);
  copy(new Float32Array(4), viewOf(over(false)));
  expect([...data]).toEqual([0, 0, 0, 3, 0, 0]);
});

test("a slice of a numpy-ts array", () => {
  const array = np.arange(0, 12, 1, "int16").reshape(3, 4).slice("1:", "::2");
  expect(contents(array)).toEqual(["int16", [2, 2], [4, 6, 8, 10]]);
});

test("all that is made from a view keeps the other library's array alive, and nothing else does", async () => {
  const program = new URL("../runtimes/pages/owners.ts", import.meta.url);
  const alive = await runInProcess("node", program, { flags: ["--expose-gc"] });
  expect(Object.keys(alive).filter((name) => !alive[name])).toEqual(["nothing"]);
});

test("an onnxruntime tensor, whose type says what its array cannot", () => {
  expect(contents(new Tensor("int64", BigInt64Array.of(1n, 2n), [1, 2]))).toEqual(["int64", [1, 2], [1n, 2n]]);
  expect(viewOf(new Tensor("float16", Uint16Array.of(0x3c00), [1])).get(0)).toBe(1);
  expect(viewOf(new Tensor("bool", Uint8Array.of(1), [])).get()).toBe(true);
  expectRefusal(() => viewOf(new Tensor("string", ["a"], [1])), "UNSUPPORTED");
  expectRefusal(() => viewOf(new Tensor("int4", new Uint8Array(1), [2])), "UNSUPPORTED", "int4");
});

test("objects with the fields of @stdlib's complex arrays and of transformers.js", () => {
  const data = counting(Float32Array, 8);
  const wrapped = { buffer: data.buffer, byteOffset: 0, byteLength: 32, length: 4 };
  expect(contents({ data: wrapped, dtype: "complex64", shape: [2], strides: [-2], offset: 3 })).toEqual([
    "complex64",
    [2],
    [6, 7, 2, 3],
  ]);
  expect(contents({ data, dtype: "float32", shape: [], strides: [0], offset: 5 })).toEqual(["float32", [], [5]]);
  expect(viewOf({ data, dims: [2, 4], type: "float32", stride: () => [4, 1] }).shape).toEqual([2, 4]);
  expect(viewOf({ data: new Uint8ClampedArray(18), width: 3, height: 2, channels: 3 }).shape).toEqual([2, 3, 3]);
});

test("an object that it does not know is an error that lists those it does", () => {
  for (const unknown of [{}, new Float32Array(2), { data: new Float32Array(2) }, null])
    expectRefusal(() => viewOf(unknown), "INVALID_ARGUMENT", /zarrita.*Pyodide.*ImageData.*three\.js/);
  expectRefusal(() => viewOf(ndarray(new Int16Array(2)), { dtype: "uint16" }), "TYPE_MISMATCH", "int16, got uint16");
  expectRefusal(() => viewOf({ data: new Int16Array(2), shape: [3], stride: [1] }), "OUT_OF_BOUNDS");
});

test("three.js's texture images have their depth, and as many channels as their data", () => {
  for (const channels of [1, 2, 4]) {
    const volume = counting(Float32Array, 24 * channels);
    for (const Texture of [Data3DTexture, DataArrayTexture])
      expect(contents(new Texture(volume, 2, 3, 4).image)).toEqual(["float32", [4, 3, 2, channels], [...volume]]);
    expect(viewOf(new DataTexture(volume, 6, 4).image).shape).toEqual([4, 6, channels]);
  }
});

test("an image's data must fill its shape, and its depth must not be in doubt", () => {
  const data = new Uint8Array(48);
  expectRefusal(() => viewOf({ data, width: 2, height: 3 }), "SIZE_MISMATCH", "1 to 4 values");
  expectRefusal(() => viewOf({ data, width: 2, height: 3, channels: 3 }), "SIZE_MISMATCH", "3 values");
  expectRefusal(() => viewOf({ data, width: 4, height: 3, depth: 4, name: "" }), "INVALID_ARGUMENT", "array.depth");
  expect(viewOf({ data, width: 4, height: 3, depth: 8, colorType: 6 }).shape).toEqual([3, 4, 4]);
});
