// Numbers of each dtype, to and from vectors of floats. `type` is always a constant, so only one branch is compiled.
import { Type, widthOf } from "../dtypes";
import { zipLow } from "../lanes";

/** 1.5 × 2^23 and 1.5 × 2^52: adding one rounds half to even, and leaves the integer in the low bits. */
export const SINGLE_ROUNDER: f32 = 12582912;
const DOUBLE_ROUNDER: f64 = 6755399441055744;

/** Elements 4 × `quarter` to 4 × `quarter` + 3 of the sixteen at `source`, as float32. */
@inline
export function loadSingles(type: Type, source: usize, quarter: usize): v128 {
  if (type == Type.Float32) return v128.load(source + 16 * quarter);
  if (type == Type.Channel)
    // The last load ends with the last element, so as to read nothing past it.
    return f32x4.convert_i32x4_s(
      quarter < 3
        ? v128.and(v128.load(source + 16 * quarter), i32x4.splat(255))
        : i32x4.shr_u(v128.load(source + 45), 24),
    );
  if (type == Type.Int32) return f32x4.convert_i32x4_s(v128.load(source + 16 * quarter));
  if (type == Type.Bfloat16) return i32x4.shl(v128.load16x4_u(source + 8 * quarter), 16);
  if (type == Type.Int16) return f32x4.convert_i32x4_s(v128.load16x4_s(source + 8 * quarter));
  if (type == Type.Uint16) return f32x4.convert_i32x4_s(v128.load16x4_u(source + 8 * quarter));
  let bytes = v128.load32_zero(source + 4 * quarter);
  if (type == Type.Int8) return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(bytes)));
  if (type == Type.Bool) bytes = i8x16.min_u(bytes, i8x16.splat(1));
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes)));
}

/** Stores sixteen float32 values. `rounder` has SINGLE_ROUNDER in each lane. */
@inline
export function storeSingles(type: Type, target: usize, a: v128, b: v128, c: v128, d: v128, rounder: v128): void {
  if (widthOf(type) == 4) {
    v128.store(target, toElements(type, a));
    v128.store(target, toElements(type, b), 16);
    v128.store(target, toElements(type, c), 32);
    v128.store(target, toElements(type, d), 48);
    return;
  }
  const low = toShorts(type, a, b, rounder);
  const high = toShorts(type, c, d, rounder);
  if (type == Type.Bool) v128.store(target, i8x16.abs(i8x16.narrow_i16x8_s(low, high)));
  else if (type == Type.Int8) v128.store(target, i8x16.narrow_i16x8_s(low, high));
  else if (type == Type.Uint8) v128.store(target, i8x16.narrow_i16x8_u(low, high));
  else {
    v128.store(target, low);
    v128.store(target, high, 16);
  }
}

/** The values as 4-byte elements: `type` is float32 or int32. */
@inline
function toElements(type: Type, values: v128): v128 {
  return type == Type.Int32 ? i32x4.trunc_sat_f32x4_s(f32x4.nearest(values)) : values;
}


@inline
function toShorts(type: Type, a: v128, b: v128, rounder: v128): v128 {
  const low = toLanes(type, a, rounder);
  const high = toLanes(type, b, rounder);
  return type == Type.Uint16 ? i16x8.narrow_i32x4_u(low, high) : i16x8.narrow_i32x4_s(low, high);
}

/** Integers that give the element once they are narrowed with saturation. */
@inline
function toLanes(type: Type, values: v128, rounder: v128): v128 {
  if (type == Type.Bool) return f32x4.ne(values, f32x4.splat(0));
  if (type == Type.Bfloat16) {
    const odd = v128.and(i32x4.shr_u(values, 16), i32x4.splat(1));
    const rounded = i32x4.add(i32x4.add(values, i32x4.splat(0x7fff)), odd);
    return i32x4.shr_s(v128.bitselect(rounded, i32x4.splat(0x7fc00000), f32x4.eq(values, values)), 16);
  }
  // `pmax` gives its first operand for NaN.
  const bounded =
    type == Type.Int8 || type == Type.Int16
      ? f32x4.pmax(f32x4.splat(-32768), v128.and(values, f32x4.eq(values, values)))
      : f32x4.pmax(f32x4.splat(0), values);
  return i32x4.sub(f32x4.add(bounded, rounder), rounder);
}

/** What to add to the high half of a 64-bit integer to make it unsigned: 2^31 for int64, and 0 for uint64. */
@inline
export function signBias(type: Type): i64 {
  return type == Type.Int64 ? 0x80000000 : 0;
}

