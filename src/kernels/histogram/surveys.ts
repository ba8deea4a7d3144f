// A survey is one pass over elements, in any order. It is plain data, and so are its totals: a Float64Array, which
// `mergeTotals` combines with that of other elements.
import type { Backing } from "../../memory/backing.js";
import type { Bins } from "./bins.js";

/** Counts each pattern of bits of elements of 1 or 2 bytes. */
export interface PatternSurvey {
  readonly kind: "patterns";
  readonly bytes: number;
}

/** Counts the floats in each bin. */
export interface BinSurvey extends Bins {
  readonly kind: "bins";
}

/** Finds the least and the greatest finite float. Of none they are Infinity and -Infinity. */
export interface BoundSurvey {
  readonly kind: "bounds";
}

/**
 * Counts floats by a digit of their keys (see keys.ts): the `bits` that follow the first `known`, which lie in one 32-bit
 * word. Each prefix of `known` bits that is asked for has 2^bits slots. One more slot, the last, counts NaNs if no bits are known.
 */
export interface DigitSurvey {
  readonly kind: "digits";
  readonly known: number;
  readonly bits: number;
  readonly prefixCount: number;
  /** From `hashPrefixes`. */
  readonly prefixes: Int32Array;
  /** From `sieveFor`. */
  readonly sieve: Int32Array;
}

export type Survey = PatternSurvey | BinSurvey | BoundSurvey | DigitSurvey;

/** Aligned little-endian elements that lie one after another. Floats have 4 or 8 bytes. */
export interface Row {
  readonly backing: Backing;
  readonly at: number;
  readonly count: number;
  readonly bytes: number;
  /** Floats equal to this are left out. NaN equals none. */
  readonly ignored: number;
}

export function totalCount(survey: Survey): number {
  if (survey.kind === "patterns") return 256 ** survey.bytes;
  if (survey.kind === "digits") return survey.prefixCount * 2 ** survey.bits + 1;
  return survey.kind === "bins" ? survey.bins : 2;
}

/** The totals of no elements. */
export function emptyTotals(survey: Survey): Float64Array {
  return survey.kind === "bounds" ? Float64Array.of(Infinity, -Infinity) : new Float64Array(totalCount(survey));
}

export function mergeTotals(survey: Survey, totals: Float64Array, more: Float64Array): void {
  if (survey.kind === "bounds") totals.set([Math.min(totals[0], more[0]), Math.max(totals[1], more[1])]);
  else for (let i = 0; i < totals.length; i++) totals[i] += more[i];
}
