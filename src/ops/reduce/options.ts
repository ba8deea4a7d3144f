// The options of `minMax` and `reduce`.
import { type Options, checkAxes, checkAxis, checkFlag } from "../../core/checks.js";
import type { DType, DTypeInfo } from "../../core/dtypes.js";
import { invalid } from "../../core/errors.js";
import type { Integers } from "../../core/types.js";
import { constantView } from "../../describe/constant.js";
import type { AnyShaped } from "../../describe/shaped.js";
import { handleOf } from "../../describe/view-handle.js";
import type { Filter } from "../../kernels/reduce/folding.js";

/** Which elements of a reduction go together, and which are left out. */
export interface ReduceOptions {
  /** The axes that leave the shape: by default all, and none for an empty list. */
  axis?: number | Integers;
  /**
   * Elements equal to it are left out. It is rounded to a float dtype first, matches nothing if an integer dtype cannot
   * hold it or if it overflows float8_e4m3fn, and as NaN means `skipNaN`.
   */
  ignore?: number | bigint;
  /** Without it, a NaN gives NaN. */
  skipNaN?: boolean;
}

export type ReduceOp = "add" | "min" | "max";

/** The dtype that `reduce` gives without `into`. */
export type ReducedDType<D extends DType, Op extends ReduceOp> = Op extends "add" ? SumDType<D> : D;
type SumDType<D extends DType> = D extends `uint${string}`
  ? "uint64"
  : D extends `int${string}` | "bool"
    ? "int64"
    : "float64";

export const REDUCE_OPTIONS = ["axis", "ignore", "skipNaN"] as const;

/** A reduction whose options have been checked. It is plain data. */
export interface Reduction {
  /** SUM, MIN, MAX or RANGE. */
  readonly kind: number;
  /** For each axis of the source, whether it is reduced. */
  readonly reduced: readonly boolean[];
  readonly filter: Filter | undefined;
  /** The option as it was given. An integer result has this value for a minimum or maximum of no elements. */
  readonly ignore: number | bigint | undefined;
}

export function checkReduction(
  caller: string,
  kind: number,
  { lengths, element }: AnyShaped,
  { axis, ignore, skipNaN }: Options<(typeof REDUCE_OPTIONS)[number]>,
): Reduction {
  const rank = lengths.length;
  const axes =
    axis === undefined
      ? undefined
      : typeof axis === "object"
        ? checkAxes(caller, "axis", axis, rank)
        : [checkAxis(caller, "axis", axis, rank)];
  if (ignore !== undefined && typeof ignore !== "number" && typeof ignore !== "bigint")
    invalid(caller, "ignore", "a number or a bigint", ignore);
  const filter = filterFor(caller, element, ignore, checkFlag(caller, "skipNaN", skipNaN));
  return { kind, reduced: lengths.map((_, i) => axes?.includes(i) ?? true), filter, ignore };
}

/** float8_e4m3fn has no infinity. Up to this a value rounds to its greatest, 448; beyond, it only saturates to that. */
const MOST_ROUNDED_E4M3 = 464;

function filterFor(
  caller: string,
  element: DTypeInfo,
  ignore: number | bigint | undefined,
  skipsNaN: boolean,
): Filter | undefined {
  const { kind, bytes } = element;
  if (kind === "float") {
    const value = Number(ignore);
    const saturates = element.name === "float8_e4m3fn" && Math.abs(value) > MOST_ROUNDED_E4M3;
    if (ignore === undefined || saturates) return skipsNaN ? { ignored: NaN, skipsNaN } : undefined;
    const ignored =
      bytes === 8
        ? value
        : bytes === 4
          ? Math.fround(value)
          : Number(handleOf(constantView(caller, "ignore", value, element, [])).get());
    return { ignored, skipsNaN: skipsNaN || Number.isNaN(value) };
  }
  const ignored = heldBy(element, ignore);
  return ignored === undefined ? undefined : { ignored, skipsNaN: false };
}

/** The value as an element of an integer dtype or of bool, or undefined if that cannot hold it. */
export function heldBy({ kind, bytes }: DTypeInfo, value: number | bigint | undefined): number | bigint | undefined {
  if (value === undefined || (typeof value === "number" && !Number.isInteger(value))) return undefined;
  const bits = kind === "bool" ? 1 : 8 * bytes;
  const [least, end] = kind === "signed" ? [-(2 ** (bits - 1)), 2 ** (bits - 1)] : [0, 2 ** bits];
  if (value < least || value >= end) return undefined;
  return bytes === 8 ? BigInt(value) : Number(value) || 0;
}
