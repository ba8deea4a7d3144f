// Items of one size, in two nested loops. The inner one steps evenly, or through a table on one side.
// Strides and pitches are bytes; a table holds int32 multiples of its side's stride.
import { BULK_BYTES, moveLine, moveRun, moveVectorPair, swapMask } from "./items";
import { moveStreams, streamLength } from "./streams";

/** In the order of TABLE_SIDES in src/run/simd.ts. */
const enum Table {
  None,
  Source,
  Target,
}

/** How an item is moved. Its last piece ends where it does, and may overlap the one before. */
const enum Pieces {
  Word,
  TwoWords,
  TwoVectorPairs,
  Lines,
}


@inline
function at(base: usize, tabled: bool, entry: usize, stride: isize): usize {
  return tabled ? base + load<i32>(entry) * stride : base;
}


@inline
function isPages(stride: isize): bool {
  return stride != 0 && (stride & 4095) == 0;
}

/** The last piece lies `last` bytes into the item. */
@inline
function moveItem<W>(from: usize, to: usize, pieces: Pieces, last: usize): void {
  const none = i8x16.splat(0);
  if (pieces == Pieces.Word) store<W>(to, load<W>(from));
  else if (pieces == Pieces.TwoWords) {
    const head = load<W>(from);
    const tail = load<W>(from + last);
    store<W>(to, head);
    store<W>(to + last, tail);
  } else {
    if (pieces == Pieces.TwoVectorPairs) moveVectorPair(from, to, false, none);
    else {
      let done: usize = 0;
      do moveLine(from + done, to + done, false, none);
      while ((done += 64) + 32 < last);
      if (done < last) moveVectorPair(from + done, to + done, false, none);
    }
    moveVectorPair(from + last, to + last, false, none);
  }
}

/**
 * How a side is walked. They are types since Binaryen merges two inlined loops that differ in an argument alone, and
 * tests it in each turn.
 */
type Even = bool;
type Listed = i32;

/** `pieces` is a constant where this is inlined. A turn takes two words at most: more addresses spill the registers. */
@inline
function moveRows<W, From, To>(
  s: usize,
  t: usize,
  pieces: Pieces,
  last: usize,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  table: usize,
): void {
  const gathers = sizeof<From>() == sizeof<Listed>();
  const scatters = sizeof<To>() == sizeof<Listed>();
  const fromStep = gathers ? 0 : ss;
  const toStep = scatters ? 0 : ts;
  // Without a table, `entry` only counts.
  const end = table + 4 * n;
  // Items whole pages apart fight for one cache set, and do best one in a turn.
  const pairsEnd = !gathers && !scatters && (isPages(ss) || isPages(ts)) ? table : table + 4 * (n & ~1);
  for (; rows; rows--, s += sp, t += tp) {
    let from = s;
    let to = t;
    let entry = table;
    if (pieces == Pieces.Word)
      for (; entry != pairsEnd; entry += 8, from += fromStep, to += toStep) {
        store<W>(at(to, scatters, entry, ts), load<W>(at(from, gathers, entry, ss)));
        from += fromStep;
        to += toStep;
        store<W>(at(to, scatters, entry + 4, ts), load<W>(at(from, gathers, entry + 4, ss)));
      }
    for (; entry != end; entry += 4, from += fromStep, to += toStep)
      moveItem<W>(at(from, gathers, entry, ss), at(to, scatters, entry, ts), pieces, last);
  }
}


@inline
function bySide<W>(
  s: usize,
  t: usize,
  pieces: Pieces,
  last: usize,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  table: usize,
  side: Table,
): void {
  if (side == Table.None) moveRows<W, Even, Even>(s, t, pieces, last, n, ss, ts, rows, sp, tp, table);
  else if (side == Table.Source) moveRows<W, Listed, Even>(s, t, pieces, last, n, ss, ts, rows, sp, tp, table);
  else moveRows<W, Even, Listed>(s, t, pieces, last, n, ss, ts, rows, sp, tp, table);
}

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
  if (paired) bySide<W>(s, t, Pieces.TwoWords, last, n, ss, ts, rows, sp, tp, table, side);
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

function fourItems(s: usize, t: usize, bytes: usize, ss: isize, ts: isize): void {
  moveStreams(s, t, bytes, ss, ts, false, i8x16.splat(0));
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
  streams: bool,
): void {
  const streamed = streams ? n & ~3 : 0;
  for (; rows; rows--, s += sp, t += tp) {
    for (let i: u32 = 0; i < streamed; i += 4) fourItems(s + i * ss, t + i * ts, bytes, ss, ts);
    for (let i = streamed; i < n; i++) {
      const index = side == Table.None ? 0 : load<u32>(table + 4 * i);
      memory.copy(t + (side == Table.Target ? index : i) * ts, s + (side == Table.Source ? index : i) * ss, bytes);
    }
  }
}

/**
 * `rows` rows of `n` items. `ss` and `ts` are the strides in a row of the source `s` and the target `t`, and `sp` and
 * `tp` their pitches. `swap` is the width of the words to reverse, or 1. A table is followed in its order.
 * `streams` needs a row without a table, of 80 items if they are short.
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
  else if (bytes >= BULK_BYTES) bulkItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else if (bytes > 32) longItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
  else if (bytes >= 16) shortItems<v128>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else if (bytes >= 8) shortItems<u64>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else if (bytes >= 4) shortItems<u32>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else if (bytes >= 2) shortItems<u16>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
  else shortItems<u8>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side, streams);
}
