// What may select along an axis: a list of integers, an integer array of any rank, or a mask.
import { checkList } from "../../core/checks.js";
import { arrayOver, freshArray } from "../../core/dtypes.js";
import { fail, invalid, show } from "../../core/errors.js";
import { shapedIn } from "../../describe/check-array.js";
import { type AnyShaped, copyToFresh } from "../../describe/shaped.js";
import { StridedView, freshView } from "../../describe/view.js";
import { CALLING_THREAD } from "../../exec/executor.js";
import { elementCount } from "../../form/strides.js";
import { trueIndices } from "../../kernels/lists/mask.js";

/** The items of `list` are not checked yet. They are in row-major order. */
export interface IndexArray {
  readonly list: ArrayLike<unknown>;
  readonly shape: readonly number[];
}

/** For an axis of `length`. A mask gives the indices at which it is true. */
export function checkIndexArray(caller: string, name: string, value: unknown, length: number): IndexArray {
  const mask = checkMask(caller, name, value, length);
  const array = shapedIn(value);
  if (mask || !array) {
    const list = mask ? trueIndices(caller, mask) : checkList(caller, name, value);
    return { list, shape: [list.length] };
  }
  const { kind } = array.element;
  if (kind !== "signed" && kind !== "unsigned")
    fail(
      "INVALID_ARGUMENT",
      caller,
      `\`${name}\` must hold integers, or bools on one axis, got ${array.dtype} with the shape ${show(array.lengths)}`,
    );
  return { list: elementsOf(caller, name, array), shape: array.lengths };
}

/** The bytes of a mask for an axis of `length`. Undefined if the value is no mask. */
export function checkMask(caller: string, name: string, value: unknown, length: number): Uint8Array | undefined {
  const array = shapedIn(value);
  const isView = array?.dtype === "bool" && array.lengths.length === 1;
  if (!isView && !(Array.isArray(value) && typeof value[0] === "boolean")) return undefined;
  const count = isView ? array.lengths[0] : (value as unknown[]).length;
  if (count !== length)
    fail(
      "SIZE_MISMATCH",
      caller,
      `the mask \`${name}\` must have one entry for each of ${length} indices, got ${count}`,
    );
  return isView
    ? (elementsOf(caller, name, array) as Uint8Array)
    : bytesOfBooleans(caller, name, value as unknown[], count);
}

function bytesOfBooleans(caller: string, name: string, items: readonly unknown[], count: number): Uint8Array {
  const bytes = freshArray(caller, "uint8", count);
  for (let i = 0; i < count; i++) {
    const item = items[i];
    if (typeof item !== "boolean") invalid(caller, `${name}[${i}]`, `true or false, as \`${name}[0]\` is`, item);
    bytes[i] = +item;
  }
  return bytes;
}

/** An array's elements in row-major order, where they lie if a typed array reaches them so, and else as a copy. */
function elementsOf(caller: string, name: string, array: AnyShaped): ArrayLike<unknown> {
  array.checkAttached(caller, name);
  let view = array instanceof StridedView && array.isTypedArray ? array : undefined;
  if (!view) {
    view = freshView(caller, array.dtype, array.lengths);
    copyToFresh(CALLING_THREAD, caller, array, view);
  }
  return arrayOver(view.dtype, view.buffer, view.byteOffset, elementCount(view.lengths));
}
