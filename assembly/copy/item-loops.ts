// The loops of sweep.ts over items that are not swapped, which it inlines once for each size of item.
import { moveLine, moveVectorPair } from "./items";

/** How an item is moved. Its last piece ends where it does, and may overlap the one before. */
export const enum Pieces {
  Word,
  /** Three of anything, as in RGB and xyz. Its second piece lies at a constant offset. */
  WordAndHalf,
  TwoWords,
  TwoVectorPairs,
  Lines,
}


@inline
export function at(base: usize, tabled: bool, entry: usize, stride: isize): usize {
  return tabled ? base + load<i32>(entry) * stride : base;
}


@inline
function isPages(stride: isize): bool {
  return stride != 0 && (stride & 4095) == 0;
}

/** The last piece lies `last` bytes into the item. */
@inline
export function moveItem<W>(from: usize, to: usize, pieces: Pieces, last: usize): void {
  const none = i8x16.splat(0);
  if (pieces == Pieces.Word) store<W>(to, load<W>(from));
  else if (pieces == Pieces.WordAndHalf) {
    const head = load<W>(from);
    const tail = load<W>(from, sizeof<W>() / 2);
    store<W>(to, head);
    store<W>(to, tail, sizeof<W>() / 2);
  } else if (pieces == Pieces.TwoWords) {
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

/** Four listed words, to one run. */
@inline
function gatherFour<W>(from: usize, to: usize, entry: usize, stride: isize): void {
  store<W>(to, load<W>(from + load<i32>(entry) * stride));
  store<W>(to, load<W>(from + load<i32>(entry, 4) * stride), sizeof<W>());
  store<W>(to, load<W>(from + load<i32>(entry, 8) * stride), 2 * sizeof<W>());
  store<W>(to, load<W>(from + load<i32>(entry, 12) * stride), 3 * sizeof<W>());
}


@inline
function scatterFour<W>(from: usize, to: usize, entry: usize, stride: isize): void {
  store<W>(to + load<i32>(entry) * stride, load<W>(from));
  store<W>(to + load<i32>(entry, 4) * stride, load<W>(from, sizeof<W>()));
  store<W>(to + load<i32>(entry, 8) * stride, load<W>(from, 2 * sizeof<W>()));
  store<W>(to + load<i32>(entry, 12) * stride, load<W>(from, 3 * sizeof<W>()));
}

/**
 * How a side is walked. They are types since Binaryen merges two inlined loops that differ in an argument alone, and
 * tests it in each turn.
 */
export type Even = bool;
export type Listed = i32;


@inline
export function isListed<Side>(): bool {
  return sizeof<Side>() == sizeof<Listed>();
}

/** `pieces` is a constant where this is inlined. More items in a turn would spill their addresses from the registers. */
@inline
export function moveRows<W, From, To>(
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
  const gathers = isListed<From>();
  const scatters = isListed<To>();
  const fromStep = gathers ? 0 : ss;
  const toStep = scatters ? 0 : ts;
  // Without a table, `entry` only counts.
  const end = table + 4 * n;
  // Items whole pages apart fight for one cache set, and do best one in a turn.
  const unrolls = gathers || scatters ? fromStep + toStep == sizeof<W>() : !(isPages(ss) || isPages(ts));
  const unrolledEnd = unrolls ? table + 4 * (n & (gathers || scatters ? ~3 : ~1)) : table;
  for (; rows; rows--, s += sp, t += tp) {
    let from = s;
    let to = t;
    let entry = table;
    if (pieces == Pieces.Word && gathers)
      for (; entry != unrolledEnd; entry += 16, to += 4 * sizeof<W>()) gatherFour<W>(from, to, entry, ss);
    else if (pieces == Pieces.Word && scatters)
      for (; entry != unrolledEnd; entry += 16, from += 4 * sizeof<W>()) scatterFour<W>(from, to, entry, ts);
    else if (pieces == Pieces.Word)
      for (; entry != unrolledEnd; entry += 8, from += ss, to += ts) {
        store<W>(to, load<W>(from));
        from += ss;
        to += ts;
        store<W>(to, load<W>(from));
      }
    for (; entry != end; entry += 4, from += fromStep, to += toStep)
      moveItem<W>(at(from, gathers, entry, ss), at(to, scatters, entry, ts), pieces, last);
  }
}
