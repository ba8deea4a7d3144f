// A view is a value: it lists, prints, iterates and travels, and shows nothing of how it is made.
import { execFileSync } from "node:child_process";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { Arena, concat, convert, copy, gather, pad, view, viewOf } from "../../src/index.js";
import { blobStore, load, storedRegion, storedView } from "../../src/stored.js";
import { counting, detach, expectRefusal, range } from "../helpers.js";

const square = () => view(Int16Array.of(1, 2, 3, 4), { shape: [2, 2] });
const store = blobStore(new Blob([new Uint8Array(8)]));
const layout = restride.vector("int16", { count: 2, stride: 2 });

test.for([
  ["View", square()],
  ["Mosaic", concat([square().slice(":1"), square().slice("1:")])],
])("a %s lists, prints and iterates", ([kind, array]) => {
  expect([array.toArray(), array.elementCount, array.get(1, 0)]).toEqual([
    [
      [1, 2],
      [3, 4],
    ],
    4,
    3,
  ]);
  expect(Array.from(array, (row) => [...row])).toEqual([
    [1, 2],
    [3, 4],
  ]);
  expect(JSON.stringify({ array })).toBe('{"array":[[1,2],[3,4]]}');
  expect([String(array), inspect(array)]).toEqual(range(2).fill(`${kind} int16 [2, 2] [[1, 2], [3, 4]]`));
  expect([array.slice(1, 1).toArray(), String(array.slice(1, 1))]).toEqual([4, `${kind} int16 [] 4`]);
  expectRefusal(() => [...array.slice(0, 0)], "INVALID_ARGUMENT", "get()");
  expectRefusal(() => array.get(2, 0), "OUT_OF_BOUNDS", `${kind}.get`);
});

test("every dtype lists as `get` reads it", () => {
  const bytes = counting(Uint8Array, 64).map((x) => 37 * x);
  for (const dtype of ["bool", "int64", "float8_e5m2", "bfloat16", "float32", "complex64"])
    for (const byteOrder of ["little", "big"]) {
      const array = view(bytes, { dtype, byteOrder }).flip();
      expect(array.toArray()).toEqual(range(array.shape[0]).map((i) => array.get(i)));
    }
  expect(JSON.stringify(view(BigInt64Array.of(-(2n ** 63n))))).toBe('["-9223372036854775808"]');
  expect(JSON.stringify(view(new Uint8Array(1e7)).slice(":1"))).toBe("[0]");
});

test("a list that is too long is refused at once, also one of nothing", () => {
  for (const shape of [[2 ** 24 + 1], [2 ** 40, 0]])
    expectRefusal(() => view(new Uint8Array(1)).broadcastTo(shape).toArray(), "LIMIT", "toTypedArray");
});

test("text is short whatever the shape, and never throws", () => {
  expect(String(view(counting(Int32Array, 1000)))).toBe("View int32 [1000] [0, 1, 2, ..., 997, 998, 999]");
  expect(String(view(Float32Array.of(0.1, -0, NaN, 1e30)))).toBe("View float32 [4] [0.1, -0, NaN, 1e+30]");
  const one = view(new Float32Array(1));
  for (const shape of [[1e5, 1e5, 1e5], range(32).fill(2), [2 ** 40, 0]])
    expect(String(one.broadcastTo(shape)).length).toBeLessThan(2000);
  const data = new Uint8Array(2);
  const lost = [view(data), pad(data, 1)];
  detach(data);
  expect(lost.map(String)).toEqual(["View uint8 [2] (detached)", "Mosaic uint8 [4] (detached)"]);
});

test("layouts, regions and stored data print their descriptions", () => {
  const point = restride.struct([
    { name: "x", type: "float32" },
    { name: "id", type: "uint8" },
  ]);
  const described = [
    point,
    restride.region(new Int16Array(3), layout),
    restride.iovec([square(), square()]),
    storedView(store, { dtype: "int16" }),
    storedRegion(store, layout),
  ];
  expect(described.map((each) => inspect(each))).toEqual([
    'Layout struct of the fields ["x", "id"], size 5, extent 8',
    "Region of 4 bytes: 1 of Layout vector of int16, size 4, extent 6",
    "Region of 16 bytes: an iovec of 2 entries",
    "StoredView int16 [4]",
    "StoredRegion of 4 bytes of int16",
  ]);
});

test("Deno's console prints the same", () => {
  const program = `import { view } from "./dist/index.js"; console.log(view(Int16Array.of(1, 2)));`;
  expect(String(execFileSync("node_modules/.bin/deno", ["eval", program]))).toBe("View int16 [2] [1, 2]\n");
});

