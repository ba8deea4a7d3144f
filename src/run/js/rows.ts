// Runs the loops over one row of items. scripts/build-loops.mjs writes them into loops.ts.
import type { Offsets } from "../../plan/form.js";
import type { Accumulate, Sweep } from "../../plan/steps.js";

/**
 * Addresses, strides and an item's `length` count the array's elements. Only on a listed side the stride is bytes, and
 * item i lies `entries[i]` strides on. Returns false if it gave up.
 */
export type Row<A> = (
  source: A,
  from: number,
  sourceStride: number,
  target: A,
  to: number,
  targetStride: number,
  count: number,
  length: number,
  entries: Offsets,
) => boolean;

/** Each loop takes the items that are longer than those of the one before, up to `longest`. */
export type Loops<A> = readonly (readonly [longest: number, loop: Row<A>])[];

export interface Rows<A> {
  /** The logarithm of an element's bytes. */
  readonly shift: number;
  readonly strided: Loops<A>;
  readonly gather: Loops<A>;
  readonly scatter: Loops<A>;
}

const NO_ENTRIES = new Int32Array();

/** Runs the step's rows from `first` on by one of `loops`, and returns the row at which that gave up. */
export function runRows<A>(
  { bytes, inner, outer }: Sweep | Accumulate,
  loops: Loops<A>,
  shift: number,
  source: A,
  from: number,
  target: A,
  to: number,
  first = 0,
): number {
  const { lookup } = inner;
  const length = bytes >> shift;
  let size = 0;
  while (loops[size][0] < length) size++;
  const runRow = loops[size][1];
  const entries = lookup?.entries ?? NO_ENTRIES;
  const sourceStride = inner.source >> (lookup?.side === "source" ? 0 : shift);
  const targetStride = inner.target >> (lookup?.side === "target" ? 0 : shift);
  for (let row = first; row < outer.count; row++) {
    const i = (from + row * outer.source) >> shift;
    const k = (to + row * outer.target) >> shift;
    if (!runRow(source, i, sourceStride, target, k, targetStride, inner.count | 0, length, entries)) return row;
  }
  return outer.count;
}
