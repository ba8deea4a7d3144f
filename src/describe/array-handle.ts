// What the handles of views and mosaics have in common: a shape, a dtype, and their elements as JavaScript values.
import { checkChoice, checkOptions } from "../core/checks.js";
import { type ArrayOf, type DType, arrayOver } from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import { ORDERS, type Order } from "../core/types.js";
import { elementCount } from "../form/strides.js";
import { regionBrand } from "./region.js";
import { type Scalar, readScalar } from "./scalars.js";
import type { SliceAxis } from "./selections.js";
import type { AnyShaped } from "./shaped.js";
import { listedCount, valuesAsText } from "./text.js";
import type { ArrayValue, Nested } from "./view-type.js";
import { type StridedView, freshView } from "./view.js";

/** Nested Arrays take some 10 to 50 bytes for each element. */
const MOST_LISTED_ELEMENTS = 2 ** 24;

export abstract class ArrayHandle<D extends DType, Inner extends AnyShaped<D>>
  extends Handle<Inner>
  implements ArrayValue<D>
{
  declare readonly [regionBrand]: true;

  constructor(array: Inner) {
    super(array);
    array.handle = this;
  }

  abstract slice(...axes: SliceAxis[]): unknown;
  abstract get(...index: number[]): Scalar<D>;
  /** Copies the elements, which are attached, to a new view of their shape. */
  protected abstract copyTo(caller: string, fresh: StridedView): void;

  get dtype(): D {
    return Handle.open(this).dtype;
  }

  get shape(): readonly number[] {
    const array = Handle.open(this);
    return ((array.shown ??= {}).shape ??= Object.freeze([...array.lengths]));
  }

  get byteLength(): number {
    return Handle.open(this).byteLength;
  }

  get elementCount(): number {
    return elementCount(Handle.open(this).lengths);
  }

  toTypedArray(options?: { order?: Order }): ArrayOf<D> {
    const caller = `${this[Symbol.toStringTag]}.toTypedArray`;
    const order = checkChoice(caller, "order", checkOptions(caller, options, ["order"]).order, ORDERS, "C");
    return arrayOver(this.dtype, this.#copy(caller, order).buffer as ArrayBuffer, 0, this.elementCount);
  }

  toArray(): Nested<Scalar<D>> {
    return this.#listed(`${this[Symbol.toStringTag]}.toArray`, (value) => value) as Nested<Scalar<D>>;
  }

  toJSON(): unknown {
    return this.#listed(`${this[Symbol.toStringTag]}.toJSON`, (value) =>
      typeof value === "bigint" ? String(value) : value,
    );
  }

  [Symbol.iterator](): Iterator<unknown> {
    const { lengths } = Handle.open(this);
    if (lengths.length === 0)
      fail("INVALID_ARGUMENT", this[Symbol.toStringTag], "iterating needs an axis, and the shape is []; use `get()`");
    return this.#items(lengths);
  }

  *#items(lengths: readonly number[]): Generator<unknown> {
    for (let i = 0; i < lengths[0]; i++) yield lengths.length === 1 ? this.get(i) : this.slice(i);
  }

  override toString(): string {
    const { element, lengths } = Handle.open(this);
    const heading = `${this[Symbol.toStringTag]} ${element.name} ${show(lengths)}`;
    try {
      return `${heading} ${valuesAsText(lengths, element, (index) => this.get(...index))}`;
    } catch {
      return `${heading} (detached)`;
    }
  }

  #copy(caller: string, order: Order): StridedView {
    const array = Handle.open(this);
    array.checkAttached(caller, "this");
    const fresh = freshView(caller, array.dtype, array.lengths, order);
    this.copyTo(caller, fresh);
    return fresh;
  }

  #listed(caller: string, change: (value: Scalar<DType>) => unknown): unknown {
    const { element, lengths } = Handle.open(this);
    if (listedCount(lengths) > MOST_LISTED_ELEMENTS)
      fail(
        "LIMIT",
        caller,
        `an Array may get at most 2^24 elements, got the shape ${show(lengths)}; use \`toTypedArray\``,
      );
    const { bytes } = this.#copy(caller, "C").backing;
    let at = -element.bytes;
    function list(axis: number): unknown {
      if (axis === lengths.length) return change(readScalar(bytes, (at += element.bytes), element.name, false));
      const items = [];
      for (let i = 0; i < lengths[axis]; i++) items.push(list(axis + 1));
      return items;
    }
    return list(0);
  }
}

/** The argument of `get` or `set` must be a list with an item for each axis. */
export function checkIndexCount(caller: string, index: unknown, rank: number): asserts index is unknown[] {
  if (!Array.isArray(index) || index.length !== rank)
    invalid(caller, "index", `one integer for each of ${rank} axes`, index);
}
