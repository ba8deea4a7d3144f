// Messages for a new user's first mistakes. Where one gives advice, the test follows it.
import { expect, test } from "vitest";
import { concat, gather, layoutFromJSON, reduce, toDense, toSparse, vector, view, viewOf } from "../../src/index.js";
import { blobStore, storedView } from "../../src/stored.js";
import { counting, expectRefusal } from "../helpers.js";

const matrix = view(counting(Uint8Array, 12), { shape: [4, 3] });
const ARRAYS = {
  view: matrix,
  mosaic: concat([matrix.slice(":2"), matrix.slice("2:")]),
  "stored view": storedView(blobStore(new Blob([new Uint8Array(12)])), { shape: [4, 3] }),
};

test.for(Object.keys(ARRAYS))("a list given to a %s's slice is told how to write a range", (kind) => {
  const array = ARRAYS[kind];
  for (const wrong of [[1, 3], Int32Array.of(1, 3), true])
    expectRefusal(() => array.slice(wrong), "INVALID_ARGUMENT", '{ start, stop } or as text such as "1:3"');
  expect(array.slice({ start: 1, stop: 3 }).shape).toEqual([2, 3]);
  expect(array.slice("1:3").shape).toEqual([2, 3]);
});

test.for(Object.keys(ARRAYS))("too many axes of a %s are told how many there are", (kind) => {
  for (const method of ["slice", "transpose", "flip"])
    expectRefusal(() => ARRAYS[kind][method](0, 1, 2), "INVALID_ARGUMENT", "2 axes");
});

test("so are too many indices, and an axis past the last", () => {
  expectRefusal(() => matrix.get(0, 0, 0), "INVALID_ARGUMENT", "2 axes");
  expectRefusal(() => matrix.set([0, 0, 0], 1), "INVALID_ARGUMENT", "2 axes");
  expectRefusal(() => matrix.section(0, 0, 0), "INVALID_ARGUMENT", "2 axes");
  expectRefusal(() => reduce(matrix, { op: "add", axis: [0, 1, 2] }), "INVALID_ARGUMENT", "2 axes");
  expectRefusal(() => gather(matrix, [0], { axis: 2 }), "INVALID_ARGUMENT", "since the array has 2, got 2");
});

test("only data that is too long is told to give a byteOffset", () => {
  expectRefusal(() => view(new Uint8Array(3), { shape: [4] }), "SIZE_MISMATCH", /has 3, which is too few$/);
  const long = counting(Uint8Array, 5);
  expectRefusal(() => view(long, { shape: [4] }), "SIZE_MISMATCH", "give `byteOffset: 0`");
  expect([...view(long, { shape: [4], byteOffset: 0 }).toTypedArray()]).toEqual([0, 1, 2, 3]);
});

test("bytes that are not whole elements are counted as bytes", () => {
  const one = view(Float32Array.of(1), { shape: [1, 1] });
  const byte = new Uint8Array(1);
  const sparse = toSparse(one);
  for (const call of [() => gather(one, [0], { into: byte }), () => toDense({ ...sparse, data: byte })])
    expectRefusal(call, "SIZE_MISMATCH", "got 1 bytes, where each has 4");
  expectRefusal(() => view(byte, { dtype: "float32", shape: [-1] }), "SIZE_MISMATCH", "of 4 bytes, got 1 bytes");
});

test("layout JSON without a type is told so", () => {
  const json = { kind: "contiguous", count: 2 };
  expectRefusal(() => layoutFromJSON(json), "INVALID_ARGUMENT", '`json` must have a `type`, such as "float32"');
  expect(layoutFromJSON({ ...json, type: "float32" }).size).toBe(8);
  const record = { kind: "struct", fields: [{ name: "x" }] };
  expectRefusal(() => layoutFromJSON(record), "INVALID_ARGUMENT", "`json.fields[0]` must have a `type`");
  expectRefusal(() => layoutFromJSON({ ...json, type: 4 }), "INVALID_ARGUMENT", "`json.type` must be a dtype's name");
});

test("view, viewOf and layoutFromJSON can be passed to map, and a number is still no options", () => {
  const arrays = [new Uint8Array(4), new Uint8Array(8)];
  const images = arrays.map((data) => ({ data, width: data.length / 4, height: 1 }));
  const jsons = [1, 2].map((count) => vector("uint8", { count, stride: 2 }).toJSON());
  expect(arrays.map(view).map(({ shape }) => shape.join())).toEqual(["4", "8"]);
  expect(images.map(viewOf).map(({ shape }) => shape.join())).toEqual(["1,1,4", "1,2,4"]);
  expect(jsons.map(layoutFromJSON).map(({ size }) => size)).toEqual([1, 2]);
  expectRefusal(() => view(arrays[0], 4), "INVALID_ARGUMENT", "`options`");
  expectRefusal(() => viewOf(images[0], 0), "INVALID_ARGUMENT", "`options`");
});
