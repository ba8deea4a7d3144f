// Finds the values of given ranks without sorting. Rank 0 is the least element that takes part.
import type { Executor } from "../../exec/executor.js";
import type { Phases } from "../../exec/jobs.js";
import { elementCount } from "../../form/strides.js";
import { floatOfKey, hashPrefixes, sieveFor } from "../../kernels/histogram/keys.js";
import type { DigitSurvey } from "../../kernels/histogram/surveys.js";
import { hasFewValues, patternSurvey, valueCountsOf } from "./patterns.js";
import { type Sample, floatFor } from "./sample.js";
import { surveyed } from "./shares.js";

export interface Ranking {
  /** How many elements take part, or 0 if one of them is NaN. */
  readonly count: number;
  /** The value of each rank. They are whole, ascending and less than `count`. */
  valuesAt(ranks: Float64Array): Float64Array | Phases<Float64Array>;
}

/** A digit has at most this many bits. Higher takes the slots that are in use out of the cache; lower takes more passes. */
const MOST_DIGIT_BITS = 16;
/** A digit has this many bits however many ranks there are, so that no call takes more than about 16 passes. */
const LEAST_DIGIT_BITS = 4;
/** Within those limits, a pass has at most this many slots, of 12 bytes each. */
const MOST_SLOTS = 2 ** 17;
/** A small source gets a slot for each element, or else this many, which cost about as much as starting a pass. */
const FEW_SLOTS = 2 ** 9;

/** Makes the first pass over a sample. */
export function* rankingOf(executor: Executor, sample: Sample): Phases<Ranking> {
  if (hasFewValues(sample)) {
    const { counts, total, valueAt, hasNaN } = valueCountsOf(
      sample,
      yield* surveyed(executor, sample, patternSurvey(sample)),
    );
    return {
      count: hasNaN ? 0 : total,
      valuesAt: (ranks) => locate(counts, ranks.slice()).map(valueAt),
    };
  }
  const survey = digitSurvey(sample, 0, [0], [0]);
  const totals = yield* surveyed(executor, sample, survey);
  const nans = totals[totals.length - 1];
  return {
    count: nans > 0 && !sample.skipsNaN ? 0 : sumOf(totals) - nans,
    valuesAt: (ranks) => narrow(executor, sample, ranks, survey, totals),
  };
}

/** Learns the key of each rank a digit at a time. Each pass counts the next digit of the keys that start as one of them does. */
function* narrow(
  executor: Executor,
  sample: Sample,
  ranks: Float64Array,
  survey: DigitSurvey,
  totals: Float64Array,
): Phases<Float64Array> {
  const { bytes } = floatFor(sample.source.element);
  // Each rank counts among the elements that have its prefix. Prefix p is that of the ranks from `starts[p]` on.
  const within = ranks.slice();
  let prefixes = { highs: [0], lows: [0], starts: [0] };
  for (;;) {
    const { bits } = survey;
    const known = survey.known + bits;
    const longer: typeof prefixes = { highs: [], lows: [], starts: [] };
    const { highs, lows, starts } = prefixes;
    for (let p = 0; p < starts.length; p++) {
      const digits = locate(totals.subarray(p << bits, (p + 1) << bits), within.subarray(starts[p], starts[p + 1]));
      for (let i = 0; i < digits.length; i++) {
        if (i > 0 && digits[i] === digits[i - 1]) continue;
        longer.highs.push(known <= 32 ? highs[p] | (digits[i] << (32 - known)) : highs[p]);
        longer.lows.push(known <= 32 ? 0 : lows[p] | (digits[i] << (64 - known)));
        longer.starts.push(starts[p] + i);
      }
    }
    prefixes = longer;
    if (known === 8 * bytes) break;
    survey = digitSurvey(sample, known, longer.highs, longer.lows);
    totals = yield* surveyed(executor, sample, survey);
  }
  const { highs, lows, starts } = prefixes;
  const values = new Float64Array(ranks.length);
  starts.forEach((start, p) => values.fill(floatOfKey(highs[p], lows[p], bytes), start, starts[p + 1]));
  return values;
}

function digitSurvey({ source }: Sample, known: number, highs: number[], lows: number[]): DigitSurvey {
  const slots = Math.min(Math.max(elementCount(source.lengths), FEW_SLOTS), MOST_SLOTS);
  const wanted = Math.max(Math.floor(Math.log2(slots / highs.length)), LEAST_DIGIT_BITS);
  const bits = Math.min(wanted, MOST_DIGIT_BITS, 32 - (known % 32));
  const prefixes = hashPrefixes(highs, lows, 2 ** bits);
  return { kind: "digits", known, bits, prefixCount: highs.length, prefixes, sieve: sieveFor(highs, known) };
}

/**
 * The slot that holds each of some ascending ranks. Each rank is changed to count from the start of its slot. One that
 * is past the end, as when another thread writes to the source between passes, gets the last slot.
 */
function locate(counts: Float64Array, ranks: Float64Array): Float64Array {
  const slots = new Float64Array(ranks.length);
  for (let i = 0, slot = 0, before = 0; i < ranks.length; i++) {
    const rank = ranks[i];
    while (slot < counts.length - 1 && before + counts[slot] <= rank) before += counts[slot++];
    slots[i] = slot;
    ranks[i] = rank - before;
  }
  return slots;
}

function sumOf(counts: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < counts.length; i++) sum += counts[i];
  return sum;
}
