import { afterAll, describe, expect, test } from "vitest";
import { CALLING_THREAD } from "../../src/exec/executor.js";
import type { Phase } from "../../src/exec/jobs.js";
import * as restride from "../../src/index.js";
import { checkMinMax } from "../../src/ops/reduce/requests.js";
import { reduceInShares } from "../../src/ops/reduce/shares.js";
import { onPath, splittingPool } from "../executors.js";
import { counting, detach, expectRefusal, range } from "../helpers.js";

const { accumulate, concat, iovec, minMax, pad, reduce, region, scatter, stack, struct, view } = restride;
const list = (result) => [...result.toTypedArray()];
const bounds = ({ min, max }) => [min.get(), max.get()];

describe.for([undefined, "staged", "js"] as const)("on the path %s", (path) => {
  const api = onPath(path);

  test.for([
    [Int8Array, -128],
    [Uint8Array, 255],
    [Int16Array, -32768],
    [Uint16Array, 65535],
    [Int32Array, -(2 ** 31)],
    [Uint32Array, 2 ** 32 - 1],
  ] as const)("no lane overflows in a sum of %o", ([Type, value]) => {
    // So many 32-bit values pass 2^53.
    const count = Type.BYTES_PER_ELEMENT === 4 ? 2 ** 22 + 3 : 2 ** 19 + 3;
    const data = new Type(count).fill(value);
    expect(api.reduce(view(data), { op: "add" }).get()).toBe(BigInt(value) * BigInt(count));
  });

  test("a sum that does not fit 64 bits is refused, and a float `into` gets it", () => {
    const times = new BigInt64Array(6).fill(1_800_000_000_000_000_000n);
    expectRefusal(() => api.reduce(times, { op: "add" }), "LIMIT", "10800000000000000000");
    expect(api.reduce(times, { op: "add", into: new Float64Array(1) }).get()).toBe(1.08e19);
    const sum = (Type, ...values: bigint[]) => api.reduce(Type.from(values), { op: "add" }).get();
    const [most, least] = [2n ** 63n - 1n, -(2n ** 63n)];
    expect(sum(BigInt64Array, most, most, least, 1n)).toBe(most);
    expect(sum(BigInt64Array, least, least, most, 1n)).toBe(least);
    expect(sum(BigUint64Array, most, most, 1n)).toBe(2n ** 64n - 1n);
    expectRefusal(() => sum(BigInt64Array, most, 1n), "LIMIT");
    expectRefusal(() => sum(BigInt64Array, least, -1n), "LIMIT");
    expectRefusal(() => sum(BigUint64Array, most, most, 2n), "LIMIT");
  });

  test("millions of 64-bit integers are summed exactly, also with `ignore`", () => {
    const count = 2 ** 21 + 5;
    const data = new BigInt64Array(2 * count).fill(2n ** 63n - 1n, 0, count).fill(-(2n ** 63n) + 3n, count);
    expect(api.reduce(data, { op: "add" }).get()).toBe(2n * BigInt(count));
    const into = new Float64Array(1);
    api.reduce(data, { op: "add", ignore: 2n ** 63n - 1n, into });
    expect(into[0]).toBe(Number((-(2n ** 63n) + 3n) * BigInt(count)));
  });

  test("a bound of nothing is missing, and one that is the dtype's end is not", () => {
    const rows = view(Int16Array.of(-9999, -9999, 32767, -9999, -9999, -32768), { shape: [3, 2] });
    const options = { axis: 1, ignore: -9999 };
    for (const op of ["min", "max"]) {
      expect(list(api.minMax(rows, options)[op])).toEqual([-9999, 32767, -32768]);
      expect(list(api.reduce(rows, { ...options, op }))).toEqual([-9999, 32767, -32768]);
      expect(list(api.reduce(rows, { ...options, op, into: new Float32Array(3) }))).toEqual([NaN, 32767, -32768]);
    }
    const floats = view(Float32Array.of(NaN, -1, Infinity, NaN), { shape: [2, 2] });
    const least = { op: "min", axis: 1, skipNaN: true, ignore: -1 };
    expect(list(api.reduce(floats, least))).toEqual([NaN, Infinity]);
    expect(list(api.reduce(floats, { ...least, into: new Int8Array(2) }))).toEqual([-1, 127]);
    expect(bounds(api.minMax(new Int16Array(0), { ignore: 5 }))).toEqual([5, 5]);
    expect(bounds(api.minMax(new Float32Array(0), { skipNaN: true }))).toEqual([NaN, NaN]);
  });

  test("every length of row has its tail counted once", () => {
    for (const Type of [Uint8Array, Int16Array, Float32Array])
      for (const length of range(70, 1)) {
        const data = Type.from(range(9 * length), (x) => (x * 37) % 101);
        const rows = view(data, { shape: [9, length] });
        const total = (count: number, at) => range(count).reduce((sum, i) => sum + data[at(i)], 0);
        const sums = (axis: number) => list(api.reduce(rows, { op: "add", axis })).map(Number);
        expect(sums(0)).toEqual(range(length).map((column) => total(9, (i) => i * length + column)));
        expect(sums(1)).toEqual(range(9).map((row) => total(length, (i) => row * length + i)));
      }
  });

  test("one NaN or -0 is found wherever it lies", () => {
    for (const Type of [Float32Array, Float64Array])
      for (const at of range(150)) {
        const withOne = (rest: number, one: number) => view(new Type(150).fill(rest).with(at, one));
        expect(bounds(api.minMax(withOne(0, -0)))).toEqual([-0, 0]);
        expect(bounds(api.minMax(withOne(-0, 0)))).toEqual([-0, 0]);
        expect(bounds(api.minMax(withOne(-2.5, NaN)))).toEqual([NaN, NaN]);
        expect(bounds(api.minMax(withOne(-2.5, NaN), { skipNaN: true }))).toEqual([-2.5, -2.5]);
      }
  });
});

