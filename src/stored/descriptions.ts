// Views and regions over a store. They have the checks and the arithmetic of those over memory.
import { checkChoice, checkOptions } from "../core/checks.js";
import { DTYPES, type DType, type DTypeInfo } from "../core/dtypes.js";
import { invalid, show } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import { BYTE_ORDERS, type ByteOrder, type Integers, type Order } from "../core/types.js";
import { type LayoutLike, checkLayout } from "../describe/layout.js";
import { type StridedArray, checkViewOptions } from "../describe/make-view.js";
import { broadcast, checkPermutation, flipped, permuted, reshaped } from "../describe/rearrange.js";
import { checkCopies } from "../describe/region.js";
import { type SliceAxis, sliced } from "../describe/selections.js";
import type { Form, ShiftedForm } from "../form/form.js";
import { type Geometry, stridedForm } from "../form/strides.js";
import { type Store, checkStore } from "./store.js";

/** An ordered sequence of bytes, scattered over a store. */
export interface StoredRegion {
  /** The store that it lies in. */
  readonly store: Store;
  /** The bytes it selects, gaps left out. */
  readonly byteLength: number;
}

/** A strided array in a store. Its methods are those of a `View`, and read nothing. */
export interface StoredView<D extends DType = DType> extends StoredRegion {
  /** The type of its elements. */
  readonly dtype: D;
  /** The length of each axis. */
  readonly shape: readonly number[];
  /** NumPy's basic indexing: null keeps an axis, and a number drops it. */
  slice(...axes: SliceAxis[]): StoredView<D>;
  /** With the axes in a list. */
  transpose(axes: Integers): StoredView<D>;
  /** Axis i of the result is `axes[i]`; with no axes, reverses them. */
  transpose(...axes: number[]): StoredView<D>;
  /** With the axes in a list. */
  flip(axes: Integers): StoredView<D>;
  /** Reverses the indices of the given axes, or with none of all. */
  flip(...axes: number[]): StoredView<D>;
  /** One length may be -1. INVALID_ARGUMENT where it would need a copy. */
  reshape(shape: Integers): StoredView<D>;
  /** Repeats axes of length 1 and adds axes in front, as NumPy does. */
  broadcastTo(shape: Integers): StoredView<D>;
}

/** Where elements lie. With `swapped`, the form reverses the words of each. */
interface StoredElements {
  /** The address of the first byte in packing order. */
  readonly at: number;
  /** The one element type, if there is only one. */
  readonly element: DTypeInfo | undefined;
  form(swapped: boolean): Form;
}

/** Every selected byte lies in the store: whoever constructs one has checked that. */
export class StoredSelection {
  readonly store: Store;
  readonly at: number;
  readonly element: DTypeInfo | undefined;
  readonly bigEndian: boolean;
  readonly bare = false;
  readonly #elements: StoredElements;

  constructor(store: Store, elements: StoredElements, bigEndian: boolean) {
    this.store = store;
    this.at = elements.at;
    this.element = elements.element;
    this.bigEndian = bigEndian;
    this.#elements = elements;
  }

  /** Other elements of the same store, type and byte order. `formOf` gives the same address with and without a swap. */
  static like(
    { store, element, bigEndian }: StoredSelection,
    formOf: (swapped: boolean) => ShiftedForm,
  ): StoredSelection {
    const { form, at } = formOf(false);
    return new StoredSelection(
      store,
      { at, element, form: (swapped) => (swapped ? formOf(true).form : form) },
      bigEndian,
    );
  }

  get byteLength(): number {
    return this.form(false).size;
  }

  form(swapped: boolean): Form {
    return this.#elements.form(swapped);
  }
}

export class StridedSelection extends StoredSelection {
  readonly array: StridedArray;
  readonly lengths: readonly number[];

  constructor(store: Store, array: StridedArray) {
    const { at, element, bigEndian } = array;
    super(store, { at, element, form: (swapped) => stridedForm(array, element, swapped) }, bigEndian);
    this.array = array;
    this.lengths = array.lengths;
  }
}

/** A stored region as users hold it. */
class StoredRegionHandle<Inner extends StoredSelection = StoredSelection>
  extends Handle<Inner>
  implements StoredRegion
{
  get [Symbol.toStringTag](): string {
    return "StoredRegion";
  }

  get store(): Store {
    return Handle.open(this).store;
  }

  get byteLength(): number {
    return Handle.open(this).byteLength;
  }

  override toString(): string {
    return `StoredRegion of ${this.byteLength} bytes of ${Handle.open(this).element?.name ?? "mixed types"}`;
  }
}

