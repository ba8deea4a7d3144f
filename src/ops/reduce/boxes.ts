// Cuts a shape into boxes, and lays boxes out, in the memory order of some strides.
import type { DTypeInfo } from "../../core/dtypes.js";
import { elementCount } from "../../form/strides.js";
import { StridedView } from "../../describe/view.js";
import type { Backing } from "../../memory/backing.js";

/** The axes that are longer than 1, from the shortest stride up. A stride of 0 counts as the longest. */
export function memoryOrder(lengths: readonly number[], strides: readonly number[]): number[] {
  const order: number[] = [];
  const pace = (axis: number): number => Math.abs(strides[axis]) || Infinity;
  for (let axis = lengths.length - 1; axis >= 0; axis--) {
    if (lengths[axis] === 1) continue;
    let place = order.length;
    for (; place > 0 && pace(order[place - 1]) > pace(axis); place--) order[place] = order[place - 1];
    order[place] = axis;
  }
  return order;
}

/** Covers a shape that is not empty with boxes of at most `most` elements. `corner` changes after each visit. */
export function forEachBox(
  lengths: readonly number[],
  strides: readonly number[],
  most: number,
  visit: (corner: readonly number[], lengths: readonly number[]) => void,
): void {
  const corner = lengths.map(() => 0);
  if (elementCount(lengths) <= most) return visit(corner, lengths);
  const order = memoryOrder(lengths, strides);
  const steps = [...lengths];
  for (const axis of order) {
    // Divide the axis evenly, in whole vectors, so that the last box is not a short remainder.
    steps[axis] = Math.min(
      most,
      VECTOR_ELEMENTS * Math.ceil(lengths[axis] / Math.ceil(lengths[axis] / most) / VECTOR_ELEMENTS),
      lengths[axis],
    );
    most = Math.floor(most / steps[axis]);
  }
  for (let next = 0; next < order.length;) {
    visit(
      corner,
      steps.map((step, axis) => Math.min(step, lengths[axis] - corner[axis])),
    );
    for (next = 0; next < order.length && (corner[order[next]] += steps[order[next]]) >= lengths[order[next]]; next++)
      corner[order[next]] = 0;
  }
}

/** So many elements of any dtype are whole vectors. */
const VECTOR_ELEMENTS = 16;

/** A view without gaps, from `start` on, whose axes have the order and direction of `like`. One of length 1 has stride 0. */
export function denseAs(
  like: readonly number[],
  lengths: readonly number[],
  element: DTypeInfo,
  backing: Backing,
  start: number,
): StridedView {
  const strides = lengths.map(() => 0);
  let stride = element.bytes;
  for (const axis of memoryOrder(lengths, like)) {
    strides[axis] = like[axis] < 0 ? -stride : stride;
    if (like[axis] < 0) start += (lengths[axis] - 1) * stride;
    stride *= lengths[axis];
  }
  return new StridedView({ backing, element, bigEndian: false, readOnly: false }, start, lengths, strides);
}
