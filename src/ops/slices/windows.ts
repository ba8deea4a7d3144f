// Windows whose start is known only at run time. Each is a few moves between boxes.
import { checkAxis, checkFlag, checkInteger, checkList, checkOptions, checkPerAxis } from "../../core/checks.js";
import type { DType, DTypeOf } from "../../core/dtypes.js";
import { fail, invalid, show } from "../../core/errors.js";
import type { Integers, PlainArray } from "../../core/types.js";
import { checkArray, checkSameShape } from "../../describe/check-array.js";
import type { AnyShaped } from "../../describe/shaped.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import type { AnyArray, Mosaic, Shaped } from "../../mosaic/mosaic-type.js";
import { runMoves } from "../run-move.js";
import { checkBase, checkInto } from "./into.js";
import { type OutOfRange, SKIPPED, checkRule, refuse, resolve } from "./out-of-range.js";
import { readingMoves, writingMoves } from "./rings.js";

/**
 * Where a window lies. On an axis of length n, a window of `size` has the valid starts 0 to n - size. With `ring` it
 * goes on at 0 past the end, for any size, and 0 to n - 1 are valid.
 */
export interface SliceOptions {
  start: number | Integers;
  /** By default the first axes, one for each start. */
  axis?: number | Integers;
  ring?: boolean;
  /** "error" by default; "wrap" implies `ring`. */
  outOfRange?: OutOfRange;
}

export interface WindowOptions extends SliceOptions {
  size: number | Integers;
}

const UPDATE_OPTIONS = ["start", "axis", "ring", "outOfRange"] as const;
const SLICE_OPTIONS = ["start", "axis", "ring", "outOfRange", "size", "into"] as const;

/**
 * Copies a window of `base` to `into`, which may overlap it, or else to a fresh array, which is zero if the window is
 * skipped. OUT_OF_BOUNDS for a start that is not valid, unless `outOfRange` says otherwise, and for a size over the
 * axis's length without `ring`. `into` must have the window's shape (SIZE_MISMATCH) and dtype (TYPE_MISMATCH).
 *
 * @example
 * const samples = dynamicSlice(view(Int32Array.of(1, 2, 3, 4)), { start: 3, size: 2, ring: true });
 * console.log(samples.toTypedArray().join()); // 4,1
 */
export function dynamicSlice<D extends DType>(
  base: Shaped<D>,
  options: WindowOptions & { into?: View<NoInfer<D>> | PlainArray },
): View<D>;
/** `dynamicSlice` from a bare array, which is a base with one axis. */
export function dynamicSlice<A extends PlainArray>(
  base: A,
  options: WindowOptions & { into?: View<DTypeOf<A>> | PlainArray },
): View<DTypeOf<A>>;
/** `dynamicSlice` into a mosaic, which it returns. A view has all of a mosaic's members, so this comes last. */
export function dynamicSlice<D extends DType>(
  base: AnyArray<D>,
  options: WindowOptions & { into: Mosaic<NoInfer<D>> },
): Mosaic<D>;
export function dynamicSlice(base: unknown, options: unknown): Shaped {
  return dynamicSliceOn(CALLING_THREAD, base, options);
}

export function dynamicSliceOn(executor: Executor, given: unknown, options: unknown): Shaped {
  const caller = "dynamicSlice";
  const base = checkArray(caller, "base", given);
  const { start, axis, ring, outOfRange, size, into: givenInto } = checkOptions(caller, options, SLICE_OPTIONS);
  const axes = checkStartAxes(caller, axis, start, base.lengths.length);
  const sizes = checkNumbers(caller, "size", size, 0, axes.length);
  const lengths = base.lengths.slice();
  for (let i = 0; i < axes.length; i++) lengths[axes[i]] = sizes[i];
  const starts = checkStarts(caller, base, lengths, axes, start, ring, outOfRange);
  const into = checkInto(caller, givenInto, base, lengths);
  const moves = starts ? readingMoves(base, starts, into) : [];
  checkBase(
    caller,
    base,
    moves.map(({ source }) => source),
    false,
  );
  into.checkAttached(caller, "into");
  runMoves(executor, caller, moves);
  return handleOf(into);
}