test("nothing internal can be read or changed", async () => {
  const stored = storedView(store, { shape: [2, 4] });
  const made = [
    square(),
    concat([square()]),
    convert(square(), "float32"),
    await load(stored),
    restride.iovec([square()]),
    stored,
  ];
  for (const each of made) {
    expect(Reflect.ownKeys(each)).toEqual([]);
    for (const name of ["strides", "lengths", "at", "backing", "element", "parts"])
      expect(name in each, name).toBe(false);
  }
  const array = square().section([1, 1], null);
  for (const name of ["shape", "byteStrides", "lowerBounds"]) expect(() => (array[name][0] = 9)).toThrow(TypeError);
  array.toPlain().shape[0] = 9;
  expect(array.toArray()).toEqual([[3, 4]]);
  expect(gather(square(), [0], { into: array })).toBe(array);
});

test("asTypedArray is the same memory, or says why not", () => {
  const data = counting(Uint8Array, 8);
  const rows = view(data, { shape: [2, 4] });
  rows.slice(1).asTypedArray(Uint8ClampedArray)[0] = 300;
  expect([...rows.asTypedArray()]).toEqual([0, 1, 2, 3, 255, 5, 6, 7]);
  expect(view(data, { dtype: "complex64" }).asTypedArray()).toHaveLength(2);
  expect(view(data, { dtype: "int16", shape: [0], byteOffset: 1 }).asTypedArray()).toEqual(new Int16Array(0));
  const words = { dtype: "int16", shape: [2], byteOffset: 0 };
  for (const unfit of [
    rows.slice(null, 0),
    rows.transpose(),
    view(data, { ...words, byteOffset: 1 }),
    view(data, { ...words, byteOrder: "big" }),
  ])
    expectRefusal(() => unfit.asTypedArray(), "UNSUPPORTED", "toTypedArray");
  expectRefusal(() => rows.asTypedArray(Int8Array), "TYPE_MISMATCH", "Int8Array");
  expectRefusal(() => view(data, { dtype: "bool" }).asTypedArray(Uint8ClampedArray), "TYPE_MISMATCH");
  expectRefusal(() => rows.asTypedArray(Array), "INVALID_ARGUMENT", "`Type`");
});

test("toPlain sends no more memory than it must, and viewOf takes it back", () => {
  const whole = view(counting(Int16Array, 6), { shape: [2, 3], byteOrder: "big" });
  const shared = view(new Int16Array(new SharedArrayBuffer(64))).slice("3:5");
  const inArena = view(new Arena({ capacity: 1024 }).alloc("float32", 3).fill(2));
  for (const [array, bytes] of [
    [whole.transpose(), 12],
    [whole.slice(1).flip(), 6],
    [whole.slice(0, 1).broadcastTo([9]), 2],
    [shared, 64],
    [inArena, 12],
    [whole.slice("0:0"), 0],
  ]) {
    const plain = array.toPlain();
    expect([plain.buffer.byteLength, plain.buffer === array.buffer]).toEqual([
      bytes,
      bytes === array.buffer.byteLength,
    ]);
    expect(viewOf(structuredClone(plain)).toArray()).toEqual(array.toArray());
  }
  expectRefusal(() => viewOf({ ...whole.toPlain(), shape: [3, 3] }), "OUT_OF_BOUNDS");
});

test("viewOf takes a view of another copy of the package", async () => {
  const other = await import("../../dist/index.js");
  const foreign = other.view(counting(Int16Array, 4), { shape: [2, 2] }).transpose();
  expectRefusal(() => copy(foreign, new Int16Array(4)), "INVALID_ARGUMENT", "viewOf");
  expect(viewOf(foreign).toArray()).toEqual([
    [0, 2],
    [1, 3],
  ]);
});

test("an error names the library's own kinds", () => {
  const stored = storedView(store);
  expectRefusal(() => convert(stored, "float32"), "INVALID_ARGUMENT", "got a stored view; `load` it first");
  expectRefusal(() => concat([square(), stored]), "INVALID_ARGUMENT", "`load` it first");
  expectRefusal(() => restride.toSparse(stored), "INVALID_ARGUMENT", "`load` it first");
  expectRefusal(
    () => copy(storedRegion(store, layout), new Int16Array(2)),
    "INVALID_ARGUMENT",
    "a stored region; `load`",
  );
  expectRefusal(
    () => copy(layout, new Int16Array(2)),
    "INVALID_ARGUMENT",
    "got a layout, which has no data; give it some with `region`",
  );
  expectRefusal(() => convert(square(), "int8", { scale: concat([square()]) }), "INVALID_ARGUMENT", "got a mosaic");
  expectRefusal(() => view(concat([square()])), "INVALID_ARGUMENT", "got a mosaic");
  expectRefusal(() => convert(square(), "int8", square()), "INVALID_ARGUMENT", "got a view");
  expectRefusal(
    () => restride.minMax(restride.iovec([square()])),
    "INVALID_ARGUMENT",
    "got a region, which has no shape",
  );
});
