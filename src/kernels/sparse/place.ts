// Puts entries into dense lines. The stores are scattered, so wasm would gain nothing.

/** Adds entry number `entry` to a cell that is not all zeros. `cell` counts words of the dtype. */
export type Adder = (cell: number, entry: number) => void;

/** A compressed matrix of 4- or 8-byte elements, and the dense lines that it goes to. Each array is under 2 GiB. */
export interface Densified {
  readonly cells: Int32Array;
  /** In elements: from line to line, and within one. */
  readonly pitch: number;
  readonly stride: number;
  /** A line has the `count` elements from index `least` on. */
  readonly least: number;
  readonly count: number;
  readonly values: Int32Array;
  /** The two lists, each with the int32 words in one of its items: 1 or 2. Only an item's low word is read. */
  readonly pointers: Int32Array;
  readonly pointerStep: number;
  readonly indices: Int32Array;
  readonly indexStep: number;
  readonly base: number;
  readonly add: Adder;
}

/**
 * Places one line's entries [k, to), four at a time, for as long as their indices rise and lie inside the line. Rising
 * indices have no duplicates, so it stores without reading the cells. Returns the first entry that it did not place.
 * The line starts at element `start`. An element has one word, or two if it is `wide`.
 */
export function placeAscending(matrix: Densified, wide: boolean, start: number, k: number, to: number): number {
  const { cells, stride, least, count, values, indices, indexStep } = matrix;
  const step = (wide ? 2 * stride : stride) | 0;
  const origin = ((wide ? 2 * start : start) - Math.imul(least, step)) | 0;
  const last = (to - 4) | 0;
  const end = (least + count) | 0;
  k |= 0;
  for (let before = (least - 1) | 0; k <= last; k = (k + 4) | 0) {
    let at = Math.imul(k, indexStep);
    const a = indices[at];
    const b = indices[(at = (at + indexStep) | 0)];
    const c = indices[(at = (at + indexStep) | 0)];
    const d = indices[(at + indexStep) | 0];
    if (!(before < a && a < b && b < c && c < d && d < end)) break;
    before = d;
    if (wide) {
      const from = k << 1;
      cells[(at = (origin + Math.imul(a, step)) | 0)] = values[from];
      cells[(at + 1) | 0] = values[(from + 1) | 0];
      cells[(at = (origin + Math.imul(b, step)) | 0)] = values[(from + 2) | 0];
      cells[(at + 1) | 0] = values[(from + 3) | 0];
      cells[(at = (origin + Math.imul(c, step)) | 0)] = values[(from + 4) | 0];
      cells[(at + 1) | 0] = values[(from + 5) | 0];
      cells[(at = (origin + Math.imul(d, step)) | 0)] = values[(from + 6) | 0];
      cells[(at + 1) | 0] = values[(from + 7) | 0];
    } else {
      cells[(origin + Math.imul(a, step)) | 0] = values[k];
      cells[(origin + Math.imul(b, step)) | 0] = values[(k + 1) | 0];
      cells[(origin + Math.imul(c, step)) | 0] = values[(k + 2) | 0];
      cells[(origin + Math.imul(d, step)) | 0] = values[(k + 3) | 0];
    }
  }
  return k;
}

/** Puts lines [line, end), from entry `k` on. The first starts at element `start`. */
export function placeLines(
  matrix: Densified,
  wide: boolean,
  line: number,
  end: number,
  start: number,
  k: number,
): void {
  const { cells, pitch, stride, least, count, values, pointers, pointerStep, indices, indexStep, base, add } = matrix;
  const stored = (wide ? values.length >> 1 : values.length) | 0;
  const last = Math.imul(end, pointerStep);
  k |= 0;
  start |= 0;
  for (let at = Math.imul(line + 1, pointerStep); at <= last; at = (at + pointerStep) | 0, start = (start + pitch) | 0)
    for (const to = (pointers[at] - base) | 0; k < to && k < stored; k = (k + 1) | 0) {
      const index = (indices[Math.imul(k, indexStep)] - least) | 0;
      if (index < 0 || index >= count) continue;
      const cell = (start + Math.imul(index, stride)) | 0;
      if (wide ? cells[cell << 1] | cells[(cell << 1) | 1] : cells[cell]) add(cell, k);
      else if (!wide) cells[cell] = values[k];
      else {
        cells[cell << 1] = values[k << 1];
        cells[(cell << 1) | 1] = values[(k << 1) | 1];
      }
    }
}
