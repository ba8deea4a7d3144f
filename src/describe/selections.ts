// NumPy's slices and Fortran's sections, as picks along each axis.
import { checkInteger, checkOptions } from "../core/checks.js";
import { fail, invalid } from "../core/errors.js";
import type { Geometry } from "../form/strides.js";

/** As NumPy's start:stop:step. */
export interface Range {
  start?: number | null;
  stop?: number | null;
  step?: number | null;
}

/** One axis of `slice`: a range, an index, null for all of the axis, or any of them in NumPy's notation, or "...". */
export type SliceAxis = Range | number | string | null;

/** `count` indices from `first`, `step` apart. */
export interface Progression {
  readonly first: number;
  readonly count: number;
  readonly step: number;
}

/** A single index drops its axis. */
export type Pick = Progression | number;

const RANGE_KEYS = ["start", "stop", "step"] as const;

export function checkRange(caller: string, name: string, range: unknown, length: number): Progression {
  const { start, stop, step: givenStep } = checkOptions(caller, range, RANGE_KEYS, name);
  const step = checkStep(caller, name, givenStep ?? 1);
  // Going down, a range may end just before index 0.
  const least = step > 0 ? 0 : -1;
  const most = least + length;
  const first = rangeEnd(caller, name, start, length, least) ?? (step > 0 ? least : most);
  const end = rangeEnd(caller, name, stop, length, least) ?? (step > 0 ? most : least);
  return { first, count: Math.max(Math.ceil((end - first) / step), 0), step };
}

function rangeEnd(caller: string, name: string, value: unknown, length: number, least: number): number | undefined {
  if (value === undefined || value === null) return undefined;
  if (!Number.isInteger(value)) invalid(caller, name, "a range whose start and stop are integers or null", value);
  const index = value as number;
  return Math.min(Math.max(index < 0 ? index + length : index, least), least + length);
}

function checkStep(caller: string, name: string, step: unknown): number {
  return Number.isSafeInteger(step) && step !== 0
    ? (step as number)
    : invalid(caller, name, "a range whose step is an integer other than 0", step);
}

/** The index, counted from `least`, as one counted from 0. */
export function checkIndex(caller: string, axis: number, value: unknown, least: number, length: number): number {
  const index = Number.isSafeInteger(value) ? (value as number) : checkInteger(caller, `index[${axis}]`, value);
  if (index < least || index - least >= length)
    fail(
      "OUT_OF_BOUNDS",
      caller,
      `the index on axis ${axis} must be ${length ? `from ${least} to ${least + length - 1}` : "absent, since that axis is empty"}, got ${index}`,
    );
  return index - least;
}

/**
 * The names "axes[0]", "axes[1]" and so on, for errors. They are kept, since building one takes longer than checking a
 * range.
 */
const axisNames: string[] = [];

export function slicePick(caller: string, given: unknown, axis: number, length: number): Pick {
  if (typeof given === "number") return checkIndex(caller, axis, given, -length, 2 * length) - (given < 0 ? 0 : length);
  if (given === null || given === undefined) return { first: 0, count: length, step: 1 };
  const name = (axisNames[axis] ??= `axes[${axis}]`);
  if (typeof given !== "object" || Array.isArray(given) || ArrayBuffer.isView(given))
    invalid(caller, name, 'an index, null, or a range as { start, stop } or as text such as "1:3"', given);
  return checkRange(caller, name, given, length);
}

export function sectionPick(caller: string, given: unknown, axis: number, length: number, lowerBound: number): Pick {
  if (typeof given === "number") return checkIndex(caller, axis, given, lowerBound, length);
  if (given === null || given === undefined) return { first: 0, count: length, step: 1 };
  const name = `axes[${axis}]`;
  if (!Array.isArray(given) || given.length > 3) invalid(caller, name, "[first, last, step], an index or null", given);
  const [first, last] = [0, 1].map((i) => checkInteger(caller, `${name}[${i}]`, given[i]));
  const step = checkStep(caller, name, given[2] === undefined ? 1 : given[2]);
  const count = Math.max(Math.floor((last - first) / step) + 1, 0);
  // As in Fortran, only the indices that are selected must exist.
  if (count === 0) return { first: 0, count, step };
  checkIndex(caller, axis, first + (count - 1) * step, lowerBound, length);
  return { first: checkIndex(caller, axis, first, lowerBound, length), count, step };
}

