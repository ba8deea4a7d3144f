import { checkChoice, checkOptions } from "../../core/checks.js";
import type { DType, DTypeOf } from "../../core/dtypes.js";
import type { PlainArray } from "../../core/types.js";
import type { Shaped } from "../../describe/mosaic/mosaic-type.js";
import { type AnyShaped, checkShaped } from "../../describe/shaped.js";
import type { View } from "../../describe/view-type.js";
import { type StridedView, checkSameShape, checkViewOrArray, freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Phases, finish } from "../../exec/jobs.js";
import { COMBINATIONS } from "../../kernels/accumulate/family.js";
import { RANGE, SUM } from "../../kernels/reduce/folding.js";
import { checkReal } from "../convert-options.js";
import { REDUCE_OPTIONS, type ReduceOptions, type Reduction, checkReduction } from "./checks.js";
import { convertView } from "./fold.js";
import { mayOverlap } from "./overlap.js";
import { keptLengths, reduceInShares } from "./shares.js";
import { reduceInto, sumElement } from "./totals.js";

const OPTIONS = ["op", "into", "axis", "ignore", "skipNaN"] as const;

/**
 * The least and the greatest elements over `axis` (default all), as new arrays, from one pass over memory. -0 is less
 * than 0. With nothing left, the minimum is the dtype's greatest value and the maximum its least. Complex is UNSUPPORTED.
 */
export function minMax<D extends DType>(source: Shaped<D>, options?: ReduceOptions): { min: View<D>; max: View<D> };
export function minMax<A extends ArrayBufferView>(
  source: A,
  options?: ReduceOptions,
): { min: View<DTypeOf<A>>; max: View<DTypeOf<A>> };
export function minMax(source: unknown, options?: ReduceOptions): { min: View; max: View } {
  return finish(minMaxPhases(CALLING_THREAD, source, options));
}

export function* minMaxPhases(executor: Executor, given: unknown, options?: unknown): Phases<{ min: View; max: View }> {
  const caller = "minMax";
  const source = checkShaped(caller, "source", given);
  checkReal(caller, "source", source);
  const reduction = checkReduction(caller, RANGE, source, checkOptions(caller, options, REDUCE_OPTIONS));
  source.checkAttached(caller, "source");
  const shape = resultShape(source, reduction);
  const [min, max] = [freshView(caller, source.dtype, shape), freshView(caller, source.dtype, shape)];
  yield* run(executor, caller, source, reduction, [min, max]);
  return { min, max };
}

/**
 * The sum, minimum or maximum over `axis` (default all), with bounds as in `minMax`. "add" gives int64 for signed
 * integers and bool, uint64 for unsigned ones (both wrap), and float64 for floats, added in any order; the sum of
 * nothing is 0. `into` has the result's shape (SIZE_MISMATCH) and any real dtype, gets the result as by `convert`, and
 * may overlap the source.
 */
export function reduce(
  source: Shaped | PlainArray,
  options: ReduceOptions & { op: "add" | "min" | "max"; into?: View | ArrayBufferView },
): View {
  return finish(reducePhases(CALLING_THREAD, source, options));
}

export function* reducePhases(executor: Executor, given: unknown, options: unknown): Phases<View> {
  const caller = "reduce";
  const source = checkShaped(caller, "source", given);
  checkReal(caller, "source", source);
  const known = checkOptions(caller, options, OPTIONS);
  const { op, into } = known;
  const kind = COMBINATIONS.indexOf(checkChoice(caller, "op", op, COMBINATIONS));
  const reduction = checkReduction(caller, kind, source, known);
  const shape = resultShape(source, reduction);
  source.checkAttached(caller, "source");
  const fresh = (): StridedView =>
    freshView(caller, kind === SUM ? sumElement(source.element).name : source.dtype, shape);
  const target = into === undefined ? fresh() : checkInto(caller, into, shape);
  const result = into !== undefined && mayOverlap(source, target) ? fresh() : target;
  yield* run(executor, caller, source, reduction, [result]);
  if (result !== target) convertView(executor.now, caller, result, target);
  return target;
}

function checkInto(caller: string, into: unknown, shape: readonly number[]): StridedView {
  const target = checkViewOrArray(caller, "into", into, shape);
  checkReal(caller, "into", target);
  checkSameShape(caller, "into", target.lengths, shape);
  target.checkWritable(caller, "into");
  target.checkAttached(caller, "into");
  return target;
}

function resultShape({ lengths }: AnyShaped, { reduced }: Reduction): number[] {
  return lengths.filter((_, axis) => !reduced[axis]);
}

function* run(
  executor: Executor,
  caller: string,
  source: AnyShaped,
  reduction: Reduction,
  results: readonly StridedView[],
): Phases<void> {
  if (results[0].lengths.includes(0)) return;
  const lengths = keptLengths(source.lengths, reduction);
  const withAllAxes = results.map((result) => {
    let next = 0;
    const strides = reduction.reduced.map((isReduced) => (isReduced ? 0 : result.strides[next++]));
    return result.part({ at: result.at, lengths, strides });
  });
  if (!(yield* reduceInShares(executor, caller, source, reduction, withAllAxes)))
    reduceInto(executor, caller, source, reduction, withAllAxes);
}
