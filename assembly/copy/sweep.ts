// Items of one size, in two nested loops. The inner one steps evenly, or through a table on one side.
// Strides and pitches are bytes; a table holds int32 multiples of its side's stride.
import { Even, Moves, at, isListed, moveItem, moveRows } from "./item-loops";
import { BULK_BYTES, moveRun, swapMask } from "./items";
import { streamLength } from "./streams";

/** Moves the first 4 × `length` items of a row, as four streams of `length` items. */
@inline
function shortStreams<W>(from: usize, to: usize, moves: Moves, last: usize, length: u32, ss: isize, ts: isize): void {
  const p = length * ss;
  const q = length * ts;
  for (; length; length--, from += ss, to += ts) {
    let source = from;
    let target = to;
    moveItem<W>(source, target, moves, last);
    moveItem<W>((source += p), (target += q), moves, last);
    moveItem<W>((source += p), (target += q), moves, last);
    moveItem<W>(source + p, target + q, moves, last);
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
      if (paired) shortStreams<W>(s + row * sp, t + row * tp, Moves.TwoWords, last, length, ss, ts);
      else shortStreams<W>(s + row * sp, t + row * tp, Moves.Word, 0, length, ss, ts);
    s += 4 * length * ss;
    t += 4 * length * ts;
    n -= 4 * length;
  }
  if (paired && last == sizeof<W>() / 2)
    moveRows<W, From, To>(s, t, Moves.WordAndHalf, last, n, ss, ts, rows, sp, tp, table);
  else if (paired) moveRows<W, From, To>(s, t, Moves.TwoWords, last, n, ss, ts, rows, sp, tp, table);
  else moveRows<W, From, To>(s, t, Moves.Word, 0, n, ss, ts, rows, sp, tp, table);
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
  if (bytes <= 64) moveRows<v128, From, To>(s, t, Moves.TwoVectorPairs, bytes - 32, n, ss, ts, rows, sp, tp, table);
  else moveRows<v128, From, To>(s, t, Moves.Lines, bytes - 32, n, ss, ts, rows, sp, tp, table);
}

/**
 * One loop serves items of every size. Its branches on the size always go the same way, and cost little beside the
 * swap.
 */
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

/**
 * Items of BULK_BYTES or more, each by memmove. It is a function of its own because a call inside the other loops would
 * make the engine keep their variables in memory and not in registers.
 */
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
 * Moves `rows` rows of `n` items of `bytes` bytes. Items are `ss` bytes apart in the source `s` and `ts` in the target
 * `t`, and rows `sp` and `tp`. `swap` is the width of the words to reverse, or 1. Items move in the table's order, so
 * of two with the same target the later wins. `streams` needs a row without a table, of at least 80 items of up to 32
 * bytes.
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
