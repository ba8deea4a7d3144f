// Packed samples, as the planner and the kernels describe them. A codec moves them to and from whole integers: words.
//
// Whichever way a codec goes, its first operand is the packed one, whose addresses and strides count bits, may pass
// 2^32, and are not negative. Its second is the words, which lie in scratch.
import type { Axis } from "../../nest/axis.js";

export interface Samples {
  readonly bits: number;
  readonly signed: boolean;
  /** Whether a byte's first bit, and a sample's, is its most significant. */
  readonly big: boolean;
  /** Whether the words are signed. They may be so for unsigned samples too, if those are narrower than a word. */
  readonly signedWords: boolean;
}

/** One call's two loops. */
export interface SampleRows extends Samples {
  readonly inner: Axis;
  readonly outer: Axis;
}

/** A word is the narrowest integer that holds a sample. */
export function wordBytes({ bits }: Pick<Samples, "bits">): number {
  return bits <= 8 ? 1 : bits <= 16 ? 2 : 4;
}

export function leastOf({ bits, signed }: Samples): number {
  return signed ? -1 << (bits - 1) : 0;
}

/**
 * The number of steps of `stride` bits after which a sample starts at the same bit of a byte again: 2 for a stride of
 * 12.
 */
export function periodOf(stride: number): number {
  const bits = (stride % 8) | 8;
  return 8 / (bits & -bits);
}
