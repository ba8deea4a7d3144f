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

/** One word of type W, and if `paired` another that lies `second` bytes on. */
@inline
function moveShort<W>(from: usize, to: usize, paired: bool, second: usize): void {
  store<W>(to, load<W>(from));
  if (paired) store<W>(to + second, load<W>(from + second));
}

/** `side` and `paired` are constants where this is inlined, so each loop is compiled without branches. `length` is a stream's. */
@inline
function shortRow<W>(
  from: usize,
  to: usize,
  paired: bool,
  second: usize,
  count: u32,
  length: u32,
  ss: isize,
  ts: isize,
  entry: usize,
  side: Table,
): void {
  const gathers = side == Table.Source;
  const scatters = side == Table.Target;
  const fromStep = gathers ? 0 : ss;
  const toStep = scatters ? 0 : ts;
  if (side == Table.None && length) {
    const p = length * ss;
    const q = length * ts;
    for (let left = length; left; left--, from += ss, to += ts) {
      let source = from;
      let target = to;
      moveShort<W>(source, target, paired, second);
      moveShort<W>((source += p), (target += q), paired, second);
      moveShort<W>((source += p), (target += q), paired, second);
      moveShort<W>(source + p, target + q, paired, second);
    }
    from += 3 * p;
    to += 3 * q;
    count -= 4 * length;
  }
  for (; count >= 4; count -= 4, entry += 16, from += fromStep, to += toStep) {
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
  for (; count; count--, entry += 4, from += fromStep, to += toStep)
    moveShort<W>(at(from, gathers, entry, ss), at(to, scatters, entry, ts), paired, second);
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
  const length = streamLength(n, max(abs(ss), abs(ts)));
  for (; rows; rows--, s += sp, t += tp)
    if (sizeof<W>() > 1 && second) {
      if (side == Table.None) shortRow<W>(s, t, true, second, n, length, ss, ts, table, Table.None);
      else if (side == Table.Source) shortRow<W>(s, t, true, second, n, length, ss, ts, table, Table.Source);
      else shortRow<W>(s, t, true, second, n, length, ss, ts, table, Table.Target);
    } else if (side == Table.None) shortRow<W>(s, t, false, 0, n, length, ss, ts, table, Table.None);
    else if (side == Table.Source) shortRow<W>(s, t, false, 0, n, length, ss, ts, table, Table.Source);
    else shortRow<W>(s, t, false, 0, n, length, ss, ts, table, Table.Target);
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
