// Between integers, whole factors give the exact result. This chooses the quickest method that provably does so, for
// integers of up to 32 bits: the working type, float64, or integer arithmetic. A conversion that divides is
// always in the working type, and does not come here.
import {
  BIAS,
  type Method,
  type RealDType,
  SCALE,
  SUBTRACT,
  ZERO_POINT,
  isLong,
} from "../../kernels/convert/conversion.js";
import { CHUNK, LOADERS, asInteger, chunk } from "../../kernels/convert/numbers.js";
import type { Strided } from "../../move/tasks.js";

/** What is known of the whole numbers among a factor's values. */
interface Wholes {
  /** The greatest magnitude that one of them can have, or -1 if there are none. */
  readonly most: number;
  /** Whether the factor has no other values. */
  readonly areAll: boolean;
  /** Whether this comes from the values, or only from their dtype. */
  readonly isRead: boolean;
}

/** All that the choice depends on, as plain data. */
export interface Evidence {
  /** `single` and `tests` of the method that would be used if whole factors did not have to be exact. */
  readonly single: boolean;
  readonly tests: boolean;
  /** The greatest magnitudes that the two sides hold. */
  readonly sourceMost: number;
  readonly targetMost: number;
  /** Of the factors before LOW, by place. */
  readonly wholes: readonly Wholes[];
}

export interface Choice extends Pick<Method, "single" | "integers" | "tests"> {
  /** Present if the values in the views, which may change until the conversion runs, could allow a quicker method. */
  readonly evidence: Evidence | undefined;
}

/** The factors before LOW, by place, each undefined if it is absent. */
type Factors = readonly (Strided | undefined)[];

const MOST_FLOAT32 = 2 ** 128 - 2 ** 104;

/** Of a factor that `mayChange`, only the dtype is known. */
export function wholesOf(factor: Strided | undefined, place: number, mayChange: boolean): Wholes {
  if (!factor) return { most: place === SCALE ? 1 : 0, areAll: true, isRead: true };
  if (!mayChange) return readWholes(factor);
  const { kind, bytes } = factor.element;
  if (kind !== "float") return { most: 2 ** (8 * bytes) - 1, areAll: true, isRead: false };
  return { most: bytes === 8 ? Number.MAX_VALUE : MOST_FLOAT32, areAll: false, isRead: false };
}

/**
 * The quickest exact method. With `readsViews` it looks at the values in as few views as it must, and the choice holds
 * only while they keep those values.
 */
export function chooseMethod(evidence: Evidence, factors: Factors, readsViews: boolean): Choice {
  for (const place of readsViews ? [ZERO_POINT, BIAS, SCALE, SUBTRACT] : [])
    if (!evidence.wholes[place].isRead && !isExactIn(evidence.single, evidence))
      evidence = { ...evidence, wholes: evidence.wholes.with(place, wholesOf(factors[place], place, false)) };

  const { single, tests, wholes } = evidence;
  if (isExactIn(single, evidence)) return { single, integers: false, tests, evidence: undefined };
  // float64 is an option only if all factors are whole, since an element with a fractional factor must be computed in
  // the working type.
  const areWhole = wholes.every(({ areAll }) => areAll);
  if (areWhole && isExactIn(false, evidence)) {
    const subtractsLongs = factors[SUBTRACT] !== undefined && isLong(factors[SUBTRACT].element.name as RealDType);
    return { single: false, integers: false, tests: subtractsLongs, evidence: undefined };
  }
  const areSteady = factors.every((factor) => !factor?.strides.some(Boolean));
  return {
    single: single && !areWhole,
    integers: true,
    tests: !(areWhole && areSteady),
    evidence: wholes.every(({ isRead }) => isRead) ? undefined : evidence,
  };
}

/**
 * Whether float32 (if `single`) or float64 gives the exact result after saturation, wherever all factors are
 * whole. The type holds every integer below `limit`, and never rounds a greater one to below that.
 */
function isExactIn(single: boolean, { sourceMost, targetMost, wholes }: Evidence): boolean {
  const [subtract, scale, , bias, zeroPoint] = wholes.map(({ most }) => most);
  if (Math.min(subtract, scale, bias, zeroPoint) < 0) return true;
  // Such a factor becomes an infinity, whose product with 0 is NaN.
  if (single && Math.max(subtract, scale) > MOST_FLOAT32) return false;
  const limit = single ? 2 ** 24 : 2 ** 53;
  const product = (sourceMost + subtract) * Math.max(scale, 1);
  // A sum of this magnitude saturates, whatever the zero point. All lesser ones must be exact before it is added.
  const saturating = targetMost + zeroPoint;
  if (saturating >= limit) return false;
  // Either both terms are exact, or one is so small that the sum saturates whenever the other is rounded.
  return Math.max(product, bias) < limit || Math.min(product, bias) + saturating < limit;
}

/** Scans a factor's values. One that is broadcast is read only once. */
function readWholes({ backing, at, lengths, strides, element, bigEndian }: Strided): Wholes {
  const axes = [...lengths.keys()].filter((axis) => strides[axis] !== 0).sort((a, b) => lengths[a] - lengths[b]);
  const inner = axes.pop();
  const [count, stride] = inner === undefined ? [1, 0] : [lengths[inner], strides[inner]];
  let most = -1;
  let areAll = true;

  function read(start: number, depth: number): void {
    if (depth < axes.length)
      for (let i = 0; i < lengths[axes[depth]]; i++) read(start + i * strides[axes[depth]], depth + 1);
    else
      for (let first = 0; first < count; first += CHUNK) {
        const length = Math.min(CHUNK, count - first);
        const from = asInteger(start + first * stride);
        LOADERS[element.name as RealDType](chunk, backing.words, from, asInteger(stride), length, !bigEndian);
        for (let i = 0; i < length; i++)
          if (!Number.isInteger(chunk[i])) areAll = false;
          else if (Math.abs(chunk[i]) > most) most = Math.abs(chunk[i]);
      }
  }
  if (!lengths.includes(0)) read(at, 0);
  return { most, areAll, isRead: true };
}
