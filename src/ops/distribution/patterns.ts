// A dtype of 8 or 16 bits has so few values that one pass can count each of them. All else follows from those counts.
import type { DTypeInfo } from "../../core/dtypes.js";
import { FRACTION_BITS, isShortFloat, shortFloatValue } from "../../core/floats.js";
import { elementCount } from "../../form/strides.js";
import type { PatternSurvey } from "../../kernels/histogram/surveys.js";
import type { Sample } from "./sample.js";

/** How many elements have each value of a dtype, from the least value up. Those that are left out count as none. */
export interface ValueCounts {
  readonly counts: Float64Array;
  /** The value that `counts[place]` is for. */
  readonly valueAt: (place: number) => number;
  /** The sum of `counts`. */
  readonly total: number;
  /** Whether a NaN takes part. It is not in `counts`. */
  readonly hasNaN: boolean;
}

/** Whether the source has enough elements to repay a pass over all the values of its dtype. */
export function hasFewValues({ source: { element, lengths } }: Sample): boolean {
  return element.bytes <= 2 && elementCount(lengths) >= 256 ** element.bytes / 4;
}

export function patternSurvey({ source }: Sample): PatternSurvey {
  return { kind: "patterns", bytes: source.element.bytes };
}

/** `counts` are the totals of the sample's `patternSurvey`. They are rearranged, and become part of the result. */
export function valueCountsOf({ source, ignored, skipsNaN }: Sample, counts: Float64Array): ValueCounts {
  const { kind } = source.element;
  const half = counts.length / 2;
  if (kind === "signed" || kind === "float") {
    // The patterns with the sign bit go first. Those of floats fall as their bits rise.
    if (kind === "float") counts.subarray(half).reverse();
    swapHalves(counts);
  }
  const valueAt = valuesOf(source.element, half);
  let total = elementCount(source.lengths);
  let hasNaN = false;
  if (kind === "float" || ignored.length > 0)
    for (let place = 0; place < counts.length; place++) {
      if (counts[place] === 0) continue;
      const value = valueAt(place);
      hasNaN ||= value !== value && !skipsNaN;
      if (value === value && !ignored.includes(value)) continue;
      total -= counts[place];
      counts[place] = 0;
    }
  return { counts, total, valueAt, hasNaN };
}

function swapHalves(counts: Float64Array): void {
  for (let i = 0, half = counts.length >> 1; i < half; i++) {
    const first = counts[i];
    counts[i] = counts[half + i];
    counts[half + i] = first;
  }
}

function valuesOf({ name, kind }: DTypeInfo, half: number): ValueCounts["valueAt"] {
  if (isShortFloat(name))
    return (place) => shortFloatValue(place < half ? 2 * half - 1 - place : place - half, FRACTION_BITS[name]);
  if (kind === "bool") return (place) => Math.min(place, 1);
  return kind === "signed" ? (place) => place - half : (place) => place;
}
