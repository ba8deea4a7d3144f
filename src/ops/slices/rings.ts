// Moves a window that is not empty. On each axis it is a head, whole laps of the ring, and a tail; most have only a head.
import type { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { type Piece, move, pieceOf } from "../../exec/move.js";
import { moveReadFirst } from "../../exec/read-first.js";
import { type Form, loop, run } from "../../form/form.js";
import { mayShareBytes } from "../copy-view.js";
import { copyPart, swapBetween, withSpare } from "./parts.js";

export function readWindow(
  executor: Executor,
  caller: string,
  base: StridedView,
  starts: readonly number[],
  into: StridedView,
): void {
  if (!wraps(base, starts, into))
    moveReadFirst(executor, caller, windowOf(base, starts, into), into.piece(into.byteOrder));
  else if (!mayShareBytes(base, into)) forEachPiece(base, starts, into, (window, part) => move(executor, window, part));
  else
    withSpare(caller, into, base, into.lengths, (spare) => {
      forEachPiece(base, starts, spare, (window, part) => move(executor.now, window, part));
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
  if (!wraps(base, starts, update))
    return moveReadFirst(executor, caller, update.piece(update.byteOrder), windowOf(base, starts, update));
  const [kept, keptStarts] = lastLap(base, starts, update);
  if (!mayShareBytes(base, kept)) forEachPiece(base, keptStarts, kept, (window, part) => move(executor, part, window));
  else
    withSpare(caller, kept, base, kept.lengths, (spare) => {
      copyPart(executor, kept, spare);
      forEachPiece(base, keptStarts, spare, (window, part) => move(executor.now, part, window));
    });
}

function wraps(base: StridedView, starts: readonly number[], part: StridedView): boolean {
  for (let axis = 0; axis < starts.length; axis++)
    if (part.lengths[axis] > base.lengths[axis] - starts[axis]) return true;
  return false;
}

/** A window that does not wrap, in the part's byte order. Its form does not depend on the starts, so nor does its plan. */
function windowOf(base: StridedView, starts: readonly number[], part: StridedView): Piece {
  let at = base.at;
  let form: Form = run(base.element.bytes, swapBetween(base, part));
  for (let axis = starts.length - 1; axis >= 0; axis--) {
    at += starts[axis] * base.strides[axis];
    form = loop(part.lengths[axis], base.strides[axis], form);
  }
  return pieceOf(base.backing, at, form);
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
  return [update.part({ at, lengths, strides: update.strides }), keptStarts];
}

function forEachPiece(
  base: StridedView,
  starts: readonly number[],
  part: StridedView,
  visit: (window: Piece, part: Piece) => void,
): void {
  function split(axis: number, baseAt: number, inBase: Form, partAt: number, inPart: Form): void {
    if (axis < 0) {
      visit(pieceOf(base.backing, baseAt, inBase), pieceOf(part.backing, partAt, inPart));
      return;
    }
    const ring = base.lengths[axis];
    const size = part.lengths[axis];
    const [baseStride, partStride] = [base.strides[axis], part.strides[axis]];
    for (let done = 0, start = starts[axis]; done < size; start = 0) {
      const length = Math.min(ring - start, size - done);
      const laps = start ? 1 : Math.floor((size - done) / length);
      split(
        axis - 1,
        baseAt + start * baseStride,
        loop(laps, 0, loop(length, baseStride, inBase)),
        partAt + done * partStride,
        loop(laps * length, partStride, inPart),
      );
      done += laps * length;
    }
  }
  const { bytes } = base.element;
  split(starts.length - 1, base.at, run(bytes, swapBetween(base, part)), part.at, run(bytes));
}