/**
 * Copies `update` into a window of `base`, in place; the two may overlap. The update gives the window's size, and has
 * the base's dtype (TYPE_MISMATCH), rank and other lengths (SIZE_MISMATCH). Over several laps of a ring the last write
 * wins. OUT_OF_BOUNDS as for `dynamicSlice`.
 *
 * @example
 * const data = new Int32Array(4);
 * dynamicUpdateSlice(view(data), view(Int32Array.of(7, 8)), { start: 1 });
 * console.log(data.join()); // 0,7,8,0
 */
export function dynamicUpdateSlice<D extends DType>(
  base: AnyArray<D>,
  update: AnyArray<NoInfer<D>>,
  options: SliceOptions,
): void {
  dynamicUpdateSliceOn(CALLING_THREAD, base, update, options);
}

export function dynamicUpdateSliceOn(executor: Executor, given: unknown, givenUpdate: unknown, options: unknown): void {
  const caller = "dynamicUpdateSlice";
  const base = checkArray(caller, "base", given);
  const update = checkArray(caller, "update", givenUpdate, { like: base });
  const { start, axis, ring, outOfRange } = checkOptions(caller, options, UPDATE_OPTIONS);
  const axes = checkStartAxes(caller, axis, start, base.lengths.length);
  const lengths = base.lengths.slice();
  if (update.lengths.length !== lengths.length)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`update\` must have the base's ${lengths.length} axes, got ${show(update.lengths)}`,
    );
  for (const each of axes) lengths[each] = update.lengths[each];
  checkSameShape(caller, "update", update.lengths, lengths);
  const starts = checkStarts(caller, base, lengths, axes, start, ring, outOfRange);
  const moves = starts ? writingMoves(base, starts, update) : [];
  checkBase(
    caller,
    base,
    moves.map(({ target }) => target),
    true,
  );
  update.checkAttached(caller, "update");
  runMoves(executor, caller, moves);
}

/** An option that has one integer for each start; a lone one need not be in a list. */
function checkNumbers(caller: string, name: string, value: unknown, least: number, count: number): number[] {
  const list =
    typeof value === "object" ? checkPerAxis(caller, name, value, least) : [checkInteger(caller, name, value, least)];
  return list.length === count ? list : invalid(caller, name, `one integer for each of ${count} starts`, value);
}

/** The axis of each start. */
function checkStartAxes(caller: string, axis: unknown, start: unknown, rank: number): number[] {
  if (typeof start !== "object" && typeof axis !== "object") return [checkAxis(caller, "axis", axis ?? 0, rank)];
  const count = typeof start === "object" ? checkList(caller, "start", start).length : 1;
  if (count > rank) invalid(caller, "start", `at most one integer for each of ${rank} axes`, start);
  if (axis === undefined) return [...new Array<number>(count).keys()];
  const axes = checkNumbers(caller, "axis", axis, -Infinity, count).map((each) =>
    checkAxis(caller, "axis", each, rank),
  );
  return axes.some((each, i) => axes.indexOf(each) < i) ? invalid(caller, "axis", "without repeats", axis) : axes;
}

/** The valid start on every axis of a window of `lengths`, or undefined if there is nothing to move. */
function checkStarts(
  caller: string,
  base: AnyShaped,
  lengths: readonly number[],
  axes: readonly number[],
  start: unknown,
  ring: unknown,
  outOfRange: unknown,
): number[] | undefined {
  const rule = checkRule(caller, outOfRange);
  const isRing = checkFlag(caller, "ring", ring) || rule === "wrap";
  const listed = typeof start === "object";
  const starts = lengths.map(() => 0);
  for (let i = 0; i < axes.length; i++) {
    const axis = axes[i];
    const length = base.lengths[axis];
    const size = lengths[axis];
    if (size > length && !isRing)
      fail(
        "OUT_OF_BOUNDS",
        caller,
        `the window's size must be at most ${length} on axis ${axis} without \`ring\`, got ${size}`,
      );
    // An empty window fits even an empty ring.
    const count = isRing && (length || size) ? length : length - size + 1;
    const given = listed ? (start as Integers)[i] : start;
    starts[axis] = resolve(given, count, rule);
    if (Number.isNaN(starts[axis])) refuse(caller, listed ? `start[${i}]` : "start", given, count, axis);
  }
  return starts.includes(SKIPPED) || lengths.includes(0) ? undefined : starts;
}
