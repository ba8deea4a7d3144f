// What people try first: axes as lists, bare arrays for views, views for lists, and arguments too many.
import { expect, test } from "vitest";
import {
  Arena,
  convert,
  copy,
  cursor,
  dynamicSlice,
  gather,
  indexedBlock,
  iovec,
  pack,
  prepare,
  region,
  scatter,
  struct,
  toDense,
  toSparse,
  view,
} from "../../src/index.js";
import { counting, expectRefusal, range } from "../helpers.js";

const values = (made) => [...made.toTypedArray()];
const matrix = () => view(counting(Int16Array, 6), { shape: [2, 3] });

test("flip and transpose take axes one by one or as a list", () => {
  const square = view(Int16Array.of(1, 2, 3, 4), { shape: [2, 2] });
  for (const flipped of [square.flip(0, 1), square.flip([1, 0]), square.flip(Int32Array.of(-1, 0)), square.flip()])
    expect(values(flipped)).toEqual([4, 3, 2, 1]);
  expect(values(square.flip([]))).toEqual([1, 2, 3, 4]);
  expect(values(square.transpose([1, 0]))).toEqual([1, 3, 2, 4]);
  expectRefusal(() => square.flip(0, -2), "INVALID_ARGUMENT", "without repeats");
  expectRefusal(() => square.flip([0], 1), "INVALID_ARGUMENT");
  expectRefusal(() => square.transpose([1]), "INVALID_ARGUMENT", "each of the 2 axes");
});

test("a shape may have one -1, without strides", () => {
  const data = new Float32Array(12);
  expect(view(data, { shape: [-1, 2] }).shape).toEqual([6, 2]);
  expect(view(data, { shape: [2, -1], byteOffset: 8, order: "F" }).byteStrides).toEqual([4, 8]);
  expect(view(new Uint8Array(0), { shape: [-1, 3] }).shape).toEqual([0, 3]);
  expectRefusal(() => view(data, { shape: [-1, 5] }), "SIZE_MISMATCH", "12 elements");
  expectRefusal(() => view(data, { shape: [-1, 0] }), "SIZE_MISMATCH");
  expectRefusal(() => view(data, { shape: [-1, -1] }), "INVALID_ARGUMENT", "at most one -1");
  expectRefusal(() => view(data, { shape: [-1, 2], strides: [2, 1] }), "INVALID_ARGUMENT", "shape[0]");
});

test("in a conversion, a bare array has its own dtype and the other side's shape", () => {
  const floats = new Float32Array(6);
  convert(matrix().transpose(), floats, { scale: [1, 10], axis: 1 });
  expect([...floats]).toEqual([0, 30, 1, 40, 2, 50]);
  const target = matrix();
  convert(floats, target.flip(0));
  expect(values(target)).toEqual([40, 2, 50, 0, 30, 1]);
  convert(Uint8Array.of(1, 2, 3, 4, 5, 6), floats);
  expect([...floats]).toEqual(range(6, 1));
  expectRefusal(() => convert(matrix(), new Float32Array(7)), "SIZE_MISMATCH", "6 elements of the shape [2, 3], got 7");
  expectRefusal(() => convert([1, 2], floats), "INVALID_ARGUMENT", "`source`");
});

test("as `into` or `values`, a bare array matches as in `copy`", () => {
  const into = new Int16Array(4);
  expect(gather(matrix(), [2, 0], { axis: 1, into }).shape).toEqual([2, 2]);
  expect([...into]).toEqual([2, 0, 5, 3]);
  expect(values(dynamicSlice(matrix(), { axis: 1, start: 1, size: 2, into: new Uint8Array(8) }))).toEqual([1, 2, 4, 5]);
  const halves = view(Uint16Array.of(1, 2, 3), { dtype: "float16" });
  scatter(halves, [2], Uint16Array.of(9));
  expect(values(halves)).toEqual([1, 2, 9]);
  expectRefusal(() => gather(matrix(), [0], { into: new Uint16Array(3) }), "TYPE_MISMATCH", "int16, got uint16");
  expectRefusal(() => gather(matrix(), [0], { into }), "SIZE_MISMATCH");
  const big = view(new Int16Array(2), { byteOrder: "big" });
  expectRefusal(() => gather(big, [0], { into: new Uint8Array(2) }), "TYPE_MISMATCH");

  const dense = new Int16Array(6);
  toDense(toSparse(matrix()), { into: dense });
  expect([...dense]).toEqual(range(6));
  toDense(toSparse(matrix()), { into: dense, order: "F" });
  expect([...dense]).toEqual([0, 3, 1, 4, 2, 5]);
});

test("a view with one axis of integers serves as a list", () => {
  const lists = [
    view(Int32Array.of(2, 0)),
    view(BigInt64Array.of(0n, 9n, 2n)).slice({ step: -2 }),
    view(Uint8Array.of(9, 0, 2, 0, 0), { dtype: "uint16", byteOffset: 1, byteOrder: "big" }),
  ];
  for (const list of lists) {
    expect(values(gather(matrix(), list, { axis: 1 }))).toEqual([2, 0, 5, 3]);
    expect(values(toDense(toSparse(matrix()), { columns: list }))).toEqual([2, 0, 5, 3]);
    expect([...pack(region(Uint8Array.of(5, 6, 7), indexedBlock("uint8", { displacements: list })))]).toEqual([7, 5]);
  }
  expectRefusal(() => toDense(toSparse(matrix()), { rows: matrix() }), "INVALID_ARGUMENT", "with one axis");
  expectRefusal(() => gather(matrix(), view(new Float32Array(1))), "INVALID_ARGUMENT", "float32");
});

test("an argument too many is refused where the call would mean something else with it", () => {
  const [a, b, arena] = [new Uint8Array(4), new Uint8Array(4), new Arena({ capacity: 1024 })];
  const nested = struct([{ name: "outer", type: struct([{ name: "inner", type: "int8" }]) }]);
  const calls = [
    () => copy(a, b, { scale: 2 }),
    () => copy(a, b, 1),
    () => prepare(a, b, { byteOrder: "big" }),
    () => iovec([a], [b]),
    () => matrix().reshape([3, 2], "F"),
    () => matrix().reshape([3, 2], { order: "F" }),
    () => nested.field("outer", "inner"),
    () => arena.alloc("int8", 2, 3),
    () => arena.free(arena.alloc("int8", 1), arena.alloc("int8", 1)),
    () => cursor(a).read(b, 1),
    () => cursor(a).write(b, 0, 2),
    () => cursor(a).seek(1, 2),
  ];
  for (const call of calls) expectRefusal(call, "INVALID_ARGUMENT", "must be the last argument");
});

test("surplus arguments that say nothing are ignored", () => {
  const [a, b, arena] = [new Uint8Array(4), new Uint8Array(4), new Arena({ capacity: 1024 })];
  expect([[a], [a, b]].map(iovec).map(({ byteLength }) => byteLength)).toEqual([4, 8]);
  new Set([1, 2].map(arena.alloc.bind(arena, "int8"))).forEach(arena.free, arena);
  expect(arena.used).toBe(0);
  const writer = cursor(b);
  [Uint8Array.of(1), Uint8Array.of(2, 3)].forEach(writer.write, writer);
  copy(b, a, {}, undefined, null);
  expect([...a]).toEqual([1, 2, 3, 0]);
  expect([matrix().reshape([6], "C").shape, cursor(a).read(b, 0, 4)]).toEqual([[6], 4]);
});
