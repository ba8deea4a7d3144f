// Finds the first greatest element of each group in a dense block of floats. One pass finds the greatest value, and a second,
// which the cache serves, finds where that lies. A NaN that takes part beats every number.
import { zipHigh } from "../lanes";


@inline
function splat<T>(value: T): v128 {
  return v128.splat<T>(value);
}

/** The greater in each lane. An element that is NaN or ignored changes nothing. */
@inline
function greater<T>(best: v128, x: v128, flip: v128, ignored: v128): v128 {
  // All bits set is a NaN, which `pmax` passes over.
  return v128.pmax<T>(best, v128.or(v128.xor(x, flip), v128.eq<T>(x, ignored)));
}

/** The value to look for, given the flipped best. It is NaN, which equals nothing, where a NaN wins or nothing took part. */
@inline
function wantedOf<T>(best: v128, hasNaN: v128, flip: v128, ignored: v128): v128 {
  const value = v128.xor(best, flip);
  return v128.or(value, v128.or(hasNaN, v128.eq<T>(value, ignored)));
}


@inline
function matches<T>(x: v128, wanted: v128, hasNaN: v128): v128 {
  return v128.or(v128.eq<T>(x, wanted), v128.and(v128.ne<T>(x, x), hasNaN));
}

/** Stores the lanes as float64. */
@inline
function storeWide<T>(at: usize, lanes: v128): void {
  if (sizeof<T>() == 8) v128.store(at, lanes);
  else {
    v128.store(at, f64x2.promote_low_f32x4(lanes));
    v128.store(at, f64x2.promote_low_f32x4(zipHigh<u64>(lanes, lanes)), 16);
  }
}

/** Each group is a column, so each lane has a group of its own. */
export function bestOfColumns<T>(
  source: usize,
  values: usize,
  indices: usize,
  groups: usize,
  terms: usize,
  pitch: usize,
  flip: v128,
  ignored: v128,
  keepsNaN: v128,
): void {
  const lanes = 16 / sizeof<T>();
  const one = splat<T>(<T>1 + <T>(terms >> 31));
  for (let group: usize = 0; group < groups; group += lanes, source += 16) {
    const end = source + terms * pitch;
    let best = splat<T>(<T>-Infinity);
    let hasNaN = i32x4.splat(0);
    for (let at = source; at < end; at += pitch) {
      const x = v128.load(at);
      best = greater<T>(best, x, flip, ignored);
      hasNaN = v128.or(hasNaN, v128.ne<T>(x, x));
    }
    hasNaN = v128.and(hasNaN, keepsNaN);
    const wanted = wantedOf<T>(best, hasNaN, flip, ignored);
    // This counts down from `terms`, so the first match has the greatest count, and no match has 0.
    let left = splat<T>(<T>terms);
    let found = i32x4.splat(0);
    for (let at = source; at < end; at += pitch, left = v128.sub<T>(left, one))
      found = v128.pmax<T>(found, v128.and(left, matches<T>(v128.load(at), wanted, hasNaN)));
    storeWide<T>(values + 8 * group, v128.or(best, hasNaN));
    const index = v128.sub<T>(splat<T>(<T>terms), found);
    storeWide<T>(indices + 8 * group, v128.bitselect(v128.neg<T>(one), index, v128.lt<T>(found, one)));
  }
}

/** Each group is a row of at least 64 bytes. The last turn of a loop goes back over elements that are done already. */
export function bestOfRows<T>(
  source: usize,
  values: usize,
  indices: usize,
  groups: usize,
  terms: usize,
  pitch: usize,
  flip: v128,
  ignored: v128,
  keepsNaN: v128,
): void {
  for (; groups; groups--, source += pitch, values += 8, indices += 8) {
    const end = source + terms * sizeof<T>();
    let best = splat<T>(<T>-Infinity);
    let other = best;
    let nans = i32x4.splat(0);
    for (let next = source; next < end; next += 64) {
      const at = min(next, end - 64);
      const a = v128.load(at);
      const b = v128.load(at, 16);
      const c = v128.load(at, 32);
      const d = v128.load(at, 48);
      best = greater<T>(greater<T>(best, a, flip, ignored), b, flip, ignored);
      other = greater<T>(greater<T>(other, c, flip, ignored), d, flip, ignored);
      nans = v128.or(
        nans,
        v128.or(v128.or(v128.ne<T>(a, a), v128.ne<T>(b, b)), v128.or(v128.ne<T>(c, c), v128.ne<T>(d, d))),
      );
    }
    best = v128.pmax<T>(best, other);
    best = v128.pmax<T>(best, i64x2.shuffle(best, best, 1, 0));
    if (sizeof<T>() == 4) best = v128.pmax<T>(best, i32x4.shuffle(best, best, 1, 0, 3, 2));
    const hasNaN = i32x4.splat(-(<i32>v128.any_true(v128.and(nans, keepsNaN))));
    const wanted = wantedOf<T>(best, hasNaN, flip, ignored);
    let index: isize = -1;
    for (let next = source; next < end; next += 32) {
      const at = min(next, end - 32);
      const low = matches<T>(v128.load(at), wanted, hasNaN);
      const high = matches<T>(v128.load(at, 16), wanted, hasNaN);
      if (!v128.any_true(v128.or(low, high))) continue;
      index = (at - source + ctz(i8x16.bitmask(low) | (i8x16.bitmask(high) << 16))) / sizeof<T>();
      break;
    }
    store<f64>(values, <f64>v128.extract_lane<T>(v128.or(best, hasNaN), 0));
    store<f64>(indices, <f64>index);
  }
}
