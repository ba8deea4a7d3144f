import { checkNoMore } from "../core/checks.js";
import { DTYPES, holdsDType } from "../core/dtypes.js";
import { fail } from "../core/errors.js";
import type { ByteOrder } from "../core/types.js";
import { asArrays, checkSameShape } from "../describe/check-array.js";
import { type AnyRegion, type RegionLike, type RegionRoute, checkRegion } from "../describe/region.js";
import { CALLING_THREAD, type Executor } from "../exec/executor.js";
import { copyMove } from "../move/move.js";
import { runMove } from "./run-move.js";

/**
 * Copies the source's bytes to the target's places: `unpack(pack(source), target)` without the array between. The two
 * may overlap. Byte lengths must be equal, and two views must have one shape (SIZE_MISMATCH). If each side has one dtype
 * they must be the same (TYPE_MISMATCH), but a bare array matches every dtype that it can hold, and bare bytes match
 * all that is not big-endian.
 *
 * @example
 * const target = new Int32Array(4);
 * copy(view(Int32Array.of(1, 2, 3, 4), { shape: [2, 2] }).transpose(), target);
 * console.log(target.join()); // 1,3,2,4
 */
export function copy(source: RegionLike, target: RegionLike): void;
export function copy(source: RegionLike, target: RegionLike, ...more: unknown[]): void {
  copyOn(CALLING_THREAD, source, target, ...more);
}

export function copyOn(executor: Executor, source: RegionLike, target: RegionLike, ...more: unknown[]): void {
  const caller = "copy";
  checkNoMore(caller, "target", more);
  const from = checkRegion(caller, "source", source);
  const to = checkRegion(caller, "target", target);
  const order = checkCopy(caller, from, to);
  const arrays = asArrays(from, to);
  if (arrays) runMove(executor, caller, copyMove(arrays[0], arrays[1]));
  else routeOf(from, to).copy(executor, caller, from, to, order);
}

/** For two regions that `asArrays` does not take. */
export function routeOf(source: AnyRegion, target: AnyRegion): RegionRoute {
  return (source.route ?? target.route) as RegionRoute;
}

/**
 * Checks the two sides of a copy. Returns the byte order that the bytes should have between them, so that as few as
 * possible are swapped.
 */
export function checkCopy(caller: string, source: AnyRegion, target: AnyRegion): ByteOrder {
  source.checkAttached(caller, "source");
  target.checkAttached(caller, "target");
  target.checkWritable(caller, "target");
  return checkMatch(caller, source, "target", target);
}

type ShapedContents = Contents & { readonly lengths?: readonly number[] };

/** The rules of `checkCopy` that hold for stored sides too, and its result. `name` is the target's argument. */
export function checkMatch(caller: string, source: ShapedContents, name: string, target: ShapedContents): ByteOrder {
  if (source.lengths && target.lengths) checkSameShape(caller, name, target.lengths, source.lengths);
  checkSameContents(caller, source, name, target);
  return orderOnTheWay(source, target);
}

export function orderOnTheWay(source: Contents, target: Contents): ByteOrder {
  return source.bigEndian && target.bigEndian && source.element && source.element === target.element ? "big" : "little";
}

/** What a region holds, wherever it lies. */
export type Contents = Pick<AnyRegion, "element" | "bigEndian" | "bare" | "byteLength">;

/** The dtypes and the sizes must agree. `name` is the target's argument. */
function checkSameContents(caller: string, source: Contents, name: string, target: Contents): void {
  if (!typesMatch(source, target))
    fail(
      "TYPE_MISMATCH",
      caller,
      `\`source\` holds ${contents(source)}, but \`${name}\` holds ${contents(target)}; ${advice(source, target)}`,
    );
  if (source.byteLength !== target.byteLength)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${name}\` must have the source's ${source.byteLength} bytes, got ${target.byteLength}`,
    );
}

function typesMatch(a: Contents, b: Contents): boolean {
  return (
    a.element === b.element ||
    holds(a, b) ||
    holds(b, a) ||
    (!(a.element && b.element) && !isRawBytes(a) && !isRawBytes(b))
  );
}

function isRawBytes({ bare, element }: Contents): boolean {
  return bare && element === DTYPES.uint8;
}

/** Whether `array` is bare, and of a kind that can stand for the elements of `other`. */
function holds(array: Contents, other: Contents): boolean {
  if (!array.bare || !array.element) return false;
  return (
    (other.element !== undefined && holdsDType(array.element, other.element)) || (isRawBytes(array) && !other.bigEndian)
  );
}

function contents(region: Contents): string {
  return isRawBytes(region)
    ? "bare bytes"
    : `${region.bigEndian ? "big-endian " : ""}${region.element?.name ?? "mixed types"}`;
}

function advice(source: Contents, target: Contents): string {
  return isRawBytes(source) || isRawBytes(target)
    ? "use pack or unpack with a `byteOrder`, or describe the bytes with view or region"
    : "use convert, or describe both with one dtype";
}
