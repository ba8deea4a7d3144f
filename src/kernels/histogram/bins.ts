// Equal bins between two finite numbers: where their edges lie, and which one a value falls in.

export interface Bins {
  readonly bins: number;
  readonly low: number;
  readonly high: number;
  /** The width of a bin. It is infinite only for one bin that is wider than the greatest float64. */
  readonly step: number;
}

export function binsBetween(low: number, high: number, bins: number): Bins {
  return { bins, low, high, step: high - low < Infinity ? (high - low) / bins : high / bins - low / bins };
}

/** The edges never fall, but neighbours are equal where bins are narrower than the gaps between floats. */
export function edgeAt({ bins, low, high, step }: Bins, index: number): number {
  if (index === 0) return low;
  if (index === bins) return high;
  const edge = low + index * step;
  // Halving both terms avoids an overflow, in a range that is wider than the greatest float64.
  return edge <= high ? edge : Math.min(2 * (low / 2 + index * (step / 2)), high);
}

/** The last bin that starts at or below `value`, which lies from `low` to `high`. */
export function binOf(bins: Bins, value: number): number {
  let last = bins.bins - 1;
  const guess = Math.min(((value - bins.low) / bins.step) | 0, last);
  if (guess >= 0 && edgeAt(bins, guess) <= value && value < edgeAt(bins, guess + 1)) return guess;
  let first = 0;
  while (first < last) {
    const middle = (first + last + 1) >> 1;
    if (edgeAt(bins, middle) <= value) first = middle;
    else last = middle - 1;
  }
  return first;
}

/**
 * The bytes of the narrowest float in which scaling finds a value's nearest edge, and `low + i × step` gives that edge
 * exactly; or 0 if there is none. A bin must span at least 32 floats, and no step of the sum may overflow or underflow.
 */
export function workingBytesFor(bins: Bins): number {
  const { low, high, step } = bins;
  const reach = Math.max(-low, high);
  if (!(step > reach * 2 ** -47 && step > 2 ** -1000 && reach < 2 ** 1000)) return 0;
  const { fround } = Math;
  if (!(step > reach * 2 ** -18 && step > 2 ** -100 && reach < 2 ** 100) || fround(step) !== step) return 8;
  for (let i = 0; i <= bins.bins; i++) if (fround(fround(low) + fround(i * step)) !== edgeAt(bins, i)) return 8;
  return 4;
}
