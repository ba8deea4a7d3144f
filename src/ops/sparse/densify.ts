// Puts the entries of a sparse matrix into a dense one. It is a job, so that a pool can give its threads some lines each.
import { DTYPES, type DType, type DTypeInfo, arrayOver } from "../../core/dtypes.js";
import { FRACTION_BITS, isShortFloat, shortFloatBits, shortFloatValue } from "../../core/floats.js";
import type { Job } from "../../exec/jobs.js";
import { clearRun } from "../../kernels/copy/runs.js";
import type { Backing } from "../../memory/backing.js";
import { IntegerReader } from "./integers.js";
import { FEWEST_ASCENDING_ENTRIES, type LinePlacer, linePlacer } from "./place.js";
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
  run(input, arrays) {
    const [target, data, majorList, minorList] = arrays;
    const { base, first, end, majors, minors, at, pitch, stride } = input;
    const element = DTYPES[input.dtype];
    const add = adder(element, target, data);
    const put = putter(element, target, data, add);
    const [major, minor] = [new IntegerReader(majorList), new IntegerReader(minorList)];
    if (!input.compressed) {
      for (let k = first; k < end; k++) {
        const row = placeOf(majors, major.get(k) - base);
        const column = row < 0 ? -1 : placeOf(minors, minor.get(k) - base);
        if (column >= 0) put(at + row * pitch + column * stride, k);
      }
      return;
    }

    const entryOf = (line: number): number => Math.min(Math.max(major.get(line) - base, 0), minor.length);
    const placeLines = placerFor(input, arrays, add);
    const hasShortLines = entryOf(end) - entryOf(first) < 2 * FEWEST_ASCENDING_ENTRIES * (end - first);
    if (placeLines && hasShortLines && !input.clears && !majors.places && majors.step === 1)
      return placeLines(first, end, at + (first - majors.first) * pitch, entryOf(first), entryOf(end));
    for (let line = first; line < end; line++) {
      const place = placeOf(majors, line);
      if (place < 0) continue;
      const start = at + place * pitch;
      if (input.clears) clearRun(target, start * element.wordBytes, minors.length * element.bytes);
      const to = entryOf(line + 1);
      if (placeLines) placeLines(line, line + 1, start, entryOf(line), to);
      else
        for (let k = entryOf(line); k < to; k++) {
          const index = placeOf(minors, minor.get(k) - base);
          if (index >= 0) put(start + index * stride, k);
        }
    }
  },
};

/** `cell` counts words of the dtype. */
type Putter = (cell: number, entry: number) => void;

/** A value that lands on all-zero bits keeps its own, and any other is added. */
function putter(element: DTypeInfo, target: Backing, data: Backing, add: Putter): Putter {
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

/** The usual elements, lists and selections have loops of their own. */
function placerFor(input: Densifying, arrays: readonly Backing[], add: Putter): LinePlacer | undefined {
  const { base, minors, pitch, stride } = input;
  const { bytes, wordBytes } = DTYPES[input.dtype];
  const hasWords = arrays.slice(2).every(({ dtype }) => dtype === DTYPES.int32 || dtype === DTYPES.int64);
  if (bytes < 4 || bytes !== wordBytes || !hasWords || minors.places || minors.step !== 1 || !input.isNear)
    return undefined;
  return linePlacer(bytes, { pitch, stride, least: base + minors.first, count: minors.count, base, add }, arrays);
}

function adder({ name, bytes, wordBytes }: DTypeInfo, ...arrays: Backing[]): Putter {
  // Bigints add as numbers do.
  const [target, data] = arrays.map(
    ({ buffer, origin, length }) =>
      arrayOver(name, buffer, origin, Math.floor(length / wordBytes) / (bytes / wordBytes)) as Float64Array,
  );
  if (name === "bool") return (cell, entry) => (target[cell] |= data[entry]);
  if (isShortFloat(name)) {
    const bits = FRACTION_BITS[name];
    return (cell, entry) =>
      (target[cell] = shortFloatBits(shortFloatValue(target[cell], bits) + shortFloatValue(data[entry], bits), bits));
  }
  const words = bytes / wordBytes;
  return (cell, entry) => {
    for (let i = 0; i < words; i++) target[cell + i] += data[entry * words + i];
  };
}
