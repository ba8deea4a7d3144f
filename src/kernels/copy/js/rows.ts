// Runs the loops over one row of items. scripts/build/loops/ writes them into loops.generated.ts.
import type { Offsets } from "../../../form/form.js";
import { type Axis, SOURCE, TARGET } from "../../../nest/axis.js";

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
  entries: Offsets,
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

/** Loads listed items into the cache, a batch ahead of a loop that would wait for each. */
export interface LookAhead {
  /** How many items of `bytes` bytes make a batch, or 0 if it would not pay. */
  batchLength(inner: Axis, entries: Offsets, bytes: number): number;
  /** Item i lies `entries[i]` strides from `at` in `array`. All numbers are bytes. */
  touch(array: ArrayBufferView, at: number, entries: Offsets, stride: number, length: number): void;
}

/** As in assembly/copy/streams.ts, but with a stream for each item of a turn. */
const STAGGER = 17;

/**
 * Runs the sweep's rows from `first` on, by the one of `loops` that fits its items. `from` and `to` are bytes, and the
 * arrays' elements have 2^`shift` bytes. Returns the row at which the loop gave up, or else the number of rows.
 */
export function runRows<A extends ArrayBufferView>(
  { bytes, inner, outer, streams }: Sweep,
  entries: Offsets | undefined,
  ahead: LookAhead | undefined,
  loops: Loops<A>,
  shift: number,
  source: A,
  from: number,
  target: A,
  to: number,
  first = 0,
): number {
  const { count, lookup } = inner;
  const length = bytes >> shift;
  let size = 0;
  while (loops[size][0] < length) size++;
  const { 1: items, 2: runRow } = loops[size];
  const gathers = lookup?.operand === SOURCE;
  const scatters = lookup?.operand === TARGET;
  const p = inner.source >> (gathers ? 0 : shift);
  const q = inner.target >> (scatters ? 0 : shift);
  // The items in each stream, or 0 for no streams. A turn takes one item of each, and then steps `back` to the first.
  const gap = streams && items > 1 ? Math.floor(count / items) - STAGGER : 0;
  // It is undefined without a lookup, but then no loop reads it.
  const list = entries as Offsets;
  const back = 1 - (items - 1) * gap;
  const batch = ahead ? ahead.batchLength(inner, list, bytes) : 0;

  for (let row = first; row < outer.count; row++) {
    const i = (from + row * outer.source) >> shift;
    const k = (to + row * outer.target) >> shift;
    if (gap && !runRow(source, i, gap * p, back * p, target, k, gap * q, back * q, gap * items, length, list))
      return row;
    for (let done = gap * items; done < count; done += batch || count) {
      const listed = batch ? list.subarray(done, done + batch) : list;
      if (batch) ahead?.touch(gathers ? source : target, (gathers ? i : k) << shift, listed, gathers ? p : q, bytes);
      const start = gathers ? i : (i + done * p) | 0;
      const place = scatters ? k : (k + done * q) | 0;
      const taken = Math.min(batch || count, count - done);
      if (!runRow(source, start, p, p, target, place, q, q, taken, length, listed)) return row;
    }
  }
  return outer.count;
}
