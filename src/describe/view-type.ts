import type { ArrayOf, DType } from "../core/dtypes.js";
import type { ByteOrder, Integers, Order } from "../core/types.js";
import type { Region } from "./region.js";
import type { Scalar } from "./scalars.js";
import type { SliceAxis } from "./selections.js";

/** Lists in lists, with one level for each axis. */
export type Nested<T> = T | Nested<T>[];

/** What views and mosaics have in common. */
export interface ArrayValue<D extends DType> extends Region {
  /** The type of its elements. */
  readonly dtype: D;
  /** The length of each axis. */
  readonly shape: readonly number[];
  /** The product of its shape. */
  readonly elementCount: number;
  /** Reads one element. OUT_OF_BOUNDS for an index that is negative or too large. */
  get(...index: number[]): Scalar<D>;
  /** Copies the elements to a new array, in the host's byte order. LIMIT over 4 GiB. */
  toTypedArray(options?: { order?: Order }): ArrayOf<D>;
  /** Copies the elements to nested Arrays, as NumPy's `tolist` does. LIMIT past 2^24 elements. */
  toArray(): Nested<Scalar<D>>;
  /** `toArray()`, with 64-bit integers as decimal strings. */
  toJSON(): unknown;
  /** Along the first axis: elements where there is one axis, and else views or mosaics. INVALID_ARGUMENT with no axis. */
  [Symbol.iterator](): Iterator<unknown>;
  /**
   * The kind, dtype and shape, then the values with long axes cut short, as in `View int16 [2, 2] [[1, 2], [3, 4]]`.
   * `console.log` prints this in Node, Deno and Bun. It never throws.
   */
  toString(): string;
}

/** A view as plain data, which `postMessage` can send and `viewOf` takes back. */
export interface PlainView<D extends DType = DType> {
  buffer: ArrayBufferLike;
  dtype: D;
  shape: number[];
  byteStrides: number[];
  byteOffset: number;
  byteOrder: ByteOrder;
}

/**
 * A strided array over memory that it does not own. As a region, it is its elements in row-major order of its indices,
 * whatever its strides (`transpose()` gives Fortran's order). Indices count from 0 everywhere but in `section`. As a
 * target, a view with stride 0 on an axis longer than 1 is INVALID_ARGUMENT.
 *
 * The methods that return a view move no data.
 */
export interface View<D extends DType = DType> extends ArrayValue<D> {
  /** The buffer that it lies in. */
  readonly buffer: ArrayBufferLike;
  /** Where the first element lies in `buffer`, as for a typed array: `view(v.buffer, …)` rebuilds `v`. */
  readonly byteOffset: number;
  /** The byte order of its elements in memory. */
  readonly byteOrder: ByteOrder;
  /** The signed bytes from one index to the next, on each axis. */
  readonly byteStrides: readonly number[];
  /** The number that `section` gives the first index of each axis. */
  readonly lowerBounds: readonly number[];
  /** From its lowest byte to its highest, gaps included. */
  readonly byteSpan: number;
  /** NumPy's rule; "C" by default. */
  isContiguous(order?: Order): boolean;

  /**
   * NumPy's basic indexing: null keeps an axis, and a number drops it (OUT_OF_BOUNDS if there is no such index).
   * An axis may be in NumPy's notation, as in ":3", "1:-1" or "::-2", and one "..." stands for the axes not named.
   * Like the four methods after `section`, it resets lower bounds to 0.
   */
  slice(...axes: SliceAxis[]): View<D>;
  /** Fortran's: inclusive [first, last, step], counted from the lower bounds, which become 1. OUT_OF_BOUNDS past them. */
  section(...axes: (readonly [number, number, number?] | number | null)[]): View<D>;
  /** With the axes in a list. */
  transpose(axes: Integers): View<D>;
  /** Axis i of the result is `axes[i]`; with no axes, reverses them. INVALID_ARGUMENT unless each is named once. */
  transpose(...axes: number[]): View<D>;
  /** With the axes in a list. */
  flip(axes: Integers): View<D>;
  /** Reverses the indices of the given axes, or with none of all. INVALID_ARGUMENT if one is named twice. */
  flip(...axes: number[]): View<D>;
  /** One length may be -1. SIZE_MISMATCH for another element count, and INVALID_ARGUMENT where it would need a copy. */
  reshape(shape: Integers): View<D>;
  /** Repeats axes of length 1 and adds axes in front, as NumPy does; else SIZE_MISMATCH. */
  broadcastTo(shape: Integers): View<D>;

  /** Writes one element. A float is rounded; an integer that its dtype cannot hold is INVALID_ARGUMENT. */
  set(index: readonly number[], value: Scalar<D>): void;
  /**
   * The same memory, with no copy. The view must be row-major, without gaps, aligned and little-endian (UNSUPPORTED), as
   * every fresh result is.
   */
  asTypedArray(): ArrayOf<D>;
  /** The same in another class for its dtype: Uint8ClampedArray or Float16Array (TYPE_MISMATCH). */
  asTypedArray<T>(Type: new (buffer: ArrayBufferLike, byteOffset: number, length: number) => T): T;
  /**
   * For `postMessage`. `buffer` is the view's own if that is shared or the view spans all of it, and else a copy of just
   * the elements.
   */
  toPlain(): PlainView<D>;
}
