import { afterAll, describe, expect, test, vi } from "vitest";
import { CALLING_THREAD } from "../../src/exec/executor.js";
import type { Phases } from "../../src/exec/jobs.js";
import * as restride from "../../src/index.js";
import { binsBetween, workingBytesFor } from "../../src/kernels/histogram/bins.js";
import { histogramPhases } from "../../src/ops/distribution/histogram.js";
import { quantilePhases } from "../../src/ops/distribution/quantile.js";
import * as rows from "../../src/ops/distribution/rows.js";
import { onPath, splittingPool } from "../executors.js";
import { histogramOf, quantilesOf } from "../fuzz/reference/distributions.js";
import { REAL_DTYPES } from "../fuzz/reference/dtypes.js";
import { detach, expectRefusal, range } from "../helpers.js";

const { concat, convert, copy, histogram, pad, quantile, view } = restride;
const Q = [0, 0.02, 1 / 3, 0.5, 0.98, 1];
const plain = (values: Iterable<number>) => Array.from(values, (value) => value + 0);

/** Seeded numbers from -1 to 1. */
function noise(count: number, seed = 1) {
  return new Float64Array(count).map(() => (seed = (seed * 48_271) % 2_147_483_647) / 2 ** 30 - 1);
}

/** The float just below, and the one just above, each of some positive floats. */
function neighbours(floats: Float32Array | Float64Array) {
  return [-1, 1].flatMap((step) => {
    const moved = floats.slice();
    if (moved instanceof Float32Array) new Int32Array(moved.buffer).forEach((x, i, all) => (all[i] = x + step));
    else new BigInt64Array(moved.buffer).forEach((x, i, all) => (all[i] = x + BigInt(step)));
    return [...moved];
  });
}

