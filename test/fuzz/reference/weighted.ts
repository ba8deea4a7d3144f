// The weighted sums of `resize` and `mix` in float64, and how far from them sums in the working type may lie.
import { product, progression } from "./dtypes.js";

/** An output's inputs start at `first`. Each weight may be off by `slack`, since its place is a rounded number. */
export interface Taps {
  readonly first: number;
  readonly weights: number[];
  readonly slack: number;
}

const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
const CURVES = {
  linear: { radius: 1, at: (x: number) => 1 - x },
  cubic: {
    radius: 2,
    at: (x: number) => (x < 1 ? 1.5 * x ** 3 - 2.5 * x ** 2 + 1 : -0.5 * x ** 3 + 2.5 * x ** 2 - 4 * x + 2),
  },
  lanczos: { radius: 3, at: (x: number) => sinc(x) * sinc(x / 3) },
};

export const nearestInput = (j: number, n: number, m: number) =>
  Number((BigInt(2 * j + 1) * BigInt(n)) / BigInt(2 * m));

/** The taps of each output, from `n` samples to `m`. They are all the inputs within the filter's reach, ends included. */
export function filterTaps(n: number, m: number, { filter = "linear", antialias = true } = {}): Taps[] {
  return progression(m).map((j) => {
    if (filter === "nearest") return { first: nearestInput(j, n, m), weights: [1], slack: 0 };
    const centre = ((j + 0.5) * n) / m;
    const width = antialias ? Math.max(n / m, 1) : 1;
    const reach = (filter === "area" ? n / m / 2 + 0.5 : CURVES[filter].radius * width) + 1e-6;
    const first = Math.max(Math.ceil(centre - reach - 0.5), 0);
    const last = Math.min(Math.floor(centre + reach - 0.5), n - 1);
    const weights = progression(last + 1 - first, 1, first).map((i) => {
      if (filter === "area") return Math.max(Math.min(i + 1, ((j + 1) * n) / m) - Math.max(i, (j * n) / m), 0);
      const distance = Math.abs(i + 0.5 - centre) / width;
      return distance < CURVES[filter].radius ? CURVES[filter].at(distance) : 0;
    });
    const total = weights.reduce((sum, weight) => sum + weight);
    return { first, weights: weights.map((weight) => weight / total), slack: (16 * Number.EPSILON * (n + 4)) / total };
  });
}

export const matrixTaps = (rows: ArrayLike<number>[]): Taps[] =>
  rows.map((row) => ({ first: 0, weights: Array.from(row), slack: 0 }));

/** For each working type: the relative error of one rounding, the least number above 0, and a size that no sum overflows from. */
const WORKING = {
  float32: { unit: 2 ** -24, least: 2 ** -149, safe: 2 ** 120 },
  float64: { unit: 2 ** -53, least: 2 ** -1074, safe: 2 ** 1016 },
};

/** A weight below this may be taken for 0, so a NaN need not get through it. */
const FAINT = 1e-6;

/** Row-major arrays of one shape. */
export interface Sums {
  readonly shape: number[];
  readonly values: Float64Array;
  /** The sums of the terms' magnitudes, which the error grows with. */
  readonly sizes: Float64Array;
  /** The most that each value may be off by. It is not finite where a NaN, an infinity or an overflow is within reach. There a value of NaN must be NaN, and any other may be anything. */
  readonly errors: Float64Array;
}

/**
 * Sums a row-major array along each of the axes in turn. A sum of t terms in any order, with rounded weights, is off by at most
 * t + 2 roundings of its size. The bound here is twice that, since the reference rounds too.
 */
export function weightedSums(
  shape: number[],
  values: Float64Array,
  axes: { axis: number; taps: Taps[] }[],
  working: string,
  magnitudes = values.map(Math.abs),
): Sums {
  const { unit, least, safe } = WORKING[working];
  const sizes = magnitudes.map((size) => (size < safe ? size : Infinity));
  const growth = ({ axis, taps }) => taps.length / shape[axis];
  let sums: Sums = { shape, values, sizes, errors: new Float64Array(values.length) };
  for (const { axis, taps } of axes.toSorted((a, b) => growth(a) - growth(b))) {
    const [before, after] = [sums, sums.shape.with(axis, taps.length)];
    const [values, sizes, errors] = [0, 1, 2].map(() => new Float64Array(product(after)));
    const inner = product(after.slice(axis + 1));
    for (let i = 0; i < values.length; i++) {
      const { first, weights, slack } = taps[Math.floor(i / inner) % taps.length];
      const start = (Math.floor(i / inner / taps.length) * shape[axis] + first) * inner + (i % inner);
      let meetsNaN = false;
      for (let k = 0, at = start; k < weights.length; k++, at += inner) {
        const weight = Math.abs(weights[k]);
        if (weight + slack === 0) continue;
        values[i] += weights[k] * before.values[at];
        meetsNaN ||= weight > FAINT && Number.isNaN(before.values[at]);
        sizes[i] += (weight + slack) * before.sizes[at];
        errors[i] += (weight + slack) * before.errors[at] + (slack + least) * before.sizes[at] + 2 * least;
        if (weight > safe) sizes[i] = Infinity;
      }
      errors[i] += sizes[i] < safe ? 2 * (weights.length + 2) * unit * sizes[i] : Infinity;
      if (!Number.isFinite(errors[i])) values[i] = meetsNaN ? NaN : 0;
    }
    sums = { shape: after, values, sizes, errors };
  }
  return sums;
}
