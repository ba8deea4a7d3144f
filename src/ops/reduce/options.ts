// The options of `minMax` and `reduce`.
import { type Options, checkAxes, checkAxis, checkFlag } from "../../core/checks.js";
import type { DType, DTypeInfo } from "../../core/dtypes.js";
import { invalid } from "../../core/errors.js";
import { matchedBy } from "../../core/ignored.js";
import type { Integers } from "../../core/types.js";
import type { AnyShaped } from "../../describe/shaped.js";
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
  const filter = filterFor(element, ignore, checkFlag(caller, "skipNaN", skipNaN));
  return { kind, reduced: lengths.map((_, i) => axes?.includes(i) ?? true), filter, ignore };
}

function filterFor(element: DTypeInfo, ignore: number | bigint | undefined, skipNaN: boolean): Filter | undefined {
  const ignored = ignore === undefined ? undefined : matchedBy(element, ignore);
  const skipsNaN = element.kind === "float" && (skipNaN || Number.isNaN(ignored));
  return ignored === undefined && !skipsNaN ? undefined : { ignored: ignored ?? NaN, skipsNaN };
}