/**
 * Loads two elements as float64. For 64-bit integers, `highs` is subtracted from the high half and `lows` from the low
 * half before the two are added, so a large offset comes off without rounding. To subtract nothing, pass 2^84 + 2^52 +
 * 2^32 × `signBias` and 0.
 */
@inline
export function loadDoubles(type: Type, source: usize, highs: v128, lows: v128): v128 {
  if (type == Type.Float32) return f64x2.promote_low_f32x4(v128.load64_zero(source));
  if (type == Type.Int32) return f64x2.convert_low_i32x4_s(v128.load64_zero(source));
  if (type == Type.Uint32) return f64x2.convert_low_i32x4_u(v128.load64_zero(source));
  const words = v128.load(source);
  if (type == Type.Float64) return words;
  // Writing the halves into the fraction bits of 2^52 and 2^84 gives the exact floats 2^52 + low and 2^84 + 2^32 ×
  // high, where a signed high half has 2^31 added. Only the last sum rounds.
  const low = v128.or(v128.and(words, i64x2.splat(0xffffffff)), i64x2.splat(0x4330000000000000));
  const high = v128.xor(i64x2.shr_u(words, 32), i64x2.splat(0x4530000000000000 | signBias(type)));
  return f64x2.add(f64x2.sub(high, highs), f64x2.sub(low, lows));
}

/** Stores four float64 values. */
@inline
export function storeDoubles(type: Type, target: usize, a: v128, b: v128): void {
  if (type == Type.Float64) {
    v128.store(target, a);
    v128.store(target, b, 16);
  } else if (type == Type.Int64 || type == Type.Uint64) {
    storeLongs(type, target, f64x2.nearest(a));
    storeLongs(type, target + 16, f64x2.nearest(b));
  } else if (type == Type.Int32 || type == Type.Uint32)
    v128.store(target, lowWords(toWords(type, a), toWords(type, b)));
  else {
    const low = f32x4.demote_f64x2_zero(a);
    const high = f32x4.demote_f64x2_zero(b);
    const nearest = zipLow<u64>(low, high);
    v128.store(
      target,
      type == Type.Float32
        ? nearest
        : toOdd(nearest, a, f64x2.promote_low_f32x4(low), b, f64x2.promote_low_f32x4(high)),
    );
  }
}

/**
 * Turns four floats that were rounded to nearest into ones rounded to odd: towards zero, with the last bit set if they
 * are inexact. `a` and `b` are the exact values, and `nearA` and `nearB` the rounded ones as float64.
 */
@inline
function toOdd(nearest: v128, a: v128, nearA: v128, b: v128, nearB: v128): v128 {
  const tooFar = lowWords(f64x2.lt(f64x2.abs(a), f64x2.abs(nearA)), f64x2.lt(f64x2.abs(b), f64x2.abs(nearB)));
  const inexact = lowWords(f64x2.ne(a, nearA), f64x2.ne(b, nearB));
  return v128.or(i32x4.add(nearest, tooFar), i32x4.shr_u(inexact, 31));
}

/** Saturates and rounds two floats. Each integer is left in the low 32 bits of its lane. */
@inline
function toWords(type: Type, values: v128): v128 {
  const least = f64x2.splat(type == Type.Int32 ? -2147483648.0 : 0.0);
  const most = f64x2.splat(type == Type.Int32 ? 2147483647.0 : 4294967295.0);
  const numbers = type == Type.Int32 ? v128.and(values, f64x2.eq(values, values)) : values;
  return f64x2.add(f64x2.pmin(most, f64x2.pmax(least, numbers)), f64x2.splat(DOUBLE_ROUNDER));
}


@inline
export function lowWords(a: v128, b: v128): v128 {
  return i32x4.shuffle(a, b, 0, 2, 4, 6);
}

/**
 * Stores two whole floats as 64-bit integers, saturated. WebAssembly has no vector form of this cast, but for numbers
 * under 2^51, adding DOUBLE_ROUNDER does it.
 */
@inline
function storeLongs(type: Type, target: usize, whole: v128): void {
  const size = type == Type.Int64 ? f64x2.abs(whole) : whole;
  if (i64x2.all_true(v128.and(f64x2.ge(size, f64x2.splat(0)), f64x2.lt(size, f64x2.splat(2251799813685248))))) {
    v128.store(target, i64x2.sub(f64x2.add(whole, f64x2.splat(DOUBLE_ROUNDER)), f64x2.splat(DOUBLE_ROUNDER)));
    return;
  }
  const first = f64x2.extract_lane(whole, 0);
  const second = f64x2.extract_lane(whole, 1);
  store<i64>(target, type == Type.Int64 ? <i64>first : <i64>(<u64>first));
  store<i64>(target, type == Type.Int64 ? <i64>second : <i64>(<u64>second), 8);
}
