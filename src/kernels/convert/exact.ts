// Single numbers, with 64-bit integers as bigints: for factors, and for the arithmetic that floats would get wrong.
import type { Frame } from "../../nest/frame.js";
import { type Conversion, NEUTRAL, type Operand, type RealDType, bytesOf, isLong } from "./conversion.js";
import { LOADERS, asInteger, piece } from "./numbers.js";

export type Exact = number | bigint;

/** By the places in ROUNDINGS. "nearest" is left to the narrowing. */
export const ROUNDERS: readonly ((value: number) => number)[] = [Number, Math.trunc, Math.floor, Math.ceil];

/** The element that lies `offset` bytes from the frame's address. It uses the first of `piece`. */
export function readExact({ index, dtype, little }: Operand, { backings, addresses }: Frame, offset: number): Exact {
  const { words } = backings[index];
  const at = addresses[index] + offset;
  if (dtype === "float64") return words.getFloat64(at, little);
  if (isLong(dtype)) return dtype === "int64" ? words.getBigInt64(at, little) : words.getBigUint64(at, little);
  LOADERS[dtype](piece, words, asInteger(at), 0, 1, little);
  return piece[0];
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

/** Rounds once. A bigint is less than 2^80. */
export function inWorkingType(value: Exact, single: boolean): number {
  if (!single) return Number(value);
  // The bits that a double would round become one bit, which is far below the last of a float32.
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

/** One element's value before it is narrowed. `factors` has all five. */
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
