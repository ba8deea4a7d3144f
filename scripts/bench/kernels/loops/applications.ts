// The loops that an application's author would write in place of a datatype. Each has one array type, to stay fast.
// Counts, lengths and strides are in elements.
import type { Box } from "../../task.js";

export function packFives(data: Float64Array, packed: Float64Array, stride: number): void {
  for (let p = 0, o = 0, n = packed.length; o < n; p += stride, o += 5) {
    packed[o] = data[p];
    packed[o + 1] = data[p + 1];
    packed[o + 2] = data[p + 2];
    packed[o + 3] = data[p + 3];
    packed[o + 4] = data[p + 4];
  }
}

export function unpackFives(data: Float64Array, packed: Float64Array, stride: number): void {
  for (let p = 0, o = 0, n = packed.length; o < n; p += stride, o += 5) {
    data[p] = packed[o];
    data[p + 1] = packed[o + 1];
    data[p + 2] = packed[o + 2];
    data[p + 3] = packed[o + 3];
    data[p + 4] = packed[o + 4];
  }
}

/** The first element of the first `rows` rows of each plane. */
export function packFace(
  data: Float64Array,
  packed: Float64Array,
  rows: number,
  rowStride: number,
  planeStride: number,
): void {
  for (let plane = 0, o = 0, n = packed.length; o < n; plane += planeStride)
    for (let p = plane, end = o + rows; o < end; p += rowStride) packed[o++] = data[p];
}

export function unpackFace(
  data: Float64Array,
  packed: Float64Array,
  rows: number,
  rowStride: number,
  planeStride: number,
): void {
  for (let plane = 0, o = 0, n = packed.length; o < n; plane += planeStride)
    for (let p = plane, end = o + rows; o < end; p += rowStride) data[p] = packed[o++];
}

/** For runs long enough that `set` wins. */
export function packRuns(data: Int32Array, packed: Int32Array, length: number, stride: number): void {
  for (let p = 0, o = 0; o < packed.length; p += stride, o += length) packed.set(data.subarray(p, p + length), o);
}

export function unpackRuns(data: Int32Array, packed: Int32Array, length: number, stride: number): void {
  for (let p = 0, o = 0; o < packed.length; p += stride, o += length) data.set(packed.subarray(o, o + length), p);
}

/** Positions of three elements, then five arrays of one element, all over `atoms` atoms. */
export function packAtoms(data: Float64Array, packed: Float64Array, at: Int32Array, atoms: number): void {
  let o = 0;
  for (let i = 0; i < at.length; i++, o += 3) {
    const p = 3 * at[i];
    packed[o] = data[p];
    packed[o + 1] = data[p + 1];
    packed[o + 2] = data[p + 2];
  }
  for (let base = 3 * atoms; base < data.length; base += atoms)
    for (let i = 0; i < at.length; i++) packed[o++] = data[base + at[i]];
}

export function unpackAtoms(data: Float64Array, packed: Float64Array, at: Int32Array, atoms: number): void {
  let o = 0;
  for (let i = 0; i < at.length; i++, o += 3) {
    const p = 3 * at[i];
    data[p] = packed[o];
    data[p + 1] = packed[o + 1];
    data[p + 2] = packed[o + 2];
  }
  for (let base = 3 * atoms; base < data.length; base += atoms)
    for (let i = 0; i < at.length; i++) data[base + at[i]] = packed[o++];
}

export function gatherWords(data: Int32Array, packed: Int32Array, at: Int32Array): void {
  for (let i = 0, n = at.length; i < n; i++) packed[i] = data[at[i]];
}

export function scatterWords(data: Int32Array, packed: Int32Array, at: Int32Array): void {
  for (let i = 0, n = at.length; i < n; i++) data[at[i]] = packed[i];
}

export function scatterTriples(data: Int32Array, packed: Int32Array, at: Int32Array): void {
  for (let i = 0, o = 0, n = at.length; i < n; i++, o += 3) {
    const p = at[i];
    data[p] = packed[o];
    data[p + 1] = packed[o + 1];
    data[p + 2] = packed[o + 2];
  }
}

/** Transposes n × n complex numbers, in bands of eight rows. Pitches count complex numbers. */
export function transposeComplex(
  source: Float64Array,
  sourcePitch: number,
  target: Float64Array,
  targetPitch: number,
  n: number,
): void {
  for (let band = 0; band < n; band += 8)
    for (let j = 0; j < n; j++)
      for (let p = 2 * (band * sourcePitch + j), o = 2 * (j * targetPitch + band), end = o + 16; o < end; o += 2) {
        target[o] = source[p];
        target[o + 1] = source[p + 1];
        p += 2 * sourcePitch;
      }
}

/** A box of three axes, for runs too short for `set`. */
export function packBlock(data: Int32Array, packed: Int32Array, { shape, start, size }: Box): void {
  for (let z = 0, o = 0; z < size[0]; z++)
    for (let y = 0; y < size[1]; y++)
      for (let p = ((start[0] + z) * shape[1] + start[1] + y) * shape[2] + start[2], end = o + size[2]; o < end;)
        packed[o++] = data[p++];
}

export function unpackBlock(data: Int32Array, packed: Int32Array, { shape, start, size }: Box): void {
  for (let z = 0, o = 0; z < size[0]; z++)
    for (let y = 0; y < size[1]; y++)
      for (let p = ((start[0] + z) * shape[1] + start[1] + y) * shape[2] + start[2], end = o + size[2]; o < end;)
        data[p++] = packed[o++];
}