describe.for([undefined, "staged", "js"] as const)("on the path %s", (path) => {
  const api = onPath(path);

  test.for(REAL_DTYPES)("%s agrees with a sorted list, in either byte order and with gaps", (dtype) => {
    for (const count of [1, 6, 303, 40_002]) {
      const little = convert(view(noise(count, count)), dtype, { scale: 90, bias: dtype === "bool" ? 0 : 30 });
      const big = view(new Uint8Array(2 * little.byteLength + 1).subarray(1), { dtype, byteOrder: "big" });
      const apart = big.slice("::-2");
      copy(little, apart);
      const values = (dtype.includes("int") ? little : convert(little, "float64")).toArray();
      for (const ignore of [undefined, values[0], [values.at(-1), 0, 31, NaN]]) {
        const wanted = [histogramOf(dtype, values, { bins: 30, ignore }), quantilesOf(dtype, values, Q, { ignore })];
        for (const source of [little, apart])
          expect([api.histogram(source, { bins: 30, ignore }), plain(api.quantile(source, Q, { ignore }))]).toEqual(
            wanted,
          );
      }
    }
  });

  test.for([
    [0, 64, 256, 4],
    [-3, 5, 1024, 4],
    [0.1, 0.7, 1000, 8],
    [0, 1, 10, 8],
    [1e9, 1e9 + 1, 49, 8],
    [1e15, 1e15 + 1, 100, 0],
    [0, 1e-320, 7, 0],
    [-1.7e308, 1.7e308, 4, 0],
    [-1.7e308, 1.7e308, 1, 0],
  ])("values on and beside each edge from %d to %d, in %d bins", ([low, high, bins, workingBytes]) => {
    expect(workingBytesFor(binsBetween(low, high, bins))).toBe(workingBytes);
    const options = { bins, range: [low, high] as const };
    const { edges } = histogramOf("float64", [], options);
    for (const Type of [Float32Array, Float64Array]) {
      const near = Type.from(edges);
      const values = Type.from([NaN, Infinity, -Infinity, -0, ...near, ...neighbours(near), ...near]);
      expect(api.histogram(values, options)).toEqual(histogramOf("float64", values, options));
    }
  });

  test("every tail is counted, and has a say in the default range", () => {
    for (const Type of [Uint8Array, Float32Array, Float64Array])
      for (const count of range(20).map((tail) => 300 + tail)) {
        const values = Type.from(range(count), (i) => (i === count - 1 ? 255 : i % 7));
        expect(api.histogram(values, { bins: 5 })).toEqual(histogramOf("float64", values, { bins: 5 }));
      }
  });

  test("every tail of 16-bit words is counted", () => {
    for (const tail of range(20)) {
      const values = Uint16Array.from(range(2 ** 14 + tail));
      expect([...api.quantile(values, [0, 0.5, 1])]).toEqual([0, (values.length - 1) / 2, values.length - 1]);
    }
  });

  test("the default range is that of the finite values that take part", () => {
    const edges = (values, ignore?) => [...api.histogram(Float32Array.from(values), { bins: 2, ignore }).edges];
    expect(edges([NaN, 2, Infinity, 6, -Infinity, -9, 3, 3], -9)).toEqual([2, 4, 6]);
    expect(edges([3, 3, 3, 3])).toEqual([2.5, 3, 3.5]);
    for (const nothing of [[], [NaN, Infinity, 5, 5]]) expect(edges(nothing, 5)).toEqual([0, 0.5, 1]);
    expect([...api.histogram(Float64Array.of(1e300, 1e300), { bins: 2 }).counts]).toEqual([0, 2]);
  });

  test("NaN, infinities and nothing", () => {
    for (const dtype of ["float16", "float32", "float64"] as const)
      for (const times of [1, 10_000]) {
        const of = (...values) => convert(view(Float64Array.from(values)).broadcastTo([times, values.length]), dtype);
        expect(api.quantile(of(1, NaN, 3), 0)).toBe(NaN);
        expect(api.quantile(of(1, NaN, 3), 0, { ignore: [1, 7] })).toBe(NaN);
        expect(api.quantile(of(1, NaN, 3), 1, { skipNaN: true })).toBe(3);
        expect(api.quantile(of(1, -NaN, 3), 1, { ignore: [3, NaN] })).toBe(1);
        expect(api.quantile(of(0, -0), 0.5, { ignore: 0 })).toBe(NaN);
        expect([...api.quantile(of(-Infinity, 2, Infinity), [0, 0.1, 0.5, 1])]).toEqual([
          -Infinity,
          -Infinity,
          2,
          Infinity,
        ]);
      }
    expect([...api.quantile(new Int8Array(0), [0, 1])]).toEqual([NaN, NaN]);
    expect(api.quantile(Float64Array.of(-1.7e308, 1.7e308), 0.5)).toBe(0);
  });

  test("64-bit integers are matched before they are rounded", () => {
    const longs = BigInt64Array.of(2n ** 60n, 2n ** 60n + 1n, 0n);
    expect(api.quantile(longs, 0.5, { ignore: 2n ** 60n + 1n })).toBe(2 ** 59);
    expect([...api.histogram(longs, { bins: 2, ignore: 2n ** 60n }).counts]).toEqual([1, 1]);
  });

  test("floats that differ only in their last bits are told apart", () => {
    const values = noise(5000).map((x) => Math.sign(x) * (1 + Math.round(x * 4000) * Number.EPSILON));
    const q = plain(noise(700).map(Math.abs));
    expect(plain(api.quantile(values, q))).toEqual(quantilesOf("float64", values, q, {}));
  });

  test("a broadcast axis and a border are counted without being walked", () => {
    for (const Type of [Uint8Array, Int16Array, Float32Array, Float64Array]) {
      const repeated = view(Type.of(4, 1, 2)).broadcastTo([2 ** 40, 3]);
      expect([...api.histogram(repeated, { bins: 2 }).counts]).toEqual([2 ** 41, 2 ** 40]);
      expect([...api.quantile(repeated, [0.3, 0.5, 0.7])]).toEqual([1, 2, 4]);
      const framed = pad(view(Type.of(1, 9), { shape: [1, 2] }), 1e6, { value: 7 });
      expect([...api.quantile(framed, [0, 0.5, 1])]).toEqual([1, 7, 9]);
      expect(api.quantile(framed, 0.5, { ignore: 7 })).toBe(5);
    }
  });
});

test("more bins than scratch can hold", () => {
  const { counts } = histogram(
    Float32Array.from({ length: 2 ** 21 }, (_, i) => i),
    { bins: 2 ** 21, range: [0, 2 ** 21] },
  );
  expect(counts.every((count) => count === 1)).toBe(true);
});

test("the passes over the source are few, whatever the values and however many quantiles", () => {
  const surveyViews = vi.spyOn(rows, "surveyViews");
  function passes(source, q) {
    surveyViews.mockClear();
    quantile(source, q);
    return surveyViews.mock.calls.length;
  }
  const doubles = noise(2 ** 17);
  const many = noise(20_000, 5).map(Math.abs);
  expect(
    passes(
      Int16Array.from(doubles, (x) => x * 3e4),
      many,
    ),
  ).toBe(1);
  expect(passes(Float32Array.from(doubles), [0.02, 0.98])).toBeLessThanOrEqual(3);
  expect(passes(new Float32Array(2 ** 17).fill(3), many)).toBe(2);
  expect(passes(new Float64Array(2 ** 17).fill(3), many)).toBe(4);
  expect(passes(doubles, many)).toBeLessThanOrEqual(13);
  surveyViews.mockRestore();
});

