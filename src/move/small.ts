// The small path. This file alone decides whether a job is too small to plan, and if so it does the job in one plain loop.
// Each function is for sides that do not overlap. `npm run bench -- calls` measures the limits.
import type { Executor } from "../exec/executor.js";
import { isPlainRun } from "../form/form.js";
import type { ScaledLoop } from "../kernels/convert/numbers.js";
import { engineFor, itemCost } from "../kernels/copy/costs.js";
import { copyRun, isNear } from "../kernels/copy/runs.js";
import { SWEEPS } from "../kernels/copy/sweep.js";
import type { Axis } from "../nest/axis.js";
import type { Frame } from "../nest/frame.js";
import type { Piece } from "./piece.js";
import { type Strided, swapBetween } from "./tasks.js";

/**
 * The loop takes a job if it needs at most this many nanoseconds, which is about what finding a plan and running it
 * takes. With more here, it would take work that the kernels do sooner; with less, small calls would wait for plans.
 */
const PLAN_COST = 800;
/** The nanoseconds that the loop takes to call a kernel, and to convert one element. */
const CALL_COST = 60;
const CONVERSION_COST = 1.5;
/**
 * A longer run gets a plan, though it is one native copy. Higher keeps a pool from splitting it; lower makes short
 * copies pay for a plan.
 */
const LONGEST_RUN = 64 * 1024;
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

/** A conversion that only scales and shifts, by numbers that are already rounded to its working type. */
export interface Scaling {
  readonly scale: number;
  readonly bias: number;
}

/**
 * Does a move between two views that are not empty if it is small, and returns whether it did. It is a copy, unless
 * there is a `scaling` and the `loop` that applies it to these dtypes.
 *
 * The innermost axes that are contiguous on both sides make a run. A JavaScript kernel does the runs along the two longest
 * other axes, or a conversion the elements of the runs along the longest, and the loop counts through the remaining axes.
 */
export function ranSmall(
  { forced }: Executor,
  source: Strided,
  target: Strided,
  scaling?: Scaling,
  loop?: ScaledLoop,
): boolean {
  const { lengths, backing: input } = source;
  const output = target.backing;
  const rank = axesAroundRun(source, target);
  let runLength = 1;
  let runCount = 1;
  let longest = NO_AXIS;
  let second = NO_AXIS;
  for (let i = 0; i < lengths.length; i++)
    if (i >= rank) runLength *= lengths[i];
    else {
      runCount *= lengths[i];
      if (lengths[i] >= lengthOf(source, longest)) {
        second = longest;
        longest = i;
      } else if (lengths[i] >= lengthOf(source, second)) second = i;
    }
  const bytes = runLength * source.element.bytes;
  const swap = swapBetween(source, target);
  if (forced || bytes > LONGEST_RUN) return false;
  if (!loop && rank === 0 && swap === 1) {
    copyRun(input, source.at, output, target.at, bytes);
    return true;
  }

  // No item takes under a nanosecond, so most moves need no closer estimate.
  if (runCount * (loop ? runLength : 1) > PLAN_COST) return false;
  const convertsRuns = loop !== undefined && runLength > 1;
  if (convertsRuns) second = NO_AXIS;
  const engine = engineFor("host", bytes, swap);
  const calls = runCount / lengthOf(source, longest) / lengthOf(source, second);
  const cost = calls * CALL_COST + runCount * (loop ? runLength * CONVERSION_COST : itemCost(engine, bytes, swap));
  if (cost > PLAN_COST || !isNear(input, output)) return false;

  const inner = convertsRuns
    ? briefAxis(runLength, source.element.bytes, target.element.bytes)
    : axisAt(source, target, longest);
  const outer = axisAt(source, target, convertsRuns ? longest : second);
  for (let call = 0; call < calls; call++) {
    let from = source.at;
    let to = target.at;
    // The call's number has one digit for each of the remaining axes.
    for (let i = 0, rest = call; rest > 0; i++) {
      const base = i === longest || i === second ? 1 : lengths[i];
      from += (rest % base) * source.strides[i];
      to += (rest % base) * target.strides[i];
      rest = (rest / base) | 0;
    }
    if (loop && scaling) loop(input.words, from, output.words, to, inner, outer, 0, scaling.scale, scaling.bias);
    else if (bytes === 4 && swap === 1) moveWords(input.words, from, output.words, to, inner, outer);
    else SWEEPS[engine].run({ bytes, swap, inner, outer, streams: false }, input, from, output, to, NO_FRAME);
  }
  return true;
}

/** For single words, as in a 4 x 4 matrix. A sweep takes longer to choose its loop than this takes to move them. */
function moveWords(source: DataView, from: number, target: DataView, to: number, inner: Axis, outer: Axis): void {
  const sourceStride = inner.source | 0;
  const targetStride = inner.target | 0;
  for (let row = 0; row < outer.count; row++, from += outer.source, to += outer.target)
    for (let left = inner.count | 0, at = from | 0, place = to | 0; left > 0; left--) {
      target.setUint32(place, source.getInt32(at, true), true);
      at = (at + sourceStride) | 0;
      place = (place + targetStride) | 0;
    }
}

/** Stands for an axis of one index, where a view has too few. */
const NO_AXIS = -1;
/** A sweep looks at its frame only for an index list. */
const NO_FRAME = {} as Frame;

function lengthOf({ lengths }: Strided, index: number): number {
  return index === NO_AXIS ? 1 : lengths[index];
}

function axisAt(source: Strided, target: Strided, index: number): Axis {
  if (index === NO_AXIS) return briefAxis(1, 0, 0);
  return briefAxis(source.lengths[index], source.strides[index], target.strides[index]);
}

/**
 * As `axis`. The objects of that function live on in plans, so V8 learns to allocate them among its old ones, which takes
 * longer than a tiny move.
 */
function briefAxis(count: number, source: number, target: number): Axis {
  return { count, strides: [source, target], source, target, lookup: undefined };
}

/** How many axes lie outside the longest run of elements that is contiguous in both views. */
export function axesAroundRun(source: Strided, target: Strided): number {
  const { lengths } = source;
  let rank = lengths.length;
  for (let count = 1; rank > 0; count *= lengths[--rank]) {
    const continues =
      source.strides[rank - 1] === count * source.element.bytes &&
      target.strides[rank - 1] === count * target.element.bytes;
    if (!continues && lengths[rank - 1] > 1) break;
  }
  return rank;
}
