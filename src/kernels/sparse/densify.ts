// Puts the entries of a sparse matrix into a dense one.
// An entry whose cell is still all zero bits is stored as it is, which keeps -0 and NaN payloads. Any other is a
// duplicate, and is added.
import { DTYPES, type DType, type DTypeInfo, arrayOver } from "../../core/dtypes.js";
import { FRACTION_BITS, isShortFloat, shortFloatBits, shortFloatValue } from "../../core/floats.js";
import type { Backing } from "../../memory/backing.js";
import { clearRun } from "../copy/runs.js";
import { IntegerList, unitsOf } from "./entries.js";
import { type Selection, selectedIndex, isRange } from "./find.js";
import { type Adder, type Densified, placeAscending, placeLines } from "./place.js";

export interface Densifying {
  readonly dtype: DType;
  readonly base: number;
  /**
   * Whether the first list has pointers, as in CSR, or a line for each entry, as in COO. The share [first, end) counts
   * the result's lines in the first case, and entries in the second.
   */
  readonly compressed: boolean;
  readonly first: number;
  readonly end: number;
  /**
   * The selected lines, and the selected indices within a line. Both are ranges, but a compressed matrix can select any
   * lines.
   */
  readonly selections: readonly Selection[];
  /** The target's first element, and its steps from line to line and within one, in words of its dtype. */
  readonly at: number;
  readonly pitch: number;
  readonly stride: number;
  /**
   * Whether to zero each line just before it is filled, so that it is still in the cache. The lines must be contiguous.
   */
  readonly clears: boolean;
}

/**
 * A line with this many entries goes to `placeAscending`. If this is lower, short lines pay for that call; if higher,
 * long lines check every cell for a duplicate. `npm run bench -- sparse` measures it.
 */
const FEWEST_ASCENDING_ENTRIES = 8;

/** The arrays are the two lists, of 32 or 64 bits, the data and the target. All are aligned and little-endian. */
export function densify(share: Densifying, arrays: readonly Backing[]): void {
  const { base, first, end, selections, at, pitch, stride, clears } = share;
  const element = DTYPES[share.dtype];
  const { bytes, wordBytes } = element;
  const pointers = new IntegerList(arrays[0]);
  const indices = new IntegerList(arrays[1]);
  const data = arrays[2];
  const target = arrays[3];
  const add = adderFor(element, data, target);
  if (!share.compressed) return placeAny(share, element, pointers, indices, data, target, add, -1, first, end);

  const lines = selections[0];
  const { count } = selections[1];
  const hasWords = bytes >= 4 && bytes === wordBytes && arrays.every(({ length }) => length < 2 ** 31);
  const matrix: Densified = {
    cells: target.int32,
    pitch: pitch | 0,
    stride: stride | 0,
    least: (base + selections[1].first) | 0,
    count: count | 0,
    values: data.int32,
    pointers: pointers.words,
    pointerStep: pointers.step,
    indices: indices.words,
    indexStep: indices.step,
    base,
    add,
  };
  const stored = Math.floor(data.length / bytes);
  const hasShortLines = stored < 2 * FEWEST_ASCENDING_ENTRIES * lines.length;
  const step = hasWords && hasShortLines && !clears && isRange(lines) ? end - first : 1;
  for (let place = first; place < end; place += step) {
    const line = selectedIndex(lines, place);
    const start = at + place * pitch;
    let from = Math.max(pointers.get(line) - base, 0);
    const to = Math.min(pointers.get(line + 1) - base, stored);
    if (clears) clearRun(target, start * wordBytes, count * bytes);
    if (!hasWords) placeAny(share, element, pointers, indices, data, target, add, place, from, to);
    else {
      if (to - from >= FEWEST_ASCENDING_ENTRIES) from = placeAscending(matrix, bytes === 8, start, from, to);
      placeLines(matrix, bytes === 8, line, line + step, start, from);
    }
  }
}

/**
 * Places the entries [from, to), of any dtype, in the result's line `line`. If that is -1, `lines` has each entry's
 * line.
 */
function placeAny(
  { base, selections, at, pitch, stride }: Densifying,
  { bytes, wordBytes }: DTypeInfo,
  lines: IntegerList,
  indices: IntegerList,
  data: Backing,
  target: Backing,
  add: Adder,
  line: number,
  from: number,
  to: number,
): void {
  const cells = unitsOf(target, bytes);
  const values = unitsOf(data, bytes);
  const units = bytes >> 2 || 1;
  const scale = wordBytes >> 2 || 1;
  const { first: firstLine, length: lineCount } = selections[0];
  const { first, length } = selections[1];
  for (let k = from; k < to; k++) {
    const place = line < 0 ? lines.get(k) - base - firstLine : line;
    const index = indices.get(k) - base - first;
    if (!(place >= 0 && place < lineCount && index >= 0 && index < length)) continue;
    const cell = at + place * pitch + index * stride;
    let bits = cells[cell * scale];
    for (let i = 1; i < units; i++) bits |= cells[cell * scale + i];
    if (bits !== 0) add(cell, k);
    else if (units === 1) cells[cell] = values[k];
    else for (let i = 0; i < units; i++) cells[cell * scale + i] = values[k * units + i];
  }
}

function adderFor({ name, bytes, wordBytes }: DTypeInfo, data: Backing, target: Backing): Adder {
  let arrays: Float64Array[] | undefined;
  return (cell, entry) => {
    const words = bytes / wordBytes;
    // The arrays are made at the first duplicate, since few matrices have any. Their type is a pretence: `+=` works on
    // bigints too.
    const [cells, values] = (arrays ??= [target, data].map(
      ({ buffer, origin, length }) =>
        arrayOver(name, buffer, origin, Math.floor(length / wordBytes) / words) as Float64Array,
    ));
    if (name === "bool") cells[cell] |= values[entry];
    else if (isShortFloat(name)) {
      const bits = FRACTION_BITS[name];
      cells[cell] = shortFloatBits(shortFloatValue(cells[cell], bits) + shortFloatValue(values[entry], bits), bits);
    } else for (let i = 0; i < words; i++) cells[cell + i] += values[entry * words + i];
  };
}
