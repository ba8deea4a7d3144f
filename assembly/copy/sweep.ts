// Items of one size, in two nested loops. The inner one steps evenly, or through a table on one side.
// Strides and pitches are bytes; a table holds int32 multiples of its side's stride.
import { Pieces, Table, at, bySide, moveItem } from "./item-loops";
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
function shortItems<W>(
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
  side: Table,
  streams: bool,
): void {
  const last = bytes - sizeof<W>();
  const paired = sizeof<W>() > 1 && last != 0;
  if (streams) {
    const length = streamLength(n);
    for (let row: u32 = 0; row < rows; row++)
      if (paired) shortStreams<W>(s + row * sp, t + row * tp, Pieces.TwoWords, last, length, ss, ts);
      else shortStreams<W>(s + row * sp, t + row * tp, Pieces.Word, 0, length, ss, ts);
    s += 4 * length * ss;
    t += 4 * length * ts;
    n -= 4 * length;
  }
  if (paired && last == sizeof<W>() / 2)
    bySide<W>(s, t, Pieces.WordAndHalf, last, n, ss, ts, rows, sp, tp, table, side);
  else if (paired) bySide<W>(s, t, Pieces.TwoWords, last, n, ss, ts, rows, sp, tp, table, side);
  else bySide<W>(s, t, Pieces.Word, 0, n, ss, ts, rows, sp, tp, table, side);
}

/** Items of over 32 bytes. */
function longItems(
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
  side: Table,
): void {
  if (bytes <= 64) bySide<v128>(s, t, Pieces.TwoVectorPairs, bytes - 32, n, ss, ts, rows, sp, tp, table, side);
  else bySide<v128>(s, t, Pieces.Lines, bytes - 32, n, ss, ts, rows, sp, tp, table, side);
}

/** Beside the swap, a few branches that always go the same way cost little. */
function swappedItems(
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
  side: Table,
): void {
  const mask = swapMask(swap);
  const fromStep = side == Table.Source ? 0 : ss;
  const toStep = side == Table.Target ? 0 : ts;
  for (; rows; rows--, s += sp, t += tp)
    for (let left = n, from = s, to = t, entry = table; left; left--, from += fromStep, to += toStep, entry += 4) {
      const source = at(from, side == Table.Source, entry, ss);
      const target = at(to, side == Table.Target, entry, ts);
      moveRun(source, target, bytes, true, mask);
    }
}

/** It is apart from the others because a call in their loops would make the engine keep their values in memory. */
function bulkItems(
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
  side: Table,
): void {
  for (; rows; rows--, s += sp, t += tp)
    for (let i: u32 = 0; i < n; i++) {
      const index = side == Table.None ? 0 : load<u32>(table + 4 * i);
      memory.copy(t + (side == Table.Target ? index : i) * ts, s + (side == Table.Source ? index : i) * ss, bytes);
    }
}

/**
 * `rows` rows of `n` items. `ss` and `ts` are the strides in a row of the source `s` and the target `t`, and `sp` and
 * `tp` their pitches. `swap` is the width of the words to reverse, or 1. A table is followed in its order.
 * `streams` needs a row without a table, of at least 80 items of up to 32 bytes.
 */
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
  table: usize,
  side: Table,
  streams: bool,
): void {
  if (swap > 1) swappedItems(s, t, bytes, swap, n, ss, ts, rows, sp, tp, table, side);
  else if (bytes >= BULK_BYTES) bulkItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
  else if (bytes > 32) longItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
  else if (bytes >= 16) shortItems<v128>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else if (bytes >= 8) shortItems<u64>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else if (bytes >= 4) shortItems<u32>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else if (bytes >= 2) shortItems<u16>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else shortItems<u8>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
}
