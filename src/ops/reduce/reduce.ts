import type { DType } from "../../core/dtypes.js";
import type { PlainArray } from "../../core/types.js";
import type { DTypeIn, Shaped } from "../../mosaic/mosaic-type.js";
import type { View } from "../../describe/view-type.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import type { ReduceOp, ReduceOptions, ReducedDType } from "./options.js";
import { type ReduceRequest, checkMinMax, checkReduce } from "./requests.js";
import { reduceInto } from "./blocks.js";

/**
 * The least and the greatest elements over `axis` (default all), as new arrays, from one pass over memory. -0 is less
 * than 0. Where `ignore` or `skipNaN` leaves nothing, both are NaN for floats, and else `ignore`. Without those, an empty
 * axis gives the dtype's greatest value for the minimum, and its least for the maximum. Complex is UNSUPPORTED.
 *
 * @example
 * const { min, max } = minMax(Float32Array.of(3, -1, 2));
 * console.log(min.get(), max.get()); // -1 3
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
 * The sum, minimum, maximum, mean, count or place of an extreme, over `axis` (default all) or in each `block`, with bounds as in `minMax`. "add" gives int64 for signed
 * integers and bool, uint64 for unsigned ones, and float64 for floats, added in any order; the sum of nothing is 0.
 * `into` has the result's shape (SIZE_MISMATCH) and any real dtype, gets the result as by `convert`, and may overlap the
 * source.
 *
 * A sum of integers is exact. If it does not fit its 64 bits that is LIMIT, but a float `into` gets it rounded. A bound
 * of nothing is NaN in a float `into`; any other must hold `ignore` (INVALID_ARGUMENT). A refusal writes nothing.
 *
 * "count" (the elements that take part) and "mean" give float64, and a mean of nothing is as a bound of nothing. "argmin" and
 * "argmax" give int32: the row-major place among the reduced axes of the first extreme, or of the first NaN that takes part, and
 * -1 of nothing. For those two, -0 equals 0, and `into` must hold every place, and -1 with `ignore` or `skipNaN` (TYPE_MISMATCH).
 *
 * @example
 * const matrix = view(Float32Array.of(1, 2, 3, 4), { shape: [2, 2] });
 * console.log(reduce(matrix, { op: "add", axis: 0 }).toTypedArray().join()); // 4,6
 */
export function reduce<A extends Shaped | PlainArray, Op extends ReduceOp>(
  source: A,
  options: ReduceOptions & { op: Op; into?: undefined },
): View<ReducedDType<DTypeIn<A>, Op>>;
export function reduce<Into extends View | ArrayBufferView>(
  source: Shaped | PlainArray,
  options: ReduceOptions & { op: ReduceOp; into: Into },
): View<DTypeIn<Into>>;
export function reduce(
  source: Shaped | PlainArray,
  options: ReduceOptions & { op: ReduceOp; into?: View | ArrayBufferView },
): View;
export function reduce(source: unknown, options: unknown): View {
  return reduceOn(CALLING_THREAD, source, options);
}

export function reduceOn(executor: Executor, source: unknown, options: unknown): View {
  return run(executor, checkReduce(source, options));
}

function run<Result>(executor: Executor, request: ReduceRequest<Result>): Result {
  for (const work of request.works) reduceInto(executor, work);
  return request.finish(executor);
}
