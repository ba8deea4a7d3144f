// Which indices of an axis `rows` or `columns` keeps, and where each goes.
import { MAX_RANK, checkIntegers, checkList, checkPerAxis } from "../../core/checks.js";
import { freshArray } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { shapedIn } from "../../describe/check-array.js";
import { type Progression, checkRange } from "../../describe/selections.js";
import { mix } from "../../form/form.js";
import { trueIndicesByLoop } from "../../kernels/lists/mask.js";
import type { Selection } from "../../kernels/sparse/find.js";
import { checkMask } from "../slices/index-array.js";

export function wholeAxis(length: number): Selection {
  return { first: 0, count: length, step: 1, length, list: undefined };
}

export function checkSelection(caller: string, name: string, given: unknown, axisLength: number): Selection {
  if (given === undefined) return wholeAxis(axisLength);
  if (typeof given !== "object" || given === null || !("length" in given || shapedIn(given))) {
    const { first, count, step } = checkRange(caller, name, given, axisLength);
    return { first, count, step, length: count, list: undefined };
  }

  const mask = checkMask(caller, name, given, axisLength);
  const items = mask ? trueIndicesByLoop(caller, mask) : checkList(caller, name, given);
  // A short list is copied to a plain array, which is quicker to make than a typed one.
  const list = (items.length > MAX_RANK ? checkIntegers : checkPerAxis)(caller, name, items);
  const { length } = list;
  let first = length && list[0];
  let last = -1;
  let isRange = true;
  for (let i = 0; i < length; i++) {
    const index = list[i];
    if (index < 0 || index >= axisLength)
      fail("OUT_OF_BOUNDS", caller, `\`${name}[${i}]\` must lie from 0 to ${axisLength - 1}, got ${index}`);
    first = Math.min(first, index);
    last = Math.max(last, index);
    isRange &&= index === list[0] + i;
  }
  return { first, count: last + 1 - first, step: 1, length, list: isRange ? undefined : list };
}

/**
 * A list gets a direct table if the range that it spans is at most SMALL_TABLE, plus MOST_TABLE_GAP for each index;
 * otherwise a hash table. Higher spends memory and time on empty entries; lower takes the slower hash lookups more
 * often. Measure with `npm run bench -- sparse`.
 */
const MOST_TABLE_GAP = 16;
const SMALL_TABLE = 2 ** 16;

/** Where the indices of a selection go in the result. */
export interface Places extends Progression {
  /** For a list: at `index - first`, one more than the index's first place in the result, or 0 if it is not listed. */
  readonly table: Int32Array | undefined;
  /** In place of `table`: the same numbers, where `slotOf` puts them. A Map would stop at 2^24 entries. */
  readonly hashed: Int32Array | undefined;
  readonly list: Selection["list"];
  /** Of a list: for each place, the next one of the same index, or -1. */
  readonly nexts: Int32Array | undefined;
}

export function placesOf(caller: string, { first, count, step, length, list }: Selection): Places {
  const table = list && count <= SMALL_TABLE + MOST_TABLE_GAP * length ? freshArray(caller, "int32", count) : undefined;
  const hashed = list && !table ? freshArray(caller, "int32", 2 ** Math.ceil(Math.log2(1.5 * length))) : undefined;
  const nexts = list && freshArray(caller, "int32", length);
  const places = { first, count, step, table, hashed, list, nexts };
  for (let place = length - 1; nexts && place >= 0; place--) {
    nexts[place] = firstPlace(places, list[place]);
    if (table) table[list[place] - first] = place + 1;
    else if (hashed) hashed[slotOf(hashed, list, list[place])] = place + 1;
  }
  return places;
}

/** The first place in the result that `index` goes to, or -1 if it is not selected. */
export function firstPlace({ first, count, step, table, hashed, list }: Places, index: number): number {
  let steps = index - first;
  if (step !== 1) steps = steps % step === 0 ? steps / step || 0 : -1;
  if (steps < 0 || steps >= count) return -1;
  if (table) return table[steps] - 1;
  return hashed && list ? hashed[slotOf(hashed, list, index)] - 1 : steps;
}

/** The slot of a hash table that has `index`, or else the empty one where it would go. Its length is a power of two. */
function slotOf(hashed: Int32Array, list: ArrayLike<number>, index: number): number {
  const mask = hashed.length - 1;
  let slot = mix(mix(1, index), index / 2 ** 32) & mask;
  while (hashed[slot] !== 0 && list[hashed[slot] - 1] !== index) slot = (slot + 1) & mask;
  return slot;
}