test("nodata takes no part", () => {
  expect(bounds(minMax(Int16Array.of(12, -32768, 340, -7), { ignore: -32768 }))).toEqual([-7, 340]);
});

test("an `ignore` that overflows float8_e4m3fn matches nothing", () => {
  const values = view(Uint8Array.of(0xfe, 0x38, 0x7e), { dtype: "float8_e4m3fn" });
  const extremes = (ignore) => Object.values(minMax(values, { ignore })).map((each) => each.get());
  for (const ignore of [Infinity, -Infinity, 465, -9999, 10n ** 30n]) expect(extremes(ignore)).toEqual([-448, 448]);
  for (const ignore of [448, 464]) expect(extremes(ignore)).toEqual([-448, 1]);
});

test("`ignore` is rounded to a float dtype, and matches no integer that it is not", () => {
  const halves = view(Uint16Array.of(0x2e66, 0x3c00), { dtype: "float16" });
  expect(bounds(minMax(halves, { ignore: 0.1 }))).toEqual([1, 1]);
  for (const ignore of [-1, 256, 0.5, 2n ** 64n, Infinity])
    expect(bounds(minMax(Uint8Array.of(0, 255), { ignore }))).toEqual([0, 255]);
  const longs = BigInt64Array.from(range(999), (i) => 2n ** 60n + BigInt(i));
  expect(bounds(minMax(longs, { ignore: 2n ** 60n + 998n }))).toEqual([2n ** 60n, 2n ** 60n + 997n]);
  expect(bounds(minMax(longs, { ignore: 2 ** 60 }))).toEqual([2n ** 60n + 1n, 2n ** 60n + 998n]);
});

test.for([
  ["bool", 1, 0],
  ["int8", 127, -128],
  ["uint32", 2 ** 32 - 1, 0],
  ["int64", 2 ** 63, -(2 ** 63)],
  ["float16", Infinity, -Infinity],
  ["float8_e4m3fn", 448, -448],
] as const)("with nothing left, the bounds of %s are its own ends", ([dtype, min, max]) => {
  const nothing = view(new Uint8Array(0), { dtype, shape: [0] });
  const got = (["min", "max", "add"] as const).map((op) => reduce(nothing, { op, into: new Float64Array(1) }).get());
  expect(got).toEqual([min, max, 0]);
});

test("a sum is rounded only once on its way to float32", () => {
  // Its nearest float64 lies halfway between two float32 values.
  const data = BigUint64Array.of(2n ** 63n, 2n ** 63n, 2n ** 40n + 1n);
  expect(reduce(data, { op: "add", into: new Float32Array(1) }).get()).toBe(2 ** 64 + 2 ** 41);
});

