// Merges the planes of "argmin" and "argmax", which decide together and so cannot merge one by one.
import { type StridedView, freshView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { addressRange, elementCount } from "../../form/strides.js";
import { type Bests, mergeBests } from "../../kernels/reduce/best.js";
import { copyApart } from "../../move/move.js";
import { denseAs } from "./boxes.js";

/** Merges `found` into `kept`. All the planes have one shape, and are those of `Bests`. */
export function mergePlaces(executor: Executor, found: readonly StridedView[], kept: readonly StridedView[]): void {
  const like = kept[0].strides;
  const [theirs, ours] = [found, kept].map((planes) =>
    areDenseAs(like, planes) ? planes : denseCopies(executor, like, planes),
  );
  mergeBests(asBests(theirs), asBests(ours), elementCount(kept[0].lengths), kept.length === 3);
  if (ours !== kept) ours.forEach((plane, i) => copyApart(executor, plane, kept[i]));
}

/** Whether the planes lie in one backing, each as `denseAs` would lay it out. They are then evenly apart. */
function areDenseAs(
  like: readonly number[],
  [{ backing, element, lengths, strides }, next]: readonly StridedView[],
): boolean {
  const wanted = denseAs(like, lengths, element, backing, 0).strides;
  return next.backing === backing && lengths.every((length, axis) => length === 1 || strides[axis] === wanted[axis]);
}

function denseCopies(executor: Executor, like: readonly number[], planes: readonly StridedView[]): StridedView[] {
  const { lengths, byteLength, element } = planes[0];
  const { backing } = freshView("reduce", "float64", [planes.length, elementCount(lengths)]);
  return planes.map((plane, i) => {
    const copy = denseAs(like, lengths, element, backing, i * byteLength);
    copyApart(executor, plane, copy);
    return copy;
  });
}

function asBests([places, values]: readonly StridedView[]): Bests {
  return {
    numbers: places.backing.float64,
    first: (addressRange(places, 8)[0] / 8) | 0,
    apart: ((values.at - places.at) / 8) | 0,
  };
}
