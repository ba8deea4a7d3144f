// What packed samples are to the planner and the kernels, which move them to and from words.
import type { Axis } from "../../nest/axis.js";

export interface Samples {
  readonly bits: number;
  readonly signed: boolean;
  /** Whether a byte's first bit, and a sample's, is its most significant. */
  readonly big: boolean;
}

/**
 * The operands of a codec, whichever way it goes. The addresses and strides of the packed one count bits, and may
 * pass 2^32. None of its strides is negative. The words lie in scratch.
 */
export const PACKED = 0;
export const WORDS = 1;

/** One call's two loops. */
export interface Rows extends Samples {
  readonly inner: Axis;
  readonly outer: Axis;
}

/** A word is the narrowest integer of the sample's sign that holds it. */
export function wordBytes({ bits }: Pick<Samples, "bits">): number {
  return bits <= 8 ? 1 : bits <= 16 ? 2 : 4;
}

/** After so many steps of `stride` bits, a sample starts at the same bit of a byte again. */
export function periodOf(stride: number): number {
  const bits = (stride % 8) | 8;
  return 8 / (bits & -bits);
}