test("a refusal in the last block of a result leaves all of `into` as it was", () => {
  const count = 100_000;
  const into = new Int32Array(count).fill(7);
  const longs = view(new BigInt64Array(2 * count).fill(2n ** 62n, -2), { shape: [count, 2] });
  expectRefusal(() => reduce(longs, { op: "add", axis: 1, into }), "LIMIT");
  const floats = view(new Float32Array(2 * count).fill(NaN, -2), { shape: [count, 2] });
  expectRefusal(() => reduce(floats, { op: "max", axis: 1, skipNaN: true, into }), "INVALID_ARGUMENT", "`ignore`");
  expect(into.every((value) => value === 7)).toBe(true);
});

test("a broadcast axis costs nothing, and its sum is exact", () => {
  const times = 2 ** 50 + 1;
  const repeated = view(Int16Array.of(-32768, 3)).broadcastTo([times, 2]);
  const sum = { op: "add", axis: 0 } as const;
  expectRefusal(() => reduce(repeated, sum), "LIMIT");
  expect(list(reduce(repeated, { ...sum, into: new Float64Array(2) }))).toEqual([-32768 * times, 3 * times]);
  expect(list(reduce(repeated, { ...sum, ignore: -32768 }))).toEqual([0n, 3n * BigInt(times)]);
  const halves = [2n ** 63n - 1n, -(2n ** 63n) + 2n].map((x) => view(BigInt64Array.of(x)).broadcastTo([2 ** 48 + 1]));
  expect(reduce(concat(halves), sum).get()).toBe(2n ** 48n + 1n);
  expect(bounds(minMax(repeated))).toEqual([-32768, 3]);
});

test("a mosaic's constants and padding take part", () => {
  const tile = view(counting(Uint8Array, 6), { shape: [2, 3] });
  expect(list(reduce(pad(tile, 1, { value: 9 }), { op: "add", axis: 1 }))).toEqual([45n, 21n, 30n, 45n]);
  expect(list(reduce(pad(tile, 1, { mode: "reflect" }), { op: "add", axis: 0 }))).toEqual([10n, 6n, 10n, 14n, 10n]);
  expect(list(reduce(stack([tile, 2, tile.flip()]), { op: "min", axis: 0 }))).toEqual([0, 1, 2, 2, 1, 0]);
  expect(reduce(pad(tile, 1e6, { value: 2 }), { op: "add" }).get()).toBe(2n * (2000002n * 2000003n - 6n) + 15n);
  expect(bounds(minMax(pad(tile, 1e6, { value: 7 }), { ignore: 7 }))).toEqual([0, 5]);
});

test("a result of several blocks may lie over its source", () => {
  const data = counting(Float32Array, 200_000);
  reduce(view(data, { shape: [100_000, 2] }), { op: "max", axis: 1, into: data.subarray(100_000) });
  expect(data.subarray(100_000).every((value, i) => value === 2 * i + 1)).toBe(true);
});

test("accumulate takes mosaics, and bare bytes that are cut inside an element", () => {
  const [a, b] = [Int16Array.of(1, 2), Int16Array.of(3, 4)];
  accumulate(pad(view(Int16Array.of(10, 20)), 1, { value: 100 }), concat([view(a), view(b)]), { op: "add" });
  expect([...a, ...b]).toEqual([101, 12, 23, 104]);
  accumulate(concat([view(b), view(a)]), concat([view(a), view(b)]), { op: "add" });
  expect([...a, ...b]).toEqual([124, 116, 124, 116]);
  const bytes = new Uint8Array(Int16Array.of(255, 255).buffer);
  accumulate(a, iovec([bytes.subarray(0, 1), bytes.subarray(1)]), { op: "add" });
  expect([...new Int16Array(bytes.buffer)]).toEqual([379, 371]);
});

