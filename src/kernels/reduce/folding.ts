// A reduction, as the planner and the kernels describe it. Its elements are aligned and little-endian.
import { DTYPES } from "../../core/dtypes.js";
import type { NativeDType } from "../accumulate/js.js";

/** The kinds of reduction. The first three are indices into COMBINATIONS. A range is a minimum and a maximum, and a mean a sum and a count. */
export const SUM = 0;
export const MIN = 1;
export const MAX = 2;
export const RANGE = 3;
/** It needs a filter. */
export const COUNT = 4;
export const MEAN = 5;
/** These two are no nests; see best.ts. */
export const ARGMIN = 6;
export const ARGMAX = 7;

/** For a range and a mean, the two kinds that they consist of. */
export function pairOf(kind: number): readonly [number, number] | undefined {
  return kind === RANGE ? [MIN, MAX] : kind === MEAN ? [SUM, COUNT] : undefined;
}

/** Whether the totals of a kind are added up. */
export function isAdded(kind: number): boolean {
  return kind === SUM || kind === COUNT || kind === MEAN;
}

export function findsPlace(kind: number): boolean {
  return kind === ARGMIN || kind === ARGMAX;
}

export interface Folding {
  readonly kind: number;
  readonly dtype: NativeDType;
  /** Whether the task's argument is a `Filter` that applies. */
  readonly filters: boolean;
  /** For a range or a mean, the bytes from the first total to the second. */
  readonly apart: number;
}

/** Which elements a reduction leaves out. */
export interface Filter {
  /** A value of the dtype. For floats it may be NaN, which matches nothing. */
  readonly ignored: number | bigint;
  readonly skipsNaN: boolean;
  /** More values of the dtype to leave out. The kernels do not know them, so they must be replaced by `ignored` first. */
  readonly others: readonly (number | bigint)[];
}

/**
 * The dtype of the running totals. The caller keeps sums of integers within 2^53, where float64 is exact, and so never
 * sums 64-bit integers directly.
 */
export function totalType(kind: number, dtype: NativeDType): NativeDType {
  return isAdded(kind) ? "float64" : dtype;
}

/** The total of no elements, for a sum, a count, a minimum or a maximum. `dtype` is that of the total. */
export function identityOf(kind: number, dtype: NativeDType): number | bigint {
  const { kind: family, bytes } = DTYPES[dtype];
  if (family === "float") return isAdded(kind) ? 0 : kind === MIN ? Infinity : -Infinity;
  const bits = 8 * bytes - Number(family === "signed");
  const isZero = kind === MAX && family === "unsigned";
  if (bytes === 8) return isZero ? 0n : kind === MIN ? (1n << BigInt(bits)) - 1n : -1n << BigInt(bits);
  const end = 2 ** bits;
  return isZero ? 0 : kind === MIN ? end - 1 : -end;
}
