// The loops of a stable counting sort of entries. The stores are scattered, so wasm would gain nothing.
// There are fewer than 2^30 entries.
import type { IntegerList, Units } from "./entries.js";

/** The entries come from `keys`, `others` and `values`, and go to `indices` and `sorted`. */
export interface Sorting {
  /** What the entries are sorted by. Keys count from `base`, and fit int32. */
  readonly keys: IntegerList;
  readonly base: number;
  /** Each entry's index on the other axis. Undefined if the entries come line by line, where the line is that index. */
  readonly others: IntegerList | undefined;
  /** What to add to an index. */
  readonly shift: number;
  readonly values: Units;
  /** How many of `values` make an element. */
  readonly units: number;
  readonly indices: IntegerList;
  readonly sorted: Units;
  /** Where the next entry with each key goes. */
  readonly cursors: Int32Array;
}

/** Counts the keys [from, to). Returns whether they never fall. */
export function countKeys(
  { words, step }: IntegerList,
  base: number,
  from: number,
  to: number,
  counts: Uint32Array,
): boolean {
  let rises = 0;
  for (let at = Math.imul(from, step), end = Math.imul(to, step), before = 0; at < end; at = (at + step) | 0) {
    const key = (words[at] - base) | 0;
    counts[key] = (counts[key] + 1) | 0;
    rises |= key - before;
    before = key;
  }
  return rises >= 0;
}

/**
 * Moves the entries [from, to) to their sorted places. Without `others`, they all belong to `line`. It stops at the
 * first entry whose key is `end` or more, and returns that entry's number, or else `to`.
 */
export function sortEntries(sorting: Sorting, from: number, to: number, line: number, end: number): number {
  const { base, others, shift, values, units, indices, sorted, cursors } = sorting;
  const { words: keys, step } = sorting.keys;
  const { words } = indices;
  from |= 0;
  to |= 0;
  end |= 0;
  if (!others && units === 1 && indices.step === 1)
    for (const index = (line + shift) | 0; from < to; from = (from + 1) | 0) {
      const key = (keys[Math.imul(from, step)] - base) | 0;
      if (key >= end) break;
      const entry = cursors[key];
      cursors[key] = (entry + 1) | 0;
      words[entry] = index;
      sorted[entry] = values[from];
    }
  else
    for (; from < to; from++) {
      const key = (keys[from * step] - base) | 0;
      if (key >= end) break;
      const entry = cursors[key]++;
      indices.set(entry, (others ? others.get(from) : line) + shift);
      for (let unit = 0; unit < units; unit++) sorted[entry * units + unit] = values[from * units + unit];
    }
  return from;
}