test("bad arguments are refused by name", () => {
  const grid = view(new Float32Array(6), { shape: [2, 3] });
  const op = "add";
  expectRefusal(() => reduce(grid, {}), "INVALID_ARGUMENT", "`op`");
  expectRefusal(() => reduce(grid, { op, axis: 2 }), "INVALID_ARGUMENT", "`axis`");
  expectRefusal(() => minMax(grid, { axis: [0, -2] }), "INVALID_ARGUMENT", "without repeats");
  expectRefusal(() => minMax(grid, { ignore: "0" }), "INVALID_ARGUMENT", "`ignore`");
  expectRefusal(() => minMax(grid, { op }), "INVALID_ARGUMENT", "unknown key");
  expectRefusal(() => minMax(view(new Float32Array(2), { dtype: "complex64" })), "UNSUPPORTED", "`source`");
  expectRefusal(() => reduce(grid, { op, axis: 0, into: new Float32Array(2) }), "SIZE_MISMATCH", "`into`");
  expectRefusal(() => minMax(grid.broadcastTo([2 ** 40, 2, 3]), { axis: [] }), "LIMIT");

  const mixed = region(new Uint8Array(24), struct([{ type: "int32" }, { type: "float32" }]), { count: 3 });
  expectRefusal(() => accumulate(grid, mixed, { op }), "TYPE_MISMATCH", "`target` must have one dtype");
  expectRefusal(() => accumulate(grid, new Int32Array(6), { op }), "TYPE_MISMATCH");
  expectRefusal(() => accumulate(grid, grid.transpose(), { op }), "SIZE_MISMATCH");
  expectRefusal(() => accumulate(grid, pad(grid, 0), { op }), "INVALID_ARGUMENT", "`target`");
  expectRefusal(() => accumulate(grid, grid, { op: "replace" }), "INVALID_ARGUMENT", "`op`");
  for (const dtype of ["bool", "float16", "float8_e4m3fn", "float8_e5m2", "complex64"] as const) {
    const values = view(new Uint8Array(8), { dtype }).slice({ stop: 1 });
    expectRefusal(() => accumulate(values, new Uint8Array(values.byteLength), { op }), "UNSUPPORTED", dtype);
    expectRefusal(() => scatter(values, [0], values, { op }), "UNSUPPORTED", dtype);
  }
});

test("a getter that detaches an array is noticed", () => {
  for (const lost of [0, 1]) {
    const arrays = () => [new Float32Array(1), new Float32Array(1)];
    const detaching = (array, options) => Object.defineProperty(options, "op", { get: () => (detach(array), "add") });
    const [a, b] = [arrays(), arrays()];
    expectRefusal(() => reduce(view(a[0]), detaching(a[lost], { axis: [], into: view(a[1]) })), "DETACHED");
    expectRefusal(() => accumulate(view(b[0]), view(b[1]), detaching(b[lost], {})), "DETACHED");
  }
});

test("a full reduction is cut into as many shares as its executor asks for", () => {
  const executor = Object.create(CALLING_THREAD, { shareCount: { value: () => 4 } });
  const phases = reduceInShares(executor, checkMinMax(counting(Int16Array, 1000)));
  const { job, arrays, inputs } = phases.next().value as Phase;
  expect(inputs.length).toBe(4);
  expect(bounds(phases.next(inputs.map((input) => job.run(input, arrays))).value)).toEqual([0, 999]);
});

describe("a pool", async () => {
  const pool = await splittingPool(2);
  afterAll(() => pool.close());
  const data = pool.arena.alloc("int32", 60_000);
  data.set(range(data.length));

  test("combines the shares of a full reduction, also with parts that only the caller reaches", async () => {
    const mosaic = concat([view(data), -5, view(Int32Array.of(70_000))]);
    expect((await pool.reduce(mosaic, { op: "add" })).get()).toBe(30_000n * 59_999n + 69_995n);
    expect(bounds(await pool.minMax(mosaic))).toEqual([-5, 70_000]);
  });

  test("merges shares whose own sums do not fit, and refuses a total that does not", async () => {
    const longs = pool.arena.alloc("int64", 60_000).fill(2n ** 62n + 1n);
    const into = new Float64Array(1);
    await pool.reduce(longs, { op: "add", into });
    expect(into[0]).toBe(Number(60_000n * (2n ** 62n + 1n)));
    await expect(pool.reduce(longs, { op: "add" })).rejects.toMatchObject({ code: "LIMIT" });
    longs.fill(-(2n ** 62n), 30_000);
    expect((await pool.reduce(longs, { op: "add" })).get()).toBe(30_000n);
  });

  test("marks a bound as missing only if no share has anything left", async () => {
    const cells = pool.arena.alloc("int16", 60_000).fill(-9999);
    cells[59_999] = 32767;
    const options = { op: "min", axis: 0, ignore: -9999, into: new Float32Array(2) } as const;
    expect(list(await pool.reduce(view(cells, { shape: [30_000, 2] }), options))).toEqual([NaN, 32767]);
  });

  test("writes a large result where it lies", async () => {
    const into = pool.arena.alloc("float32", 20_000);
    await pool.reduce(view(data, { shape: [20_000, 3] }), { op: "add", axis: 1, into });
    expect(into.every((sum, i) => sum === 9 * i + 3)).toBe(true);
  });
});
