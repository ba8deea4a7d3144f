// The array that a window, or the rows of an index list, are read into or written from.
import { checkArray } from "../../describe/check-array.js";
import { type AnyMosaic, type AnyShaped, isMosaic, partsOf } from "../../describe/shaped.js";
import { type StridedView, denseLike, freshView } from "../../describe/view.js";
import { elementCount, reshapedStrides } from "../../form/strides.js";
import { Spare } from "../../move/spare.js";

/** The array that `into` names, or else a fresh one. */
export function checkInto(caller: string, into: unknown, base: AnyShaped, lengths: readonly number[]): AnyShaped {
  if (into === undefined) return freshView(caller, base.dtype, lengths);
  const array = checkArray(caller, "into", into, { lengths, like: base });
  array.checkWritable(caller, "into");
  return array;
}

/**
 * Checks that the `base` of a slice function is attached, and writable if it `isTarget`. Of a mosaic it looks only at
 * the boxes that are `used`, so that a call's time follows what it selects.
 */
export function checkBase(caller: string, base: AnyShaped, used: readonly AnyShaped[], isTarget: boolean): void {
  for (const array of isMosaic(base) ? [emptyBox(base), ...used] : [base]) {
    if (isTarget) array.checkWritable(caller, "base");
    array.checkAttached(caller, "base");
  }
}

/** A box with no parts. Its `checkWritable` still refuses a mosaic that was made with a constant or by `pad`. */
function emptyBox(mosaic: AnyMosaic): AnyMosaic {
  const zeros = mosaic.lengths.map(() => 0);
  return mosaic.box(zeros, zeros);
}

/**
 * The array reshaped to `lengths`, in which the axes of an index array are merged into one. Undefined for a mosaic, or
 * if that would need a copy.
 */
export function reshapedView(array: AnyShaped, lengths: readonly number[]): StridedView | undefined {
  if (isMosaic(array)) return undefined;
  if (lengths.length === array.lengths.length) return array;
  const strides = reshapedStrides(array, lengths, array.element.bytes);
  return strides && array.withGeometry({ at: array.at, lengths, strides });
}

/** Lends `work` room for the elements of `like`, without gaps and under these lengths. It must use `executor.now`. */
export function withDense(
  caller: string,
  like: AnyShaped,
  lengths: readonly number[],
  work: (dense: StridedView) => void,
): void {
  const { element } = like;
  const near = [partsOf(like)[0].view.backing];
  new Spare().lend(caller, near, elementCount(lengths) * element.bytes, (room, at) =>
    work(denseLike({ element, bigEndian: false, lengths }, room, at)),
  );
}
