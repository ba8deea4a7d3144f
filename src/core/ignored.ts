// The option `ignore`, and the stored values that it matches. Reductions and conversions share this rule.
import type { DTypeInfo } from "./dtypes.js";
import { invalid } from "./errors.js";
import { FRACTION_BITS, isShortFloat, shortFloatBits, shortFloatValue } from "./floats.js";

/**
 * One value, or a list of up to 4. Each is rounded to a float dtype first, and matches nothing if an integer dtype
 * cannot hold it or if it overflows float8_e4m3fn. NaN matches every NaN.
 */
export type Ignored = number | bigint | readonly (number | bigint)[];

const MOST_IGNORED = 4;
/** float8_e4m3fn has no infinity. Up to this a value rounds to its greatest, 448; beyond, it only saturates to that. */
const MOST_ROUNDED_E4M3 = 464;

/** The values of an `Ignored`, in a new list. */
export function checkIgnored(caller: string, name: string, given: unknown): (number | bigint)[] {
  const values: unknown[] = Array.isArray(given) && given.length <= MOST_IGNORED ? Array.from(given) : [given];
  return values.every((value) => typeof value === "number" || typeof value === "bigint")
    ? values
    : invalid(caller, name, `a number, a bigint or an Array of up to ${MOST_IGNORED} of them`, given);
}

/** The elements of a real dtype that ignored values match: whether every NaN, and which others. */
export function matchedByAll(
  element: DTypeInfo,
  ignored: readonly (number | bigint)[],
): { values: (number | bigint)[]; matchesNaN: boolean } {
  const matched = ignored.flatMap((value) => matchedBy(element, value) ?? []);
  const values = matched.filter((value) => !Number.isNaN(value));
  return { values, matchesNaN: values.length < matched.length };
}

/** The element of a real dtype that an ignored value matches, or undefined if there is none. */
export function matchedBy(element: DTypeInfo, value: number | bigint): number | bigint | undefined {
  const { kind, name } = element;
  if (kind !== "float") return heldBy(element, value);
  const number = Number(value);
  if (!isShortFloat(name)) return name === "float32" ? Math.fround(number) : number;
  if (name === "float8_e4m3fn" && Math.abs(number) > MOST_ROUNDED_E4M3) return undefined;
  return shortFloatValue(shortFloatBits(number, FRACTION_BITS[name]), FRACTION_BITS[name]);
}

/** The value as an element of an integer dtype or of bool, or undefined if that cannot hold it. */
export function heldBy({ kind, bytes }: DTypeInfo, value: number | bigint | undefined): number | bigint | undefined {
  if (value === undefined || (typeof value === "number" && !Number.isInteger(value))) return undefined;
  const bits = kind === "bool" ? 1 : 8 * bytes;
  const [least, end] = kind === "signed" ? [-(2 ** (bits - 1)), 2 ** (bits - 1)] : [0, 2 ** bits];
  if (value < least || value >= end) return undefined;
  return bytes === 8 ? BigInt(value) : Number(value) || 0;
}
