// Moves a window that is not empty. On each axis it is a head, whole laps of the ring, and a tail; most have only a head.
import type { StridedView } from "../../describe/view.js";
import { type Form, loop, run } from "../../plan/form.js";
import { type Located, located, move } from "../../run/move.js";
import { moveReadFirst } from "../../run/read-first.js";
import { copyPart, mayShareBytes, standIn, swapBetween } from "./parts.js";

export function readWindow(caller: string, base: StridedView, starts: readonly number[], into: StridedView): void {
  if (!wraps(base, starts, into)) moveReadFirst(caller, windowOf(base, starts, into), into.locate(into.byteOrder));
  else if (mayShareBytes(base, into)) {
    const spare = standIn(caller, into, base);
    forEachPiece(base, starts, spare, move);
    copyPart(spare, into);
  } else forEachPiece(base, starts, into, (window, part) => move(window, part, true));
}

export function writeWindow(caller: string, base: StridedView, starts: readonly number[], update: StridedView): void {
  if (!wraps(base, starts, update)) {
    moveReadFirst(caller, update.locate(update.byteOrder), windowOf(base, starts, update));
    return;
  }
  const [kept, keptStarts] = lastLap(base, starts, update);
  const source = mayShareBytes(base, kept) ? standIn(caller, kept, base) : kept;
  if (source !== kept) copyPart(kept, source);
  forEachPiece(base, keptStarts, source, (window, part) => move(part, window, source === kept));
}

function wraps(base: StridedView, starts: readonly number[], part: StridedView): boolean {
  for (let axis = 0; axis < starts.length; axis++)
    if (part.lengths[axis] > base.lengths[axis] - starts[axis]) return true;
  return false;
}

/** A window that does not wrap, in the part's byte order. Its form does not depend on the starts, so nor does its plan. */
function windowOf(base: StridedView, starts: readonly number[], part: StridedView): Located {
  let at = base.at;
  let form: Form = run(base.element.bytes, swapBetween(base, part));
  for (let axis = starts.length - 1; axis >= 0; axis--) {
    at += starts[axis] * base.strides[axis];
    form = loop(part.lengths[axis], base.strides[axis], form);
  }
  return located(base.backing, at, form);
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
  visit: (window: Located, part: Located) => void,
): void {
  function split(axis: number, baseAt: number, inBase: Form, partAt: number, inPart: Form): void {
    if (axis < 0) {
      visit(located(base.backing, baseAt, inBase), located(part.backing, partAt, inPart));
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
