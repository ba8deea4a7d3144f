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
}

/** The arrays are the target, the data and the two lists. The first two are aligned and little-endian. */
export const DENSIFY: Job<Densifying, void> = {
  name: "densify",
  run(input, [target, data, majorList, minorList]) {
    const { base, first, end, majors, minors, at, pitch, stride } = input;
    const element = DTYPES[input.dtype];
    const cells = new Cells(element, target, data);
    const [major, minor] = [new IntegerReader(majorList), new IntegerReader(minorList)];
    if (!input.compressed) {
      for (let k = first; k < end; k++) {
        const row = placeOf(majors, major.get(k) - base);
        const column = row < 0 ? -1 : placeOf(minors, minor.get(k) - base);
        if (column >= 0) cells.put(at + row * pitch + column * stride, k);
      }
      return;
    }

    const isPlain = minorList.dtype === DTYPES.int32 && !minors.places && minors.step === 1;
    for (let line = first; line < end; line++) {
      const place = placeOf(majors, line);
      if (place < 0) continue;
      const start = at + place * pitch;
      if (input.clears) clear(target, start * element.wordBytes, minors.length * element.bytes);
      const [from, to] = [Math.max(major.get(line) - base, 0), Math.min(major.get(line + 1) - base, minor.length)];
      if (isPlain) cells.putLine(start, stride, minorList.int32, base + minors.first, minors.count, from, to);
      else
        for (let k = from; k < to; k++) {
          const index = placeOf(minors, minor.get(k) - base);
          if (index >= 0) cells.put(start + index * stride, k);
        }
    }
  },
};

/** A cell's address counts words of the dtype. A value that lands on all-zero bits keeps its own, and any other is added. */
class Cells {
  readonly #element: DTypeInfo;
  readonly #target: Backing;
  readonly #data: Backing;
  #add: ((cell: number, entry: number) => void) | undefined;

  constructor(element: DTypeInfo, target: Backing, data: Backing) {
    this.#element = element;
    this.#target = target;
    this.#data = data;
  }

  put(cell: number, entry: number): void {
    const { bytes, wordBytes } = this.#element;
    if (bytes >= 4) {
      const [{ int32: target }, { int32: data }] = [this.#target, this.#data];
      const [words, at] = [bytes >> 2, cell * (wordBytes >> 2)];
      let bits = 0;
      for (let i = 0; i < words; i++) bits |= target[at + i];
      if (bits !== 0) this.#addTo(cell, entry);
      else for (let i = 0; i < words; i++) target[at + i] = data[entry * words + i];
    } else if (bytes === 2 && this.#target.int16[cell] === 0) this.#target.int16[cell] = this.#data.int16[entry];
    else if (bytes === 1 && this.#target.bytes[cell] === 0) this.#target.bytes[cell] = this.#data.bytes[entry];
    else this.#addTo(cell, entry);
  }

  /**
   * Entries [from, to) whose indices lie among the `count` from `least` on, into a line of zeros. In the usual widths,
   * an index greater than all before it needs no look at its cell.
   */
  putLine(
    start: number,
    stride: number,
    indices: Int32Array,
    least: number,
    count: number,
    from: number,
    to: number,
  ): void {
    const { bytes, wordBytes } = this.#element;
    const [{ int32: target }, { int32: data }] = [this.#target, this.#data];
    const hasLoop =
      bytes === wordBytes && bytes >= 4 && Math.max(this.#target.length, this.#data.length, least) < 2 ** 31;
    for (let k = from, last = -1; k < to; k++) {
      if (hasLoop) {
        const stop = (bytes === 4 ? putWords : putLongs)(
          target,
          start | 0,
          stride | 0,
          data,
          indices,
          least | 0,
          last,
          count | 0,
          k | 0,
          to | 0,
        );
        if (stop > k) last = Math.max(last, indices[stop - 1] - least) | 0;
        if ((k = stop) === to) return;
      }
      const index = indices[k] - least;
      if (index >= 0 && index < count) this.put(start + index * stride, k);
    }
  }

  #addTo(cell: number, entry: number): void {
    (this.#add ??= adder(this.#element, this.#target, this.#data))(cell, entry);
  }
}

/** Goes on for as long as the indices ascend from `last` and stay below `count`, and returns the entry it stopped at. */
type Ascending = (
  target: Int32Array,
  start: number,
  stride: number,
  data: Int32Array,
  indices: Int32Array,
  least: number,
  last: number,
  count: number,
  from: number,
  to: number,
) => number;

const putWords: Ascending = (target, start, stride, data, indices, least, last, count, k, to) => {
  for (; k < to; k++) {
    const index = (indices[k] - least) | 0;
    if (index <= last || index >= count) break;
    target[(start + Math.imul((last = index), stride)) | 0] = data[k];
  }
  return k;
};

const putLongs: Ascending = (target, start, stride, data, indices, least, last, count, k, to) => {
  for (; k < to; k++) {
    const index = (indices[k] - least) | 0;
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
