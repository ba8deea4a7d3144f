// Puts the entries of a sparse matrix into a dense one. It is a job, so that a pool can give its threads some lines each.
import { DTYPES, type DType, type DTypeInfo, arrayOver } from "../../core/dtypes.js";
import { FRACTION_BITS, shortFloatBits, shortFloatValue } from "../../core/floats.js";
import { isResident } from "../../plan/placement.js";
import type { Backing } from "../../run/backing.js";
import { clear } from "../../run/clear.js";
import type { Job } from "../../run/jobs.js";
import { placeLongs, placeWords } from "../../run/js/place.js";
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
    const [major, minor] = [new IntegerReader(majorList), new IntegerReader(minorList)];
    if (!input.compressed) {
      for (let k = first; k < end; k++) {
        const row = placeOf(majors, major.get(k) - base);
        const column = row < 0 ? -1 : placeOf(minors, minor.get(k) - base);
        if (column >= 0) put(at + row * pitch + column * stride, k);
      }
      return;
    }

    const putAscending = ascendingPutter(input, target, data, minorList);
    for (let line = first; line < end; line++) {
      const place = placeOf(majors, line);
      if (place < 0) continue;
      const start = at + place * pitch;
      if (input.clears) clear(target, start * element.wordBytes, minors.length * element.bytes);
      const [from, to] = [Math.max(major.get(line) - base, 0), Math.min(major.get(line + 1) - base, minor.length)];
      for (let k = from, last = -1; k < to; k++) {
        if (putAscending) {
          const stop = putAscending(start, last, k, to);
          if (stop > k) last = Math.max(last, minor.get(stop - 1) - base - minors.first) | 0;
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
 * Entries whose indices ascend land on zeros, and need no look at their cells. It puts entries [from, to) into the line
 * at word `start` while they ascend from element `last` inside the selection, and returns the entry it stopped at.
 */
type AscendingPutter = (start: number, last: number, from: number, to: number) => number;

function ascendingPutter(
  input: Densifying,
  target: Backing,
  data: Backing,
  list: Backing,
): AscendingPutter | undefined {
  const { base, minors, stride } = input;
  const [{ bytes, wordBytes }, { count }, least] = [DTYPES[input.dtype], minors, base + minors.first];
  // An index that was checked fits in the low word of an int64.
  const step = list.dtype === DTYPES.int32 ? 1 : list.dtype === DTYPES.int64 ? 2 : 0;
  if (bytes < 4 || bytes !== wordBytes || !step || minors.places || minors.step !== 1 || !input.isNear)
    return undefined;

  const { workspace } = target;
  if (step === 1 && workspace && workspace === data.workspace && isResident(workspace.placement(list, target)))
    return (start, last, from, to) => {
      const [line, values, indices] = [
        target.origin + start * bytes,
        data.origin + from * bytes,
        list.origin + 4 * from,
      ];
      return (
        from + workspace.kernels.place(bytes, line, stride * bytes, values, indices, to - from, least, last + 1, count)
      );
    };
  const put = bytes === 4 ? placeWords : placeLongs;
  return (start, last, from, to) =>
    put(
      target.int32,
      start | 0,
      stride | 0,
      data.int32,
      list.int32,
      step,
      least | 0,
      last,
      count | 0,
      from | 0,
      to | 0,
    );
}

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
