// Runs the loops over one row of items. scripts/build/loops/ writes them into loops.generated.ts.
import type { Offsets } from "../../../form/form.js";
import type { Axis } from "../../../nest/axis.js";

/** Items of `bytes` bytes in two loops. Only `inner` can have a lookup. */
export interface Sweep {
  readonly bytes: number;
  readonly swap: number;
  readonly inner: Axis;
  readonly outer: Axis;
  /** Whether each row is moved as several streams, a little of each in turn. */
  readonly streams: boolean;
}

/**
 * Moves `count` items. Addresses, strides and an item's `length` count the array's elements, except on a side with a
 * lookup: there the stride is bytes, and item i lies `entries[i]` strides on.
 *
 * A loop moves several items in each turn, a stride apart. Without a lookup, `sourceTurn` and `targetTurn` lead from a
 * turn's last item to the next turn's first.
 *
 * Returns false if it gave up. The loops on doubles do so at a NaN, whose bits an engine may change.
 */
export type Row<A> = (
  source: A,
  from: number,
  sourceStride: number,
  sourceTurn: number,
  target: A,
  to: number,
  targetStride: number,
  targetTurn: number,
  count: number,
  length: number,
  entries?: Offsets,
) => boolean;

/** Loops by rising item length. Each takes the items of up to `longest` elements that the one before does not. */
export type Loops<A> = readonly (readonly [longest: number, itemsInTurn: number, loop: Row<A>])[];

/**
 * The loops for each kind of array. `pairs` takes items of 2 and 3 bytes at any alignment, and `unaligned` longer ones.
 */
export interface LoopSet {
  readonly bytes: Loops<Uint8Array>;
  readonly pairs: Loops<DataView>;
  readonly halves: Loops<Int16Array>;
  readonly words: Loops<Int32Array>;
  readonly doubles: Loops<Float64Array>;
  readonly unaligned: Loops<DataView>;
}

/**
 * Runs the sweep's rows from `first` on, by the one of `loops` that fits its items. `from` and `to` are bytes, and the
 * arrays' elements have 2^`shift` bytes. Returns the row at which the loop gave up, or else the number of rows.
 */
export type RowRunner = <A extends ArrayBufferView>(
  sweep: Sweep,
  loops: Loops<A>,
  shift: number,
  source: A,
  from: number,
  target: A,
  to: number,
  first: number,
) => number;

/** The loop for items of `length` elements. */
export function loopFor<A>(loops: Loops<A>, length: number): Loops<A>[number] {
  let size = 0;
  while (loops[size][0] < length) size++;
  return loops[size];
}

/** As in assembly/copy/streams.ts, but with a stream for each item of a turn. */
const STAGGER = 17;

/** For a sweep without a lookup. */
export const stridedRows: RowRunner = (
  { bytes, inner, outer, streams },
  loops,
  shift,
  source,
  from,
  target,
  to,
  first,
) => {
  const { count } = inner;
  const length = bytes >> shift;
  const { 1: items, 2: runRow } = loopFor(loops, length);
  const p = inner.source >> shift;
  const q = inner.target >> shift;
  // The items in each stream, or 0 for no streams. A turn takes one item of each, and then steps `back` to the first.
  const gap = streams && items > 1 ? Math.floor(count / items) - STAGGER : 0;
  const back = 1 - (items - 1) * gap;
  const done = gap * items;
  for (let row = first; row < outer.count; row++) {
    const i = (from + row * outer.source) >> shift;
    const k = (to + row * outer.target) >> shift;
    if (gap && !runRow(source, i, gap * p, back * p, target, k, gap * q, back * q, done, length)) return row;
    if (!runRow(source, (i + done * p) | 0, p, p, target, (k + done * q) | 0, q, q, count - done, length)) return row;
  }
  return outer.count;
};
