// The arithmetic of strided arrays. Strides are signed bytes.
import type { DTypeInfo } from "../core/dtypes.js";
import type { Order } from "../core/types.js";
import { type Form, loop, run } from "./form.js";

/** Where a view's elements lie: `at` is the address of the one whose indices are all 0. */
export interface Geometry {
  readonly at: number;
  readonly lengths: readonly number[];
  readonly strides: readonly number[];
}

export function elementCount(lengths: readonly number[]): number {
  let count = 1;
  for (let axis = 0; axis < lengths.length; axis++) {
    if (lengths[axis] === 0) return 0;
    count *= lengths[axis];
  }
  return count;
}

/** The elements in row-major order. With `swapped`, the words of each are reversed. */
export function stridedForm({ lengths, strides }: Geometry, element: DTypeInfo, swapped: boolean): Form {
  let form: Form = run(element.bytes, swapped ? element.wordBytes : 1);
  for (let axis = lengths.length - 1; axis >= 0; axis--) form = loop(lengths[axis], strides[axis], form);
  return form;
}

/** The strides of an array without gaps. An empty axis counts as 1, so that no stride is 0. */
export function denseStrides(lengths: readonly number[], elementBytes: number, order: Order): number[] {
  const strides = new Array<number>(lengths.length);
  for (let i = 0, stride = elementBytes; i < lengths.length; i++) {
    const axis = order === "F" ? i : lengths.length - 1 - i;
    strides[axis] = stride;
    stride *= lengths[axis] || 1;
  }
  return strides;
}

/** NumPy's rule: an empty array is dense, and axes of length 1 do not count. */
export function isDense({ lengths, strides }: Geometry, elementBytes: number, order: Order): boolean {
  const dense = denseStrides(lengths, elementBytes, order);
  return lengths.includes(0) || lengths.every((length, axis) => length === 1 || strides[axis] === dense[axis]);
}

/** The elements lie in [low, high). The array is not empty. */
export function addressRange({ at, lengths, strides }: Geometry, elementBytes: number): [low: number, high: number] {
  let low = at;
  let high = at + elementBytes;
  for (let axis = 0; axis < lengths.length; axis++) {
    const reach = (lengths[axis] - 1) * strides[axis];
    if (reach < 0) low += reach;
    else high += reach;
  }
  return [low, high];
}

/** The strides that give the same elements, in row-major order, under other lengths; undefined if there are none. */
export function reshapedStrides(
  { lengths, strides }: Geometry,
  wanted: readonly number[],
  elementBytes: number,
): number[] | undefined {
  if (elementCount(wanted) <= 1) return denseStrides(wanted, elementBytes, "C");
  const result = new Array<number>(wanted.length);
  // From the innermost axis out, `left` elements, `stride` apart, are still to be given to new axes.
  let old = lengths.length;
  let left = 1;
  let stride = elementBytes;
  for (let axis = wanted.length - 1; axis >= 0; axis--) {
    while (left % wanted[axis] !== 0) {
      if (lengths[--old] === 1) continue;
      if (left === 1) stride = strides[old];
      else if (strides[old] !== left * stride) return undefined;
      left *= lengths[old];
    }
    result[axis] = stride;
    stride *= wanted[axis];
    left /= wanted[axis];
  }
  return result;
}

/** NumPy's broadcasting; undefined if the lengths do not fit. */
export function broadcastStrides({ lengths, strides }: Geometry, wanted: readonly number[]): number[] | undefined {
  const added = wanted.length - lengths.length;
  if (added < 0 || lengths.some((length, axis) => length !== 1 && length !== wanted[added + axis])) return undefined;
  return wanted.map((length, axis) => (axis >= added && lengths[axis - added] === length ? strides[axis - added] : 0));
}

/** As `list.with`, which is several times slower in Node 20. Even `slice` is slower than a loop on a few numbers. */
export function changed(list: readonly number[], index: number, value: number): number[] {
  const copy = new Array<number>(list.length);
  for (let i = 0; i < copy.length; i++) copy[i] = i === index ? value : list[i];
  return copy;
}

/** As `list.toSpliced(index, 0, value)`, which is ten times slower. */
export function inserted(list: readonly number[], index: number, value: number): number[] {
  const copy = new Array<number>(list.length + 1);
  for (let i = 0; i < copy.length; i++) copy[i] = i < index ? list[i] : i > index ? list[i - 1] : value;
  return copy;
}

/** As `new Array(length).fill(value)`, which is several times slower on a few numbers. */
export function filled(length: number, value: number): number[] {
  const list = new Array<number>(length);
  for (let i = 0; i < length; i++) list[i] = value;
  return list;
}
