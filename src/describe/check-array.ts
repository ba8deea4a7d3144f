// The one check of an argument that is an array: a view, a mosaic or a bare array.
import { DTYPES, type DTypeInfo } from "../core/dtypes.js";
import { fail, invalid, show, showCount } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import type { Order } from "../core/types.js";
import { denseStrides, elementCount } from "../form/strides.js";
import { type Backing, backingOf, isBytes } from "../memory/backing.js";
import type { ElementType } from "../move/tasks.js";
import { type AnyRegion, BareArray } from "./region.js";
import { type AnyShaped, isShaped } from "./shaped.js";
import { StridedView } from "./view.js";

/**
 * What the other arguments of a call require of an array. A bare array is read that way; a view or a mosaic is checked
 * against it.
 */
export interface Expected {
  /** Without it, a bare array has one axis. */
  readonly lengths?: readonly number[];
  /** The side that elements are copied to or from. Without it, a bare array has its own dtype. */
  readonly like?: ElementType;
  /** How a bare array's elements lie. The default is "C". */
  readonly order?: Order;
}

const ANYTHING: Expected = {};

/** Gives a bare array as a view. It does not check that a view or a mosaic is attached, which a caller does last. */
export function checkArray(caller: string, name: string, value: unknown, expected = ANYTHING): AnyShaped {
  const { lengths, like } = expected;
  const array = shapedIn(value);
  if (!array) return checkBareArray(caller, name, value, expected);
  if (like && array.element !== like.element) refuseDType(caller, name, like.element, array.element);
  if (lengths) checkSameShape(caller, name, array.lengths, lengths);
  return array;
}

function checkBareArray(caller: string, name: string, value: unknown, { lengths, like, order }: Expected): StridedView {
  if (!isBytes(value)) invalid(caller, name, "a view (see `view` and `viewOf`), a mosaic or a typed array", value);
  const backing = backingOf(caller, name, value);
  // Bare bytes beside a big-endian side could be meant in either byte order.
  if (like && !backing.holds(like.element) && !(backing.isBareBytes && !like.bigEndian))
    refuseDType(caller, name, like.element, backing.dtype);
  const element = like?.element ?? backing.dtype;
  const count = backing.length / element.bytes;
  const shape = lengths ?? [Math.floor(count)];
  if (count !== elementCount(shape)) {
    const got = showCount(backing.length, element.bytes);
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${name}\` must have the ${elementCount(shape)} elements of the shape ${show(shape)}, got ${got}`,
    );
  }
  return bareView(backing, element, shape, order);
}

function refuseDType(caller: string, name: string, wanted: DTypeInfo, got: DTypeInfo): never {
  fail("TYPE_MISMATCH", caller, `\`${name}\` must have the dtype ${wanted.name}, got ${got.name}`);
}

/** A bare array as a view. It has as many bytes as these elements. */
function bareView(backing: Backing, element: DTypeInfo, lengths: readonly number[], order: Order = "C"): StridedView {
  const elements = { backing, element, bigEndian: false, readOnly: false };
  return new StridedView(elements, 0, lengths, denseStrides(lengths, element.bytes, order));
}

/**
 * Two regions that `copy` has accepted, as arrays of one shape and dtype: a bare array takes those of the other side.
 * Undefined if one of them is a layout's region or an iovec, which has no shape.
 */
export function asArrays(source: AnyRegion, target: AnyRegion): [source: AnyShaped, target: AnyShaped] | undefined {
  if (source.route || target.route) return undefined;
  if (source.lengths && target.lengths) return [source as AnyShaped, target as AnyShaped];
  const { element } = leadingSide(source, target) as AnyShaped | BareArray;
  const lengths = source.lengths ?? target.lengths ?? [source.byteLength / element.bytes];
  return [
    source instanceof BareArray ? bareView(source.backing, element, lengths) : (source as AnyShaped),
    target instanceof BareArray ? bareView(target.backing, element, lengths) : (target as AnyShaped),
  ];
}

/**
 * Of two regions that `copy` has accepted, the one whose dtype counts. The other may be a bare array that only holds
 * that dtype, as a Uint16Array holds float16.
 */
export function leadingSide(source: AnyRegion, target: AnyRegion): AnyRegion {
  const targetOnlyHolds = !source.bare || target.element === DTYPES.uint8 || source.element === DTYPES.float16;
  return target.bare && targetOnlyHolds ? source : target;
}

export function checkSameShape(caller: string, name: string, got: readonly number[], wanted: readonly number[]): void {
  let same = got.length === wanted.length;
  for (let axis = 0; same && axis < got.length; axis++) same = got[axis] === wanted[axis];
  if (!same) fail("SIZE_MISMATCH", caller, `\`${name}\` must have the shape ${show(wanted)}, got ${show(got)}`);
}

/** The view or the mosaic that a user's argument is, if it is one. */
export function shapedIn(value: unknown): AnyShaped | undefined {
  if (ArrayBuffer.isView(value)) return undefined;
  const array = Handle.open(value);
  return isShaped(array) ? array : undefined;
}
