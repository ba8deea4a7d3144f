// Each step of the demo as a user would write it without restride. Like the library's calls, they return new arrays.
import { readSync } from "node:fs";

/** Reads the rows that each plane needs in one call, and copies the crop's part of each. */
export function readCrop(
  descriptor: number,
  headerBytes: number,
  [, height, width]: number[],
  { start: [front, top, left], size: [planes, rows, columns] }: { start: number[]; size: number[] },
): Int16Array {
  const [band, crop] = [new Int16Array(rows * width), new Int16Array(planes * rows * columns)];
  for (let z = 0; z < planes; z++) {
    readSync(descriptor, band, 0, band.byteLength, headerBytes + 2 * ((front + z) * height + top) * width);
    for (let y = 0; y < rows; y++)
      crop.set(band.subarray(y * width + left, y * width + left + columns), (z * rows + y) * columns);
  }
  return crop;
}

/** Counts each value, which is far quicker than sorting, and interpolates between two ranks. */
export function percentiles(voxels: Int16Array, fractions: number[]): Float64Array {
  const counts = new Int32Array(65536);
  for (let i = 0; i < voxels.length; i++) counts[voxels[i] + 32768]++;
  function valueAt(rank: number): number {
    let slot = 0;
    for (let seen = counts[0]; seen <= rank; seen += counts[slot]) slot++;
    return slot - 32768;
  }
  return Float64Array.from(fractions, (fraction) => {
    const place = fraction * (voxels.length - 1);
    const below = valueAt(Math.floor(place));
    return below + (valueAt(Math.ceil(place)) - below) * (place % 1);
  });
}

export function brightest(voxels: Int16Array, depth: number): Int16Array {
  const plane = voxels.slice(0, voxels.length / depth);
  for (let at = plane.length; at < voxels.length;)
    for (let i = 0; i < plane.length; i++, at++) if (voxels[at] > plane[i]) plane[i] = voxels[at];
  return plane;
}

/** Bilinear, from one square to a larger one. Both axes share the inputs and the weights, which are worked out first. */
export function enlarge(plane: Int16Array, from: number, to: number): Float32Array {
  const [firsts, weights, result] = [new Int32Array(to), new Float64Array(to), new Float32Array(to * to)];
  for (let j = 0; j < to; j++) {
    const centre = Math.min(Math.max(((j + 0.5) * from) / to - 0.5, 0), from - 1);
    firsts[j] = Math.min(Math.floor(centre), from - 2);
    weights[j] = centre - firsts[j];
  }
  for (let y = 0; y < to; y++)
    for (let x = 0; x < to; x++) {
      const at = firsts[y] * from + firsts[x];
      const upper = plane[at] + (plane[at + 1] - plane[at]) * weights[x];
      const lower = plane[at + from] + (plane[at + from + 1] - plane[at + from]) * weights[x];
      result[y * to + x] = upper + (lower - upper) * weights[y];
    }
  return result;
}

export function toLevels(values: Float32Array, low: number, scale: number): Uint8Array {
  const levels = new Uint8ClampedArray(values.length);
  for (let i = 0; i < values.length; i++) levels[i] = (values[i] - low) * scale;
  return new Uint8Array(levels.buffer);
}

/** Moves each pixel as one word. */
export function paint(palette: Uint8Array, levels: Uint8Array): Uint8Array {
  const [colours, pixels] = [new Int32Array(palette.buffer), new Int32Array(levels.length)];
  for (let i = 0; i < levels.length; i++) pixels[i] = colours[levels[i]];
  return new Uint8Array(pixels.buffer);
}