function checkPickCount(caller: string, count: number, rank: number): void {
  if (count > rank)
    fail(
      "INVALID_ARGUMENT",
      caller,
      `\`axes\` may have one entry for each of the array's ${rank} axes, got ${count} entries`,
    );
}

const ELLIPSIS = "...";
const INDEX = /^[-+]?\d+$/;

/** The arguments of `slice` for an array of `rank` axes, with NumPy's notation parsed and "..." filled in. */
export function checkSliceAxes(caller: string, given: readonly unknown[], rank: number): readonly unknown[] {
  let hasText = false;
  for (let i = 0; i < given.length; i++) hasText ||= typeof given[i] === "string";
  const ellipsis = hasText ? given.indexOf(ELLIPSIS) : -1;
  const named = ellipsis < 0 ? given.length : given.length - 1;
  if (ellipsis >= 0 && given.lastIndexOf(ELLIPSIS) > ellipsis)
    invalid(caller, "axes", 'a list with at most one "..."', given);
  checkPickCount(caller, named, rank);
  if (!hasText) return given;
  const axes: unknown[] = [];
  given.forEach((each, i) => {
    if (i === ellipsis) axes.push(...new Array<null>(rank - named).fill(null));
    else axes.push(typeof each === "string" ? parsedAxis(caller, i, each) : each);
  });
  return axes;
}

/** "4" is an index, and "1:-1" or "::2" a range. */
function parsedAxis(caller: string, position: number, text: string): Range | number {
  const words = text.split(":", 4).map((word) => word.trim());
  const isRange = words.length > 1;
  if (words.length > 3 || !words.every((word) => INDEX.test(word) || (isRange && word === "")))
    invalid(
      caller,
      `axes[${position}]`,
      'one axis in NumPy\'s notation, such as "4", ":3", "1:-1", "::-2" or "..."',
      text,
    );
  const [start, stop, step] = words.map((word) => (word === "" ? null : Number(word)));
  return isRange ? { start, stop, step } : (start as number);
}

/** The elements that the arguments of `slice` pick. */
export function sliced(caller: string, whole: Geometry, axes: readonly unknown[]): Geometry {
  return selected(caller, whole, checkSliceAxes(caller, axes, whole.lengths.length), slicePick);
}

/** The picked elements. `given` has the user's choice for the first axes, and `pick` reads one. */
export function selected(
  caller: string,
  whole: Geometry,
  given: readonly unknown[],
  pick: (caller: string, given: unknown, axis: number, length: number) => Pick,
): Geometry {
  checkPickCount(caller, given.length, whole.lengths.length);
  let rank = whole.lengths.length;
  for (let axis = 0; axis < given.length; axis++) if (typeof given[axis] === "number") rank--;
  const lengths = new Array<number>(rank);
  const strides = new Array<number>(rank);
  let { at } = whole;
  for (let axis = 0, kept = 0; axis < whole.lengths.length; axis++) {
    const stride = whole.strides[axis];
    if (axis >= given.length || given[axis] === null) {
      lengths[kept] = whole.lengths[axis];
      strides[kept++] = stride;
      continue;
    }
    const picked = pick(caller, given[axis], axis, whole.lengths[axis]);
    at += (typeof picked === "number" ? picked : picked.first) * stride;
    if (typeof picked === "number") continue;
    lengths[kept] = picked.count;
    strides[kept++] = Number.isSafeInteger(stride * picked.step) ? stride * picked.step || 0 : stride;
  }
  return { at, lengths, strides };
}
