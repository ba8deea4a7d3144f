// Combines each source element with the target's element at the same index, by a sum, a minimum or a maximum.
import { Combination, flipFor, lanesOf, least, sum, typeOf } from "../combine";
import { Type, widthOf } from "../dtypes";


@inline
function combined(a: v128, b: v128, flip: v128, adds: bool, lanes: Type): v128 {
  return adds ? sum(a, b, lanes) : v128.xor(least(v128.xor(a, flip), v128.xor(b, flip), lanes), flip);
}

/** Combines `width` bytes. A width below one element's cannot occur, so no code is compiled for it. */
@inline
function combineWord(from: usize, to: usize, width: u32, flip: v128, adds: bool, lanes: Type): void {
  if (width < <u32>widthOf(lanes)) return;
  if (width == 16) v128.store(to, combined(v128.load(to), v128.load(from), flip, adds, lanes));
  else if (width == 8)
    v128.store64_lane(to, combined(v128.load64_zero(to), v128.load64_zero(from), flip, adds, lanes), 0);
  else if (width == 4)
    v128.store32_lane(to, combined(v128.load32_zero(to), v128.load32_zero(from), flip, adds, lanes), 0);
  else if (width == 2)
    v128.store16_lane(to, combined(v128.load16_splat(to), v128.load16_splat(from), flip, adds, lanes), 0);
  else v128.store8_lane(to, combined(v128.load8_splat(to), v128.load8_splat(from), flip, adds, lanes), 0);
}

/**
 * Combines one item of `bytes` bytes. A copy may move a byte twice, but a sum may not, so the tail goes in words of 8,
 * 4, 2 and 1 bytes that do not overlap.
 */
@inline
function combineItem(from: usize, to: usize, bytes: usize, flip: v128, adds: bool, lanes: Type): void {
  for (let left = bytes >> 4; left; left--, from += 16, to += 16) combineWord(from, to, 16, flip, adds, lanes);
  if (!(bytes & 15)) return;
  if (bytes & 8) combineWord(from, to, 8, flip, adds, lanes);
  if (bytes & 4) combineWord(from + (bytes & 8), to + (bytes & 8), 4, flip, adds, lanes);
  if (bytes & 2) combineWord(from + (bytes & 12), to + (bytes & 12), 2, flip, adds, lanes);
  if (bytes & 1) combineWord(from + (bytes & 14), to + (bytes & 14), 1, flip, adds, lanes);
}


@inline
function sweep(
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
  flip: v128,
  adds: bool,
  lanes: Type,
): void {
  const end = table + 4 * n;
  do {
    let from = s;
    let entry = table;
    do {
      combineItem(from, t + load<i32>(entry) * ts, bytes, flip, adds, lanes);
      from += ss;
    } while ((entry += 4) != end);
    s += sp;
    t += tp;
  } while (--rows);
}

/**
 * `T` is a float or a signed integer: `flip` handles unsigned ones. Sums of single elements of 4 or 8 bytes, as in a histogram,
 * have a loop of their own, in which the item's size is a constant.
 */
function sweepAs<T>(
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
  flip: v128,
  adds: bool,
): void {
  const isWord = sizeof<T>() >= 4 && bytes == sizeof<T>();
  // With `else`, the optimiser may merge these into one loop that tests `adds` for every vector.
  if (!adds) sweep(s, t, bytes, n, ss, ts, rows, sp, tp, table, flip, false, typeOf<T>());
  if (adds && isWord) sweep(s, t, sizeof<T>(), n, ss, ts, rows, sp, tp, table, flip, true, typeOf<T>());
  if (adds && !isWord) sweep(s, t, bytes, n, ss, ts, rows, sp, tp, table, flip, true, typeOf<T>());
}

/**
 * Combines `rows` rows of `n` items, both at least 1, from the source `s` into the target `t`. An item has `bytes`
 * bytes. Item i of a row lies i × `ss` bytes into the source's row, and `table[i]` × `ts` bytes into the target's. The
 * table holds int32. Rows are `sp` bytes apart in the source and `tp` in the target.
 */
export function accumulate(
  s: usize,
  t: usize,
  bytes: usize,
  combination: Combination,
  type: Type,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sp: isize,
  tp: isize,
  table: usize,
): void {
  const flip = flipFor(combination, type);
  const lanes = lanesOf(type);
  const adds = combination == Combination.Add;
  if (lanes == Type.Int8) sweepAs<i8>(s, t, bytes, n, ss, ts, rows, sp, tp, table, flip, adds);
  else if (lanes == Type.Int16) sweepAs<i16>(s, t, bytes, n, ss, ts, rows, sp, tp, table, flip, adds);
  else if (lanes == Type.Int32) sweepAs<i32>(s, t, bytes, n, ss, ts, rows, sp, tp, table, flip, adds);
  else if (lanes == Type.Int64) sweepAs<i64>(s, t, bytes, n, ss, ts, rows, sp, tp, table, flip, adds);
  else if (lanes == Type.Float32) sweepAs<f32>(s, t, bytes, n, ss, ts, rows, sp, tp, table, flip, adds);
  else sweepAs<f64>(s, t, bytes, n, ss, ts, rows, sp, tp, table, flip, adds);
}
