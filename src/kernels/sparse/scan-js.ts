// The kinds of scan, and the twins of assembly/sparse/scan.ts and sort.ts.
import type { Backing } from "../../memory/backing.js";
import { unitsOf } from "./entries.js";
import type { ScannedTile } from "./family.js";

/** Writes the count of each row. */
export const COUNT_ROWS = 0;
/** Adds to the count of each column. */
export const COUNT_COLUMNS = 1;
/** As COUNT_ROWS, and lists the entries row by row. An index is `firstIndex + row * rowStep + column`. */
export const COMPACT_ROWS = 2;
/** Lists the entries as COMPACT_ROWS does, but writes no counts. */
export const COMPACT_STRIP = 3;

/** In a strip of columns, an index is `row << COLUMN_BITS | column`. */
export const COLUMN_BITS = 11;

/** The mask, the bias and the limit of assembly/sparse/nonzeros.ts, as four words each. */
export type KeepTest = readonly number[];

/**
 * Lists in `list`, from `end` on, the positions of the kept ones among `length` elements. Returns the list's new end.
 */
function findKept(
  words: Int32Array,
  at: number,
  length: number,
  width: number,
  test: KeepTest,
  list: Int32Array,
  end: number,
): number {
  // A narrow element is tested in the top of a word.
  const unused = Math.max(32 - 8 * width, 0) | 0;
  const mask = test[0] << unused;
  const bias = test[4] << unused;
  const limit = test[8] << unused;
  at |= 0;
  end |= 0;
  length |= 0;
  width |= 0;
  if (width <= 4)
    for (let i = 0; i < length; i++, at = (at + width) | 0) {
      if (((((words[at >> 2] << (unused - (at << 3))) & mask) + bias) | 0) > limit) list[end++] = i;
    }
  else
    for (let i = 0; i < length; i++, at += width)
      if (keepsLong(words, at >> 2, test) || (width === 16 && keepsLong(words, (at >> 2) + 2, test))) list[end++] = i;
  return end;
}

function keepsLong(words: Int32Array, at: number, test: KeepTest): boolean {
  const low = ((words[at] & test[0]) >>> 0) + (test[4] >>> 0);
  const high = ((words[at + 1] & test[1]) + test[5] + Number(low >= 2 ** 32)) | 0;
  return high > test[9] || (high === test[9] && low >>> 0 > test[8] >>> 0);
}

/** `list`, `counts`, `data` and `indices` are addresses in `block`. `list` has room for an int32 for each column. */
export function scanByLoop(
  kind: number,
  width: number,
  { shape: { rows, length, pitch }, source, at }: ScannedTile,
  test: KeepTest,
  block: Backing,
  list: number,
  counts: number,
  firstIndex: number,
  rowStep: number,
  data: number,
  indices: number,
): number {
  const { int32 } = block;
  const values = unitsOf(source, width);
  const kept = unitsOf(block, width);
  const units = width >> 2 || 1;
  const unit = Math.min(width, 4);
  let total = 0;
  for (let row = 0, first = list >> 2, to = (data / unit) | 0; row < rows; row++, at += pitch) {
    const end = findKept(source.int32, at, length, width, test, int32, first);
    if (kind === COUNT_COLUMNS) for (let k = first; k < end; k++) int32[(counts >> 2) + int32[k]]++;
    else if (kind !== COMPACT_STRIP) int32[(counts >> 2) + row] = end - first;
    for (let k = first, from = (at / unit) | 0; k < end && kind >= COMPACT_ROWS; k++) {
      for (let i = 0; i < units; i++) kept[to++] = values[from + int32[k] * units + i];
      int32[(indices >> 2) + total++] = firstIndex + row * rowStep + int32[k];
    }
  }
  return total;
}

/** The arguments are those of `sortByColumn`, with addresses in `block`. */
export function sortByLoop(
  block: Backing,
  width: number,
  data: number,
  indices: number,
  total: number,
  firstRow: number,
  columns: number,
  counts: number,
  distance: number,
): void {
  const { int32 } = block;
  const values = unitsOf(block, width);
  const units = width >> 2 || 1;
  const unit = Math.min(width, 4);
  const mask = (1 << COLUMN_BITS) - 1;
  const first = indices >> 2;
  const sums = counts >> 2;
  const cursors = (counts >> 2) + columns;
  for (let k = 0; k < total; k++) int32[sums + (int32[first + k] & mask)]++;
  for (let column = 0, start = 0; column < columns; start += int32[sums + column++]) int32[cursors + column] = start;
  for (let k = 0, from = (data / unit) | 0, to = ((data + distance) / unit) | 0; k < total; k++) {
    const index = int32[first + k];
    const entry = int32[cursors + (index & mask)]++;
    for (let i = 0; i < units; i++) values[to + entry * units + i] = values[from++];
    int32[first + (distance >> 2) + entry] = firstRow + (index >>> COLUMN_BITS);
  }
}
