// Slices, flips, permutations and repeats as arithmetic on indices, which suits an array that has no strides.
import type { DType } from "../core/dtypes.js";
import { checkAxisArguments, checkPermutation } from "../describe/rearrange.js";
import { type Pick, checkSliceAxes, slicePick } from "../describe/selections.js";
import type { StridedView } from "../describe/view.js";
import { filled } from "../form/strides.js";

/** In place of an axis of the base: every index shows the same elements. */
export const REPEATS = -1;

/** An array whose elements are some of those of another, its base. */
export interface IndexMap {
  /** The indices, in the base, of the element whose own are all 0. */
  readonly firsts: readonly number[];
  readonly lengths: readonly number[];
  /** Axis i runs along `axes[i]` of the base, `steps[i]` indices at a time. */
  readonly axes: readonly number[];
  readonly steps: readonly number[];
}

/** A box of the base; by default from its first element on. */
export function boxMap(lengths: readonly number[], firsts: readonly number[] = filled(lengths.length, 0)): IndexMap {
  const axes = new Array<number>(lengths.length);
  for (let axis = 0; axis < axes.length; axis++) axes[axis] = axis;
  return { firsts, lengths, axes, steps: filled(lengths.length, 1) };
}

/** There is one pick for each axis of the base. */
export function pickMap(picks: readonly Pick[]): IndexMap {
  const firsts: number[] = [];
  const lengths: number[] = [];
  const axes: number[] = [];
  const steps: number[] = [];
  picks.forEach((pick, axis) => {
    firsts.push(typeof pick === "number" ? pick : pick.first);
    if (typeof pick === "number") return;
    lengths.push(pick.count);
    axes.push(axis);
    steps.push(pick.count > 1 ? pick.step : 1);
  });
  return { firsts, lengths, axes, steps };
}

// The next three check the arguments of a method of an array with these lengths.

export function slicePicks(caller: string, lengths: readonly number[], axes: readonly unknown[]): Pick[] {
  const given = checkSliceAxes(caller, axes, lengths.length);
  return lengths.map((length, axis) => slicePick(caller, given[axis], axis, length));
}

export function transposeMap(caller: string, lengths: readonly number[], axes: readonly unknown[]): IndexMap {
  const order = checkPermutation(caller, axes, lengths.length);
  return { ...boxMap(order.map((axis) => lengths[axis])), axes: order };
}

export function flipMap(caller: string, lengths: readonly number[], axes: readonly unknown[]): IndexMap {
  const chosen = checkAxisArguments(caller, axes, lengths.length);
  return pickMap(
    lengths.map((count, axis) =>
      chosen.includes(axis) ? { first: count - 1, count, step: -1 } : { first: 0, count, step: 1 },
    ),
  );
}

/** Whether the map shows all of a base with these lengths, unchanged. */
export function isIdentity({ lengths, axes, steps }: IndexMap, baseLengths: readonly number[]): boolean {
  if (lengths.length !== baseLengths.length) return false;
  for (let i = 0; i < lengths.length; i++)
    if (lengths[i] !== baseLengths[i] || axes[i] !== i || steps[i] !== 1) return false;
  return true;
}

/**
 * The step of an axis, or 1 if the axis has one index. Such a step is never taken, and could otherwise grow without
 * bound in slices of slices.
 */
function takenStep({ lengths, steps }: IndexMap, axis: number): number {
  return lengths[axis] > 1 ? steps[axis] : 1;
}

/** `outer` has `inner` as its base; the result has the base of `inner`. */
export function composed(outer: IndexMap, inner: IndexMap): IndexMap {
  const firsts = inner.firsts.slice();
  inner.axes.forEach((axis, i) => {
    if (axis !== REPEATS) firsts[axis] += outer.firsts[i] * inner.steps[i];
  });
  return {
    firsts,
    lengths: outer.lengths,
    axes: outer.axes.map((axis) => (axis === REPEATS ? REPEATS : inner.axes[axis])),
    steps: outer.axes.map((axis, i) => (axis === REPEATS ? 1 : takenStep(outer, i) * inner.steps[axis])),
  };
}

export function mappedView<D extends DType>(base: StridedView<D>, map: IndexMap): StridedView<D> {
  const { firsts, lengths, axes } = map;
  let { at } = base;
  for (let axis = 0; axis < firsts.length; axis++) at += firsts[axis] * base.strides[axis];
  const strides = new Array<number>(axes.length);
  for (let i = 0; i < axes.length; i++)
    strides[i] = axes[i] === REPEATS ? 0 : base.strides[axes[i]] * takenStep(map, i) || 0;
  return base.withGeometry({ at, lengths, strides });
}
