import { checkInteger, checkList, checkOptions } from "../../core/checks.js";
import { fail, invalid } from "../../core/errors.js";
import type { Ignored } from "../../core/ignored.js";
import type { PlainArray } from "../../core/types.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Phases, finish } from "../../exec/jobs.js";
import { type Bins, binOf, binsBetween, edgeAt } from "../../kernels/histogram/bins.js";
import type { Survey } from "../../kernels/histogram/surveys.js";
import type { Shaped } from "../../mosaic/mosaic-type.js";
import { type ValueCounts, hasFewValues, patternSurvey, valueCountsOf } from "./patterns.js";
import { type Sample, checkSample, checkSource } from "./sample.js";
import { surveyed } from "./shares.js";

/** The bins of a histogram, and the elements that it leaves out. */
export interface HistogramOptions {
  /** How many equal bins: 256 by default, and LIMIT past 2^24. */
  bins?: number;
  /**
   * The first and the last edge, both finite. By default they are the bounds of the finite values that take part, or 0
   * and 1 if there are none. Equal ends are moved apart by 0.5 each way.
   */
  range?: readonly [number, number];
  /** Elements that match are left out. */
  ignore?: Ignored;
}

type Range = readonly [low: number, high: number];

type Histogram = { counts: Float64Array; edges: Float64Array };

/** The checked arguments of `histogram`. */
export interface HistogramRequest {
  readonly sample: Sample;
  readonly binCount: number;
  readonly range: Range | undefined;
}

export const HISTOGRAM_OPTIONS = ["bins", "range", "ignore"] as const;
const DEFAULT_BINS = 256;
const MOST_BINS = 2 ** 24;

/**
 * Counts the elements in equal bins, as `np.histogram` does on the values as float64. `edges[i]` is
 * `low + i × ((high - low) / bins)`, and the last is `high`. A value counts in bin i if `edges[i] <= x < edges[i + 1]`,
 * and `high` in the last; NaN and all else count in none. Complex is UNSUPPORTED.
 *
 * @example
 * const { counts, edges } = histogram(Float32Array.of(0, 1, 1, 4), { bins: 2 });
 * console.log(counts.join(), edges.join()); // 3,1 0,2,4
 */
export function histogram(
  source: Shaped | PlainArray,
  options?: HistogramOptions,
): { counts: Float64Array; edges: Float64Array } {
  return finish(histogramPhases(CALLING_THREAD, source, options));
}

export function* histogramPhases(executor: Executor, source: unknown, options?: unknown): Phases<Histogram> {
  const request = checkHistogram(source, options);
  const surveys = histogramSurveys(request);
  let next = surveys.next();
  while (!next.done) next = surveys.next(yield* surveyed(executor, request.sample, next.value));
  return next.value;
}

export function checkHistogram(given: unknown, options: unknown): HistogramRequest {
  const caller = "histogram";
  const source = checkSource(caller, given);
  const known = checkOptions(caller, options, HISTOGRAM_OPTIONS);
  const binCount = checkBinCount(caller, known.bins);
  const range = checkRange(caller, known.range);
  return { sample: checkSample(caller, source, known.ignore, true), binCount, range };
}

/** How many surveys `histogramSurveys` yields. */
export function surveyCount({ sample, range }: HistogramRequest): number {
  return range || hasFewValues(sample) ? 1 : 2;
}

/** Yields each survey that it needs of the source, and is given its totals. It reads no element itself. */
export function* histogramSurveys({
  sample,
  binCount,
  range,
}: HistogramRequest): Generator<Survey, Histogram, Float64Array> {
  if (hasFewValues(sample)) {
    const values = valueCountsOf(sample, yield patternSurvey(sample));
    const bins = binsOver(range ?? finiteBounds(values), binCount);
    return { counts: countsInBins(values, bins), edges: edgesOf(bins) };
  }
  const bins = binsOver(range ?? (yield { kind: "bounds" }), binCount);
  return { counts: yield { kind: "bins", ...bins }, edges: edgesOf(bins) };
}

function checkBinCount(caller: string, given: unknown): number {
  const bins = given === undefined ? DEFAULT_BINS : checkInteger(caller, "bins", given, 1);
  return bins <= MOST_BINS ? bins : fail("LIMIT", caller, `\`bins\` must be at most ${MOST_BINS}, got ${bins}`);
}

function checkRange(caller: string, given: unknown): Range | undefined {
  if (given === undefined) return undefined;
  const list = checkList(caller, "range", given);
  const range = [list[0], list[1]] as Range;
  return list.length === 2 && range.every(Number.isFinite) && range[0] <= range[1]
    ? range
    : invalid(caller, "range", "two finite numbers, the lower one first", given);
}

/** `bounds` are the least and the greatest value, which are Infinity and -Infinity if there is none. */
function binsOver(bounds: ArrayLike<number>, count: number): Bins {
  // Adding 0 turns -0 into 0, so that the edges do not depend on which zero was met first.
  const [low, high] = [bounds[0] + 0, bounds[1] + 0];
  if (low > high) return binsBetween(0, 1, count);
  return low === high ? binsBetween(low - 0.5, high + 0.5, count) : binsBetween(low, high, count);
}

function edgesOf(bins: Bins): Float64Array {
  const edges = new Float64Array(bins.bins + 1);
  for (let i = 0; i < edges.length; i++) edges[i] = edgeAt(bins, i);
  return edges;
}

function finiteBounds({ counts, valueAt }: ValueCounts): Range {
  const isFound = (count: number, place: number): boolean => count > 0 && Number.isFinite(valueAt(place));
  const first = counts.findIndex(isFound);
  return first < 0 ? [Infinity, -Infinity] : [valueAt(first), valueAt(counts.findLastIndex(isFound))];
}

function countsInBins({ counts, valueAt }: ValueCounts, bins: Bins): Float64Array {
  const totals = new Float64Array(bins.bins);
  for (let place = 0; place < counts.length; place++) {
    const value = counts[place] > 0 ? valueAt(place) : NaN;
    if (value >= bins.low && value <= bins.high) totals[binOf(bins, value)] += counts[place];
  }
  return totals;
}
