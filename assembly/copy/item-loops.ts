// The loops over items that are not byte-swapped. sweep.ts inlines them once for each size of item.
import { moveLine, moveVectorPair } from "./items";

/**
 * The loads and stores that move one item. The last one ends where the item does, and may overlap the one before: 7
 * bytes are two words of 4, at offsets 0 and 3.
 */
export const enum Moves {
  Word,
  /** Three of anything, as in RGB and xyz. The second word lies at a constant offset, half a word on. */
  WordAndHalf,
  TwoWords,
  TwoVectorPairs,
  Lines,
}

/** With `tabled`, the address that the table's `entry` names. Otherwise `base` is the address already. */
@inline
export function at(base: usize, tabled: bool, entry: usize, stride: isize): usize {
  return tabled ? base + load<i32>(entry) * stride : base;
}


@inline
function isPages(stride: isize): bool {
  return stride != 0 && (stride & 4095) == 0;
}

/** `last` is the offset in bytes of the item's last word, or of its last pair of vectors. */
@inline
export function moveItem<W>(from: usize, to: usize, moves: Moves, last: usize): void {
  const none = i8x16.splat(0);
  if (moves == Moves.Word) store<W>(to, load<W>(from));
  else if (moves == Moves.WordAndHalf) {
    const head = load<W>(from);
    const tail = load<W>(from, sizeof<W>() / 2);
    store<W>(to, head);
    store<W>(to, tail, sizeof<W>() / 2);
  } else if (moves == Moves.TwoWords) {
    const head = load<W>(from);
    const tail = load<W>(from + last);
    store<W>(to, head);
    store<W>(to + last, tail);
  } else {
    if (moves == Moves.TwoVectorPairs) moveVectorPair(from, to, false, none);
    else {
      let done: usize = 0;
      do moveLine(from + done, to + done, false, none);
      while ((done += 64) + 32 < last);
      if (done < last) moveVectorPair(from + done, to + done, false, none);
    }
    moveVectorPair(from + last, to + last, false, none);
  }
}

/** Gathers the words that four entries of the table name into one contiguous run. */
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
 * How a side is walked: by an even stride, or through a table. These are types and not arguments, because Binaryen
 * merges two inlined loops that differ only in an argument, and then tests that argument in every turn.
 */
export type Even = bool;
export type Listed = i32;


@inline
export function isListed<Side>(): bool {
  return sizeof<Side>() == sizeof<Listed>();
}

/**
 * Moves `rows` rows of `n` items. `moves` is a constant where this is inlined. Single words go two in a turn, or four
 * with a table; with more, their addresses would not fit the registers.
 */
@inline
export function moveRows<W, From, To>(
  s: usize,
  t: usize,
  moves: Moves,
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
  // Without a table, `entry` is only the loop's counter, and is never read through.
  const end = table + 4 * n;
  // Items that lie a multiple of a page apart evict each other from one cache set, and are quickest one in a turn.
  const unrolls = gathers || scatters ? fromStep + toStep == sizeof<W>() : !(isPages(ss) || isPages(ts));
  const unrolledEnd = unrolls ? table + 4 * (n & (gathers || scatters ? ~3 : ~1)) : table;
  for (; rows; rows--, s += sp, t += tp) {
    let from = s;
    let to = t;
    let entry = table;
    if (moves == Moves.Word && gathers)
      for (; entry != unrolledEnd; entry += 16, to += 4 * sizeof<W>()) gatherFour<W>(from, to, entry, ss);
    else if (moves == Moves.Word && scatters)
      for (; entry != unrolledEnd; entry += 16, from += 4 * sizeof<W>()) scatterFour<W>(from, to, entry, ts);
    else if (moves == Moves.Word)
      for (; entry != unrolledEnd; entry += 8, from += ss, to += ts) {
        store<W>(to, load<W>(from));
        from += ss;
        to += ts;
        store<W>(to, load<W>(from));
      }
    for (; entry != end; entry += 4, from += fromStep, to += toStep)
      moveItem<W>(at(from, gathers, entry, ss), at(to, scatters, entry, ts), moves, last);
  }
}
