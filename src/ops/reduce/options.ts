// The options of `minMax` and `reduce`.
import { type Options, checkAxes, checkAxis, checkFlag, checkPerAxis } from "../../core/checks.js";
import type { DType, DTypeInfo } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { type Ignored, checkIgnored, matchedByAll } from "../../core/ignored.js";
import type { Integers } from "../../core/types.js";
import type { AnyShaped } from "../../describe/shaped.js";
import { denseStrides, elementCount } from "../../form/strides.js";
import { ARGMAX, ARGMIN, COUNT, type Filter, MAX, MEAN, MIN, SUM, findsPlace } from "../../kernels/reduce/folding.js";

/** Which elements of a reduction go together, and which are left out. */
export interface ReduceOptions {
  /** The axes that leave the shape: by default all, and none for an empty list. */
  axis?: number | Integers;
  /** The reduced axes stay, with length 1. */
  keepDims?: boolean;
  /**
   * In place of `axis` and `keepDims`: a length of at least 1 for each axis. Each block is reduced, so the result has
   * ceil(length / block) on each axis, and a short last block reduces what it has. Not for "argmin" and "argmax".
   */
  block?: Integers;
  /** Elements that match are left out. NaN among its values means `skipNaN`. */
  ignore?: Ignored;
  /** Without it, a NaN gives NaN. */
  skipNaN?: boolean;
}

export const REDUCE_KINDS = {
  add: SUM,
  min: MIN,
  max: MAX,
  mean: MEAN,
  count: COUNT,
  argmin: ARGMIN,
  argmax: ARGMAX,
} as const;
export type ReduceOp = "add" | "min" | "max" | "mean" | "count" | "argmin" | "argmax";

/** The dtype that `reduce` gives without `into`. */
export type ReducedDType<D extends DType, Op extends ReduceOp> = Op extends "add"
  ? SumDType<D>
  : Op extends "mean" | "count"
    ? "float64"
    : Op extends "argmin" | "argmax"
      ? "int32"
      : D;
type SumDType<D extends DType> = D extends `uint${string}`
  ? "uint64"
  : D extends `int${string}` | "bool"
    ? "int64"
    : "float64";

export const REDUCE_OPTIONS = ["axis", "keepDims", "block", "ignore", "skipNaN"] as const;

/** The most places that int32 can number. */
const MOST_PLACES = 2 ** 31 - 1;

/** A reduction whose options have been checked. It is plain data. */
export interface Reduction {
  /** One of the kinds in src/kernels/reduce/folding.ts. */
  readonly kind: number;
  /** For each axis of the source, whether it is reduced. */
  readonly reduced: readonly boolean[];
  readonly filter: Filter | undefined;
  /** The option's values. An integer result has the first that it can hold for a minimum, maximum or mean of no elements. */
  readonly ignore: readonly (number | bigint)[];
  /** For "argmin" and "argmax", an element's place is `firstPlace` + Σ index × `placeStrides`. */
  readonly firstPlace: number;
  readonly placeStrides: readonly number[];
}

/** The place of the element at an index. It means nothing but for "argmin" and "argmax". */
export function placeOf({ firstPlace, placeStrides }: Reduction, index: readonly number[]): number {
  return placeStrides.reduce((place, stride, axis) => place + stride * index[axis], firstPlace);
}

export interface CheckedOptions {
  readonly reduction: Reduction;
  /** If it is present, no axis is reduced whole. */
  readonly block: readonly number[] | undefined;
  /** The result's shape, and which axes of the source it lacks. */
  readonly shape: readonly number[];
  readonly dropped: readonly boolean[];
  /** Whether `ignore` or `skipNaN` was given, whether or not any element of the dtype can match. */
  readonly leavesOut: boolean;
}

export function checkReduction(
  caller: string,
  kind: number,
  { lengths, element }: AnyShaped,
  { axis, keepDims, block: givenBlock, ignore: givenIgnore, skipNaN }: Options<(typeof REDUCE_OPTIONS)[number]>,
): CheckedOptions {
  const rank = lengths.length;
  const block = givenBlock === undefined ? undefined : checkPerAxis(caller, "block", givenBlock, 1, rank);
  if (block && findsPlace(kind)) invalid(caller, "block", 'absent for "argmin" and "argmax"', givenBlock);
  if (block && (axis ?? keepDims) !== undefined)
    invalid(caller, axis === undefined ? "keepDims" : "axis", "absent, since there is a `block`", axis ?? keepDims);
  const axes = block ? [] : checkReducedAxes(caller, axis, rank);
  const reduced = lengths.map((_, i) => axes?.includes(i) ?? true);
  const dropped = checkFlag(caller, "keepDims", keepDims) ? reduced.map(() => false) : reduced;
  const shape = lengths
    .map((length, i) => (reduced[i] ? 1 : Math.ceil(length / (block?.[i] ?? 1))))
    .filter((_, i) => !dropped[i]);

  const ignore = givenIgnore === undefined ? [] : checkIgnored(caller, "ignore", givenIgnore);
  const skips = checkFlag(caller, "skipNaN", skipNaN);
  const placeStrides = findsPlace(kind) ? checkPlaces(caller, lengths, reduced) : [];
  const reduction = { kind, reduced, filter: filterFor(element, ignore, skips), ignore, firstPlace: 0, placeStrides };
  return { reduction, block, shape, dropped, leavesOut: skips || ignore.length > 0 };
}

/** Undefined stands for all. */
function checkReducedAxes(caller: string, axis: unknown, rank: number): readonly number[] | undefined {
  if (axis === undefined) return undefined;
  return typeof axis === "object" ? checkAxes(caller, "axis", axis, rank) : [checkAxis(caller, "axis", axis, rank)];
}

/** The strides of the row-major places among the reduced axes. */
function checkPlaces(caller: string, lengths: readonly number[], reduced: readonly boolean[]): number[] {
  const among = lengths.map((length, axis) => (reduced[axis] ? length : 1));
  const count = elementCount(among);
  if (count > MOST_PLACES)
    fail("LIMIT", caller, `the reduced axes of \`source\` may have at most 2^31 - 1 places, got ${count}`);
  return denseStrides(among, 1, "C").map((stride, axis) => (reduced[axis] ? stride : 0));
}

function filterFor(element: DTypeInfo, ignore: readonly (number | bigint)[], skipNaN: boolean): Filter | undefined {
  const { values, matchesNaN } = matchedByAll(element, ignore);
  const skipsNaN = element.kind === "float" && (skipNaN || matchesNaN);
  return values.length === 0 && !skipsNaN
    ? undefined
    : { ignored: values[0] ?? NaN, skipsNaN, others: values.slice(1) };
}
