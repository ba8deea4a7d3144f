// Whole jobs made of small calls, where describing and checking the work can cost more than doing it.
import { copy, dynamicUpdateSlice, view } from "restride";
import type { Job } from "../workload.js";
import { type JobGroup, floats, job, shorts } from "./job.js";

/** Each call writes after the last. The first one wraps around. */
function ringWrite(channels: number, frames: number, capacity: number): Job {
  const [source, target] = [floats(channels * frames), new Float32Array(channels * capacity)];
  const loop = (source: Float32Array, target: Float32Array, start: number, frames: number, capacity: number) => {
    const beforeEnd = Math.min(frames, capacity - start);
    for (let at = 0, to = 0; at < source.length; at += frames, to += capacity) {
      target.set(source.subarray(at, at + beforeEnd), to + start);
      if (beforeEnd < frames) target.set(source.subarray(at + beforeEnd, at + frames), to);
    }
  };
  const ring = view(target, { shape: [channels, capacity] });
  const [forLibrary, forLoop] = [0, 1].map(() => positions(capacity - 50, frames, capacity));
  return {
    library: () =>
      dynamicUpdateSlice(ring, view(source, { shape: [channels, frames] }), {
        axis: 1,
        start: forLibrary(),
        outOfRange: "wrap",
      }),
    loop: () => loop(source, target, forLoop(), frames, capacity),
    outputs: [target],
  };
}

function appendToken(heads: number, capacity: number, width: number): Job {
  const [source, target] = [floats(heads * width), new Float32Array(heads * capacity * width)];
  const loop = (source: Float32Array, target: Float32Array, token: number, capacity: number, width: number) => {
    for (let at = 0; at < source.length; at += width)
      target.set(source.subarray(at, at + width), at * capacity + token * width);
  };
  const cache = view(target, { shape: [heads, capacity, width] });
  const [forLibrary, forLoop] = [0, 1].map(() => positions(7, 1, capacity));
  return {
    library: () =>
      dynamicUpdateSlice(cache, view(source, { shape: [heads, 1, width] }), { axis: 1, start: forLibrary() }),
    loop: () => loop(source, target, forLoop(), capacity, width),
    outputs: [target],
  };
}

/** Returns a function that gives the next position in a ring. */
function positions(first: number, step: number, capacity: number): () => number {
  let position = first - step;
  return () => (position = (position + step) % capacity);
}

/** One call for each chunk, as a reader makes them when chunks arrive. */
function rowOfChunks(count: number, side: number): Job {
  const [chunks, target] = [Array.from({ length: count }, () => shorts(side * side)), new Int16Array(count * side)];
  const loop = (chunks: Int16Array[], target: Int16Array, side: number) =>
    chunks.forEach((chunk, k) => target.set(chunk.subarray(7 * side, 8 * side), k * side));
  const library = () => {
    const row = view(target, { shape: [count, side] });
    chunks.forEach((chunk, k) => copy(view(chunk, { shape: [side, side] }).slice(7), row.slice(k)));
  };
  return { library, loop: () => loop(chunks, target, side), outputs: [target] };
}

export const calls: JobGroup = {
  goal: { mean: 1, least: 0.7 },
  jobs: [
    job("write into an audio ring", ringWrite, 2, 128, 48000),
    job("one token into a KV cache", appendToken, 32, 512, 64),
    job("one row of zarr chunks", rowOfChunks, 256, 32),
  ],
};
