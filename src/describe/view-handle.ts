// A view as users hold it. view-type.ts documents the methods.
import { checkChoice } from "../core/checks.js";
import { type ArrayOf, type DType, type DTypeInfo, freshArray } from "../core/dtypes.js";
import { fail, invalid, show } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import { type ByteOrder, type Integers, ORDERS, type Order } from "../core/types.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { elementCount, isDense } from "../form/strides.js";
import { Backing, keepingOwner, newBacking } from "../memory/backing.js";
import { isShared } from "../memory/wasm.js";
import { copyApart } from "../move/move.js";
import { copiedView, distinctLengths } from "../move/read-first.js";
import { ArrayHandle, checkIndexCount } from "./array-handle.js";
import { broadcast, checkPermutation, flipped, permuted, reshaped } from "./rearrange.js";
import { type Scalar, checkScalar, readScalar, writeScalar } from "./scalars.js";
import { type SliceAxis, checkIndex, sectionPick, selected, sliced } from "./selections.js";
import type { AnyShaped } from "./shaped.js";
import type { PlainView, View } from "./view-type.js";
import { type StridedView, lowerBoundsOf } from "./view.js";

export class ViewHandle<D extends DType = DType> extends ArrayHandle<D, StridedView<D>> implements View<D> {
  get [Symbol.toStringTag](): string {
    return "View";
  }

  get buffer(): ArrayBufferLike {
    return Handle.open(this).buffer;
  }

  get byteOffset(): number {
    return Handle.open(this).byteOffset;
  }

  get byteOrder(): ByteOrder {
    return Handle.open(this).bigEndian ? "big" : "little";
  }

  get byteStrides(): readonly number[] {
    const view = Handle.open(this);
    return ((view.shown ??= {}).byteStrides ??= Object.freeze([...view.strides]));
  }

  get lowerBounds(): readonly number[] {
    return Object.freeze(lowerBoundsOf(Handle.open(this)));
  }

  get byteSpan(): number {
    return Handle.open(this).byteSpan;
  }

  isContiguous(order?: Order): boolean {
    const view = Handle.open(this);
    return isDense(view, view.element.bytes, checkChoice("View.isContiguous", "order", order, ORDERS, "C"));
  }

  slice(...axes: SliceAxis[]): View<D> {
    const view = Handle.open(this);
    return new ViewHandle(view.withGeometry(sliced("View.slice", view, axes)));
  }

  section(...axes: (readonly [number, number, number?] | number | null)[]): View<D> {
    const view = Handle.open(this);
    const lowerBounds = lowerBoundsOf(view);
    const geometry = selected("View.section", view, axes, (caller, given, axis, length) =>
      sectionPick(caller, given, axis, length, lowerBounds[axis]),
    );
    return new ViewHandle(
      view.withGeometry(
        geometry,
        geometry.lengths.map(() => 1),
      ),
    );
  }

  transpose(...axes: number[] | [Integers]): View<D> {
    const view = Handle.open(this);
    return new ViewHandle(
      view.withGeometry(permuted(view, checkPermutation("View.transpose", axes, view.lengths.length))),
    );
  }

  flip(...axes: number[] | [Integers]): View<D> {
    const view = Handle.open(this);
    return new ViewHandle(view.withGeometry(flipped("View.flip", view, axes)));
  }

  reshape(shape: Integers, ...more: unknown[]): View<D> {
    const view = Handle.open(this);
    return new ViewHandle(view.withGeometry(reshaped("View.reshape", view, view.element.bytes, shape, more)));
  }

  broadcastTo(shape: Integers): View<D> {
    const view = Handle.open(this);
    return new ViewHandle(view.withGeometry(broadcast("View.broadcastTo", view, view.element.bytes, shape)));
  }

  get(...index: number[]): Scalar<D> {
    const view = Handle.open(this);
    return readScalar(view.backing.bytes, addressOf("View.get", view, index), view.dtype, view.bigEndian) as Scalar<D>;
  }

  set(index: readonly number[], value: Scalar<D>): void {
    const caller = "View.set";
    const view = Handle.open(this);
    view.checkWritable(caller, "this");
    const words = checkScalar(caller, value, view.dtype);
    writeScalar(view.backing.bytes, addressOf(caller, view, index), view.dtype, view.bigEndian, words);
  }

  asTypedArray(): ArrayOf<D>;
  asTypedArray<T>(Type: new (buffer: ArrayBufferLike, byteOffset: number, length: number) => T): T;
  asTypedArray(given?: unknown): unknown {
    const caller = "View.asTypedArray";
    const view = Handle.open(this);
    const { element, lengths, strides, bigEndian, byteLength } = view;
    const Type = given === undefined ? element.array : checkArrayClass(caller, given, element);
    if (!view.isTypedArray && byteLength > 0)
      fail(
        "UNSUPPORTED",
        caller,
        `the view must be row-major, without gaps, aligned and little-endian, got ${bigEndian ? "big-endian " : ""}${element.name} ` +
          `${show(lengths)} with byteStrides ${show(strides)} at byteOffset ${view.byteOffset}; use \`toTypedArray\``,
      );
    view.checkAttached(caller, "this");
    if (byteLength === 0) return new Type(new ArrayBuffer(0), 0, 0);
    return keepingOwner(new Type(view.buffer, view.byteOffset, byteLength / element.wordBytes), view.backing);
  }

  toPlain(): PlainView<D> {
    const caller = "View.toPlain";
    let view = Handle.open(this);
    view.checkAttached(caller, "this");
    if (!isShared(view.buffer) && view.byteSpan < view.buffer.byteLength) {
      const bytes = elementCount(distinctLengths(view)) * view.element.bytes;
      view = copiedView(CALLING_THREAD, view, Backing.over(freshArray(caller, "uint8", bytes)), 0);
    }
    const { buffer, dtype, lengths, strides, byteOffset } = view;
    return { buffer, dtype, shape: [...lengths], byteStrides: [...strides], byteOffset, byteOrder: this.byteOrder };
  }

  protected copyTo(_caller: string, fresh: StridedView): void {
    copyApart(CALLING_THREAD, Handle.open(this), fresh);
  }
}

/** The handle of an array that a call returns: the user's own if it came from the user, and else a new one. */
export function handleOf<D extends DType>(view: StridedView<D>): View<D>;
export function handleOf(array: AnyShaped): View;
export function handleOf(array: AnyShaped): unknown {
  return array.handle ?? new ViewHandle(array as StridedView);
}

function addressOf(caller: string, view: StridedView, index: unknown): number {
  const { lengths, strides } = view;
  checkIndexCount(caller, index, lengths.length);
  let address = view.at;
  for (let axis = 0; axis < lengths.length; axis++)
    address += checkIndex(caller, axis, index[axis], 0, lengths[axis]) * strides[axis];
  view.checkAttached(caller, "this");
  return address;
}

function checkArrayClass(caller: string, Type: unknown, element: DTypeInfo): DTypeInfo["array"] {
  const isClass = typeof Type === "function" && "BYTES_PER_ELEMENT" in Type;
  if (!isClass) invalid(caller, "Type", "a class of typed array", Type);
  const sample = new (Type as unknown as DTypeInfo["array"])(new ArrayBuffer(0), 0, 0);
  if (!newBacking(caller, "Type", sample).holds(element))
    fail("TYPE_MISMATCH", caller, `\`Type\` must be a class that holds ${element.name}, got that of ${show(sample)}`);
  return Type as unknown as DTypeInfo["array"];
}
