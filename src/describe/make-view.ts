import {
  type Options,
  checkChoice,
  checkInteger,
  checkOptions,
  checkPerAxis,
  checkSafe,
  unmappedOptions,
} from "../core/checks.js";
import { type DType, type DTypeInfo, type DTypeOf, checkDType } from "../core/dtypes.js";
import { fail, show } from "../core/errors.js";
import {
  BYTE_ORDERS,
  type ByteOrder,
  type Bytes,
  type Integers,
  ORDERS,
  type OptionsOrMapped,
  type Order,
} from "../core/types.js";
import { type Geometry, addressRange, denseStrides, elementCount } from "../form/strides.js";
import { backingOf, newBacking } from "../memory/backing.js";
import { completedShape } from "./rearrange.js";
import { handleOf } from "./view-handle.js";
import type { View } from "./view-type.js";
import { StridedView } from "./view.js";

const VIEW_OPTIONS = [
  "shape",
  "dtype",
  "order",
  "strides",
  "byteStrides",
  "byteOffset",
  "lowerBounds",
  "byteOrder",
] as const;

/**
 * A strided array over `data`. No data moves. Defaults: the array's own dtype, one axis over all of `data`, "C", lower
 * bounds of 0, "little". `byteOffset` is the first element's place in `data`. Only bytes that the view reaches must
 * exist (OUT_OF_BOUNDS), so a padded image's last row may be short; with no strides and no `byteOffset`, the shape must
 * cover `data` exactly (SIZE_MISMATCH). Without strides, one length may be -1.
 *
 * @example
 * const matrix = view(Float32Array.of(1, 2, 3, 4, 5, 6), { shape: [2, 3] });
 * console.log(matrix.get(1, 0)); // 4
 */
export function view<A extends Bytes, D extends DType = DTypeOf<A>>(
  data: A,
  ...options: OptionsOrMapped<{
    dtype?: D;
    shape?: Integers;
    order?: Order;
    strides?: Integers;
    byteStrides?: Integers;
    byteOffset?: number;
    lowerBounds?: Integers;
    byteOrder?: ByteOrder;
  }>
): View<NoInfer<D>> {
  return handleOf(makeView("view", data, unmappedOptions(options)) as StridedView<D>);
}

/** `view`, on behalf of another function. `owner` is another library's object, which frees `data` when it is collected. */
export function makeView(
  caller: string,
  data: unknown,
  options: unknown,
  readOnly = false,
  owner?: object,
): StridedView {
  const given = checkOptions(caller, options, VIEW_OPTIONS);
  const backing = owner ? newBacking(caller, "data", data, owner) : backingOf(caller, "data", data);
  const { element, bigEndian, at, lengths, strides } = checkViewOptions(
    caller,
    given,
    "data",
    backing.length,
    backing.dtype,
  );
  const { lowerBounds } = given;
  const bounds =
    lowerBounds === undefined ? undefined : checkPerAxis(caller, "lowerBounds", lowerBounds, -Infinity, lengths.length);
  bounds?.forEach((bound, axis) => checkSafe(caller, "an upper bound", bound + (lengths[axis] - 1)));
  return new StridedView({ backing, element, bigEndian, readOnly }, at, lengths, strides, bounds);
}

/** What the options of `view` say about an array. */
export interface StridedArray extends Geometry {
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
}

/** The array must lie in the `length` bytes of the argument `name`, whose own dtype is `own`. */
export function checkViewOptions(
  caller: string,
  options: Options<(typeof VIEW_OPTIONS)[number]>,
  name: string,
  length: number,
  own: DTypeInfo,
): StridedArray {
  const { dtype, shape, order, strides, byteStrides, byteOffset, byteOrder } = options;
  const element = dtype === undefined ? own : checkDType(caller, "dtype", dtype);
  const bigEndian = checkChoice(caller, "byteOrder", byteOrder, BYTE_ORDERS, "little") === "big";
  const at = byteOffset === undefined ? 0 : checkInteger(caller, "byteOffset", byteOffset);
  if (at < 0 || at > length)
    fail("OUT_OF_BOUNDS", caller, `\`byteOffset\` must be from 0 to the ${length} bytes of \`${name}\`, got ${at}`);

  const strided = strides !== undefined || byteStrides !== undefined;
  if (strided && (shape === undefined || order !== undefined || (strides !== undefined && byteStrides !== undefined)))
    fail(
      "INVALID_ARGUMENT",
      caller,
      shape === undefined
        ? "strides need a `shape`, got undefined"
        : "give one of `order`, `strides` and `byteStrides`, got several",
    );
  const lengths =
    shape === undefined
      ? [wholeElements(caller, name, length - at, element.bytes)]
      : checkShape(caller, name, shape, strided, length - at, element.bytes);
  const size = checkSafe(caller, "the size", elementCount(lengths) * element.bytes);

  let steps: number[];
  if (byteStrides !== undefined) steps = checkPerAxis(caller, "byteStrides", byteStrides, -Infinity, lengths.length);
  else if (strided)
    steps = checkPerAxis(caller, "strides", strides, -Infinity, lengths.length).map((stride) => stride * element.bytes);
  else steps = denseStrides(lengths, element.bytes, checkChoice(caller, "order", order, ORDERS, "C"));
  // The strides of a dense array that is not empty are at most its size, which was checked above.
  if (strided || size === 0) for (const step of steps) checkSafe(caller, "a stride", step);

  const made = { element, bigEndian, at, lengths, strides: steps };
  if (strided || byteOffset !== undefined) checkReach(caller, name, length, made);
  else if (size !== length) {
    const advice = size < length ? "; give `byteOffset: 0` to view the start of it" : ", which is too few";
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`shape\` ${show(lengths)} of ${element.name} has ${size} bytes, but \`${name}\` has ${length}${advice}`,
    );
  }
  return made;
}

/** Without strides, a length of -1 stands for what is left of the `bytes` of the data. */
function checkShape(
  caller: string,
  name: string,
  shape: unknown,
  strided: boolean,
  bytes: number,
  elementBytes: number,
): number[] {
  const given = checkPerAxis(caller, "shape", shape, strided ? 0 : -1);
  if (!given.includes(-1)) return given;
  const count = wholeElements(caller, name, bytes, elementBytes);
  return (
    completedShape(caller, given, count) ??
    fail("SIZE_MISMATCH", caller, `\`shape\` must hold the ${count} elements of \`${name}\`, got ${show(given)}`)
  );
}

function wholeElements(caller: string, name: string, bytes: number, elementBytes: number): number {
  if (bytes % elementBytes !== 0)
    fail("SIZE_MISMATCH", caller, `\`${name}\` must hold whole elements of ${elementBytes} bytes, got ${bytes} bytes`);
  return bytes / elementBytes;
}

function checkReach(caller: string, name: string, length: number, made: StridedArray): void {
  const { lengths, strides } = made;
  const [low, high] = addressRange(made, made.element.bytes);
  if (lengths.includes(0) || (low >= 0 && high <= length)) return;
  checkSafe(caller, "the span", high - low);
  fail(
    "OUT_OF_BOUNDS",
    caller,
    `shape ${show(lengths)} with byteStrides ${show(strides)} reaches byte ${low < 0 ? low : high}, but \`${name}\` has ${length}`,
  );
}