class StoredViewHandle<D extends DType> extends StoredRegionHandle<StridedSelection> implements StoredView<D> {
  readonly #array = Handle.open(this).array;
  readonly #shape = Object.freeze([...this.#array.lengths]);

  override get [Symbol.toStringTag](): string {
    return "StoredView";
  }

  get dtype(): D {
    return this.#array.element.name as D;
  }

  get shape(): readonly number[] {
    return this.#shape;
  }

  override toString(): string {
    return `StoredView ${this.dtype} ${show(this.#shape)}`;
  }

  slice(...axes: SliceAxis[]): StoredView<D> {
    return this.#withGeometry(sliced("StoredView.slice", this.#array, axes));
  }

  transpose(...axes: number[] | [Integers]): StoredView<D> {
    return this.#withGeometry(
      permuted(this.#array, checkPermutation("StoredView.transpose", axes, this.#shape.length)),
    );
  }

  flip(...axes: number[] | [Integers]): StoredView<D> {
    return this.#withGeometry(flipped("StoredView.flip", this.#array, axes));
  }

  reshape(shape: Integers, ...more: unknown[]): StoredView<D> {
    return this.#withGeometry(reshaped("StoredView.reshape", this.#array, this.#array.element.bytes, shape, more));
  }

  broadcastTo(shape: Integers): StoredView<D> {
    return this.#withGeometry(broadcast("StoredView.broadcastTo", this.#array, this.#array.element.bytes, shape));
  }

  #withGeometry(geometry: Geometry): StoredView<D> {
    return new StoredViewHandle(new StridedSelection(this.store, { ...this.#array, ...geometry }));
  }
}

const VIEW_OPTIONS = ["shape", "dtype", "order", "strides", "byteStrides", "byteOffset", "byteOrder"] as const;

/**
 * A strided array in a store, with the options and the rules of `view`; the dtype defaults to uint8. Offsets may reach
 * 2^53 - 1. It reads nothing.
 *
 * @example
 * const store = blobStore(new Blob([Float32Array.of(1, 2, 3, 4)]));
 * const matrix = storedView(store, { dtype: "float32", shape: [2, 2] });
 * console.log((await load(matrix.slice(1))).toTypedArray().join()); // 3,4
 */
export function storedView<D extends DType = "uint8">(
  store: Store,
  options?: {
    dtype?: D;
    shape?: Integers;
    order?: Order;
    strides?: Integers;
    byteStrides?: Integers;
    byteOffset?: number;
    byteOrder?: ByteOrder;
  },
): StoredView<NoInfer<D>> {
  const caller = "storedView";
  const given = checkOptions(caller, options, VIEW_OPTIONS);
  const array = checkViewOptions(caller, given, "store", checkStore(caller, store), DTYPES.uint8);
  return new StoredViewHandle(new StridedSelection(store, array));
}

/**
 * Copies of a layout in a store, with the options and the rules of `region`. `byteOrder` is that of the stored
 * elements. Offsets may reach 2^53 - 1. It reads nothing.
 *
 * @example
 * const store = blobStore(new Blob([Uint8Array.of(1, 2, 3, 4)]));
 * const column = storedRegion(store, vector("uint8", { count: 2, stride: 2 }));
 * console.log((await load(column)).join()); // 1,3
 */
export function storedRegion(
  store: Store,
  layout: LayoutLike,
  options?: { count?: number; byteOffset?: number; byteOrder?: ByteOrder },
): StoredRegion {
  const caller = "storedRegion";
  const type = checkLayout(caller, "layout", layout);
  const given = checkOptions(caller, options, ["count", "byteOffset", "byteOrder"]);
  const bigEndian = checkChoice(caller, "byteOrder", given.byteOrder, BYTE_ORDERS, "little") === "big";
  const copies = checkCopies(caller, type, given, "store", checkStore(caller, store));
  return new StoredRegionHandle(new StoredSelection(store, copies, bigEndian));
}

/** The selection that a user's argument is, if it is one. */
export function selectionIn(value: unknown): StoredSelection | undefined {
  return value instanceof StoredRegionHandle ? Handle.open(value as StoredRegionHandle) : undefined;
}

export function checkSelection(caller: string, name: string, value: unknown): StoredSelection {
  return (
    selectionIn(value) ?? invalid(caller, name, "a stored view or region (see `storedView` and `storedRegion`)", value)
  );
}
