// The twin of `place` in assembly/entries.ts, for many lines at once and for entries in any order.

/** A compressed matrix of 4- or 8-byte elements, and the dense lines that it goes to. Each array is under 2 GiB. */
export interface Placing {
  readonly cells: Int32Array;
  /** In elements: from line to line, and within one. */
  readonly pitch: number;
  readonly stride: number;
  /** A line has the `count` elements from index `least` on. */
  readonly least: number;
  readonly count: number;
  readonly values: Int32Array;
  /** The two lists, and the words in each of their entries. The low word has all of it. */
  readonly pointers: Int32Array;
  readonly pointerStep: number;
  readonly indices: Int32Array;
  readonly indexStep: number;
  readonly base: number;
  /** For an entry whose cell is not all zeros. */
  readonly add: (cell: number, entry: number) => void;
}

/** Puts lines [line, end), from entry `k` on. The first starts at element `start`. */
type Placer = (placing: Placing, line: number, end: number, start: number, k: number) => void;

export const placeWords: Placer = (placing, line, end, start, k) => {
  const { cells, pitch, stride, least, count, values, pointers, pointerStep, indices, indexStep, base, add } = placing;
  for (k |= 0, start |= 0; line < end; line++, start = (start + pitch) | 0)
    for (const to = Math.min(pointers[(line + 1) * pointerStep] - base, values.length) | 0; k < to; k++) {
      const index = (indices[Math.imul(k, indexStep)] - least) | 0;
      if (index < 0 || index >= count) continue;
      const cell = (start + Math.imul(index, stride)) | 0;
      if (cells[cell] === 0) cells[cell] = values[k];
      else add(cell, k);
    }
};

export const placeLongs: Placer = (placing, line, end, start, k) => {
  const { cells, pitch, stride, least, count, values, pointers, pointerStep, indices, indexStep, base, add } = placing;
  for (k |= 0, start |= 0; line < end; line++, start = (start + pitch) | 0)
    for (const to = Math.min(pointers[(line + 1) * pointerStep] - base, values.length >> 1) | 0; k < to; k++) {
      const index = (indices[Math.imul(k, indexStep)] - least) | 0;
      if (index < 0 || index >= count) continue;
      const at = (start + Math.imul(index, stride)) << 1;
      if ((cells[at] | cells[at + 1]) === 0) {
        cells[at] = values[2 * k];
        cells[at + 1] = values[2 * k + 1];
      } else add(at >> 1, k);
    }
};
