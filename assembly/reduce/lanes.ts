// What a reduction does with the lanes of a vector. `type` and `lanes` are always constants.
import { least } from "../combine";
import { Type, widthOf } from "../dtypes";
import { zipHigh } from "../lanes";

/** The type's greatest value in every lane, which changes no minimum. */
@inline
export function greatest(lanes: Type): v128 {
  if (lanes == Type.Float32) return f32x4.splat(Infinity);
  if (lanes == Type.Float64) return f64x2.splat(Infinity);
  if (lanes == Type.Int8) return i8x16.splat(i8.MAX_VALUE);
  if (lanes == Type.Int16) return i16x8.splat(i16.MAX_VALUE);
  return lanes == Type.Int32 ? i32x4.splat(i32.MAX_VALUE) : i64x2.splat(i64.MAX_VALUE);
}


@inline
export function equal(a: v128, b: v128, lanes: Type): v128 {
  if (lanes == Type.Float32) return f32x4.eq(a, b);
  if (lanes == Type.Float64) return f64x2.eq(a, b);
  if (lanes == Type.Int8) return i8x16.eq(a, b);
  if (lanes == Type.Int16) return i16x8.eq(a, b);
  return lanes == Type.Int32 ? i32x4.eq(a, b) : i64x2.eq(a, b);
}

/**
 * As `least`, in three instructions, but a NaN result may have any payload. `pmin` in the two orders differs only for
 * zeros and NaN, where the OR of both gives -0 or a NaN.
 */
@inline
export function quickLeast(a: v128, b: v128, lanes: Type): v128 {
  if (lanes == Type.Float32) return v128.or(f32x4.pmin(a, b), f32x4.pmin(b, a));
  return lanes == Type.Float64 ? v128.or(f64x2.pmin(a, b), f64x2.pmin(b, a)) : least(a, b, lanes);
}

/** The lanes in which a type is summed: integers twice as wide for 8 and 16 bits, and float64 for the rest. */
@inline
export function wideLanes(type: Type): Type {
  return (type & 3) < 2 ? (type & 3) + 1 : Type.Float64;
}

/** The low (0) or high (1) half of a vector, widened to `wideLanes`. A vector of 64-bit lanes is returned whole. */
@inline
export function widened(values: v128, half: i32, type: Type): v128 {
  if (type == Type.Int8) return half ? i16x8.extend_high_i8x16_s(values) : i16x8.extend_low_i8x16_s(values);
  if (type == Type.Uint8) return half ? i16x8.extend_high_i8x16_u(values) : i16x8.extend_low_i8x16_u(values);
  if (type == Type.Int16) return half ? i32x4.extend_high_i16x8_s(values) : i32x4.extend_low_i16x8_s(values);
  if (type == Type.Uint16) return half ? i32x4.extend_high_i16x8_u(values) : i32x4.extend_low_i16x8_u(values);
  return widthOf(type) == 4 ? doubles(half ? zipHigh<u64>(values, values) : values, type) : values;
}

/** The first two of four 32-bit lanes, as float64. */
@inline
function doubles(values: v128, type: Type): v128 {
  if (type == Type.Float32) return f64x2.promote_low_f32x4(values);
  return type == Type.Uint32 ? f64x2.convert_low_i32x4_u(values) : f64x2.convert_low_i32x4_s(values);
}

/** Adds `sums`, whose lanes are `wideLanes(type)`, to the float64 totals at `to`. */
@inline
export function addWide(to: usize, sums: v128, type: Type): void {
  if (widthOf(type) == 1) {
    const shorts = type == Type.Int8 ? Type.Int16 : Type.Uint16;
    addWords(to, widened(sums, 0, shorts));
    addWords(to + 32, widened(sums, 1, shorts));
  } else if (widthOf(type) == 2) addWords(to, sums);
  else v128.store(to, f64x2.add(v128.load(to), sums));
}

/** Adds four int32 to the float64 totals at `to`. */
@inline
export function addWords(to: usize, words: v128): void {
  v128.store(to, f64x2.add(v128.load(to), doubles(words, Type.Int32)));
  v128.store(to, f64x2.add(v128.load(to, 16), doubles(zipHigh<u64>(words, words), Type.Int32)), 16);
}
