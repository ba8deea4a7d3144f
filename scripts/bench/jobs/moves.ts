// Whole jobs that copy or convert one array.
import { convert, copy, view } from "restride";
import type { Job } from "../workload.js";
import { HD, type JobGroup, RGB, bytes, doubles, floats, job, shorts } from "./job.js";

const MEAN = [0.485, 0.456, 0.406];
const DEVIATION = [0.229, 0.224, 0.225];

function normalise(height: number, width: number): Job {
  const [source, target] = [bytes(height * width * 4), new Float32Array(3 * height * width)];
  const [scale, bias] = [DEVIATION.map((x) => 1 / 255 / x), MEAN.map((x, c) => -x / DEVIATION[c])];
  const loop = (
    source: Uint8Array,
    target: Float32Array,
    n: number,
    [sr, sg, sb]: number[],
    [br, bg, bb]: number[],
  ) => {
    for (let i = 0; i < n; i++) {
      target[i] = source[4 * i] * sr + br;
      target[n + i] = source[4 * i + 1] * sg + bg;
      target[2 * n + i] = source[4 * i + 2] * sb + bb;
    }
  };
  return {
    library: () =>
      convert(
        view(source, { shape: [height, width, 4] })
          .slice(null, null, RGB)
          .transpose(2, 0, 1),
        view(target, { shape: [3, height, width] }),
        { scale, bias, axis: 0 },
      ),
    loop: () => loop(source, target, height * width, scale, bias),
    outputs: [target],
    tolerance: {},
  };
}

function rotate(height: number, width: number, channels: number): Job {
  const [source, target] = [bytes(height * width * channels), new Uint8Array(height * width * channels)];
  const rgb = (source: Uint8Array, target: Uint8Array, height: number, width: number) => {
    for (let x = 0, to = 0; x < width; x++)
      for (let y = height - 1; y >= 0; y--, to += 3) {
        const i = (y * width + x) * 3;
        target[to] = source[i];
        target[to + 1] = source[i + 1];
        target[to + 2] = source[i + 2];
      }
  };
  const rgba = (source: Int32Array, target: Int32Array, height: number, width: number) => {
    for (let x = 0, to = 0; x < width; x++) for (let y = height - 1; y >= 0; y--) target[to++] = source[y * width + x];
  };
  return {
    library: () =>
      copy(
        view(source, { shape: [height, width, channels] })
          .flip(0)
          .transpose(1, 0, 2),
        target,
      ),
    loop:
      channels === 3
        ? () => rgb(source, target, height, width)
        : () => rgba(new Int32Array(source.buffer), new Int32Array(target.buffer), height, width),
    outputs: [target],
  };
}

function mirrorPlanes(height: number, width: number): Job {
  const [source, target] = [bytes(3 * height * width), new Uint8Array(height * width * 3)];
  const loop = (source: Uint8Array, target: Uint8Array, height: number, width: number) => {
    for (let y = 0, to = 0, n = height * width; y < height; y++)
      for (let x = width - 1; x >= 0; x--, to += 3) {
        const i = y * width + x;
        target[to] = source[i];
        target[to + 1] = source[n + i];
        target[to + 2] = source[2 * n + i];
      }
  };
  return {
    library: () =>
      copy(
        view(source, { shape: [3, height, width] })
          .flip(2)
          .transpose(1, 2, 0),
        target,
      ),
    loop: () => loop(source, target, height, width),
    outputs: [target],
  };
}

function keepAlpha(n: number): Job {
  const [source, target] = [bytes(n * 3), new Uint8Array(n * 4)];
  const loop = (source: Uint8Array, target: Uint8Array) => {
    for (let i = 0, to = 0; i < source.length; i += 3, to += 4) {
      target[to] = source[i];
      target[to + 1] = source[i + 1];
      target[to + 2] = source[i + 2];
    }
  };
  return {
    library: () => copy(source, view(target, { shape: [n, 4] }).slice(null, RGB)),
    loop: () => loop(source, target),
    outputs: [target],
  };
}

