// A sum of integers that float64 could round is kept exactly, as three digits in base 2^32. Each digit is a float64, so
// the kernels add to it as to any other sum. After a carry the first two are from 0 to 2^32 - 1, and the last has the sign.
import type { Backing } from "../../memory/backing.js";

export const DIGITS = 3;
/** A digit stays below 2^53 if it takes no more than so many 32-bit terms between two carries. */
export const MOST_UNCARRIED = 2 ** 20;
const BASE = 2 ** 32;

/** `count` sums. Their first digits follow each other from the index `first` on, and each next digit lies `apart` further. */
export interface Digits {
  readonly backing: Backing;
  readonly first: number;
  readonly count: number;
  readonly apart: number;
}

export function carryDigits({ backing, first, count, apart }: Digits): void {
  const digits = backing.float64;
  for (let i = first; i < first + count; i++) {
    const intoMiddle = Math.floor(digits[i] / BASE);
    const middle = digits[i + apart] + intoMiddle;
    const intoTop = Math.floor(middle / BASE);
    digits[i] -= intoMiddle * BASE;
    digits[i + apart] = middle - intoTop * BASE;
    digits[i + 2 * apart] += intoTop;
  }
}

/**
 * Puts each carried sum in place of its first digit, as a 64-bit integer. It stops at the first sum that does not fit, and
 * returns that.
 */
export function digitsToLongs({ backing, first, count, apart }: Digits, isSigned: boolean): bigint | undefined {
  const digits = backing.float64;
  const words = backing.elements("int32");
  for (let i = first; i < first + count; i++) {
    const middle = digits[i + apart];
    if (digits[i + 2 * apart] !== (isSigned && middle >= BASE / 2 ? -1 : 0)) return sumAt(digits, i, apart);
    words[2 * i] = digits[i];
    words[2 * i + 1] = middle;
  }
  return undefined;
}

/**
 * Puts each carried sum in place of its first digit, as the nearest float64. `narrows` says that it will be rounded
 * again, to a shorter float. Then it is rounded to odd here, so that the two roundings give what one would.
 */
export function digitsToFloats({ backing, first, count, apart }: Digits, narrows: boolean): void {
  const digits = backing.float64;
  for (let i = first; i < first + count; i++) {
    const upper = digits[i + 2 * apart] * BASE + digits[i + apart];
    const nearest = upper * BASE + digits[i];
    // While `upper` is exact, only the last addition rounds.
    if (Math.abs(narrows ? nearest : upper) < 2 ** 53) digits[i] = nearest;
    else digits[i] = narrows ? roundedToOdd(sumAt(digits, i, apart)) : Number(sumAt(digits, i, apart));
  }
}

function sumAt(digits: Float64Array, index: number, apart: number): bigint {
  return (BigInt(digits[index + 2 * apart]) << 64n) + (BigInt(digits[index + apart]) << 32n) + BigInt(digits[index]);
}

/** Keeps about 48 bits of a value that has more, and sets the last of them if any other is lost. */
function roundedToOdd(value: bigint): number {
  const lost = BigInt(Math.floor(Math.log2(Math.abs(Number(value)))) - 48);
  const kept = value >> lost;
  return Number((kept << lost === value ? kept : kept | 1n) << lost);
}
