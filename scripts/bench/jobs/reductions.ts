// Whole jobs that reduce an array, or add one to another.
import { accumulate, minMax, reduce, view } from "restride";
import type { Job } from "../workload.js";
import { HD, type JobGroup, SMALL_POISON, bytes, floats, job, shorts } from "./job.js";

function range(n: number): Job {
  const [source, target] = [shorts(n), new Float64Array(2)];
  const loop = (source: Int16Array, target: Float64Array) => {
    let [low, high] = [source[0], source[0]];
    for (let i = 1; i < source.length; i++) {
      if (source[i] < low) low = source[i];
      if (source[i] > high) high = source[i];
    }
    target.set([low, high]);
  };
  const library = () => {
    const { min, max } = minMax(view(source));
    target.set([min.get(), max.get()]);
  };
  return {
    library,
    loop: () => loop(source, target),
    outputs: [target],
    task: { parts: [{ kind: "reduce", ops: ["min", "max"], source, columns: 1, target }] },
  };
}

function boundingBox(n: number): Job {
  const [source, target] = [floats(3 * n), new Float32Array(6)];
  const loop = (source: Float32Array, target: Float32Array) => {
    target.fill(Infinity, 0, 3).fill(-Infinity, 3);
    for (let i = 0; i < source.length; i += 3)
      for (let k = 0; k < 3; k++) {
        if (source[i + k] < target[k]) target[k] = source[i + k];
        if (source[i + k] > target[3 + k]) target[3 + k] = source[i + k];
      }
  };
  const library = () => {
    const { min, max } = minMax(view(source, { shape: [n, 3] }), { axis: 0 });
    target.set([...min.toTypedArray(), ...max.toTypedArray()]);
  };
  return {
    library,
    loop: () => loop(source, target),
    outputs: [target],
    task: { parts: [{ kind: "reduce", ops: ["min", "max"], source, columns: 3, target }] },
  };
}

function brightest(depth: number, side: number): Job {
  const [source, target] = [shorts(depth * side * side), new Int16Array(side * side)];
  const loop = (source: Int16Array, target: Int16Array) => {
    target.fill(-32768);
    for (let at = 0; at < source.length; at += target.length)
      for (let i = 0; i < target.length; i++) if (source[at + i] > target[i]) target[i] = source[at + i];
  };
  return {
    library: () =>
      reduce(view(source, { shape: [depth, side, side] }), {
        op: "max",
        axis: 0,
        into: view(target, { shape: [side, side] }),
      }),
    loop: () => loop(source, target),
    outputs: [target],
    task: { parts: [{ kind: "reduce", ops: ["max"], source, columns: side * side, target }] },
  };
}

function sumChannels(n: number): Job {
  const [source, target] = [bytes(4 * n), new Float64Array(4)];
  const loop = (source: Uint8Array, target: Float64Array) => {
    let [r, g, b, a] = [0, 0, 0, 0];
    for (let i = 0; i < source.length; i += 4) {
      r += source[i];
      g += source[i + 1];
      b += source[i + 2];
      a += source[i + 3];
    }
    target.set([r, g, b, a]);
  };
  return {
    library: () => reduce(view(source, { shape: [n, 4] }), { op: "add", axis: 0, into: view(target) }),
    loop: () => loop(source, target),
    outputs: [target],
    task: { parts: [{ kind: "reduce", ops: ["add"], source, columns: 4, target }] },
  };
}

function addTile(tile: number, side: number): Job {
  const [source, target] = [floats(tile * tile), new Float32Array(side * side)];
  const loop = (source: Float32Array, target: Float32Array, tile: number, side: number) => {
    for (let y = 0; y < tile; y++)
      for (let x = 0; x < tile; x++) target[(y + 5) * side + x + 5] += source[y * tile + x];
  };
  const window = { start: 5, stop: 5 + tile };
  return {
    library: () =>
      accumulate(view(source, { shape: [tile, tile] }), view(target, { shape: [side, side] }).slice(window, window), {
        op: "add",
      }),
    loop: () => loop(source, target, tile, side),
    outputs: [target],
    poison: SMALL_POISON,
  };
}

export const reductions: JobGroup = {
  goal: { mean: 3, least: 1 },
  jobs: [
    job("range of int16", range, 8000000),
    job("bounding box", boundingBox, 1000000),
    job("brightest along depth", brightest, 100, 256),
    job("sum each channel", sumChannels, HD),
    job("add a tile", addTile, 512, 1024),
  ],
};
