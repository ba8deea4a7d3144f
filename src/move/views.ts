// Moves between two views of one shape and dtype. Their axes are a nest as they are, so this needs no forms.
import type { DTypeInfo } from "../core/dtypes.js";
import { copyNest } from "../kernels/copy/family.js";
import { field } from "../kernels/copy/fields.js";
import { moveRow, moveRun, runCost } from "../kernels/copy/runs.js";
import type { Backing } from "../memory/backing.js";
import { axis } from "../nest/axis.js";
import { KEYS, cached } from "../plan/cache.js";
import type { Executor, Task } from "../exec/executor.js";
import { LONGEST_UNPLANNED_RUN } from "./forms.js";

/** Where a view's elements lie: `at` is the address of the one whose indices are all 0. Strides are bytes. */
export interface Strided {
  readonly backing: Backing;
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  readonly at: number;
  readonly lengths: readonly number[];
  readonly strides: readonly number[];
}

/** Finding a plan and running it takes about this long, in nanoseconds. */
const PLAN_COST = 250;

/** The width of the words to reverse between two views of one dtype, or 1. */
export function swapBetween(a: Strided, b: Strided): number {
  return a.bigEndian === b.bigEndian ? 1 : a.element.wordBytes;
}

/** The views are not empty. */
export function viewTask(source: Strided, target: Strided): Task {
  const { element, lengths } = source;
  const swap = swapBetween(source, target);
  const key = [KEYS.views, element.bytes, swap];
  for (let i = 0; i < lengths.length; i++) key.push(lengths[i], source.strides[i], target.strides[i]);
  const nest = cached(key, () =>
    copyNest(
      lengths.map((count, i) => axis(count, source.strides[i], target.strides[i])),
      [field(0, 0, element.bytes, swap)],
    ),
  );
  return { nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] };
}

/** How many axes lie outside the longest run that two views have in common. */
function axesAroundRun(source: Strided, target: Strided): number {
  const { lengths } = source;
  let { bytes } = source.element;
  let rank = lengths.length;
  for (; rank > 0; bytes *= lengths[--rank])
    if (lengths[rank - 1] > 1 && (source.strides[rank - 1] !== bytes || target.strides[rank - 1] !== bytes)) break;
  return rank;
}

/** Whether each view is one run, in the same order, and nothing is swapped. */
export function areRuns(source: Strided, target: Strided): boolean {
  return axesAroundRun(source, target) === 0 && swapBetween(source, target) === 1;
}

/** The views do not overlap. A few runs are moved sooner than a plan is found. */
export function moveView(executor: Executor, source: Strided, target: Strided): void {
  if (!movedUnplanned(executor, source, target, PLAN_COST)) executor.run(viewTask(source, target));
}

/** Moves the views run by run, if that takes at most `mostCost` nanoseconds. */
export function movedUnplanned({ forced }: Executor, source: Strided, target: Strided, mostCost: number): boolean {
  const { lengths } = source;
  const rank = axesAroundRun(source, target);
  const swap = swapBetween(source, target);
  let { bytes } = source.element;
  let runs = 1;
  for (let i = 0; i < lengths.length; i++)
    if (lengths[i] === 0) return true;
    else if (i < rank) runs *= lengths[i];
    else bytes *= lengths[i];
  if (runs * runCost(bytes, swap) > mostCost || bytes > LONGEST_UNPLANNED_RUN || forced) return false;
  if (rank === 0) moveRun(source.backing, source.at, target.backing, target.at, bytes, swap);
  else moveRuns(source, source.at, target, target.at, 0, rank, bytes, swap);
  return true;
}

/** Moves a run of `bytes` at each index of the axes from `first` up to `rank`. */
function moveRuns(
  source: Strided,
  from: number,
  target: Strided,
  to: number,
  first: number,
  rank: number,
  bytes: number,
  swap: number,
): void {
  const sourceStride = source.strides[first];
  const targetStride = target.strides[first];
  const count = source.lengths[first];
  if (first + 1 === rank)
    moveRow(source.backing, from, sourceStride, target.backing, to, targetStride, count, bytes, swap);
  else
    for (let i = 0; i < count; i++, from += sourceStride, to += targetStride)
      moveRuns(source, from, target, to, first + 1, rank, bytes, swap);
}
