// Rows of float16 and the two float8 types, to and from float32, four at a time in 32-bit lanes. The last four overlap
// those before them. `type` is a constant, so only its own code is compiled.
import { Type, widthOf } from "../dtypes";
import { copiesOf } from "../lanes";
import { scaled } from "./compute";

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

/**
 * Converts a row to float32. It builds subnormal values without arithmetic on subnormal float32, which some processors
 * are slow at.
 */
@inline
export function widenShortFloats(type: Type, source: usize, target: usize, count: usize, scale: f64, bias: f64): void {
  const scales = f32x4.splat(<f32>scale);
  const biases = f32x4.splat(<f32>bias);
  const magnitudes = copiesOf((widthOf(type) == 1 ? 0x7f : 0x7fff) << extraBits(type), count);
  const rebias = copiesOf(leastNormal(type) - (1 << 23), count);
  const least = copiesOf(leastNormal(type), count);
  const most = copiesOf(reinterpret<i32>(<f32>(type == Type.Float8E4M3 ? 448 : 65504)), count);
  const exponents = copiesOf(EXPONENT, count);
  const signs = copiesOf(1 << 31, count);
  for (let at: usize = 0, last = count - 4; ; at = min(at + 4, last)) {
    const bits =
      type == Type.Float16
        ? v128.load64_zero(source + 2 * at)
        : i16x8.extend_low_i8x16_s(v128.load32_zero(source + at));
    const shifted = i32x4.shl(i32x4.extend_low_i16x8_s(bits), extraBits(type));
    const normal = i32x4.add(v128.and(shifted, magnitudes), rebias);
    const subnormal = f32x4.sub(f32x4.add(normal, normal), least);
    const special = v128.and(i32x4.gt_s(normal, most), exponents);
    const values = v128.or(v128.or(i32x4.min_s(normal, subnormal), special), v128.and(shifted, signs));
    v128.store(target + 4 * at, scaled<f32>(values, scales, biases));
    if (at == last) break;
  }
}

/**
 * Converts a row from float32. To round a number, it adds a power of two so large that the sum keeps only as many
 * fraction bits as `type` has. The addition rounds half to even, and a carry moves on into the exponent.
 */
@inline
export function narrowToShortFloats(
  type: Type,
  source: usize,
  target: usize,
  count: usize,
  subtract: f64,
  scale: f64,
  bias: f64,
): void {
  const subtracts = f32x4.splat(<f32>subtract);
  const scales = f32x4.splat(<f32>scale);
  const biases = f32x4.splat(<f32>bias);
  const magnitudes = copiesOf(0x7fffffff, count);
  const least = copiesOf(leastNormal(type), count);
  const most = copiesOf(reinterpret<i32>(<f32>(type == Type.Float8E4M3 ? 448 : 65536)), count);
  const exponents = copiesOf(EXPONENT, count);
  const multiple = copiesOf(extraBits(type) << 23, count);
  const quietBits = copiesOf(type == Type.Float8E4M3 ? 1 : 1 << (22 - extraBits(type)), count);
  for (let at: usize = 0, last = count - 4; ; at = min(at + 4, last)) {
    const values = scaled<f32>(f32x4.sub(v128.load(source + 4 * at), subtracts), scales, biases);
    const magnitude = i32x4.min_s(v128.and(values, magnitudes), most);
    const power = i32x4.max_s(v128.and(magnitude, exponents), least);
    const rounder = i32x4.add(power, multiple);
    const significand = i32x4.sub(f32x4.add(magnitude, rounder), rounder);
    const unsigned = i32x4.add(significand, i32x4.shr_u(i32x4.sub(power, least), extraBits(type)));
    const quiet = v128.and(f32x4.ne(values, values), quietBits);
    const signed = v128.or(v128.or(unsigned, quiet), i32x4.shl(i32x4.shr_s(values, 31), widthOf(type) == 1 ? 7 : 15));
    const bits = i16x8.narrow_i32x4_s(signed, signed);
    if (type == Type.Float16) v128.store64_lane(target + 2 * at, bits, 0);
    else v128.store32_lane(target + at, i8x16.narrow_i16x8_s(bits, bits), 0);
    if (at == last) break;
  }
}
