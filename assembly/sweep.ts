// Items of one size, in two nested loops. The inner one steps evenly, or through a table on one side.
// Strides and pitches are bytes; a table holds int32 multiples of its side's stride.
import { BULK_BYTES, moveRun, moveVectors, swapMask } from "./items";
import { moveStreams, streamLength } from "./streams";

/** In the order of TABLE_SIDES in src/run/simd.ts. */
const enum Table {
  None,
  Source,
  Target,
}


@inline
function at(base: usize, tabled: bool, entry: usize, stride: isize): usize {
  return tabled ? base + load<i32>(entry) * stride : base;
}

@inline
function isPages(stride: isize): bool {
  return stride != 0 && (stride & 4095) == 0;
}

/** One word of type W, and if `paired` another that lies `second` bytes on. */
@inline
function moveShort<W>(from: usize, to: usize, paired: bool, second: usize): void {
  store<W>(to, load<W>(from));
  if (paired) store<W>(to + second, load<W>(from + second));
}

/** `side` and `paired` are constants where this is inlined, so each loop is compiled without branches. */
@inline
function shortRows<W>(
  s: usize,
  t: usize,
  paired: bool,
  second: usize,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  table: usize,
  side: Table,
): void {
  const gathers = side == Table.Source;
  const scatters = side == Table.Target;
  const fromStep = gathers ? 0 : ss;
  const toStep = scatters ? 0 : ts;
  // Items whole pages apart fight for one cache set, and do best one in a turn.
  const singles = side == Table.None && (isPages(ss) || isPages(ts)) ? n : n & 3;
  for (; rows; rows--, s += sp, t += tp) {
    let from = s;
    let to = t;
    let entry = table;
    let left = n;
    for (; left != singles; left -= 4, entry += 16, from += fromStep, to += toStep) {
      moveShort<W>(at(from, gathers, entry, ss), at(to, scatters, entry, ts), paired, second);
      moveShort<W>(
        at((from += fromStep), gathers, entry + 4, ss),
        at((to += toStep), scatters, entry + 4, ts),
        paired,
        second,
      );
      moveShort<W>(
        at((from += fromStep), gathers, entry + 8, ss),
        at((to += toStep), scatters, entry + 8, ts),
        paired,
        second,
      );
      moveShort<W>(
        at((from += fromStep), gathers, entry + 12, ss),
        at((to += toStep), scatters, entry + 12, ts),
        paired,
        second,
      );
    }
    for (; left; left--, entry += 4, from += fromStep, to += toStep)
      moveShort<W>(at(from, gathers, entry, ss), at(to, scatters, entry, ts), paired, second);
  }
}

/** The first four times `length` items of a row, as four streams. */
@inline
function shortStreams<W>(from: usize, to: usize, paired: bool, second: usize, length: u32, ss: isize, ts: isize): void {
  const p = length * ss;
  const q = length * ts;
  for (; length; length--, from += ss, to += ts) {
    let source = from;
    let target = to;
    moveShort<W>(source, target, paired, second);
    moveShort<W>((source += p), (target += q), paired, second);
    moveShort<W>((source += p), (target += q), paired, second);
    moveShort<W>(source + p, target + q, paired, second);
  }
}

/** Items of one or two words of type W. The two may overlap. */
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
): void {
  const second = bytes - sizeof<W>();
  const paired = sizeof<W>() > 1 && second != 0;
  const length = side == Table.None ? streamLength(n, max(abs(ss), abs(ts))) : 0;
  if (length) {
    for (let row: u32 = 0; row < rows; row++)
      if (paired) shortStreams<W>(s + row * sp, t + row * tp, true, second, length, ss, ts);
      else shortStreams<W>(s + row * sp, t + row * tp, false, 0, length, ss, ts);
    s += 4 * length * ss;
    t += 4 * length * ts;
    n -= 4 * length;
  }
  if (paired) {
    if (side == Table.None) shortRows<W>(s, t, true, second, n, ss, ts, rows, sp, tp, table, Table.None);
    else if (side == Table.Source) shortRows<W>(s, t, true, second, n, ss, ts, rows, sp, tp, table, Table.Source);
    else shortRows<W>(s, t, true, second, n, ss, ts, rows, sp, tp, table, Table.Target);
  } else if (side == Table.None) shortRows<W>(s, t, false, 0, n, ss, ts, rows, sp, tp, table, Table.None);
  else if (side == Table.Source) shortRows<W>(s, t, false, 0, n, ss, ts, rows, sp, tp, table, Table.Source);
  else shortRows<W>(s, t, false, 0, n, ss, ts, rows, sp, tp, table, Table.Target);
}

/** Long items and swapped ones, beside which a few branches that always go the same way cost little. */
function otherItems(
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
      if (swap > 1) moveRun(source, target, bytes, true, mask);
      else moveVectors(source, target, bytes, false, mask);
    }
}

/** Less may lie in the second-level cache, where the engine's memmove is quicker than four streams. */
const LEAST_UNCACHED_BYTES: usize = 1000_000;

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
): void {
  const streamed = side == Table.None && n * bytes >= LEAST_UNCACHED_BYTES ? n & ~3 : 0;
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
): void {
  if (swap == 1 && bytes >= BULK_BYTES) bulkItems(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
  else if (swap > 1 || bytes > 32) otherItems(s, t, bytes, swap, n, ss, ts, rows, sp, tp, table, side);
  else if (bytes >= 16) shortItems<v128>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
  else if (bytes >= 8) shortItems<u64>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
  else if (bytes >= 4) shortItems<u32>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
  else if (bytes >= 2) shortItems<u16>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
  else shortItems<u8>(s, t, bytes, n, ss, ts, rows, sp, tp, table, side);
}
