// The first greatest element of each group of a dense block, in SIMD or by its JavaScript twin, and merging such findings.
import { DTYPES } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";
import type { Workspace } from "../../memory/workspace.js";
import type { Filter } from "./folding.js";
import { REDUCE_WASM } from "./wasm.generated.js";

/** A block in scratch. Addresses are multiples of 16, and `pitch` counts elements. */
export interface BestBlock {
  readonly at: number;
  readonly dtype: "float32" | "float64" | "int64" | "uint64";
  readonly groups: number;
  /** The elements of each group, fewer than 2^24. */
  readonly terms: number;
  /** Whether each group is a row, of at least LEAST_ROW elements. Otherwise it is a column, and rows are whole vectors. */
  readonly inRows: boolean;
  readonly pitch: number;
}

export const LEAST_ROW = 16;

/**
 * Planes of float64, each with an entry for each group, from the index `first` of `numbers` on and `apart` entries apart:
 *
 * - the best element's place, or -1 if none took part;
 * - its value, negated when looking for a minimum, so that the greater always wins. Of a 64-bit integer it is the high 32 bits;
 * - only for a 64-bit integer, its low 32 bits.
 */
export interface Bests {
  readonly numbers: Float64Array;
  readonly first: number;
  readonly apart: number;
}

/**
 * Writes each group's best to `bests`, which lie in scratch and have room for whole vectors. In place of a place it writes the
 * element's index in its group, or -1. `workspace` is given if the SIMD kernels may run.
 */
export function findBests(
  workspace: Workspace | undefined,
  scratch: Backing,
  block: BestBlock,
  isLeast: boolean,
  filter: Filter | undefined,
  bests: Bests,
): void {
  const { at, dtype, groups, terms, inRows, pitch } = block;
  const { bytes, code } = DTYPES[dtype];
  const { numbers, first, apart } = bests;
  const ignored = filter?.ignored ?? NaN;
  const skipsNaN = filter?.skipsNaN ?? false;
  const [groupStep, termStep] = inRows ? [pitch, 1] : [1, pitch];
  if (dtype === "int64" || dtype === "uint64") {
    const longs = scratch.elements(dtype);
    for (let group = 0; group < groups; group++) {
      let [index, best] = [-1, 0n];
      for (let term = 0, i = at / 8 + group * groupStep; term < terms; term++, i += termStep) {
        const x = longs[i];
        if (x !== ignored && (index < 0 || (isLeast ? x < best : x > best))) [index, best] = [term, x];
      }
      if (isLeast) best = -best;
      numbers[first + group] = index;
      numbers[first + apart + group] = Number(best >> 32n);
      numbers[first + 2 * apart + group] = Number(best & 0xffffffffn);
    }
  } else if (workspace) {
    const indices = scratch.origin + 8 * first;
    workspace
      .kernels(REDUCE_WASM)
      .findBests(
        code,
        +inRows,
        scratch.origin + at,
        indices + 8 * apart,
        indices,
        groups,
        terms,
        pitch * bytes,
        +isLeast,
        ignored as number,
        +skipsNaN,
      );
  } else
    findByLoops(
      scratch.elements(dtype),
      (at / bytes) | 0,
      groups,
      groupStep | 0,
      terms,
      termStep | 0,
      isLeast ? -1 : 1,
      ignored as number,
      skipsNaN,
      bests,
    );
}

function findByLoops(
  floats: Float32Array | Float64Array,
  from: number,
  groups: number,
  groupStep: number,
  terms: number,
  termStep: number,
  sign: number,
  ignored: number,
  skipsNaN: boolean,
  { numbers, first, apart }: Bests,
): void {
  for (let group = 0; group < groups; group++) {
    let index = -1;
    let best = -Infinity;
    for (let term = 0, i = from + group * groupStep; term < terms; term++, i += termStep) {
      const x = sign * floats[i];
      if ((x <= best && index >= 0) || floats[i] === ignored || (x !== x && skipsNaN)) continue;
      index = term;
      best = x;
      if (x !== x) break;
    }
    numbers[first + group] = index;
    numbers[first + apart + group] = best;
  }
}

/** Keeps in `kept` the better of each of `count` pairs: a NaN, or else the greater, and of equals the one with the lower place. */
export function mergeBests(found: Bests, kept: Bests, count: number, isLong: boolean): void {
  const { numbers: theirs, apart: theirsApart } = found;
  const { numbers: ours, apart: oursApart } = kept;
  for (let i = found.first, j = kept.first, end = i + count; i < end; i++, j++) {
    const place = theirs[i];
    if (place < 0) continue;
    const value = theirs[i + theirsApart];
    if (ours[j] >= 0) {
      const best = ours[j + oursApart];
      if (value < best) continue;
      const lead =
        value === best
          ? isLong
            ? theirs[i + 2 * theirsApart] - ours[j + 2 * oursApart]
            : 0
          : best === best
            ? 1
            : value === value
              ? -1
              : 0;
      if (lead < 0 || (lead === 0 && place > ours[j])) continue;
    }
    ours[j] = place;
    ours[j + oursApart] = value;
    if (isLong) ours[j + 2 * oursApart] = theirs[i + 2 * theirsApart];
  }
}
