// The small path. This file alone decides whether a job is too small to plan, and if so it does the job in a plain loop.
// Each function is for sides that do not overlap. `npm run bench` measures the limits, with its small calls.
import type { Executor } from "../exec/executor.js";
import { isPlainRun } from "../form/form.js";
import { elementCount } from "../form/strides.js";
import { scaledLoop } from "../kernels/convert/js.js";
import { copyRun, isNear, moveRow, moveRun, runCost } from "../kernels/copy/runs.js";
import { type Axis, axis, takeLoop, takeRow } from "../nest/axis.js";
import type { Piece } from "./piece.js";
import { type Strided, swapBetween } from "./tasks.js";

/**
 * Finding a plan and running it takes about this many nanoseconds. With more here, plain loops would take over work that
 * the kernels do sooner; with less, small calls would wait for their plans.
 */
const PLAN_COST = 250;
/** The same for one of a mosaic's parts, whose task must also be grouped with the others. The trade is the same. */
const GROUPED_PLAN_COST = 1000;
/**
 * A longer run gets a plan, though it is one native copy. Higher keeps a pool from splitting it; lower makes short
 * copies pay for a plan.
 */
const LONGEST_RUN = 64 * 1024;
/**
 * Up to this many elements are converted by a plain loop. Higher forgoes SIMD where it would win; lower pays for
 * planning and staging where it would not.
 */
const MOST_CONVERTED = 512;
/**
 * A box with more parts than the first, and fewer bytes in each than the second, is moved line by line, without tasks.
 * A higher count or fewer bytes makes and groups more tiny tasks; the opposite forgoes SIMD on more boxes.
 */
const MOST_GROUPED_PARTS = 64;
const LEAST_GROUPED_BYTES = 1024;

/**
 * In such a mosaic, a line of up to this many bytes is moved byte by byte. Higher moves long lines slowly; lower pays `copyApart`'s setup
 * for short ones.
 */
export const MOST_LOOPED_BYTES = 128;

/** Whether a box of a mosaic, whose parts have `bytes` in it between them, is too finely cut to make tasks of. */
export function areTooSmallToGroup(partCount: number, bytes: number): boolean {
  return partCount > MOST_GROUPED_PARTS && bytes < partCount * LEAST_GROUPED_BYTES;
}

/** Copies between two pieces if each is one short run, and returns whether it did. */
export function copiedSmallPiece(source: Piece, target: Piece): boolean {
  const { size } = source.form;
  if (size > LONGEST_RUN || !isPlainRun(source.form) || !isPlainRun(target.form)) return false;
  copyRun(source.backing, source.at, target.backing, target.at, size);
  return true;
}

/** Copies between two views that are not empty if they are a few runs, and returns whether it did. */
export function copiedSmall({ forced }: Executor, source: Strided, target: Strided, isOneOfMany: boolean): boolean {
  const { lengths } = source;
  const rank = axesAroundRun(source, target);
  const swap = swapBetween(source, target);
  let { bytes } = source.element;
  let runs = 1;
  for (let i = 0; i < lengths.length; i++)
    if (i < rank) runs *= lengths[i];
    else bytes *= lengths[i];
  const mostCost = isOneOfMany ? GROUPED_PLAN_COST : PLAN_COST;
  if (runs * runCost(bytes, swap) > mostCost || bytes > LONGEST_RUN || forced) return false;
  if (rank === 0) moveRun(source.backing, source.at, target.backing, target.at, bytes, swap);
  else moveRuns(source, source.at, target, target.at, 0, rank, bytes, swap);
  return true;
}

/** A conversion that only scales and shifts, by numbers that are already rounded to its working type. */
export interface Scaling {
  readonly scale: number;
  readonly bias: number;
  /** Whether the working type is float32. */
  readonly single: boolean;
}

/** Converts between two views that are not empty if they are few elements in two loops, and returns whether it did. */
export function convertedSmall({ forced }: Executor, source: Strided, target: Strided, scaling: Scaling): boolean {
  const { lengths } = source;
  if (forced || elementCount(lengths) > MOST_CONVERTED || source.bigEndian || target.bigEndian) return false;
  const loop = scaledLoop(source.element.code, target.element.code, scaling.single);
  if (!loop || !isNear(source.backing, target.backing)) return false;
  const axes: Axis[] = [];
  for (let i = 0; i < lengths.length; i++)
    if (lengths[i] > 1) axes.push(axis(lengths[i], source.strides[i], target.strides[i]));
  const row = takeRow(axes, source.element.bytes, target.element.bytes);
  const inner = row.count > 1 ? row : takeLoop(axes);
  if (axes.length > 1) return false;
  const outer = takeLoop(axes);
  loop(source.backing.words, source.at, target.backing.words, target.at, inner, outer, 0, scaling.scale, scaling.bias);
  return true;
}

/** How many axes lie outside the longest run that two views have in common. */
export function axesAroundRun(source: Strided, target: Strided): number {
  const { lengths } = source;
  let { bytes } = source.element;
  let rank = lengths.length;
  for (; rank > 0; bytes *= lengths[--rank])
    if (lengths[rank - 1] > 1 && (source.strides[rank - 1] !== bytes || target.strides[rank - 1] !== bytes)) break;
  return rank;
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
