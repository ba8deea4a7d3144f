// `reduce`, `minMax` and `histogram` of stored data. Each has the checks of its namesake, and does its work on each block.
import type { DType } from "../core/dtypes.js";
import { whileHolding } from "../core/leases.js";
import type { View } from "../describe/view-type.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { elementCount } from "../form/strides.js";
import { emptyTotals } from "../kernels/histogram/surveys.js";
import type { DTypeIn } from "../mosaic/mosaic-type.js";
import {
  HISTOGRAM_OPTIONS,
  type HistogramOptions,
  checkHistogram,
  histogramSurveys,
  surveyCount,
} from "../ops/distribution/histogram.js";
import { surveyViews, withoutRepeats } from "../ops/distribution/rows.js";
import { reduceInto } from "../ops/reduce/blocks.js";
import {
  type CheckedOptions,
  REDUCE_OPTIONS,
  type ReduceOp,
  type ReduceOptions,
  type ReducedDType,
} from "../ops/reduce/options.js";
import {
  REDUCE_CALL_OPTIONS,
  type ReduceRequest,
  checkMinMax,
  checkReduce,
  countsAll,
} from "../ops/reduce/requests.js";
import { RunningReduction } from "../ops/reduce/running.js";
import { type Blocked, forEachBlock, outlineOf } from "./blockwise/blocked.js";
import { BLOCK_BYTES, FlatArray } from "./blockwise/flat.js";
import type { Grid } from "./blockwise/grid.js";
import { chooseSteps } from "./blockwise/tiles.js";
import { type StoredOptions, checkSettings } from "./settings.js";
import { type Stored, checkBlocked } from "./sides.js";

/**
 * As `reduce` of the main entry, for a source that is not in memory. It reads each element once, or none for a "count" that
 * leaves nothing out. Floats are added in an order that does not depend on when the reads end.
 *
 * @example
 * const matrix = storedView(blobStore(new Blob([Uint8Array.of(1, 2, 3, 4)])), { shape: [2, 2] });
 * console.log((await reduce(matrix, { op: "max", axis: 0 })).toTypedArray().join()); // 3,4
 */
export function reduce<D extends DType, Op extends ReduceOp>(
  source: Stored<D>,
  options: ReduceOptions & StoredOptions & { op: Op; into?: undefined },
): Promise<View<ReducedDType<D, Op>>>;
export function reduce<Into extends View | ArrayBufferView>(
  source: Stored,
  options: ReduceOptions & StoredOptions & { op: ReduceOp; into: Into },
): Promise<View<DTypeIn<Into>>>;
export function reduce(
  source: Stored,
  options: ReduceOptions & StoredOptions & { op: ReduceOp; into?: View | ArrayBufferView },
): Promise<View>;
export async function reduce(source: unknown, options: unknown): Promise<View> {
  const { settings, own } = checkSettings("reduce", options, REDUCE_CALL_OPTIONS);
  const blocked = checkBlocked(settings, "source", source);
  const request = checkReduce(outlineOf(blocked), own);
  return reduceBlocks(blocked, request);
}

/**
 * As `minMax` of the main entry, for a source that is not in memory. It reads each element once.
 *
 * @example
 * const { min, max } = await minMax(storedView(blobStore(new Blob([Uint8Array.of(3, 1, 2)]))));
 * console.log(min.get(), max.get()); // 1 3
 */
export async function minMax<D extends DType>(
  source: Stored<D>,
  options?: ReduceOptions & StoredOptions,
): Promise<{ min: View<D>; max: View<D> }> {
  const { settings, own } = checkSettings("minMax", options, REDUCE_OPTIONS);
  const blocked = checkBlocked(settings, "source", source);
  return (await reduceBlocks(blocked, checkMinMax(outlineOf(blocked), own))) as { min: View<D>; max: View<D> };
}

async function reduceBlocks<Result>(source: Blocked, request: ReduceRequest<Result>): Promise<Result> {
  const { caller, signal, progress } = source.settings;
  const { checked, results } = request.call;
  if (countsAll(checked.reduction) || source.lengths.includes(0)) {
    signal?.throwIfAborted();
    for (const work of request.works) reduceInto(CALLING_THREAD, work);
    return request.finish(CALLING_THREAD);
  }
  const grid = gridFor(source, checked);
  const running = new RunningReduction(request.call);
  progress.start(() => source.byteCount(grid));
  await whileHolding(results[0].backings(), () =>
    forEachBlock(source, grid, true, ({ corner }, view) => running.add(view, corner)),
  );
  results[0].checkAttached(caller, "into");
  return request.finish(CALLING_THREAD);
}

/**
 * A block's totals are set up and merged in about the time that reading it MERGE_COST times takes, if each has one element.
 * With ENOUGH_TERMS each, that no longer shows. Higher values make blocks deep at the price of shorter reads. Measure with
 * `npm run bench:stored`.
 */
const MERGE_COST = 3;
const ENOUGH_TERMS = 16;

function gridFor(source: Blocked, { reduction: { reduced }, block }: CheckedOptions): Grid {
  const { lengths, element } = source;
  const spans = block ?? lengths.map((length, axis) => (reduced[axis] ? length : 1));
  const termsIn = (steps: readonly number[]): number =>
    Math.min(elementCount(steps.map((step, axis) => Math.min(step, spans[axis]))), ENOUGH_TERMS);
  let grid = source.grid();
  // A projection of a store across its planes takes a strip of several planes at a time.
  if (source instanceof FlatArray && termsIn(grid.steps) < termsIn(lengths)) {
    const cost = (steps: readonly number[]): number => source.cost(steps) + MERGE_COST / termsIn(steps);
    grid = source.gridOf(
      chooseSteps(
        lengths,
        lengths.map(() => 1),
        BLOCK_BYTES / element.bytes,
        cost,
      ),
    );
  }
  // The blocks of one box of the result follow each other, so that its totals are finished before the next are begun.
  return { ...grid, order: grid.order.toSorted((a, b) => Number(reduced[b]) - Number(reduced[a])) };
}

/**
 * As `histogram` of the main entry, for a source that is not in memory. With no `range` it may read the source twice.
 *
 * @example
 * const bytes = storedView(blobStore(new Blob([Uint8Array.of(0, 1, 1, 4)])));
 * console.log((await histogram(bytes, { bins: 2, range: [0, 4] })).counts.join()); // 3,1
 */
export async function histogram(
  source: Stored,
  options?: HistogramOptions & StoredOptions,
): Promise<{ counts: Float64Array; edges: Float64Array }> {
  const { settings, own } = checkSettings("histogram", options, HISTOGRAM_OPTIONS);
  const blocked = checkBlocked(settings, "source", source);
  const request = checkHistogram(outlineOf(blocked), own);
  const { caller, ignored } = request.sample;
  settings.progress.start(() => surveyCount(request) * blocked.byteCount(blocked.grid()));
  const surveys = histogramSurveys(request);
  let next = surveys.next();
  while (!next.done) {
    const pass = { caller, ignored, survey: next.value };
    const totals = emptyTotals(pass.survey);
    await blocked.visitAll((_box, view) => surveyViews(CALLING_THREAD, pass, [withoutRepeats(view)], totals));
    next = surveys.next(totals);
  }
  return next.value;
}
