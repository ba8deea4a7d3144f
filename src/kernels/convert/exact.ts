// Single numbers, with 64-bit integers as bigints: for factors, and for the arithmetic that floats would get wrong.
import type { Frame } from "../../nest/frame.js";
import {
  type Conversion,
  FLOOR,
  NEAREST,
  NEUTRAL,
  type Operand,
  type RealDType,
  TRUNCATE,
  ZERO_POINT,
  bytesOf,
  isLong,
} from "./conversion.js";
import { LOADERS, STORERS, asInteger, chunk, nearestWhole } from "./numbers.js";

export type Exact = number | bigint;

/** By index in ROUNDINGS. "nearest" does nothing here, since storing to the target's dtype rounds that way. */
export const ROUNDERS: readonly ((value: number) => number)[] = [Number, Math.trunc, Math.floor, Math.ceil];

/** Reads the operand's element at `offset` bytes from its address in the frame. It may overwrite `chunk[0]`. */
export function readExact({ index, dtype, little }: Operand, { backings, addresses }: Frame, offset: number): Exact {
  const { words } = backings[index];
  const at = addresses[index] + offset;
  if (dtype === "float64") return words.getFloat64(at, little);
  if (dtype === "float32") return words.getFloat32(at, little);
  if (isLong(dtype)) return dtype === "int64" ? words.getBigInt64(at, little) : words.getBigUint64(at, little);
  LOADERS[dtype](chunk, words, asInteger(at), 0, 1, little);
  return chunk[0];
}

/** Where `bitsOf` stores a number. */
const cell = new DataView(new ArrayBuffer(8));

/** The bits of the element nearest to a value, as an unsigned integer. It may overwrite `chunk[0]`. */
export function bitsOf(dtype: RealDType, value: Exact): bigint {
  chunk[0] = Number(value);
  STORERS[dtype](chunk, cell, 0, 0, 1, true);
  return BigInt.asUintN(8 * bytesOf(dtype), isLong(dtype) ? BigInt(value) : cell.getBigUint64(0, true));
}

/** A factor at the frame's address, in the working type. */
export function readFactor(
  { factors, single }: Pick<Conversion, "factors" | "single">,
  place: number,
  frame: Frame,
): number {
  const factor = factors[place];
  return factor ? inWorkingType(readExact(factor, frame, 0), single) : NEUTRAL[place];
}

/** Rounds a value, once only, to float32 if `single` and else to float64. */
export function inWorkingType(value: Exact, single: boolean): number {
  if (typeof value === "number") return single ? Math.fround(value) : value;
  const double = Number(value);
  if (!single) return double;
  const magnitude = Math.abs(double);
  if (magnitude < 2 ** 53 || magnitude === Infinity) return Math.fround(double);
  // Going through a double would round twice. So all but the top 40 bits or so become one bit that only says "not zero":
  // the result fits a double exactly, and rounds to the same float32.
  const dropped = BigInt(Math.floor(Math.log2(magnitude)) - 40);
  const kept = (value >> dropped) << dropped;
  return Math.fround(Number(kept === value ? kept : kept | (1n << (dropped - 1n))));
}

export function isWhole(value: Exact): boolean {
  return typeof value === "bigint" || Number.isInteger(value);
}

export function clamped<T extends Exact>(value: T, low: T, high: T): T {
  return value < low ? low : value > high ? high : value;
}

export function rangeOf(dtype: RealDType): [least: bigint, most: bigint] {
  const count = 1n << BigInt(8 * bytesOf(dtype));
  const least = dtype.startsWith("u") ? 0n : -count / 2n;
  return [least, least + count - 1n];
}

/** The quotient as a whole number, by the rounding with that index in ROUNDINGS. The divisor is not 0. */
export function roundedQuotient(dividend: bigint, divisor: bigint, rounding: number): bigint {
  if (divisor < 0n) return roundedQuotient(-dividend, -divisor, rounding);
  const truncated = dividend / divisor;
  const rest = dividend % divisor;
  if (rest === 0n || rounding === TRUNCATE) return truncated;
  const floor = rest < 0n ? truncated - 1n : truncated;
  if (rounding !== NEAREST) return rounding === FLOOR ? floor : floor + 1n;
  const pastHalf = 2n * (rest < 0n ? rest + divisor : rest) - divisor;
  return floor + (pastHalf === 0n ? floor & 1n : pastHalf > 0n ? 1n : 0n);
}

/** The result for the source value `x`, before it is narrowed to the target's dtype. `factors` has all places filled. */
export function computeExactly(conversion: Conversion, x: Exact, factors: readonly Exact[]): Exact {
  const { single, integers, rounding, wholeSource } = conversion;
  const [subtract, scale, divide, bias, zeroPoint, low, high] = factors;
  const rounded = (value: Exact): number => inWorkingType(value, single);
  const difference = wholeSource && isWhole(subtract) ? BigInt(x) - BigInt(subtract) : rounded(x) - rounded(subtract);
  const isExact =
    integers &&
    typeof difference === "bigint" &&
    isWhole(scale) &&
    isWhole(divide) &&
    isWhole(bias) &&
    isWhole(zeroPoint) &&
    Boolean(divide);
  let sum: Exact;
  if (!isExact) sum = rounded(rounded(rounded(rounded(difference) * rounded(scale)) / rounded(divide)) + rounded(bias));
  else if (divide === 1) sum = difference * BigInt(scale) + BigInt(bias);
  // Rounding keeps the order of numbers, so it may come before the clamp as well as after it.
  else sum = roundedQuotient(difference * BigInt(scale) + BigInt(bias) * BigInt(divide), BigInt(divide), rounding);
  const bounded = clamped(sum, low, high);
  const result = typeof bounded === "bigint" ? bounded : ROUNDERS[rounding](bounded);
  if (!conversion.factors[ZERO_POINT]) return result;
  const whole = typeof result === "bigint" ? result : nearestWhole(result) || 0;
  // The working type holds every value of a narrower target, so there a sum of floats is rounded only if it saturates.
  const addsExactly = (isExact || isLong(conversion.target.dtype)) && isWhole(whole) && isWhole(zeroPoint);
  return addsExactly ? BigInt(whole) + BigInt(zeroPoint) : rounded(Number(whole) + rounded(zeroPoint));
}
