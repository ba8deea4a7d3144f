// Which indices of an axis `toDense` keeps, and where each goes.
import { checkIntegers } from "../../core/checks.js";
import { fail } from "../../core/errors.js";
import { type Progression, checkRange } from "../../describe/selections.js";
import { StridedView } from "../../describe/view.js";

/** Plain data. A list has its `places`, and the progression that covers it. */
export interface Selection extends Progression {
  /** The length of the result's axis. */
  readonly length: number;
  /** For each index of the progression, one more than its first place in the list, or 0. */
  readonly places: Int32Array | Map<number, number> | undefined;
}

/** A list of indices that lie this far apart is looked up in a map, so that memory follows its length. */
const MOST_TABLE_GAP = 16;
const SMALL_TABLE = 2 ** 16;

/** `repeats` has the places that repeat an earlier one, each with that one. */
export function checkSelection(
  caller: string,
  name: string,
  given: unknown,
  axisLength: number,
): { selection: Selection; repeats: [place: number, first: number][] } {
  const repeats: [number, number][] = [];
  if (typeof given !== "object" || given === null || !("length" in given || given instanceof StridedView)) {
    const { first, count, step } = checkRange(caller, name, given, axisLength);
    return { selection: { first, count, step, length: count, places: undefined }, repeats };
  }

  const list = checkIntegers(caller, name, given);
  let [first, last] = [axisLength, -1];
  for (const [i, index] of list.entries()) {
    if (index < 0 || index >= axisLength)
      fail("OUT_OF_BOUNDS", caller, `\`${name}[${i}]\` must lie from 0 to ${axisLength - 1}, got ${index}`);
    first = Math.min(first, index);
    last = Math.max(last, index);
  }
  const count = Math.max(last + 1 - first, 0);
  const places =
    count <= SMALL_TABLE + MOST_TABLE_GAP * list.length ? new Int32Array(count) : new Map<number, number>();
  const selection = { first, count, step: 1, length: list.length, places };
  for (const [i, index] of list.entries()) {
    const earlier = placeOf(selection, index);
    if (earlier >= 0) repeats.push([i, earlier]);
    else if (places instanceof Map) places.set(index - first, i + 1);
    else places[index - first] = i + 1;
  }
  return { selection, repeats };
}

/** The first place of an index in the result, or -1. The index may be any number. */
export function placeOf({ first, count, step, places }: Selection, index: number): number {
  const steps = step === 1 ? index - first : (index - first) / step;
  if (!(steps >= 0 && steps < count && Number.isInteger(steps))) return -1;
  if (places === undefined) return steps;
  return (places instanceof Map ? (places.get(steps) ?? 0) : places[steps]) - 1;
}
