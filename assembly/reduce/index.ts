// Reduces rows to one row of totals, a column of vectors at a time. The planner brings every reduction into this form.
import { Combination, flipFor, lanesOf, least, repeated, sum, typeOf } from "../combine";
import { Type, widthOf } from "../dtypes";
import { bestOfColumns, bestOfRows } from "./best";
import { sumPairsOf } from "./pairs";
import { addWide, equal, greatest, quickLeast, wideLanes, widened } from "./lanes";

/**
 * Loads a vector, and replaces the lanes that must not count by a value that changes no total. For a sum, `mask` marks
 * the lanes that the column before has counted. For a minimum or maximum, it comes from `flipFor`. With `filters`,
 * lanes equal to `ignored` are left out too, and so is NaN if `nans` has every bit set. To count, `mask` has every
 * bit set, and `ones` has the number 1 in the lanes that are new; else `ones` is 0.
 */
@inline
function taken(
  at: usize,
  mask: v128,
  ones: v128,
  ignored: v128,
  nans: v128,
  filters: bool,
  adds: bool,
  type: Type,
): v128 {
  const values = v128.load(at);
  const lanes = lanesOf(type);
  const masked = adds ? v128.andnot(values, mask) : v128.xor(values, mask);
  if (!filters) return masked;
  let dropped = equal(values, ignored, lanes);
  if (type >= Type.Float32) dropped = v128.or(dropped, v128.andnot(nans, equal(values, values, lanes)));
  return adds ? v128.andnot(v128.or(masked, ones), dropped) : v128.bitselect(greatest(lanes), masked, dropped);
}


@inline
function sumOfFour(a: v128, b: v128, c: v128, d: v128, half: i32, type: Type): v128 {
  const lanes = wideLanes(type);
  const first = sum(widened(a, half, type), widened(b, half, type), lanes);
  return sum(first, sum(widened(c, half, type), widened(d, half, type), lanes), lanes);
}

/** Reduces one column, a vector wide and `rows` rows long, into the totals at `to`. */
@inline
function foldColumn(
  from: usize,
  to: usize,
  rows: u32,
  pitch: isize,
  mask: v128,
  ones: v128,
  ignored: v128,
  nans: v128,
  filters: bool,
  adds: bool,
  type: Type,
): void {
  const lanes = adds ? wideLanes(type) : type;
  const hasHalves = adds && widthOf(type) < 8;
  let low = adds ? i32x4.splat(0) : greatest(type);
  let high = low;
  for (; rows >= 4; rows -= 4, from += 4 * pitch) {
    const a = taken(from, mask, ones, ignored, nans, filters, adds, type);
    const b = taken(from + pitch, mask, ones, ignored, nans, filters, adds, type);
    const c = taken(from + 2 * pitch, mask, ones, ignored, nans, filters, adds, type);
    const d = taken(from + 3 * pitch, mask, ones, ignored, nans, filters, adds, type);
    if (adds) low = sum(low, sumOfFour(a, b, c, d, 0, type), lanes);
    else low = quickLeast(low, quickLeast(quickLeast(a, b, type), quickLeast(c, d, type), type), type);
    if (hasHalves) high = sum(high, sumOfFour(a, b, c, d, 1, type), lanes);
  }
  for (; rows; rows--, from += pitch) {
    const a = taken(from, mask, ones, ignored, nans, filters, adds, type);
    low = adds ? sum(low, widened(a, 0, type), lanes) : quickLeast(low, a, type);
    if (hasHalves) high = sum(high, widened(a, 1, type), lanes);
  }
  if (adds) addWide(to, low, type);
  else v128.store(to, v128.xor(least(v128.xor(v128.load(to), mask), low, type), mask));
  if (hasHalves) addWide(to + 64 / widthOf(type), high, type);
}

/** Reduces a band of rows, column by column. The last column ends with the row, and so may overlap the one before. */
@inline
function foldBand(
  source: usize,
  target: usize,
  bytes: usize,
  rows: u32,
  pitch: isize,
  flip: v128,
  one: v128,
  ignored: v128,
  nans: v128,
  filters: bool,
  adds: bool,
  type: Type,
): void {
  let mask = flip;
  let ones = one;
  let at: usize = 0;
  do {
    if (at + 16 > bytes) {
      const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
      const done = i8x16.lt_s(lanes, i8x16.splat(<i8>(at + 16 - bytes)));
      if (adds) mask = v128.or(mask, done);
      ones = v128.andnot(ones, done);
      at = bytes - 16;
    }
    const to = target + (adds ? at * (8 / widthOf(type)) : at);
    if (filters) foldColumn(source + at, to, rows, pitch, mask, ones, ignored, nans, true, adds, type);
    if (!filters) foldColumn(source + at, to, rows, pitch, mask, ones, ignored, nans, false, adds, type);
  } while ((at += 16) < bytes);
}

