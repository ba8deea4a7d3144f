// Writes a weighting to scratch, as the table that assembly/weights/index.ts describes. It is written for one tile's outputs
// and one chunk of their inputs at a time, so its size does not follow the array's.
import { DTYPES } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import { type Weighting, endInput, firstInput, writeWeights } from "./weighting.js";

/**
 * An output that has more inputs is summed in chunks of this many. Longer sums in float32 would lose digits, and shorter ones
 * take more calls.
 */
export const MOST_TAPS = 4096;

/** An axis's weighting, and how its inputs lie in the block that the kernel reads. */
export interface AxisSum {
  readonly weighting: Weighting;
  /** As `mostTaps` gives. */
  readonly taps: number;
  /**
   * Whether only the inputs that carry weight are there: `taps` for each output, one output after another. A "place" is then an
   * index among those. Otherwise all inputs are there, and an input's place is its index.
   */
  readonly isListed: boolean;
}

/** The place of an output's first input. */
export function startPlace({ weighting, taps, isListed }: AxisSum, output: number): number {
  return isListed ? output * taps : firstInput(weighting, output);
}

/** The place after an output's last input. */
export function endPlace({ weighting, taps, isListed }: AxisSum, output: number): number {
  return isListed ? (output + 1) * taps : endInput(weighting, output);
}

/** The input at a place of a listed axis. An output with fewer than `taps` inputs repeats its last one, with no weight. */
export function listedInput({ weighting, taps }: AxisSum, place: number): number {
  const output = Math.floor(place / taps);
  return Math.min(firstInput(weighting, output) + (place % taps), endInput(weighting, output) - 1);
}

/** The kernels take outputs four at a time. */
function inFours(count: number): number {
  return Math.ceil(count / 4) * 4;
}

/** The weights that a table has for each output, given that none has more than `taps` inputs. */
export function paddedTaps(taps: number): number {
  return taps <= 2 ? 2 : inFours(taps);
}

/** The most bytes of a table for so many outputs. */
export function tableBytes({ taps }: AxisSum, outputs: number, sumBytes: number): number {
  return inFours(outputs) * (8 + sumBytes * paddedTaps(Math.min(taps, MOST_TAPS)));
}

let unscaled: Float64Array | undefined;

export class WeightTable {
  /** The addresses of its two lists in scratch. */
  readonly runsAt: number;
  weightsAt = 0;
  /** The weights for each output. */
  taps = 0;
  readonly #sum: AxisSum;
  readonly #scratch: Backing;
  readonly #dtype: "float32" | "float64";
  /** What it was last written for. Most tiles need the same table on all axes but one. */
  #written: readonly number[] = [];
  /** For each of those outputs, the sum of all its weights, or 0 if that is not known yet. */
  #totals = new Float64Array(0);

  /** It has `tableBytes` from `at` on. */
  constructor(sum: AxisSum, dtype: "float32" | "float64", scratch: Backing, at: number) {
    this.runsAt = at;
    this.#sum = sum;
    this.#scratch = scratch;
    this.#dtype = dtype;
  }

  /** For `outputs` outputs from `firstOutput` on, and a chunk that has the places [start, end). */
  write(firstOutput: number, outputs: number, start: number, end: number): void {
    const { weighting } = this.#sum;
    // Away from the ends, outputs that are whole periods apart have one table. Along one long axis, as in sound, writing each
    // tile's would take far longer than the sums.
    const isInside =
      firstInput(weighting, firstOutput) > 0 && endInput(weighting, firstOutput + outputs - 1) < weighting.inputs;
    const origin = startPlace(this.#sum, firstOutput);
    const key = [isInside ? -1 - (firstOutput % weighting.period) : firstOutput, outputs, start - origin, end - origin];
    const written = this.#written;
    if (key.every((each, i) => each === written[i])) return;
    if (key[0] !== written[0] || outputs !== written[1]) this.#totals = new Float64Array(0);
    this.#written = key;

    const taps = (this.taps = paddedTaps(Math.min(this.#sum.taps, end - start)));
    this.weightsAt = this.runsAt + 8 * inFours(outputs);
    const firstRun = this.runsAt / 4;
    const firstWeight = this.weightsAt / DTYPES[this.#dtype].bytes;
    // These are whole arrays. With `subarray(…).fill(0)`, Firefox 153's optimiser gave wrong tables after a change of dtype.
    const runs = this.#scratch.int32.fill(0, firstRun, this.weightsAt / 4);
    const weights = this.#scratch.elements(this.#dtype).fill(0, firstWeight, firstWeight + taps * inFours(outputs));
    const own = (unscaled ??= new Float64Array(MOST_TAPS));
    for (let i = 0; i < outputs; i++) {
      const output = firstOutput + i;
      const first = firstInput(weighting, output);
      const all = endInput(weighting, output) - first;
      const place = this.#sum.isListed ? startPlace(this.#sum, output) : first;
      const skipped = Math.max(start - place, 0);
      const count = Math.min(all, end - place) - skipped;
      if (count <= 0) continue;
      const knownTotal = count < all ? this.#totalOf(i, outputs, output) : undefined;
      writeWeights(weighting, output, first + skipped, first + skipped + count, own);
      const total = weighting.kind === "matrix" ? 1 : (knownTotal ?? totalOf(own, count));
      for (let k = 0; k < count; k++) weights[firstWeight + i * taps + k] = own[k] / total;
      runs[firstRun + 2 * i] = place + skipped - start;
      runs[firstRun + 2 * i + 1] = count;
    }
  }

  /** For an output whose inputs lie in several chunks. It is the one at `index` among the table's `outputs`. */
  #totalOf(index: number, outputs: number, output: number): number {
    if (this.#totals.length === 0) this.#totals = new Float64Array(outputs);
    const totals = this.#totals;
    if (totals[index] !== 0) return totals[index];
    const { weighting } = this.#sum;
    const own = unscaled as Float64Array;
    for (
      let first = firstInput(weighting, output), end = endInput(weighting, output);
      first < end;
      first += MOST_TAPS
    ) {
      const count = Math.min(end - first, MOST_TAPS);
      writeWeights(weighting, output, first, first + count, own);
      totals[index] += totalOf(own, count);
    }
    return totals[index];
  }
}

function totalOf(weights: Float64Array, count: number): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += weights[i];
  return total;
}
