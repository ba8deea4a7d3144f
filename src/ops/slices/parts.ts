// A part is the view that a window, or the rows of an index list, are read into or written from.
import type { DType } from "../../core/dtypes.js";
import { denseStrides, elementCount } from "../../describe/strides.js";
import { StridedView, checkLike, freshView } from "../../describe/view.js";
import { move } from "../../run/move.js";
import { overlap } from "../../run/pieces.js";
import { Spare } from "../../run/read-first.js";

/** The view that `into` names, or else a fresh one. */
export function checkInto<D extends DType>(
  caller: string,
  into: unknown,
  base: StridedView<D>,
  lengths: readonly number[],
): StridedView<D> {
  if (into === undefined) return freshView(caller, base.dtype, lengths);
  const part = checkLike(caller, "into", into, base, lengths) as StridedView<D>;
  part.checkWritable(caller, "into");
  return part;
}

/** The width of the words to reverse between two views of one dtype, or 1. */
export function swapBetween(a: StridedView, b: StridedView): number {
  return a.bigEndian === b.bigEndian ? 1 : a.element.wordBytes;
}

export function mayShareBytes(a: StridedView, b: StridedView): boolean {
  return a.buffer === b.buffer && overlap(a.locate("little"), b.locate("little"));
}

/** Dense room for a part on its way to or from the base. It may lie in scratch, so no plan over it may be deferred. */
export function standIn(caller: string, part: StridedView, base: StridedView, lengths = part.lengths): StridedView {
  const { element, bigEndian } = part;
  const { backing, at } = new Spare().near(caller, part.backing, base.backing, elementCount(lengths) * element.bytes);
  const strides = denseStrides(lengths, element.bytes, "C");
  return new StridedView({ backing, element, bigEndian, readOnly: false }, at, lengths, strides);
}

/** Between a part and its stand-in. */
export function copyPart(source: StridedView, target: StridedView): void {
  move(source.locate(source.byteOrder), target.locate(source.byteOrder));
}
