// A move sets each element of a target from the element with the same indices in a source. This is what it consists of, and
// how one runs once nothing that it reads can be overwritten.
import type { Executor, Task } from "../exec/executor.js";
import { elementCount } from "../form/strides.js";
import { copyNest } from "../kernels/copy/family.js";
import { field } from "../kernels/copy/fields.js";
import { copyRun } from "../kernels/copy/runs.js";
import type { Backing } from "../memory/backing.js";
import type { Axis } from "../nest/axis.js";
import type { Nest } from "../nest/nest.js";
import { axesAroundRun, ranSmall } from "./small.js";
import { type ElementType, type Strided, stridedTask, swapBetween } from "./tasks.js";

/** The sides are views, or in `ShapedMove` also mosaics. They and the factors have one shape. */
export interface Move<Side = MovableView, Factor = MovableView> {
  readonly source: Side;
  readonly target: Side;
  /** What else the action reads, such as a conversion's scale. */
  readonly factors: readonly Factor[];
  readonly action: Action;
  /** Whether the source overlaps the target, in a way that the action tolerates. */
  readonly inPlace: boolean;
}

/** A view whose elements `readFirst` can copy elsewhere. */
export interface MovableView extends Strided {
  /** The same kind of view, with the same shape, in other memory. */
  relocated(backing: Backing, at: number, strides: readonly number[]): this;
}

/**
 * What a move does to each element. It can be applied to any box of the move. The sides that it is given are not empty.
 */
export interface Action {
  /** Whether its task only writes the target, so that it may be grouped with others that share the target's records. */
  readonly joinsGroups: boolean;
  /**
   * Plain data, for the key of a kept call: actions whose settings are equal make the same task of a move. It is absent if
   * the action reads more than the elements of the source and the factors: the target, or a table.
   */
  readonly settings?: object;
  task(move: Move<Strided, Strided>): Task;
  /** Does the move by the small path if that takes it, and returns whether it did. */
  ranUnplanned(executor: Executor, move: Move<Strided, Strided>): boolean;
  /** Whether the move is right even if its source overlaps its target. */
  tolerates(source: Strided, target: Strided): boolean;
  /** Present if the values in the factors may allow a quicker action, which is then good for one run. */
  readonly forPresentValues?: (factors: readonly Strided[]) => Action;
}

const NO_SETTINGS = {};
const NO_FACTORS: readonly never[] = [];

function viewCopyNest(axes: Axis[], [source, target]: readonly ElementType[]): Nest {
  return copyNest(axes, [field(0, 0, source.element.bytes, swapBetween(source, target))]);
}

/** For two views of one shape and dtype that are not empty. */
export function copyTask(source: Strided, target: Strided): Task {
  return stridedTask(viewCopyNest, NO_SETTINGS, source.lengths, [source, target]);
}

/** Keeps every bit, but for the byte order. Two runs may overlap: they are one native copy, which has no task. */
export const COPYING: Action = {
  joinsGroups: true,
  settings: NO_SETTINGS,
  task: ({ source, target }) => copyTask(source, target),
  ranUnplanned(executor, { source, target, inPlace }) {
    if (!inPlace) return ranSmall(executor, source, target);
    copyRun(source.backing, source.at, target.backing, target.at, elementCount(source.lengths) * source.element.bytes);
    return true;
  },
  tolerates: (source, target) => axesAroundRun(source, target) === 0 && swapBetween(source, target) === 1,
};

export function moveOf<Side, Factor = never>(
  source: Side,
  target: Side,
  action: Action,
  factors: readonly Factor[] = NO_FACTORS,
): Move<Side, Factor> {
  return { source, target, factors, action, inPlace: false };
}

/** The two have one shape and dtype. */
export function copyMove<Side>(source: Side, target: Side): Move<Side, never> {
  return moveOf(source, target, COPYING);
}

/** The move as it is about to run once. */
export function forOneRun<M extends Move<unknown, Strided>>(move: M): M {
  const { forPresentValues } = move.action;
  return forPresentValues ? { ...move, action: forPresentValues(move.factors) } : move;
}

/** Runs a move that is not empty. It writes nothing that it reads, unless it is `inPlace`. */
export function runOne(executor: Executor, move: Move<Strided, Strided>): void {
  if (!move.action.ranUnplanned(executor, move)) executor.run(move.action.task(move));
}

/** As `runOne`, for moves of which none writes what another reads. */
export function runEach(executor: Executor, moves: readonly Move[]): void {
  for (let i = 0; i < moves.length; i++) runOne(executor, moves[i]);
}

/** Copies between two views of one shape and dtype that are known not to overlap, as when one of them is new. */
export function copyApart(executor: Executor, source: Strided, target: Strided): void {
  if (!source.lengths.includes(0) && !ranSmall(executor, source, target)) executor.run(copyTask(source, target));
}
