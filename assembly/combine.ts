// Sums, minima and maxima of two vectors. `lanes` is always a constant, so only one branch is compiled.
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
 * The bits to flip before and after `least`, so that one loop finds minima and maxima, signed or not. Flipping the sign
 * bit orders unsigned integers as signed ones. Flipping every bit of an integer, or the sign of a float, reverses the
 * order, which turns a maximum into a minimum.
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

/** The lesser of each pair of lanes. It is NaN if either is NaN, and -0 counts as less than 0. */
@inline
export function least(a: v128, b: v128, lanes: Type): v128 {
  if (lanes == Type.Float32) return f32x4.min(a, b);
  if (lanes == Type.Float64) return f64x2.min(a, b);
  if (lanes == Type.Int8) return i8x16.min_s(a, b);
  if (lanes == Type.Int16) return i16x8.min_s(a, b);
  return lanes == Type.Int32 ? i32x4.min_s(a, b) : v128.bitselect(a, b, i64x2.lt_s(a, b));
}

/**
 * The dtype of the number type `T`. Kernels are generic in `T` so that each dtype gets a function of its own. An engine
 * optimises a function whole, and takes a tenth of a second over one that has the loops of all dtypes.
 */
@inline
export function typeOf<T>(): Type {
  return <Type>alignof<T>() + (isFloat<T>() ? 8 : isSigned<T>() ? 0 : 4);
}