function patchify(side: number, patch: number): Job {
  const [source, target, g] = [floats(3 * side * side), new Float32Array(3 * side * side), side / patch];
  const loop = (source: Float32Array, target: Float32Array, side: number, patch: number, g: number) => {
    for (let py = 0, to = 0; py < g; py++)
      for (let px = 0; px < g; px++)
        for (let c = 0; c < 3; c++)
          for (let y = 0; y < patch; y++)
            for (let x = 0, i = (c * side + py * patch + y) * side + px * patch; x < patch; x++)
              target[to++] = source[i + x];
  };
  return {
    library: () => copy(view(source, { shape: [3, g, patch, g, patch] }).transpose(1, 3, 0, 2, 4), target),
    loop: () => loop(source, target, side, patch, g),
    outputs: [target],
  };
}

function unshuffle(n: number, width: number): Job {
  const [source, target] = [bytes(n * width), new Uint8Array(n * width)];
  const loop = (source: Uint8Array, target: Uint8Array, n: number, width: number) => {
    for (let i = 0; i < n; i++) for (let k = 0; k < width; k++) target[i * width + k] = source[k * n + i];
  };
  return {
    library: () => copy(view(source, { shape: [width, n] }).transpose(), target),
    loop: () => loop(source, target, n, width),
    outputs: [target],
  };
}

function sliceAcross(depth: number, side: number): Job {
  const [source, target] = [shorts(depth * side * side), new Int16Array(depth * side)];
  const loop = (source: Int16Array, target: Int16Array, side: number) => {
    for (let i = 0; i < target.length; i++) target[i] = source[i * side + 7];
  };
  return {
    library: () => copy(view(source, { shape: [depth, side, side] }).slice(null, null, 7), target),
    loop: () => loop(source, target, side),
    outputs: [target],
  };
}

function narrow(n: number): Job {
  const [source, target] = [doubles(n), new Float32Array(n)];
  return { library: () => convert(view(source), view(target)), loop: () => target.set(source), outputs: [target] };
}

function rescale(n: number): Job {
  const [source, target] = [bytes(2 * n), new Float32Array(n)];
  const loop = (source: DataView, target: Float32Array) => {
    for (let i = 0; i < target.length; i++) target[i] = source.getInt16(2 * i) * 0.5 - 1024;
  };
  return {
    library: () =>
      convert(view(source, { dtype: "int16", byteOrder: "big" }), view(target), { scale: 0.5, bias: -1024 }),
    loop: () => loop(new DataView(source.buffer), target),
    outputs: [target],
  };
}

function scalePoints(n: number): Job {
  const [source, scale, target] = [shorts(3 * n), floats(n), new Float32Array(3 * n)];
  const loop = (source: Int16Array, scale: Float32Array, target: Float32Array) => {
    for (let i = 0; i < scale.length; i++) for (let k = 0; k < 3; k++) target[3 * i + k] = source[3 * i + k] * scale[i];
  };
  return {
    library: () => convert(view(source, { shape: [n, 3] }), view(target, { shape: [n, 3] }), { scale, axis: 0 }),
    loop: () => loop(source, scale, target),
    outputs: [target],
  };
}

function transpose(rows: number, columns: number): Job {
  const [source, target] = [floats(rows * columns), new Float32Array(rows * columns)];
  const loop = (source: Float32Array, target: Float32Array, rows: number, columns: number) => {
    for (let x = 0, to = 0; x < columns; x++) for (let y = 0; y < rows; y++) target[to++] = source[y * columns + x];
  };
  return {
    library: () => copy(view(source, { shape: [rows, columns] }).transpose(), target),
    loop: () => loop(source, target, rows, columns),
    outputs: [target],
  };
}

export const moves: JobGroup = {
  goal: { mean: 4, least: 0.8 },
  jobs: [
    job("normalise RGBA to planes", normalise, 224, 224),
    job("normalise RGBA to planes", normalise, 1080, 1920),
    job("rotate pixels", rotate, 1080, 1920, 3),
    job("rotate pixels", rotate, 1080, 1920, 4),
    job("mirror planes to RGB", mirrorPlanes, 1080, 1920),
    job("RGB into RGBA, alpha kept", keepAlpha, HD),
    job("patchify", patchify, 448, 14),
    job("unshuffle bytes", unshuffle, 262144, 4),
    job("unshuffle bytes", unshuffle, 100000, 12),
    job("slice across a volume", sliceAcross, 200, 256),
    job("float64 to float32", narrow, 2000000),
    job("rescale big-endian int16", rescale, 512 * 512),
    job("scale each point", scalePoints, 500000),
    job("transpose float32", transpose, 1500, 2100),
  ],
};
