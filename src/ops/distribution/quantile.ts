import { checkFlag, checkList, checkOptions } from "../../core/checks.js";
import { fail, invalid } from "../../core/errors.js";
import type { Ignored } from "../../core/ignored.js";
import type { PlainArray } from "../../core/types.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Phases, finish } from "../../exec/jobs.js";
import type { Shaped } from "../../mosaic/mosaic-type.js";
import { rankingOf } from "./ranks.js";
import { type Sample, checkSample, checkSource } from "./sample.js";

/** The elements that a quantile leaves out. */
export interface QuantileOptions {
  /** Elements that match are left out. */
  ignore?: Ignored;
  /** Without it, a NaN gives NaN. */
  skipNaN?: boolean;
}

const OPTIONS = ["ignore", "skipNaN"] as const;
/** A pass takes a few hundred bytes for each quantile. */
const MOST_QUANTILES = 2 ** 20;

/**
 * The value that a fraction `q` of all the elements lie below, from 0 to 1, as by `np.quantile`: between two elements it
 * is interpolated linearly. A list of up to 2^20 fractions (LIMIT) gives a list, from the same few passes. It is exact,
 * and neither sorts nor copies the source. Of nothing, or with a NaN that takes part, it is NaN. Complex is UNSUPPORTED.
 *
 * @example
 * const heights = Int16Array.of(40, -9999, 10, 20, 30);
 * console.log(quantile(heights, [0, 0.5], { ignore: -9999 }).join()); // 10,25
 */
export function quantile(source: Shaped | PlainArray, q: number, options?: QuantileOptions): number;
export function quantile(source: Shaped | PlainArray, q: ArrayLike<number>, options?: QuantileOptions): Float64Array;
export function quantile(source: unknown, q: unknown, options?: QuantileOptions): number | Float64Array {
  return finish(quantilePhases(CALLING_THREAD, source, q, options));
}

export function* quantilePhases(
  executor: Executor,
  given: unknown,
  q: unknown,
  options?: unknown,
): Phases<number | Float64Array> {
  const caller = "quantile";
  const source = checkSource(caller, given);
  const isList = typeof q === "object" && q !== null;
  const fractions = isList ? checkFractions(caller, q) : Float64Array.of(checkFraction(caller, "q", q));
  const { ignore, skipNaN } = checkOptions(caller, options, OPTIONS);
  const sample = checkSample(caller, source, ignore, checkFlag(caller, "skipNaN", skipNaN));
  const results = fractions.length > 0 ? yield* quantilesOf(executor, sample, fractions) : fractions;
  return isList ? results : results[0];
}

function checkFraction(caller: string, name: string, q: unknown): number {
  return typeof q === "number" && q >= 0 && q <= 1 ? q : invalid(caller, name, "a number from 0 to 1", q);
}

function checkFractions(caller: string, q: unknown): Float64Array {
  const list = checkList(caller, "q", q);
  const { length } = list;
  if (length > MOST_QUANTILES)
    fail("LIMIT", caller, `\`q\` must have at most ${MOST_QUANTILES} entries, got ${length}`);
  return new Float64Array(length).map((_, i) => checkFraction(caller, `q[${i}]`, list[i]));
}

function* quantilesOf(executor: Executor, sample: Sample, fractions: Float64Array): Phases<Float64Array> {
  const ranking = yield* rankingOf(executor, sample);
  if (ranking.count === 0) return fractions.fill(NaN);
  const places = fractions.map((q) => q * (ranking.count - 1));
  const ranks = new Float64Array(2 * places.length);
  ranks.set(places.map(Math.floor));
  ranks.set(places.map(Math.ceil), places.length);
  const found = ranking.valuesAt(ranks.sort());
  const values = found instanceof Float64Array ? found : yield* found;
  const valueAt = (rank: number): number => values[indexIn(ranks, rank)];
  return places.map((place) => between(valueAt(Math.floor(place)), valueAt(Math.ceil(place)), place % 1));
}

/** The first index of a value that an ascending list holds. */
function indexIn(list: Float64Array, value: number): number {
  let first = 0;
  for (let last = list.length - 1; first < last;) {
    const middle = (first + last) >> 1;
    if (list[middle] < value) first = middle + 1;
    else last = middle;
  }
  return first;
}

/** Rounds as NumPy does, by starting from the nearer end. Where NumPy's gap is infinite and gives NaN, this gives the limit. */
function between(low: number, high: number, fraction: number): number {
  if (low === high) return low;
  const gap = high - low;
  if (gap === Infinity) return low * (1 - fraction) + high * fraction;
  return fraction < 0.5 ? low + gap * fraction : high - gap * (1 - fraction);
}
