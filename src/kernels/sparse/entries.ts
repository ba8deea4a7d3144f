// Single entries of a sparse matrix, for the JavaScript loops.
import { type DType, type DTypeInfo, arrayOver, freshArray } from "../../core/dtypes.js";
import { Backing } from "../../memory/backing.js";

/** Where the entries of a sparse matrix go. Both arrays are aligned. */
export interface Entries {
  readonly data: Backing;
  /** Of int32 or int64. */
  readonly indices: Backing;
}

export function freshBacking(caller: string, type: DTypeInfo, length: number): Backing {
  const { buffer, byteLength } = freshArray<DType>(caller, type.name, length);
  return new Backing(buffer, 0, byteLength, type);
}

/** Reads a typed array of any type as numbers, so that the loops over it need not know its type. */
export class IntegerList {
  readonly backing: Backing;
  /** How many of the `words` each item has, in a list of integers of 32 or 64 bits; else 0. */
  readonly step: number;
  readonly words: Int32Array;
  #items: ArrayLike<number | bigint> | undefined;

  constructor(backing: Backing) {
    const { dtype } = backing;
    this.backing = backing;
    this.step = dtype.kind === "float" ? 0 : dtype.bytes >> 2;
    this.words = backing.int32;
  }

  /** The item at `position`. It is rounded past 2^53, where no valid index lies. */
  get(position: number): number {
    const { words, step } = this;
    const low = step ? words[step * position] : -1;
    return low >= 0 && (step === 1 || words[2 * position + 1] === 0) ? low : this.#item(position);
  }

  #item(position: number): number {
    const { dtype, buffer, origin, length } = this.backing;
    return Number((this.#items ??= arrayOver(dtype.name, buffer, origin, length / dtype.bytes))[position]);
  }

  /** The list is of int32 or int64, and the value is not negative. */
  set(position: number, value: number): void {
    const { words } = this;
    if (this.step === 1) words[position] = value;
    else {
      words[2 * position] = value;
      words[2 * position + 1] = value < 2 ** 32 ? 0 : value / 2 ** 32;
    }
  }
}

export type Units = Uint8Array | Int16Array | Int32Array;

/** The widest integers that make up aligned elements of `width` bytes. An element has `width >> 2 || 1` of them. */
export function unitsOf(backing: Backing, width: number): Units {
  return width === 1 ? backing.bytes : width === 2 ? backing.int16 : backing.int32;
}

export function sumOf(counts: Uint32Array, first: number, end: number): number {
  let sum = 0;
  for (let i = first; i < end; i++) sum += counts[i];
  return sum;
}

/**
 * Writes the pointers for lines with these counts: where each starts, from `base` on, and where the last ends. `counts`
 * may lie in the list's own memory.
 */
export function writePointers(list: IntegerList, counts: Uint32Array, base: number): void {
  const { words } = list;
  list.set(0, base);
  if (list.step === 1) for (let i = 0; i < counts.length; i++) words[i + 1] = base = (base + counts[i]) | 0;
  else for (let i = 0; i < counts.length; i++) list.set(i + 1, (base += counts[i]));
}

/**
 * A row with this many entries is written by `fill`. If this is lower, short rows pay for that call; if higher, long
 * rows stay in the slower loop. `npm run bench -- sparse` measures it.
 */
const LONG_LINE = 32;

/** Writes the row of each entry. Count i is of row `rows[i]`, or else of row i. */
export function writeRowIndices(list: IntegerList, counts: Uint32Array, base: number, rows?: Float64Array): void {
  const { words } = list;
  if (list.step === 1 && !rows)
    for (let i = 0, k = 0, total = words.length | 0; k < total && i < counts.length; i++) {
      const end = (k + counts[i]) | 0;
      // An empty row is overwritten by the next, which saves a branch.
      words[k] = i + base;
      if (end - k >= LONG_LINE) words.fill(i + base, k, end);
      else for (k++; k < end; k++) words[k] = i + base;
      k = end;
    }
  else
    for (let i = 0, k = 0; i < counts.length; i++)
      for (const end = k + counts[i]; k < end; k++) list.set(k, (rows ? rows[i] : i) + base);
}

/**
 * Whether the items [first, last] are integers that never fall. If there are `counts`, it writes the difference from
 * each item to the next there, from index `at` on.
 */
export function rises(
  list: IntegerList,
  first: number,
  last: number,
  counts: Uint32Array | undefined,
  at: number,
): boolean {
  const { words } = list;
  // First a quick loop for int32. A word that is negative or falls makes `signs` negative, and then the exact loop
  // decides.
  let signs = list.step === 1 && last < 2 ** 31 ? words[first] : -1;
  if (signs >= 0)
    for (let i = first | 0, end = last | 0, before = signs, k = at | 0; i < end; k = (k + 1) | 0) {
      const next = words[(i = (i + 1) | 0)];
      signs |= next | (next - before);
      if (counts) counts[k] = (next - before) | 0;
      before = next;
    }
  for (let i = first, before = list.get(i); i < last && signs < 0; i++) {
    const next = list.get(i + 1);
    if (!(next >= before && Number.isInteger(before) && Number.isInteger(next))) return false;
    if (counts) counts[at + i - first] = next - before;
    before = next;
  }
  return true;
}
