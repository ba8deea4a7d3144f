// Loops for resizing, mixing and palettes. Weights are worked out ahead, and sums stay in float32 between passes.
import type { Resize } from "../../task.js";
import type { Numbers } from "../../workload.js";

/** Output j is the sum of the inputs from `firsts[j]` on, by the weights from `starts[j]` to `starts[j + 1]`. */
export interface Taps {
  firsts: Int32Array;
  starts: Int32Array;
  weights: Float32Array;
}

const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
const FILTERS = {
  linear: { reach: 1, weigh: (x: number) => 1 - Math.abs(x) },
  lanczos: { reach: 3, weigh: (x: number) => sinc(x) * sinc(x / 3) },
};

export function tapsOf(from: number, to: number, filter: Resize["filter"], antialias: boolean): Taps {
  const { reach, weigh } = FILTERS[filter];
  const width = antialias ? Math.max(from / to, 1) : 1;
  const [firsts, starts] = [new Int32Array(to), new Int32Array(to + 1)];
  const weights: number[] = [];
  for (let j = 0; j < to; j++) {
    const centre = ((j + 0.5) * from) / to;
    const first = (firsts[j] = Math.max(Math.round(centre - reach * width), 0));
    const length = Math.min(Math.round(centre + reach * width), from) - first;
    const own = Array.from({ length }, (_, k) => weigh((first + k + 0.5 - centre) / width));
    const sum = own.reduce((a, b) => a + b);
    starts[j + 1] = weights.push(...own.map((weight) => weight / sum));
  }
  return { firsts, starts, weights: Float32Array.from(weights) };
}

/** Resamples the middle axis of floats that have the shape [any, length, inner]. */
export function resampleFloats(source: Float32Array, target: Float32Array, taps: Taps, length: number, inner: number) {
  const { firsts, starts, weights } = taps;
  for (let from = 0, to = 0; to < target.length; from += length * inner)
    for (let j = 0; j < firsts.length; j++)
      for (let x = 0, start = starts[j], end = starts[j + 1], first = from + firsts[j] * inner; x < inner; x++) {
        let sum = 0;
        for (let k = start, at = first + x; k < end; k++, at += inner) sum += weights[k] * source[at];
        target[to++] = sum;
      }
}

/** Resamples the rows of an image, each of `pitch` bytes. It is a loop of its own so that each sees one kind of array. */
export function resampleRows(
  source: Uint8Array,
  target: Float32Array,
  { firsts, starts, weights }: Taps,
  pitch: number,
) {
  for (let j = 0, to = 0; j < firsts.length; j++)
    for (let x = 0, start = starts[j], end = starts[j + 1], first = firsts[j] * pitch; x < pitch; x++) {
      let sum = 0;
      for (let k = start, at = first + x; k < end; k++, at += pitch) sum += weights[k] * source[at];
      target[to++] = sum;
    }
}

/** From RGBA to three planes, with at most two taps on each axis. */
export function bilinearPlanes(source: Uint8Array, target: Float32Array, down: Taps, across: Taps, pitch: number) {
  const size = target.length / 3;
  for (let y = 0, to = 0; y < down.firsts.length; y++) {
    const upper = down.weights[down.starts[y]];
    const below = upper < 1 ? pitch : 0;
    for (let x = 0; x < across.firsts.length; x++, to++) {
      const left = across.weights[across.starts[x]];
      const beside = left < 1 ? 4 : 0;
      for (let c = 0, at = down.firsts[y] * pitch + 4 * across.firsts[x]; c < 3; c++, at++) {
        const top = source[at] * left + source[at + beside] * (1 - left);
        const bottom = source[at + below] * left + source[at + below + beside] * (1 - left);
        target[c * size + to] = (top * upper + bottom * (1 - upper)) * (1 / 255);
      }
    }
  }
}

/** The first three channels of the pixels, over 255, as planes. */
export function toUnitPlanes(pixels: Numbers, target: Numbers) {
  const size = target.length / 3;
  for (let i = 0, at = 0, step = pixels.length / size; i < size; i++, at += step) {
    target[i] = pixels[at] * (1 / 255);
    target[size + i] = pixels[at + 1] * (1 / 255);
    target[2 * size + i] = pixels[at + 2] * (1 / 255);
  }
}

/** BT.601's weights, in 16-bit fixed point. */
export function greyLevels(pixels: Int32Array, target: Uint8Array) {
  for (let i = 0; i < target.length; i++) {
    const pixel = pixels[i];
    target[i] = (19595 * (pixel & 255) + 38470 * ((pixel >> 8) & 255) + 7471 * ((pixel >> 16) & 255) + 32768) >> 16;
  }
}

/** Frames of left, right, centre, bass and two surrounds, to frames of left and right. */
export function downmixFrames(source: Float32Array, target: Float32Array) {
  for (let from = 0, to = 0; to < target.length; from += 6, to += 2) {
    target[to] = source[from] + Math.SQRT1_2 * (source[from + 2] + source[from + 4]);
    target[to + 1] = source[from + 1] + Math.SQRT1_2 * (source[from + 2] + source[from + 5]);
  }
}

export function paintLabels(palette: Int32Array, labels: Uint8Array, target: Int32Array) {
  for (let i = 0; i < labels.length; i++) target[i] = palette[labels[i]];
}
