// Items of one size, in two nested loops. The inner one steps evenly, or through a table on one side.
// Strides and pitches are bytes; a table holds int32 multiples of its side's stride.
import { BULK, BULK_BYTES, TWO_WORDS, VECTORS, WORD, moveItem, swapMask } from "./items";

const NO_TABLE = 0;
const SOURCE_TABLE = 1;
const TARGET_TABLE = 2;


@inline
function sweepItems(
  source: usize,
  target: usize,
  bytes: usize,
  count: u32,
  sourceStride: isize,
  targetStride: isize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  table: usize,
  side: i32,
  width: u32,
  shape: i32,
  swapping: bool,
  mask: v128,
): void {
  const sourceStep = side == SOURCE_TABLE ? 0 : sourceStride;
  const targetStep = side == TARGET_TABLE ? 0 : targetStride;
  do {
    let from = source;
    let to = target;
    let entry = table;
    let left = count;
    // Only the shortest items gain from unrolling.
    if (shape <= TWO_WORDS) {
      for (; left >= 4; left -= 4, entry += 16) {
        moveItem(
          at(from, side == SOURCE_TABLE, entry, 0, sourceStride),
          at(to, side == TARGET_TABLE, entry, 0, targetStride),
          bytes,
          width,
          shape,
          swapping,
          mask,
        );
        from += sourceStep;
        to += targetStep;
        moveItem(
          at(from, side == SOURCE_TABLE, entry, 1, sourceStride),
          at(to, side == TARGET_TABLE, entry, 1, targetStride),
          bytes,
          width,
          shape,
          swapping,
          mask,
        );
        from += sourceStep;
        to += targetStep;
        moveItem(
          at(from, side == SOURCE_TABLE, entry, 2, sourceStride),
          at(to, side == TARGET_TABLE, entry, 2, targetStride),
          bytes,
          width,
          shape,
          swapping,
          mask,
        );
        from += sourceStep;
        to += targetStep;
        moveItem(
          at(from, side == SOURCE_TABLE, entry, 3, sourceStride),
          at(to, side == TARGET_TABLE, entry, 3, targetStride),
          bytes,
          width,
          shape,
          swapping,
          mask,
        );
        from += sourceStep;
        to += targetStep;
      }
    }
    for (; left; left--, entry += 4) {
      moveItem(
        at(from, side == SOURCE_TABLE, entry, 0, sourceStride),
        at(to, side == TARGET_TABLE, entry, 0, targetStride),
        bytes,
        width,
        shape,
        swapping,
        mask,
      );
      from += sourceStep;
      to += targetStep;
    }
    source += sourcePitch;
    target += targetPitch;
  } while (--rows);
}


@inline
function at(base: usize, tabled: bool, entries: usize, index: usize, stride: isize): usize {
  return tabled ? base + load<i32>(entries + 4 * index) * stride : base;
}

/** Picks the loop for the item's size. */
@inline
function sweepBySize(
  s: usize,
  t: usize,
  bytes: usize,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  table: usize,
  side: i32,
  swapping: bool,
  mask: v128,
): void {
  if (!swapping && bytes == 1) sweepItems(s, t, 1, n, ss, ts, rows, sp, tp, table, side, 1, WORD, swapping, mask);
  else if (bytes == 2) sweepItems(s, t, 2, n, ss, ts, rows, sp, tp, table, side, 2, WORD, swapping, mask);
  else if (!swapping && bytes == 3)
    sweepItems(s, t, 3, n, ss, ts, rows, sp, tp, table, side, 2, TWO_WORDS, swapping, mask);
  else if (bytes == 4) sweepItems(s, t, 4, n, ss, ts, rows, sp, tp, table, side, 4, WORD, swapping, mask);
  else if (bytes < 8) sweepItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, 4, TWO_WORDS, swapping, mask);
  else if (bytes == 8) sweepItems(s, t, 8, n, ss, ts, rows, sp, tp, table, side, 8, WORD, swapping, mask);
  else if (bytes < 16) sweepItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, 8, TWO_WORDS, swapping, mask);
  else if (bytes == 16) sweepItems(s, t, 16, n, ss, ts, rows, sp, tp, table, side, 16, WORD, swapping, mask);
  else if (bytes <= 32) sweepItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, 16, TWO_WORDS, swapping, mask);
  else if (swapping || bytes < BULK_BYTES)
    sweepItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, 16, VECTORS, swapping, mask);
  else sweepItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, 16, BULK, swapping, mask);
}

/** `rows` and `count` are at least 1. `swap` is the width of the words to reverse, or 1. */
export function strided(
  source: usize,
  target: usize,
  bytes: usize,
  swap: u32,
  count: u32,
  sourceStride: isize,
  targetStride: isize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
): void {
  const mask = swapMask(swap);
  if (swap > 1)
    sweepBySize(
      source,
      target,
      bytes,
      count,
      sourceStride,
      targetStride,
      rows,
      sourcePitch,
      targetPitch,
      0,
      NO_TABLE,
      true,
      mask,
    );
  else
    sweepBySize(
      source,
      target,
      bytes,
      count,
      sourceStride,
      targetStride,
      rows,
      sourcePitch,
      targetPitch,
      0,
      NO_TABLE,
      false,
      mask,
    );
}

/** As `strided`, but item i of a row comes from `table[i] * sourceStride`. */
export function gather(
  source: usize,
  target: usize,
  bytes: usize,
  swap: u32,
  count: u32,
  sourceStride: isize,
  targetStride: isize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  table: usize,
): void {
  const mask = swapMask(swap);
  if (swap > 1)
    sweepBySize(
      source,
      target,
      bytes,
      count,
      sourceStride,
      targetStride,
      rows,
      sourcePitch,
      targetPitch,
      table,
      SOURCE_TABLE,
      true,
      mask,
    );
  else
    sweepBySize(
      source,
      target,
      bytes,
      count,
      sourceStride,
      targetStride,
      rows,
      sourcePitch,
      targetPitch,
      table,
      SOURCE_TABLE,
      false,
      mask,
    );
}

/** As `strided`, but item i of a row goes to `table[i] * targetStride`, in the table's order. */
export function scatter(
  source: usize,
  target: usize,
  bytes: usize,
  swap: u32,
  count: u32,
  sourceStride: isize,
  targetStride: isize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  table: usize,
): void {
  const mask = swapMask(swap);
  if (swap > 1)
    sweepBySize(
      source,
      target,
      bytes,
      count,
      sourceStride,
      targetStride,
      rows,
      sourcePitch,
      targetPitch,
      table,
      TARGET_TABLE,
      true,
      mask,
    );
  else
    sweepBySize(
      source,
      target,
      bytes,
      count,
      sourceStride,
      targetStride,
      rows,
      sourcePitch,
      targetPitch,
      table,
      TARGET_TABLE,
      false,
      mask,
    );
}