/** For a minimum or a maximum, `T` is a float or a signed integer: `flip` handles unsigned ones. */
function foldPlanes<T>(
  source: usize,
  target: usize,
  bytes: usize,
  rows: u32,
  pitch: isize,
  band: u32,
  planes: u32,
  sourceStep: isize,
  targetStep: isize,
  flip: v128,
  one: v128,
  ignored: v128,
  nans: v128,
  filters: bool,
  adds: bool,
): void {
  do {
    for (let first: u32 = 0; first < rows; first += band) {
      const from = source + first * pitch;
      const count = min(band, rows - first);
      // With `else`, the optimiser would merge the two into one loop that tests `adds` for every vector.
      if (adds && (isFloat<T>() || sizeof<T>() < 8))
        foldBand(from, target, bytes, count, pitch, flip, one, ignored, nans, filters, true, typeOf<T>());
      if (!adds && (isFloat<T>() || isSigned<T>()))
        foldBand(from, target, bytes, count, pitch, flip, one, ignored, nans, filters, false, typeOf<T>());
    }
    source += sourceStep;
    target += targetStep;
  } while (--planes);
}

/**
 * In each of `n` planes, reduces `m` rows of the source `s` into the one row of totals at the target `t`. A row has
 * `bytes` bytes, at least 16, and rows are `pitch` bytes apart. Planes are `ss` and `ts` bytes apart. Minima and maxima
 * have the source's type. Sums are float64, and 64-bit integers cannot be summed.
 *
 * It takes `band` rows at a time: at most 256, so that no widened lane overflows.
 *
 * If `f` is set, it filters: it leaves out one value, and NaN too with `skipsNaN`. For floats that value is `low`,
 * where NaN means none. For integers, `low` is its low 32 bits, unsigned, and `high` its high 32 bits. With `f`
 * and `counts`, a sum adds 1 in place of each element.
 */
export function fold(
  s: usize,
  t: usize,
  bytes: usize,
  m: u32,
  pitch: isize,
  band: u32,
  n: u32,
  ss: isize,
  ts: isize,
  combination: Combination,
  type: Type,
  f: bool,
  counts: bool,
  skipsNaN: bool,
  low: f64,
  high: i32,
): void {
  const adds = combination == Combination.Add;
  const flip = adds ? i32x4.splat(-(<i32>counts)) : flipFor(combination, type);
  let one = repeated(<i64>counts, type);
  if (type == Type.Float32) one = f32x4.splat(<f32>counts);
  if (type == Type.Float64) one = f64x2.splat(<f64>counts);
  const nans = i32x4.splat(-(<i32>skipsNaN));
  let x = repeated(((<i64>high) << 32) | (<i64>low), type);
  if (type == Type.Float32) x = f32x4.splat(<f32>low);
  if (type == Type.Float64) x = f64x2.splat(low);
  const kind = adds ? type : lanesOf(type);
  if (kind == Type.Int8) foldPlanes<i8>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
  else if (kind == Type.Uint8) foldPlanes<u8>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
  else if (kind == Type.Int16) foldPlanes<i16>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
  else if (kind == Type.Uint16) foldPlanes<u16>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
  else if (kind == Type.Int32) foldPlanes<i32>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
  else if (kind == Type.Uint32) foldPlanes<u32>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
  else if (kind == Type.Int64) foldPlanes<i64>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
  else if (kind == Type.Float32) foldPlanes<f32>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
  else foldPlanes<f64>(s, t, bytes, m, pitch, band, n, ss, ts, flip, one, x, nans, f, adds);
}

/**
 * Finds the first greatest element of each of `groups` groups of `terms` floats, or with `isLeast` the first least. The groups
 * are the rows of the source, or else its columns, and rows are `pitch` bytes apart. For each group it writes two float64: the
 * value, negated with `isLeast`, and its index, which is -1 if no element took part. For columns, it reads and writes whole vectors.
 */
export function findBests(
  type: Type,
  inRows: bool,
  source: usize,
  values: usize,
  indices: usize,
  groups: usize,
  terms: usize,
  pitch: usize,
  isLeast: bool,
  ignored: f64,
  skipsNaN: bool,
): void {
  const keepsNaN = i32x4.splat(<i32>skipsNaN - 1);
  if (type == Type.Float32) {
    const flip = i32x4.splat((<i32>isLeast) << 31);
    if (inRows)
      bestOfRows<f32>(source, values, indices, groups, terms, pitch, flip, f32x4.splat(<f32>ignored), keepsNaN);
    else bestOfColumns<f32>(source, values, indices, groups, terms, pitch, flip, f32x4.splat(<f32>ignored), keepsNaN);
  } else {
    const flip = i64x2.splat((<i64>isLeast) << 63);
    if (inRows) bestOfRows<f64>(source, values, indices, groups, terms, pitch, flip, f64x2.splat(ignored), keepsNaN);
    else bestOfColumns<f64>(source, values, indices, groups, terms, pitch, flip, f64x2.splat(ignored), keepsNaN);
  }
}

/** Does `sumPairsOf` in each of `planes` planes. `type` is an integer of 8 or 16 bits, or float32. */
export function sumPairs(
  type: Type,
  source: usize,
  target: usize,
  count: usize,
  rows: u32,
  pitch: isize,
  planes: u32,
  sourceStep: isize,
  targetStep: isize,
): void {
  for (; planes; planes--, source += sourceStep, target += targetStep)
    if (type == Type.Int8) sumPairsOf<i8>(source, target, count, rows, pitch);
    else if (type == Type.Uint8) sumPairsOf<u8>(source, target, count, rows, pitch);
    else if (type == Type.Int16) sumPairsOf<i16>(source, target, count, rows, pitch);
    else if (type == Type.Uint16) sumPairsOf<u16>(source, target, count, rows, pitch);
    else sumPairsOf<f32>(source, target, count, rows, pitch);
}
