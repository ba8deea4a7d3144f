// Whole jobs that summarise an array: histograms, percentiles, the best class, and means with gaps.
import { histogram, quantile, reduce, view } from "restride";
import type { Job } from "../workload.js";
import { type JobGroup, floats, job, shorts } from "./job.js";

const PERCENTILES = [0.02, 0.98];
const NO_DATA = -32768;

/** With a `high` of 64 every edge is a float32. With 60.1 the bins are found in float64. */
function histogramOfFloats(n: number, high: number): Job {
  const [source, target] = [floats(n, 0, 64), new Float64Array(256)];
  const loop = (source: Float32Array, target: Float64Array, high: number) => {
    target.fill(0);
    for (let i = 0, scale = 256 / high; i < source.length; i++)
      if (source[i] >= 0 && source[i] <= high) target[Math.min(255, Math.floor(source[i] * scale))]++;
  };
  return {
    library: () => target.set(histogram(source, { range: [0, high] }).counts),
    loop: () => loop(source, target, high),
    outputs: [target],
    // NumPy rounds the edges to the source's float32, which can move the elements that are nearest to one.
    task: { parts: [{ kind: "histogram", source, range: [0, high], target }], tolerance: { within: n / 10_000 } },
  };
}

/** The percentiles of `count` elements, given the element of each rank. */
function interpolate(count: number, valueAt: (rank: number) => number, target: Float64Array): void {
  PERCENTILES.forEach((q, k) => {
    const place = q * (count - 1);
    const below = valueAt(Math.floor(place));
    target[k] = below + (valueAt(Math.ceil(place)) - below) * (place % 1);
  });
}

function percentiles(source: Int16Array | Float32Array, loop: (target: Float64Array) => void): Job {
  const target = new Float64Array(PERCENTILES.length);
  return {
    library: () => target.set(quantile(source, PERCENTILES)),
    loop: () => loop(target),
    outputs: [target],
    tolerance: { within: 1e-6 },
    task: { parts: [{ kind: "quantile", source, q: PERCENTILES, target }] },
  };
}

function percentilesByCounting(n: number): Job {
  const [source, counts] = [shorts(n), new Int32Array(65536)];
  const count = (source: Int16Array, counts: Int32Array) => {
    counts.fill(0);
    for (let i = 0; i < source.length; i++) counts[source[i] + 32768]++;
  };
  function valueAt(rank: number): number {
    let slot = 0;
    for (let seen = counts[0]; seen <= rank;) seen += counts[++slot];
    return slot - 32768;
  }
  return percentiles(source, (target) => {
    count(source, counts);
    interpolate(n, valueAt, target);
  });
}

function percentilesBySorting(n: number): Job {
  const source = floats(n);
  return percentiles(source, (target) => {
    const sorted = source.toSorted();
    interpolate(n, (rank) => sorted[rank], target);
  });
}

function bestClass(classes: number, n: number): Job {
  const [source, target, best] = [floats(classes * n), new Int32Array(n), new Float32Array(n)];
  const loop = (source: Float32Array, target: Int32Array, best: Float32Array) => {
    best.fill(-Infinity);
    for (let plane = 0, at = 0; at < source.length; plane++)
      for (let i = 0; i < target.length; i++, at++)
        if (source[at] > best[i]) {
          best[i] = source[at];
          target[i] = plane;
        }
  };
  const shape = [classes, n];
  return {
    library: () => reduce(view(source, { shape }), { op: "argmax", axis: 0, into: target }),
    loop: () => loop(source, target, best),
    outputs: [target],
    task: { parts: [{ kind: "argmax", source, shape, axis: 0, target }] },
  };
}

function bestToken(rows: number, length: number): Job {
  const [source, target] = [floats(rows * length), new Int32Array(rows)];
  const loop = (source: Float32Array, target: Int32Array, length: number) => {
    for (let row = 0; row < target.length; row++)
      for (let i = 0, at = row * length, best = -Infinity; i < length; i++)
        if (source[at + i] > best) {
          best = source[at + i];
          target[row] = i;
        }
  };
  const shape = [rows, length];
  return {
    library: () => reduce(view(source, { shape }), { op: "argmax", axis: 1, into: target }),
    loop: () => loop(source, target, length),
    outputs: [target],
    task: { parts: [{ kind: "argmax", source, shape, axis: 1, target }] },
  };
}

function meanWithGaps(steps: number, n: number): Job {
  const source = shorts(steps * n).map((value) => (value > 28000 ? NO_DATA : value));
  const [target, sums, counts] = [new Float32Array(n), new Float64Array(n), new Int32Array(n)];
  const loop = (source: Int16Array, target: Float32Array, sums: Float64Array, counts: Int32Array) => {
    sums.fill(0);
    counts.fill(0);
    for (let at = 0; at < source.length;)
      for (let i = 0; i < target.length; i++, at++)
        if (source[at] !== NO_DATA) {
          sums[i] += source[at];
          counts[i]++;
        }
    for (let i = 0; i < target.length; i++) target[i] = sums[i] / counts[i];
  };
  const shape = [steps, n];
  return {
    library: () => reduce(view(source, { shape }), { op: "mean", axis: 0, ignore: NO_DATA, into: target }),
    loop: () => loop(source, target, sums, counts),
    outputs: [target],
    task: { parts: [{ kind: "mean", source, shape, axis: 0, ignore: NO_DATA, target }] },
  };
}

export const statistics: JobGroup = {
  goal: { mean: 2.2, least: 0.9 },
  jobs: [
    job("histogram of floats", histogramOfFloats, 4000000, 64),
    job("histogram of floats", histogramOfFloats, 4000000, 60.1),
    job("percentiles of int16, beside counting", percentilesByCounting, 4000000),
    job("percentiles of floats, beside sorting", percentilesBySorting, 1000000),
    job("best class of each pixel", bestClass, 21, 512 * 512),
    job("best token of each row", bestToken, 16, 50257),
    job("mean over time, with gaps", meanWithGaps, 120, 64800),
  ],
};
