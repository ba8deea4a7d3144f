// Puts the entries of a sparse matrix into a dense one. It is a job, so that a pool can give its threads some lines each.
import { DTYPES, type DType, type DTypeInfo, arrayOver } from "../../core/dtypes.js";
import { FRACTION_BITS, shortFloatBits, shortFloatValue } from "../../core/floats.js";
import type { Backing } from "../../run/backing.js";
import { clear } from "../../run/clear.js";
import type { Job } from "../../run/jobs.js";
import { IntegerReader } from "./integers.js";
import { type Selection, placeOf } from "./selection.js";

export interface Densifying {
  readonly dtype: DType;
  readonly base: number;
  /** Whether the major list has pointers. Then the share is lines [first, end), and else those entries. */
  readonly compressed: boolean;
  readonly first: number;
  readonly end: number;
  readonly majors: Selection;
  readonly minors: Selection;
  /** The target's first element, and its steps along the two axes, in words of its dtype. */
  readonly at: number;
  readonly pitch: number;
  readonly stride: number;
  /** Whether each line, which then is contiguous, is to be zeroed just before it is filled, while it is in the cache. */
  readonly clears: boolean;
  /** Whether the arrays and the indices are all short enough for 32-bit arithmetic. */
  readonly isNear: boolean;
}

/** The arrays are the target, the data and the two lists. The first two are aligned and little-endian. */
export const DENSIFY: Job<Densifying, void> = {
  name: "densify",
  run(input, [target, data, majorList, minorList]) {
    const { base, first, end, majors, minors, at, pitch, stride } = input;
    const element = DTYPES[input.dtype];
    const put = putter(element, target, data);
    const ascending = element.bytes !== element.wordBytes ? undefined : { 4: putWords, 8: putLongs }[element.bytes];
    const [major, minor] = [new IntegerReader(majorList), new IntegerReader(minorList)];
    if (!input.compressed) {
      for (let k = first; k < end; k++) {
        const row = placeOf(majors, major.get(k) - base);
        const column = row < 0 ? -1 : placeOf(minors, minor.get(k) - base);
        if (column >= 0) put(at + row * pitch + column * stride, k);
      }
      return;
    }

    // An index that was checked fits in the low word of an int64.
    const step = minorList.dtype === DTYPES.int32 ? 1 : minorList.dtype === DTYPES.int64 ? 2 : 0;
    const isPlain = step > 0 && !minors.places && minors.step === 1 && input.isNear;
    for (let line = first; line < end; line++) {
      const place = placeOf(majors, line);
      if (place < 0) continue;
      const start = at + place * pitch;
      if (input.clears) clear(target, start * element.wordBytes, minors.length * element.bytes);
      const [from, to] = [Math.max(major.get(line) - base, 0), Math.min(major.get(line + 1) - base, minor.length)];
      for (let k = from, last = -1; k < to; k++) {
        if (isPlain && ascending) {
          const least = base + minors.first;
          const stop = ascending(
            target.int32,
            start | 0,
            stride | 0,
            data.int32,
            minorList.int32,
            step,
            least | 0,
            last,
            minors.count | 0,
            k | 0,
            to | 0,
          );
          if (stop > k) last = Math.max(last, minor.get(stop - 1) - least) | 0;
          if ((k = stop) === to) break;
        }
        const index = placeOf(minors, minor.get(k) - base);
        if (index >= 0) put(start + index * stride, k);
      }
    }
  },
};

/** `cell` counts words of the dtype. A value that lands on all-zero bits keeps its own, and any other is added. */
function putter(element: DTypeInfo, target: Backing, data: Backing): (cell: number, entry: number) => void {
  const add = adder(element, target, data);
  if (element.bytes <= 2) {
    const [cells, values] = [target, data].map((each) => (element.bytes === 1 ? each.bytes : each.int16));
    return (cell, entry) => (cells[cell] === 0 ? (cells[cell] = values[entry]) : add(cell, entry));
  }
  const [cells, values, words, scale] = [target.int32, data.int32, element.bytes >> 2, element.wordBytes >> 2];
  if (words === 1) return (cell, entry) => (cells[cell] === 0 ? (cells[cell] = values[entry]) : add(cell, entry));
  return (cell, entry) => {
    let bits = 0;
    for (let i = 0; i < words; i++) bits |= cells[cell * scale + i];
    if (bits !== 0) add(cell, entry);
    else for (let i = 0; i < words; i++) cells[cell * scale + i] = values[entry * words + i];
  };
}

/**
 * Entries whose indices ascend land on zeros, and need no look at their cells. It goes on while they ascend from
 * `last` and stay below `count`, and returns the entry it stopped at.
 */
type Ascending = (
  target: Int32Array,
  start: number,
  stride: number,
  data: Int32Array,
  indices: Int32Array,
  step: number,
  least: number,
  last: number,
  count: number,
  from: number,
  to: number,
) => number;

const putWords: Ascending = (target, start, stride, data, indices, step, least, last, count, k, to) => {
  for (; k < to; k++) {
    const index = (indices[Math.imul(k, step)] - least) | 0;
    if (index <= last || index >= count) break;
    target[(start + Math.imul((last = index), stride)) | 0] = data[k];
  }
  return k;
};

const putLongs: Ascending = (target, start, stride, data, indices, step, least, last, count, k, to) => {
  for (; k < to; k++) {
    const index = (indices[Math.imul(k, step)] - least) | 0;
    if (index <= last || index >= count) break;
    const at = (start + Math.imul((last = index), stride)) << 1;
    target[at] = data[2 * k];
    target[at + 1] = data[2 * k + 1];
  }
  return k;
};

function adder({ name, bytes, wordBytes }: DTypeInfo, ...arrays: Backing[]): (cell: number, entry: number) => void {
  // Bigints add as numbers do.
  const [target, data] = arrays.map(
    ({ buffer, origin, length }) =>
      arrayOver(name, buffer, origin, Math.floor(length / wordBytes) / (bytes / wordBytes)) as Float64Array,
  );
  if (name === "bool") return (cell, entry) => (target[cell] |= data[entry]);
  if (name === "float16" || name === "bfloat16") {
    const bits = FRACTION_BITS[name];
    return (cell, entry) =>
      (target[cell] = shortFloatBits(shortFloatValue(target[cell], bits) + shortFloatValue(data[entry], bits), bits));
  }
  const words = bytes / wordBytes;
  return (cell, entry) => {
    for (let i = 0; i < words; i++) target[cell + i] += data[entry * words + i];
  };
}
