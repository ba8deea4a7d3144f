// Single numbers, with 64-bit integers as bigints: for factors, and for the arithmetic that floats would get wrong.
import type { Frame } from "../../nest/frame.js";
import { type Conversion, NEUTRAL, type Operand, type RealDType, bytesOf, isLong } from "./conversion.js";
import { LOADERS, asInteger, chunk } from "./numbers.js";

export type Exact = number | bigint;

/** By index in ROUNDINGS. "nearest" does nothing here, since storing to the target's dtype rounds that way. */
export const ROUNDERS: readonly ((value: number) => number)[] = [Number, Math.trunc, Math.floor, Math.ceil];

/** Reads the operand's element at `offset` bytes from its address in the frame. It may overwrite `chunk[0]`. */
export function readExact({ index, dtype, little }: Operand, { backings, addresses }: Frame, offset: number): Exact {
  const { words } = backings[index];
  const at = addresses[index] + offset;
  if (dtype === "float64") return words.getFloat64(at, little);
  if (isLong(dtype)) return dtype === "int64" ? words.getBigInt64(at, little) : words.getBigUint64(at, little);
  LOADERS[dtype](chunk, words, asInteger(at), 0, 1, little);
  return chunk[0];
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

/** Rounds a value, once only, to float32 if `single` and else to float64. A bigint must be less than 2^80. */
export function inWorkingType(value: Exact, single: boolean): number {
  if (!single) return Number(value);
  // Going through a double would round twice. So the low 28 bits become one bit that only says "not zero": the result
  // fits a double exactly, and rounds to the same float32.
  if (typeof value === "bigint" && Math.abs(Number(value)) >= 2 ** 53 && value & 0xfffffffn)
    value = ((value >> 28n) << 28n) | 0x8000000n;
  return Math.fround(Number(value));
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

/**
 * The result for the source value `x`, before it is narrowed to the target's dtype. `factors` has all five places
 * filled.
 */
export function computeExactly(conversion: Conversion, x: Exact, factors: readonly Exact[]): Exact {
  const { single, integers, rounding, wholeSource } = conversion;
  const [subtract, scale, bias, low, high] = factors;
  const rounded = (value: Exact): number => inWorkingType(value, single);
  const difference = wholeSource && isWhole(subtract) ? BigInt(x) - BigInt(subtract) : rounded(x) - rounded(subtract);
  const sum =
    integers && typeof difference === "bigint" && isWhole(scale) && isWhole(bias)
      ? difference * BigInt(scale) + BigInt(bias)
      : rounded(rounded(rounded(difference) * rounded(scale)) + rounded(bias));
  const result = clamped(sum, low, high);
  return typeof result === "bigint" ? result : ROUNDERS[rounding](result);
}
