// Moves a window that is not empty. On each axis it is a head, whole laps of the ring, and a tail; most have only a head.
import type { Geometry } from "../../form/strides.js";
import { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { moveView } from "../../move/views.js";
import { copyView, mayShareBytes, withCopy } from "../copy-view.js";
import { copyPart, withSpare } from "./parts.js";

export function readWindow(
  executor: Executor,
  caller: string,
  base: StridedView,
  starts: readonly number[],
  into: StridedView,
): void {
  if (!wraps(base, starts, into)) copyView(executor, caller, windowOf(base, starts, into), into);
  else if (!mayShareBytes(base, into))
    forEachPiece(base, starts, into, (window, part) => moveView(executor, window, part));
  else
    withSpare(caller, into, base, into.lengths, (spare) => {
      forEachPiece(base, starts, spare, (window, part) => moveView(executor.now, window, part));
      copyPart(executor, spare, into);
    });
}

export function writeWindow(
  executor: Executor,
  caller: string,
  base: StridedView,
  starts: readonly number[],
  update: StridedView,
): void {
  if (!wraps(base, starts, update)) return copyView(executor, caller, update, windowOf(base, starts, update));
  const [kept, keptStarts] = lastLap(base, starts, update);
  if (!mayShareBytes(base, kept))
    forEachPiece(base, keptStarts, kept, (window, part) => moveView(executor, part, window));
  else
    withCopy(executor, caller, kept, base, undefined, (copy) =>
      forEachPiece(base, keptStarts, copy, (window, part) => moveView(executor.now, part, window)),
    );
}

function wraps(base: StridedView, starts: readonly number[], part: StridedView): boolean {
  for (let axis = 0; axis < starts.length; axis++)
    if (part.lengths[axis] > base.lengths[axis] - starts[axis]) return true;
  return false;
}

/** A window that does not wrap. */
function windowOf(base: StridedView, starts: readonly number[], { lengths }: StridedView): StridedView {
  let { at } = base;
  for (let axis = 0; axis < starts.length; axis++) at += starts[axis] * base.strides[axis];
  return new StridedView(base, at, lengths, base.strides);
}

/** What no later lap overwrites of an update, and where that starts. */
function lastLap(base: StridedView, starts: readonly number[], update: StridedView): [StridedView, number[]] {
  const [lengths, keptStarts] = [update.lengths.slice(), starts.slice()];
  let { at } = update;
  for (let axis = 0; axis < starts.length; axis++) {
    const ring = base.lengths[axis];
    const lost = lengths[axis] - ring;
    if (lost <= 0) continue;
    at += lost * update.strides[axis];
    keptStarts[axis] = (starts[axis] + (lost % ring)) % ring;
    lengths[axis] = ring;
  }
  return [update.withGeometry({ at, lengths, strides: update.strides }), keptStarts];
}

function forEachPiece(
  base: StridedView,
  starts: readonly number[],
  part: StridedView,
  visit: (window: StridedView, part: StridedView) => void,
): void {
  /** The two have the axes after `axis`, each as laps and the places in a lap. */
  function split(axis: number, window: Geometry, piece: Geometry): void {
    if (axis < 0) return visit(base.withGeometry(window), part.withGeometry(piece));
    const ring = base.lengths[axis];
    const size = part.lengths[axis];
    const [baseStride, partStride] = [base.strides[axis], part.strides[axis]];
    for (let done = 0, start = starts[axis]; done < size; start = 0) {
      const length = Math.min(ring - start, size - done);
      const laps = start ? 1 : Math.floor((size - done) / length);
      const lengths = [laps, length, ...window.lengths];
      split(
        axis - 1,
        { at: window.at + start * baseStride, lengths, strides: [0, baseStride, ...window.strides] },
        { at: piece.at + done * partStride, lengths, strides: [length * partStride, partStride, ...piece.strides] },
      );
      done += laps * length;
    }
  }
  split(starts.length - 1, { at: base.at, lengths: [], strides: [] }, { at: part.at, lengths: [], strides: [] });
}
