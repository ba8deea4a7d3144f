import type { DType } from "../../core/dtypes.js";
import type { PlainArray } from "../../core/types.js";
import type { DTypeIn, Shaped } from "../../describe/mosaic/mosaic-type.js";
import type { View } from "../../describe/view-type.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import type { ReduceOptions } from "./options.js";
import { type ReduceRequest, checkMinMax, checkReduce } from "./requests.js";
import { reduceInto } from "./totals.js";

/**
 * The least and the greatest elements over `axis` (default all), as new arrays, from one pass over memory. -0 is less
 * than 0. With nothing left, the minimum is the dtype's greatest value and the maximum its least. Complex is UNSUPPORTED.
 */
export function minMax<D extends DType>(source: Shaped<D>, options?: ReduceOptions): { min: View<D>; max: View<D> };
export function minMax<A extends Shaped | ArrayBufferView>(
  source: A,
  options?: ReduceOptions,
): { min: View<DTypeIn<A>>; max: View<DTypeIn<A>> };
export function minMax(source: unknown, options?: ReduceOptions): { min: View; max: View } {
  return minMaxOn(CALLING_THREAD, source, options);
}

export function minMaxOn(executor: Executor, source: unknown, options?: unknown): { min: View; max: View } {
  return run(executor, checkMinMax(source, options));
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
  return reduceOn(CALLING_THREAD, source, options);
}

export function reduceOn(executor: Executor, source: unknown, options: unknown): View {
  return run(executor, checkReduce(source, options));
}

function run<Result>(executor: Executor, request: ReduceRequest<Result>): Result {
  reduceInto(executor, request);
  return request.finish(executor);
}