test("bad arguments are refused", () => {
  const bytes = Uint8Array.of(1, 2);
  for (const bins of [0, -1, 1.5, NaN, "4", null, [0, 1]])
    expectRefusal(() => histogram(bytes, { bins }), "INVALID_ARGUMENT", "`bins`");
  expectRefusal(() => histogram(bytes, { bins: 2 ** 24 + 1 }), "LIMIT", "`bins`");
  for (const range of [[1, 0], [0], [0, 1, 2], [0, Infinity], [NaN, 1], ["0", 1], [0n, 1n], 5, null])
    expectRefusal(() => histogram(bytes, { range }), "INVALID_ARGUMENT", "`range`");
  for (const q of [98, -0.1, NaN, "0.5", undefined, null, 1n, {}])
    expectRefusal(() => quantile(bytes, q), "INVALID_ARGUMENT", "`q`");
  expectRefusal(() => quantile(bytes, [0.5, 2]), "INVALID_ARGUMENT", "`q[1]`");
  expectRefusal(() => quantile(bytes, new Array(2 ** 32 - 1)), "LIMIT", "`q`");
  expectRefusal(() => quantile(bytes, 0, { skipNaN: 1 }), "INVALID_ARGUMENT", "`skipNaN`");
  for (const run of [histogram, (source, options?) => quantile(source, 0.5, options)]) {
    for (const ignore of ["0", range(5), [null]])
      expectRefusal(() => run(bytes, { ignore }), "INVALID_ARGUMENT", "`ignore`");
    expectRefusal(() => run(bytes, { axis: 0 }), "INVALID_ARGUMENT", "unknown key");
    expectRefusal(() => run([1, 2]), "INVALID_ARGUMENT", "`source`");
    expectRefusal(() => run(view(new Float32Array(2), { dtype: "complex64" })), "UNSUPPORTED", "`source`");
    const lost = new Float32Array(8);
    const options = {
      get ignore() {
        detach(lost);
        return 0;
      },
    };
    expectRefusal(() => run(lost, options), "DETACHED", "`source`");
  }
});

describe("in shares", () => {
  const executor = Object.create(CALLING_THREAD, { shareCount: { value: () => 3 } });
  /** Runs the phases on this thread, calls `between` after each, and gives the number of shares in each. */
  function sharesOf(phases: Phases<unknown>, between = () => {}) {
    const counts: number[] = [];
    for (let next = phases.next(); !next.done;) {
      const { job, arrays, inputs } = next.value;
      const outputs = inputs.map((input) => job.run(input, arrays));
      counts.push(inputs.length);
      between();
      next = phases.next(outputs);
    }
    return counts;
  }

  test("each pass is split, unless its totals are many beside the elements", () => {
    expect(sharesOf(histogramPhases(executor, noise(3000)))).toEqual([3, 3]);
    expect(sharesOf(histogramPhases(executor, noise(3000), { bins: 5000, range: [0, 1] }))).toEqual([]);
    expect(sharesOf(quantilePhases(executor, new Float32Array(2 ** 22), 0.5))).toEqual([3, 3]);
  });

  test("a source that is lost between passes is DETACHED, and one that changes still gives an answer", () => {
    const [lost, changing] = [noise(600), noise(600)];
    expectRefusal(() => sharesOf(quantilePhases(executor, lost, Q), () => detach(lost)), "DETACHED");
    expect(sharesOf(quantilePhases(executor, changing, Q), () => void changing.fill(NaN)).length).toBeLessThan(17);
  });
});

describe("on a pool", async () => {
  const pool = await splittingPool(2);
  afterAll(() => pool.close());

  test.for(["uint8", "int16", "float32", "int64"] as const)(
    "%s, with parts that only the caller reaches",
    async (dtype) => {
      const data = view(pool.arena.alloc(dtype, 2_200_000));
      convert(view(noise(2_200_000)), data, { scale: 100, bias: 110 });
      const own = convert(view(Float32Array.of(250, 3)), dtype);
      const source = concat([data.flip(0), own, data.slice("5:6").broadcastTo([70_000])]);
      const ignore = [3, 100];
      expect(await pool.histogram(source, { ignore })).toEqual(histogram(source, { ignore }));
      expect(await pool.quantile(source, Q, { ignore })).toEqual(quantile(source, Q, { ignore }));
      expect(await pool.quantile(source, 1)).toBe(250);
    },
  );
});

test("counts of 16-bit values are exact on both sides of a multiple of 256", () => {
  const counts = [1, 255, 256, 257, 511, 512, 70_000];
  const source = Uint16Array.from(counts.flatMap((count, value) => Array(count).fill(value)));
  // The first call loads the kernels.
  for (const library of [restride, onPath("staged"), onPath("js")])
    expect([...library.histogram(source, { bins: 7, range: [0, 7] }).counts]).toEqual(counts);
});
