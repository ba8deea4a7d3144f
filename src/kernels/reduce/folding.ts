// A reduction, as the planner and the kernels describe it. Its elements are aligned and little-endian.
import { DTYPES } from "../../core/dtypes.js";
import type { NativeDType } from "../accumulate/js.js";

/** The kinds of reduction. The first three are indices into COMBINATIONS. A range is a minimum and a maximum. */
export const SUM = 0;
export const MIN = 1;
export const MAX = 2;
export const RANGE = 3;

export interface Folding {
  readonly kind: number;
  readonly dtype: NativeDType;
  /** Whether the task's argument is a `Filter` that applies. */
  readonly filters: boolean;
  /** For a range, the bytes from a minimum to its maximum. */
  readonly apart: number;
}

/** Which elements a reduction leaves out. */
export interface Filter {
  /** A value of the dtype. For floats it may be NaN, which matches nothing. */
  readonly ignored: number | bigint;
  readonly skipsNaN: boolean;
}

/**
 * The dtype of the running totals. The caller keeps sums of integers within 2^53, where float64 is exact, and so never
 * sums 64-bit integers directly.
 */
export function totalType(kind: number, dtype: NativeDType): NativeDType {
  return kind === SUM ? "float64" : dtype;
}

/** The total of no elements, for a sum, a minimum or a maximum. `dtype` is that of the total. */
export function identityOf(kind: number, dtype: NativeDType): number | bigint {
  const { kind: family, bytes } = DTYPES[dtype];
  if (family === "float") return kind === SUM ? 0 : kind === MIN ? Infinity : -Infinity;
  const bits = 8 * bytes - Number(family === "signed");
  const isZero = kind === MAX && family === "unsigned";
  if (bytes === 8) return isZero ? 0n : kind === MIN ? (1n << BigInt(bits)) - 1n : -1n << BigInt(bits);
  const end = 2 ** bits;
  return isZero ? 0 : kind === MIN ? end - 1 : -end;
}
