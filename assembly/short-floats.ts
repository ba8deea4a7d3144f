// float16 and the two float8 types, four at a time in 32-bit lanes. `type` is a constant, so only its own code is compiled.
import { Type, widthOf } from "./dtypes";

/** The exponent field of a float32. */
const EXPONENT = 0x7f800000;

/** How many more bits of fraction a float32 has. */
@inline
function extraBits(type: Type): i32 {
  return type == Type.Float16 ? 13 : type == Type.Float8E4M3 ? 20 : 21;
}

/** The least normal number, as float32 bits. */
@inline
function leastNormal(type: Type): i32 {
  return (type == Type.Float8E4M3 ? 121 : 113) << 23;
}

/** From sign-extended bits to float32. No float here is subnormal, which some processors would be slow on. */
@inline
export function fromShortFloats(type: Type, bits: v128): v128 {
  const shifted = i32x4.shl(bits, extraBits(type));
  const magnitude = v128.and(shifted, i32x4.splat((widthOf(type) == 1 ? 0x7f : 0x7fff) << extraBits(type)));
  const normal = i32x4.add(magnitude, i32x4.splat(leastNormal(type) - (1 << 23)));
  const subnormal = f32x4.sub(f32x4.add(normal, normal), i32x4.splat(leastNormal(type)));
  const isSpecial = i32x4.gt_s(normal, f32x4.splat(type == Type.Float8E4M3 ? 448 : 65504));
  const special = v128.and(isSpecial, i32x4.splat(EXPONENT));
  return v128.or(v128.or(i32x4.min_s(normal, subnormal), special), v128.and(shifted, i32x4.splat(1 << 31)));
}

/**
 * From float32 to sign-extended bits. Adding a large multiple of a number's power of two rounds it to the type's
 * precision, half to even. A carry runs on into the exponent.
 */
@inline
export function toShortFloats(type: Type, values: v128): v128 {
  const most = f32x4.splat(type == Type.Float8E4M3 ? 448 : 65536);
  const magnitude = i32x4.min_s(v128.and(values, i32x4.splat(0x7fffffff)), most);
  const power = i32x4.max_s(v128.and(magnitude, i32x4.splat(EXPONENT)), i32x4.splat(leastNormal(type)));
  const rounder = i32x4.add(power, i32x4.splat(extraBits(type) << 23));
  const significand = i32x4.sub(f32x4.add(magnitude, rounder), rounder);
  const bits = i32x4.add(significand, i32x4.shr_u(i32x4.sub(power, i32x4.splat(leastNormal(type))), extraBits(type)));
  const quiet = v128.and(
    f32x4.ne(values, values),
    i32x4.splat(type == Type.Float8E4M3 ? 1 : 1 << (22 - extraBits(type))),
  );
  return v128.or(v128.or(bits, quiet), i32x4.shl(i32x4.shr_s(values, 31), widthOf(type) == 1 ? 7 : 15));
}
