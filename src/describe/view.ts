import type { ListLike } from "../core/checks.js";
import { DTYPES, type DType, type DTypeInfo, arrayOver, freshArray } from "../core/dtypes.js";
import { fail, show } from "../core/errors.js";
import type { Integers, Order } from "../core/types.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { type Geometry, addressRange, denseStrides, elementCount, isDense } from "../form/strides.js";
import { Backing } from "../memory/backing.js";
import { type MovableView, copyApart } from "../move/move.js";
import { Patch } from "./region.js";

/** What a view hands on to those made from it. */
export interface Elements {
  readonly backing: Backing;
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  /** Another library lent the memory for reading only. */
  readonly readOnly: boolean;
}

/** It lies in the description, since a private field in each handle would make every new view a fifth slower. */
export interface Shown {
  shape?: readonly number[];
  byteStrides?: readonly number[];
}

/**
 * Invariants, which whoever constructs one has checked: at most 32 axes, a size that is a safe integer, and every
 * element inside the backing. The lists are never changed, and users see only a `ViewHandle`.
 */
export class StridedView<D extends DType = DType> extends Patch implements Elements, MovableView, ListLike {
  readonly backing: Backing;
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
  readonly readOnly: boolean;
  readonly bare = false;
  readonly at: number;
  readonly lengths: readonly number[];
  readonly strides: readonly number[];
  /** Undefined if all are 0. */
  readonly lowerBounds: readonly number[] | undefined;
  /** What the user holds, if this view has been given out. */
  handle: object | undefined;
  /** The frozen copies of its lists that the user has been given. */
  shown: Shown | undefined;

  constructor(
    elements: Elements,
    at: number,
    lengths: readonly number[],
    strides: readonly number[],
    lowerBounds?: readonly number[],
  ) {
    super();
    this.backing = elements.backing;
    this.element = elements.element;
    this.bigEndian = elements.bigEndian;
    this.readOnly = elements.readOnly;
    this.at = at;
    this.lengths = lengths;
    this.strides = strides;
    this.lowerBounds = lowerBounds;
    this.handle = undefined;
    this.shown = undefined;
  }

  get buffer(): ArrayBufferLike {
    return this.backing.buffer;
  }

  get byteOffset(): number {
    return this.backing.origin + this.at;
  }

  get byteLength(): number {
    return elementCount(this.lengths) * this.element.bytes;
  }

  get dtype(): D {
    return this.element.name as D;
  }

  get byteSpan(): number {
    const [low, high] = addressRange(this, this.element.bytes);
    return this.byteLength && high - low;
  }

  /** Whether a typed array over the same memory has its elements in row-major order. */
  get isTypedArray(): boolean {
    const { bytes, wordBytes } = this.element;
    return isDense(this, bytes, "C") && this.byteOffset % wordBytes === 0 && !(this.bigEndian && wordBytes > 1);
  }

  checkWritable(caller: string, name: string): void {
    if (this.readOnly)
      fail("INVALID_ARGUMENT", caller, `\`${name}\` must be writable, got a view of a read-only buffer`);
    checkNotBroadcast(caller, name, this);
  }

  /**
   * A view of the same memory with another geometry, which the caller has checked. An empty result keeps this view's
   * address, which is known to lie in the backing.
   */
  withGeometry({ at, lengths, strides }: Geometry, lowerBounds?: readonly number[]): StridedView<D> {
    return new StridedView(this, elementCount(lengths) ? at : this.at, lengths, strides, lowerBounds);
  }

  relocated(backing: Backing, at: number, strides: readonly number[]): this {
    const { element, bigEndian, readOnly } = this;
    return new StridedView({ backing, element, bigEndian, readOnly }, at, this.lengths, strides) as this;
  }

  asList(caller: string, name: string): Integers {
    checkIsList(caller, name, this);
    this.checkAttached(caller, name);
    const view = this.isTypedArray ? this : freshView(caller, this.dtype, this.lengths);
    if (view !== this) copyApart(CALLING_THREAD, this, view);
    return arrayOver(this.dtype, view.buffer, view.byteOffset, this.lengths[0]);
  }
}

/** A new list of the number that `section` gives the first index of each axis. */
export function lowerBoundsOf({ lowerBounds, lengths }: StridedView): number[] {
  return lengths.map((_, axis) => lowerBounds?.[axis] ?? 0);
}

export function checkNotBroadcast(caller: string, name: string, { lengths, strides }: Geometry): void {
  for (let axis = 0; axis < lengths.length; axis++)
    if (strides[axis] === 0 && lengths[axis] > 1)
      fail(
        "INVALID_ARGUMENT",
        caller,
        `\`${name}\` must not be broadcast, got stride 0 on axis ${axis} of shape ${show(lengths)}`,
      );
}

/** A view or a mosaic serves as a list if it has one axis of integers. */
export function checkIsList(
  caller: string,
  name: string,
  { lengths, dtype }: Pick<StridedView, "lengths" | "dtype">,
): void {
  if (lengths.length !== 1 || !dtype.includes("int"))
    fail(
      "INVALID_ARGUMENT",
      caller,
      `\`${name}\` must be a view of integers with one axis, got one of ${dtype} with the shape ${show(lengths)}`,
    );
}

/** The same kind of elements without gaps, in row-major order from `at` in `backing`. */
export function denseLike<D extends DType>(
  { element, bigEndian, lengths }: Pick<StridedView<D>, "element" | "bigEndian" | "lengths">,
  backing: Backing,
  at: number,
): StridedView<D> {
  const strides = denseStrides(lengths, element.bytes, "C");
  return new StridedView({ backing, element, bigEndian, readOnly: false }, at, lengths, strides);
}

/** A view of a new, zeroed array. LIMIT over 4 GiB. */
export function freshView<D extends DType>(
  caller: string,
  dtype: D,
  lengths: readonly number[],
  order: Order = "C",
): StridedView<D> {
  const element = DTYPES[dtype];
  const backing = Backing.over(freshArray(caller, dtype, elementCount(lengths)));
  return new StridedView(
    { backing, element, bigEndian: false, readOnly: false },
    0,
    lengths,
    denseStrides(lengths, element.bytes, order),
  );
}
