// Views, each with the addresses of its elements.
import { Buffer } from "node:buffer";
import { type Call, type Place, call } from "../calls.js";
import type { Random } from "../random.js";
import { TYPES, byteAddresses, outerSum, progression } from "../reference/dtypes.js";
import type { Trial } from "../trial.js";

export interface ViewModel {
  readonly call: Call;
  readonly place: Place;
  readonly dtype: string;
  readonly shape: number[];
  readonly bigEndian: boolean;
  /** In row-major order. */
  readonly elements: Float64Array;
}

/** The addresses of a view's bytes, as they would be packed in `order`. */
export function viewAddresses({ elements, dtype, bigEndian }: ViewModel, order = "little") {
  return byteAddresses(elements, dtype, bigEndian !== (order === "big"));
}

const BARE_BYTES = [Uint8Array, Uint8Array, Buffer, DataView, ArrayBuffer];

/** A class that may stand for any dtype. */
export function anyBareBytesType(random: Random) {
  return random.pick(BARE_BYTES);
}

export function anyByteType(random: Random) {
  return random.pick([...BARE_BYTES, Uint8ClampedArray]);
}

/** Strides under which no two elements overlap: any order of axes, with steps, padding and flips. */
function tidyStrides(random: Random, shape: number[], bytes: number) {
  const inOrder = progression(shape.length).reverse();
  const axes = random.chance(0.5) ? random.shuffled(inOrder) : inOrder;
  const gappy = random.chance(0.5);
  const strides = shape.map(() => 0);
  let span = bytes;
  for (const axis of axes) {
    const style = gappy && random.chance(1.5 / (shape.length + 1)) ? random.below(5) : -1;
    if (style === 0) span += bytes * random.int(1, 3);
    if (style === 1) span *= random.int(2, 4);
    if (style === 2) span += random.int(1, 17);
    // Pitches that are multiples of 1 KiB have plans of their own.
    if (style >= 3)
      span = span > 200 || shape[axis] < 20 ? 1024 * Math.ceil(span / 1024) : 2 ** Math.ceil(Math.log2(span));
    strides[axis] = random.chance(0.12) ? -span : span;
    span *= shape[axis] || 1;
  }
  // An axis of length 1 may have any stride.
  return strides.map((stride, axis) => (shape[axis] === 1 && random.chance(0.3) ? random.signed(2 ** 33) : stride));
}

/**
 * `use` is "source" (it may be broadcast, or overlap itself), "target" (it may overlap itself) or "distinct".
 * With `apart`, it overlaps no other operand.
 */
export function anyView(trial: Trial, dtype: string, shape: number[], use: string, apart = false): ViewModel {
  const { random } = trial;
  const { bytes, word, array } = TYPES[dtype];
  const byteStrides = tidyStrides(random, shape, bytes);
  if (use !== "distinct" && shape.length > 0 && random.chance(use === "source" ? 0.15 : 0.03))
    byteStrides[random.below(shape.length)] = random.pick(use === "source" ? [0, 0, bytes, -1] : [bytes, -1]);

  const reaches = shape.map((length, axis) => (shape.includes(0) ? 0 : (length - 1) * byteStrides[axis]));
  const byteOffset = reaches.reduce((sum, reach) => sum - Math.min(reach, 0), random.pick([0, 0, 0, 3, 8]));
  const end = reaches.reduce((sum, reach) => sum + Math.max(reach, 0), byteOffset + bytes + random.pick([0, 0, 0, 8]));
  const type = end % word === 0 && random.chance(0.5) ? array : anyByteType(random);
  const place = apart ? trial.placeApart(end, type) : trial.place(end, type);
  const bigEndian = random.chance(0.15);
  const offsets = shape.map((length, axis) => progression(length, byteStrides[axis]));
  const elements = outerSum(place.at + byteOffset, offsets);
  const options = { dtype, shape, byteStrides, byteOffset, byteOrder: bigEndian ? "big" : undefined };
  return { call: call("view", place, options), place, dtype, shape, bigEndian, elements };
}

/** A slice of an axis, whose ends may lie far outside it. */
export function anyRange(random: Random, length: number) {
  const end = () =>
    random.chance(0.4) ? random.maybe(null) : random.signed(random.chance(0.1) ? 2 ** 33 : length + 1);
  return { start: end(), stop: end(), step: random.maybe(1, -1, 2, -2, 3, -5, null, 2 ** 32 + 1) };
}

/** One argument of `slice` in NumPy's notation. */
function notation(axis): string {
  if (typeof axis === "number") return String(axis);
  const { start, stop, step } = axis ?? {};
  return `${start ?? ""}:${stop ?? ""}${step === undefined ? "" : `:${step ?? ""}`}`;
}

/** Arguments of `slice` that mean what `axes` do: at times in NumPy's notation, or with "..." for whole axes in a row. */
export function anySpelling(random: Random, axes: unknown[], rank: number) {
  const spelled = (list: unknown[]) => list.map((axis) => (random.chance(0.3) ? notation(axis) : axis));
  if (!random.chance(0.3)) return spelled(axes);
  const all = progression(rank).map((axis) => axes[axis] ?? null);
  const first = random.int(0, rank);
  let end = first;
  while (all[end] === null && random.chance(0.8)) end++;
  return [...spelled(all.slice(0, first)), "...", ...spelled(all.slice(end))];
}
