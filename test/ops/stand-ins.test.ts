// Which arrays may stand for which dtype.
import { expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { concat, copy, prepare, prepareConvert, view } from "../../src/index.js";
import { expectRefusal } from "../helpers.js";

test("a Uint8ClampedArray holds uint8, and is never bare bytes", () => {
  const [floats, pixels] = [view(new Float32Array(4), { shape: [2, 2] }), new Uint8ClampedArray(16)];
  const sparse = { format: "coo", shape: [1, 1], row: [0], col: [0], dtype: "float32", data: pixels.subarray(0, 4) };
  for (const call of [
    () => copy(floats, pixels),
    () => copy(pixels, floats),
    () => copy(new Float32Array(4), pixels),
    () => copy(floats, restride.iovec([pixels])),
    () => copy(concat([floats]), pixels),
    () => copy(view(new Uint8Array(16), { dtype: "bool" }), pixels),
    () => prepare(floats, pixels),
    () => restride.accumulate(floats, pixels, { op: "add" }),
    () => restride.gather(floats, [0, 1], { into: pixels }),
    () => restride.toDense(sparse),
  ])
    expectRefusal(call, "TYPE_MISMATCH");
  copy(view(new Uint8Array(16).fill(1), { shape: [4, 4] }), pixels);
  restride.accumulate(new Uint8Array(16).fill(2), pixels, { op: "add" });
  expect([...new Set(pixels)]).toEqual([3]);
});

test.for([
  ["a view", (source, target) => prepare(source, target), (data) => data],
  ["a conversion", (source, target) => prepareConvert(source, target, { scale: 1 }), (data) => data],
  ["a mosaic", (source, target) => prepare(concat([source]), target), (data) => [data]],
])("the stand-in of %s is bare bytes, or an array of its dtype or class", ([, make, wrap]) => {
  const target = new Int16Array(2);
  const data = Int16Array.of(-1, 2);
  const transfer = make(view(new Int32Array(1), { dtype: "int16" }), target);
  for (const Type of [Int16Array, Int32Array, Uint8Array, DataView]) {
    target.fill(0);
    transfer.run(wrap(new Type(data.buffer)));
    expect([...target]).toEqual([-1, 2]);
  }
  for (const Type of [Uint16Array, Float32Array, Uint8ClampedArray, Int8Array]) {
    expectRefusal(() => transfer.run(wrap(new Type(data.buffer))), "TYPE_MISMATCH", "source's int16");
    expectRefusal(() => transfer.run(undefined, new Type(data.buffer)), "TYPE_MISMATCH", Type.name);
  }
});

test("bare bytes in a prepared copy stand for the other side's dtype", () => {
  const target = new Float32Array(1);
  prepare(new Uint8Array(4), view(target)).run(Float32Array.of(1.5));
  expect(target[0]).toBe(1.5);
});
