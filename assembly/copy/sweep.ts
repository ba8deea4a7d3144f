// Items of one size, in two nested loops. The inner one steps evenly, or through a table on one side.
// Strides and pitches are bytes; a table holds int32 multiples of its side's stride.
import { Even, Pieces, at, isListed, moveItem, moveRows } from "./item-loops";
import { BULK_BYTES, moveRun, swapMask } from "./items";
import { streamLength } from "./streams";

/** The first four times `length` items of a row, as four streams. */
@inline
function shortStreams<W>(from: usize, to: usize, pieces: Pieces, last: usize, length: u32, ss: isize, ts: isize): void {
  const p = length * ss;
  const q = length * ts;
  for (; length; length--, from += ss, to += ts) {
    let source = from;
    let target = to;
    moveItem<W>(source, target, pieces, last);
    moveItem<W>((source += p), (target += q), pieces, last);
    moveItem<W>((source += p), (target += q), pieces, last);
    moveItem<W>(source + p, target + q, pieces, last);
  }
}

/** Items of one or two words of type W. */
function shortItems<W, From, To>(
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
  streams: bool,
): void {
  const last = bytes - sizeof<W>();
  const paired = sizeof<W>() > 1 && last != 0;
  if (!isListed<From>() && !isListed<To>() && streams) {
    const length = streamLength(n);
    for (let row: u32 = 0; row < rows; row++)
      if (paired) shortStreams<W>(s + row * sp, t + row * tp, Pieces.TwoWords, last, length, ss, ts);
      else shortStreams<W>(s + row * sp, t + row * tp, Pieces.Word, 0, length, ss, ts);
    s += 4 * length * ss;
    t += 4 * length * ts;
    n -= 4 * length;
  }
  if (paired && last == sizeof<W>() / 2)
    moveRows<W, From, To>(s, t, Pieces.WordAndHalf, last, n, ss, ts, rows, sp, tp, table);
  else if (paired) moveRows<W, From, To>(s, t, Pieces.TwoWords, last, n, ss, ts, rows, sp, tp, table);
  else moveRows<W, From, To>(s, t, Pieces.Word, 0, n, ss, ts, rows, sp, tp, table);
}

/** Items of over 32 bytes. */
function longItems<From, To>(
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
): void {
  if (bytes <= 64) moveRows<v128, From, To>(s, t, Pieces.TwoVectorPairs, bytes - 32, n, ss, ts, rows, sp, tp, table);
  else moveRows<v128, From, To>(s, t, Pieces.Lines, bytes - 32, n, ss, ts, rows, sp, tp, table);
}

/** Beside the swap, a few branches that always go the same way cost little. */
function swappedItems<From, To>(
  s: usize,
  t: usize,
  bytes: usize,
  swap: u32,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  table: usize,
): void {
  const mask = swapMask(swap);
  const fromStep = isListed<From>() ? 0 : ss;
  const toStep = isListed<To>() ? 0 : ts;
  for (; rows; rows--, s += sp, t += tp)
    for (let left = n, from = s, to = t, entry = table; left; left--, from += fromStep, to += toStep, entry += 4) {
      const source = at(from, isListed<From>(), entry, ss);
      const target = at(to, isListed<To>(), entry, ts);
      moveRun(source, target, bytes, true, mask);
    }
}

/** It is apart from the others because a call in their loops would make the engine keep their values in memory. */
function bulkItems<From, To>(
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
): void {
  for (; rows; rows--, s += sp, t += tp)
    for (let i: u32 = 0; i < n; i++) {
      const index = isListed<From>() || isListed<To>() ? load<u32>(table + 4 * i) : 0;
      memory.copy(t + (isListed<To>() ? index : i) * ts, s + (isListed<From>() ? index : i) * ss, bytes);
    }
}

/**
 * `rows` rows of `n` items. `ss` and `ts` are the strides in a row of the source `s` and the target `t`, and `sp` and
 * `tp` their pitches. `swap` is the width of the words to reverse, or 1. A table is followed in its order.
 * `streams` needs a row without a table, of at least 80 items of up to 32 bytes.
 */
export function sweepItems<From, To>(
  s: usize,
  t: usize,
  bytes: usize,
  swap: u32,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  table: usize,
  streams: bool,
): void {
  if (swap > 1) swappedItems<From, To>(s, t, bytes, swap, n, ss, ts, rows, sp, tp, table);
  else if (bytes >= BULK_BYTES) bulkItems<From, To>(s, t, bytes, n, ss, ts, rows, sp, tp, table);
  else if (bytes > 32) longItems<From, To>(s, t, bytes, n, ss, ts, rows, sp, tp, table);
  else if (bytes >= 16) shortItems<v128, From, To>(s, t, bytes, n, ss, ts, rows, sp, tp, table, streams);
  else if (bytes >= 8) shortItems<u64, From, To>(s, t, bytes, n, ss, ts, rows, sp, tp, table, streams);
  else if (bytes >= 4) shortItems<u32, From, To>(s, t, bytes, n, ss, ts, rows, sp, tp, table, streams);
  else if (bytes >= 2) shortItems<u16, From, To>(s, t, bytes, n, ss, ts, rows, sp, tp, table, streams);
  else shortItems<u8, From, To>(s, t, bytes, n, ss, ts, rows, sp, tp, table, streams);
}

/** `sweepItems` with even steps on both sides. */
export function sweep(
  s: usize,
  t: usize,
  bytes: usize,
  swap: u32,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  streams: bool,
): void {
  sweepItems<Even, Even>(s, t, bytes, swap, n, ss, ts, rows, sp, tp, 0, streams);
}
