import { afterAll, describe, expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { callsOf, onPath, splittingPool } from "../executors.js";
import { Random } from "../fuzz/random.js";
import { blockCounts, reduced } from "../fuzz/reference/reductions.js";
import { expectRefusal, range } from "../helpers.js";

const { concat, minMax, pad, reduce, view } = restride;
const list = (result) => [...result.toTypedArray()];
const WHOLE = Infinity;

/** Few values, so that ties are common, with the best ones rare enough to lie anywhere. */
function anyValues(Type, count: number, seed: number) {
  const random = new Random(seed, false);
  return Type.from({ length: count }, () => random.below(5) + (random.chance(0.001) ? random.pick([50, -50]) : 0));
}

/** Compares with the plain reference. `block` has WHOLE for a reduced axis. */
async function expectReference(api, source, block: number[], op: string, leaving = {}) {
  const axis = range(block.length).filter((each) => block[each] === WHOLE);
  const result = await api.reduce(source, { op, ...leaving, ...(axis.length ? { axis, keepDims: true } : { block }) });
  expect(result.shape).toEqual(blockCounts(source.shape, block));
  const { words } = reduced(source.dtype, list(source), source.shape, block, op, leaving, result.dtype);
  const got = result.toTypedArray();
  expect(got.findIndex((x, i) => !Object.is(x, words[i]))).toBe(-1);
}

describe.for([undefined, "js"] as const)("on the path %s", (path) => {
  const api = onPath(path);

  test.for([
    ["planes", [150, 1100], [WHOLE, 1]],
    ["more planes than a window has", [300, 520], [WHOLE, 1]],
    ["rows that are longer than a window", [2, 140001], [1, WHOLE]],
    ["short rows", [20001, 3], [1, WHOLE]],
    ["channels", [50001, 3], [WHOLE, 1]],
    ["the outer axes", [70, 30, 71], [WHOLE, 1, WHOLE]],
  ] as const)("places in %s are the first, in either order in memory", async ([, shape, block]) => {
    const data = anyValues(
      Float32Array,
      shape.reduce((a, b) => a * b, 1),
      1,
    );
    await expectReference(api, view(data, { shape }), [...block], "argmax");
    await expectReference(api, view(data, { shape, order: "F" }).flip(), [...block], "argmin", { ignore: [-50, -49] });
  });

  test.for([Float32Array, Float64Array])("one NaN or extreme of %o is found wherever it lies", (Type) => {
    for (const length of [1, 3, 16, 17, 64, 67, 100])
      for (const special of [NaN, 1]) {
        const square = view(new Type(length * length), { shape: [length, length] });
        for (let i = 0; i < length; i++) square.set([i, i], special);
        for (const axis of [0, 1]) expect(list(api.reduce(square, { op: "argmax", axis }))).toEqual(range(length));
      }
  });

  test("an infinity takes part unless it is ignored, and -0 equals 0", () => {
    for (const padding of [0, 100]) {
      const place = (values: number[], options) =>
        api.reduce(Float32Array.of(...values, ...range(padding).map(() => values.at(-1))), options).get();
      expect(place([7, -Infinity], { op: "argmax", ignore: 7 })).toBe(1);
      expect(place([NaN, -Infinity], { op: "argmax", skipNaN: true })).toBe(1);
      expect(place([NaN, -Infinity], { op: "argmax", ignore: [NaN, -Infinity] })).toBe(-1);
      expect(place([-1, -0, 0], { op: "argmax" })).toBe(1);
      expect(place([1, 0, -0], { op: "argmin" })).toBe(1);
      expect(place([Infinity, NaN], { op: "argmax" })).toBe(1);
    }
  });

  test("64-bit integers that float64 cannot tell apart have their own places, counts and means", () => {
    const big = 2n ** 62n;
    const parts = concat([view(BigInt64Array.of(big, big + 1n)), view(BigInt64Array.of(big + 2n, -big, big + 2n))]);
    expect(api.reduce(parts, { op: "argmax" }).get()).toBe(2);
    expect(api.reduce(parts, { op: "argmin", ignore: [-big, big] }).get()).toBe(1);
    expect(api.reduce(parts, { op: "count", ignore: [big, big + 2n] }).get()).toBe(2);
    expect(api.reduce(parts, { op: "mean", ignore: [big, big + 2n] }).get()).toBe(0.5);
  });

  test.for([Int8Array, Uint8Array, Int16Array, Uint16Array, Float32Array])(
    "blocks of %o have every tail",
    async (Type) => {
      for (const width of [7, 8, 9, 14, 33, 70, 1031])
        for (const block of [
          [2, 2],
          [1, 2],
          [3, 2],
          [3, 3],
          [2, 4],
        ]) {
          const source = view(anyValues(Type, 7 * width, width), { shape: [7, width] });
          await expectReference(api, source, block, "mean");
          await expectReference(api, source, block, "mean", { ignore: 2 });
        }
    },
  );

  test("a mean of blocks in an integer is rounded as in float64", () => {
    for (const side of [2, 3, 11]) {
      const source = view(
        Uint16Array.from(range(side * side * 2000), (i) => 65535 - ((i * i) % 977)),
        { shape: [side, side * 2000] },
      );
      const options = { op: "mean", block: [side, side] } as const;
      expect(list(api.reduce(source, { ...options, into: new Uint16Array(2000) }))).toEqual(
        list(restride.convert(reduce(source, options), "uint16")),
      );
    }
  });

  test("blocks may straddle the parts of a mosaic, over several blocks of totals", async () => {
    const source = pad(
      view(anyValues(Int16Array, 301 * 305, 2), { shape: [301, 305] }),
      [
        [3, 2],
        [1, 4],
      ],
      { value: 4 },
    );
    for (const op of ["mean", "max", "count"]) await expectReference(api, source, [2, 2], op, { ignore: [4, 0] });
  });
});

test("pairs of neighbours are summed where they lie", () => {
  const source = view(new Uint16Array(256 * 256), { shape: [256, 256] });
  expect(callsOf((api) => api.reduce(source, { op: "mean", block: [2, 2] })).join()).toContain("pairs");
});

test("time follows the data, and not a broadcast axis", () => {
  const source = view(Int8Array.of(1, 5, -3), { shape: [3, 1] }).broadcastTo([3, 2 ** 40]);
  expect(reduce(source, { op: "count" }).get()).toBe(3 * 2 ** 40);
  expect(reduce(source, { op: "mean", ignore: -3 }).get()).toBe(3);
  expect(list(reduce(source, { op: "count", ignore: 5, block: [2, 2 ** 39] }))).toEqual([
    2 ** 39,
    2 ** 39,
    2 ** 39,
    2 ** 39,
  ]);
  expect(reduce(source.slice(null, { stop: 2 ** 29 }), { op: "argmax" }).get()).toBe(2 ** 29);
  expectRefusal(() => reduce(source, { op: "argmax" }), "LIMIT", "places");
});

test("bad options are refused, with nothing written", () => {
  const source = view(new Int16Array(600).fill(7), { shape: [2, 300] });
  const into = new Uint8Array(2).fill(9);
  for (const [options, code, words] of [
    [{ op: "argmax", axis: 1 }, "TYPE_MISMATCH", "299"],
    [{ op: "argmax", block: [1, 300] }, "INVALID_ARGUMENT", "`block`"],
    [{ op: "mean", block: [1, 300], axis: 1 }, "INVALID_ARGUMENT", "`axis`"],
    [{ op: "mean", block: [1, 300], keepDims: true }, "INVALID_ARGUMENT", "`keepDims`"],
    [{ op: "mean", block: [0, 300] }, "INVALID_ARGUMENT", "`block[0]`"],
    [{ op: "mean", block: [300] }, "INVALID_ARGUMENT", "`block`"],
    [{ op: "mean", axis: 1, keepDims: 1 }, "INVALID_ARGUMENT", "`keepDims`"],
    [{ op: "mean", axis: 1, ignore: [1, 2, 3, 4, 5] }, "INVALID_ARGUMENT", "`ignore`"],
  ] as const)
    expectRefusal(() => reduce(source, { ...options, into }), code, words);
  expectRefusal(
    () => reduce(source.slice(null, ":9"), { op: "argmin", axis: 1, skipNaN: true, into }),
    "TYPE_MISMATCH",
    "-1",
  );
  const gaps = view(Int16Array.of(1, 2, -9999), { shape: [1, 3] });
  expectRefusal(() => reduce(gaps, { op: "mean", block: [1, 2], ignore: -9999, into }), "INVALID_ARGUMENT", "-9999");
  expect([...into]).toEqual([9, 9]);
  expect(minMax(gaps, { block: [1, 2], ignore: [NaN, -9999] }).min.toArray()).toEqual([[1, -9999]]);
});

describe("in a pool", async () => {
  const pool = await splittingPool(2);
  afterAll(() => pool.close());
  const data = pool.arena.alloc("int16", 301 * 203);
  data.set(anyValues(Int16Array, data.length, 3));
  const source = view(data, { shape: [301, 203] });

  test.for(["argmin", "argmax", "mean", "count"])("the shares' totals of %s merge", async (op) => {
    for (const array of [source, source.transpose(), concat([source.slice("100:"), source.slice(":100")])])
      for (const block of [
        [WHOLE, WHOLE],
        [WHOLE, 1],
        [1, WHOLE],
      ])
        await expectReference(pool, array, block, op, { ignore: 50 });
  });

  test("blocks are written by the shares", async () => {
    const options = { op: "mean", block: [2, 2], ignore: 1 } as const;
    const into = pool.arena.alloc("float64", 151 * 102);
    await pool.reduce(source, { ...options, into });
    expect([...into]).toEqual(list(reduce(source, options)));
  });
});
