// The twin of assembly/reduce/index.ts. It takes any strides.
import { type ArrayOf, DTYPES } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import { type Axis, SOURCE, axis, reachOf, takeLoop } from "../../nest/axis.js";
import { type Kernel, type Step, call, cheaper, placedAt, repeatAll, series } from "../../nest/steps.js";
import { planStrided } from "../accumulate/family.js";
import { type NativeDType, slownessOf } from "../accumulate/js.js";
import { INT32_BYTES } from "../copy/runs.js";
import { COUNT, type Filter, type Folding, MAX, MEAN, MIN, RANGE, SUM, isAdded, totalType } from "./folding.js";
import { FOLDS } from "./loops.generated.js";

/** Combines each of `rows` rows of `count` elements into one total. Addresses and strides count elements. */
type Fold<Value> = (
  source: Record<number, Value>,
  from: number,
  stride: number,
  count: number,
  target: Record<number, Value>,
  to: number,
  rows: number,
  sourcePitch: number,
  targetPitch: number,
  apart: number,
  filters: boolean,
  ignored: Value,
  skipsNaN: boolean,
) => void;

/** For each dtype and kind. 64-bit integers have no sums or counts. */
export type Folds = { readonly [D in NativeDType]: readonly (Fold<ArrayOf<D>[number]> | undefined)[] };

/**
 * The first index in [from, end) at which the minimum exceeds the maximum, or else `end`. That happens only where no
 * element was counted. A maximum lies `apart` elements after its minimum.
 */
export type FindEmpty = (totals: ArrayLike<number | bigint>, from: number, end: number, apart: number) => number;

/** In `Folds`, the index after the first five kinds: the loop that sums with the kept axis innermost. */
const SUM_ACROSS = 5;

interface FoldRows extends Folding {
  /** An index into a dtype's list in `Folds`. */
  readonly loop: number;
  /** A reduced axis. */
  readonly inner: Axis;
  readonly outer: Axis;
}

/** The source's strides are not negative, and its two axes reach less than 2 GiB. */
const JS_FOLD: Kernel<FoldRows> = {
  engine: "js",
  run({ kind, loop, dtype, filters, apart, inner, outer }, source, from, target, to, { argument }) {
    const total = totalType(kind, dtype);
    const width = DTYPES[dtype].bytes;
    const totalWidth = DTYPES[total].bytes;
    const filter = filters ? (argument as Filter) : undefined;
    const isFar = source.length > INT32_BYTES;
    (FOLDS[dtype][loop] as Fold<number | bigint>)(
      (isFar ? source.slice(from, reachOf(inner, SOURCE)[1] + reachOf(outer, SOURCE)[1] + width) : source).elements(
        dtype,
      ),
      isFar ? 0 : (from / width) | 0,
      inner.source / width,
      inner.count,
      target.elements(total),
      (to / totalWidth) | 0,
      outer.count,
      outer.source / width,
      outer.target / totalWidth,
      (apart / totalWidth) | 0,
      filters,
      filter?.ignored ?? NaN,
      filter?.skipsNaN ?? false,
    );
  },
};

/** Plans a tile in JavaScript. The inner loop goes along a reduced axis, or along a kept one where that is cheaper. */
export function planRows(tile: readonly Axis[], folding: Folding): Step {
  if (folding.kind === MEAN) {
    const [sums, counts] = [SUM, COUNT].map((kind) => planRows(tile, { ...folding, kind }));
    return series([placedAt(sums, [0, 0]), placedAt(counts, [0, folding.apart])]);
  }
  const reduced = tile.filter((each) => each.target === 0);
  const inner = reduced.length ? takeLoop(reduced) : axis(1, 0, 0);
  const rest = tile.filter((each) => each !== inner);
  const outer = takeLoop(rest);
  const { kind, dtype, filters, apart } = folding;
  const fold = (loop: number, cost: number): Step =>
    call(
      JS_FOLD,
      { kind, loop, dtype, filters, apart, inner, outer },
      cost * slownessOf(dtype),
      `reduction of ${dtype}`,
      [inner, outer],
    );

  // A minimum or a maximum costs more for each row: it changes often in the first values, so its branch is hard to
  // predict.
  const rowCost = isAdded(kind) ? 2.5 + 0.5 * inner.count : (5 + 0.7 * inner.count) * (kind === RANGE ? 1.5 : 1);
  const along = fold(kind, outer.count * rowCost);
  if (filters || outer.target === 0) return repeatAll(rest, along);
  const bound = (combination: number): Step =>
    planStrided({ combination, dtype, bigSource: false, bigTarget: false }, outer, inner);
  const across =
    kind === SUM
      ? fold(SUM_ACROSS, inner.count * (3 + 0.9 * outer.count))
      : kind === RANGE
        ? series([placedAt(bound(MIN), [0, 0]), placedAt(bound(MAX), [0, apart])])
        : bound(kind);
  return repeatAll(rest, cheaper(along, across));
}

/** Sets `count` totals, from the address `at` on. */
export function fillTotals(
  target: Backing,
  at: number,
  count: number,
  dtype: NativeDType,
  value: number | bigint,
): void {
  const first = Math.floor(at / DTYPES[dtype].bytes);
  const totals: { [index: number]: unknown; fill(value: never, start: number, end: number): unknown } =
    target.elements(dtype);
  if (count === 1) totals[first] = value;
  else totals.fill(value as never, first, first + count);
}
