// Which indices of an axis `rows` or `columns` keeps, and where each goes.
import { MAX_RANK, checkIntegers, checkList, checkPerAxis } from "../../core/checks.js";
import { fail } from "../../core/errors.js";
import { type Progression, checkRange } from "../../describe/selections.js";
import { StridedView } from "../../describe/view.js";
import type { Selection } from "../../kernels/sparse/find.js";

export function wholeAxis(length: number): Selection {
  return { first: 0, count: length, step: 1, length, list: undefined };
}

export function checkSelection(caller: string, name: string, given: unknown, axisLength: number): Selection {
  if (given === undefined) return wholeAxis(axisLength);
  if (typeof given !== "object" || given === null || !("length" in given || given instanceof StridedView)) {
    const { first, count, step } = checkRange(caller, name, given, axisLength);
    return { first, count, step, length: count, list: undefined };
  }

  // A short list is copied sooner to a plain array.
  const items = checkList(caller, name, given);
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

/** A list of indices that lie further apart is looked up in a map, so that memory follows its length. */
const MOST_TABLE_GAP = 16;
const SMALL_TABLE = 2 ** 16;

/** Where the indices of a selection go in the result. */
export interface Places extends Progression {
  /** Of a list: one more than the first place of each index that it covers, or 0. */
  readonly table: Int32Array | undefined;
  readonly map: Map<number, number> | undefined;
  /** Of a list: for each place, the next one of the same index, or -1. */
  readonly nexts: Int32Array | undefined;
}

export function placesOf({ first, count, step, length, list }: Selection): Places {
  const table = list && count <= SMALL_TABLE + MOST_TABLE_GAP * length ? new Int32Array(count) : undefined;
  const map = list && !table ? new Map<number, number>() : undefined;
  const nexts = list && new Int32Array(length);
  const places = { first, count, step, table, map, nexts };
  for (let place = length - 1; nexts && place >= 0; place--) {
    nexts[place] = firstPlace(places, list[place]);
    if (table) table[list[place] - first] = place + 1;
    map?.set(list[place] - first, place + 1);
  }
  return places;
}

/** -1 if the index is not selected. */
export function firstPlace({ first, count, step, table, map }: Places, index: number): number {
  let steps = index - first;
  if (step !== 1) steps = steps % step === 0 ? steps / step || 0 : -1;
  if (steps < 0 || steps >= count) return -1;
  return table ? table[steps] - 1 : map ? (map.get(steps) ?? 0) - 1 : steps;
}
