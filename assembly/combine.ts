// Sums and bounds of two vectors. `lanes` is always a constant, so only one branch is compiled.
import { Type } from "./dtypes";

/** As in COMBINATIONS of src/kernels/accumulate/family.ts. */
export const enum Combination {
  Add,
  Min,
  Max,
}

/** The type of lanes that holds a dtype: a float's own, or the signed integer of its width. */
@inline
export function lanesOf(type: Type): Type {
  return type >= Type.Float32 ? type : type & 3;
}

/**
 * One loop finds the least and the greatest values, with and without a sign, since flipping these bits turns each of
 * those orders into that of `least`.
 */
@inline
export function flipFor(combination: Combination, type: Type): v128 {
  const signs = repeated((<i64>1) << ((8 << (type & 3)) - 1), type);
  const reverses = i32x4.splat(-(<i32>(combination == Combination.Max)));
  if (type >= Type.Float32) return v128.and(signs, reverses);
  return type >= Type.Uint8 ? v128.xor(signs, reverses) : reverses;
}

/** The low bits of `value` in every lane. */
@inline
export function repeated(value: i64, type: Type): v128 {
  if ((type & 3) == Type.Int8) return i8x16.splat(<i8>value);
  if ((type & 3) == Type.Int16) return i16x8.splat(<i16>value);
  return (type & 3) == Type.Int32 ? i32x4.splat(<i32>value) : i64x2.splat(value);
}


@inline
export function sum(a: v128, b: v128, lanes: Type): v128 {
  if (lanes == Type.Float32) return f32x4.add(a, b);
  if (lanes == Type.Float64) return f64x2.add(a, b);
  if (lanes == Type.Int8) return i8x16.add(a, b);
  if (lanes == Type.Int16) return i16x8.add(a, b);
  return lanes == Type.Int32 ? i32x4.add(a, b) : i64x2.add(a, b);
}

/** NaN if either is, and -0 is less than 0. */
@inline
export function least(a: v128, b: v128, lanes: Type): v128 {
  if (lanes == Type.Float32) return f32x4.min(a, b);
  if (lanes == Type.Float64) return f64x2.min(a, b);
  if (lanes == Type.Int8) return i8x16.min_s(a, b);
  if (lanes == Type.Int16) return i16x8.min_s(a, b);
  return lanes == Type.Int32 ? i32x4.min_s(a, b) : v128.bitselect(a, b, i64x2.lt_s(a, b));
}

/**
 * The dtype of a number type. A kernel has a function for each, since an engine optimises a function whole, and takes
 * a tenth of a second over one with the loops of all dtypes.
 */
@inline
export function typeOf<T>(): Type {
  return <Type>alignof<T>() + (isFloat<T>() ? 8 : isSigned<T>() ? 0 : 4);
}
