// The same elements under other indices: the checks and the arithmetic of transpose, flip, reshape and broadcastTo.
import { checkAxes, checkNoMore, checkPerAxis, checkSafe } from "../core/checks.js";
import { fail, invalid, show } from "../core/errors.js";
import { type Geometry, broadcastStrides, elementCount, reshapedStrides } from "../form/strides.js";

/** Axis i of the result is `order[i]`. */
export function permuted({ at, lengths, strides }: Geometry, order: readonly number[]): Geometry {
  return { at, lengths: picked(lengths, order), strides: picked(strides, order) };
}

function picked(list: readonly number[], indices: readonly number[]): number[] {
  const items = new Array<number>(indices.length);
  for (let i = 0; i < items.length; i++) items[i] = list[indices[i]];
  return items;
}

export function flipped(caller: string, whole: Geometry, axes: readonly unknown[]): Geometry {
  const { lengths } = whole;
  const strides = whole.strides.slice();
  let { at } = whole;
  for (const axis of checkAxisArguments(caller, axes, lengths.length)) {
    at += (lengths[axis] - 1) * strides[axis];
    strides[axis] = 0 - strides[axis];
  }
  return { at, lengths, strides };
}

/** `more` has the arguments after `shape`. */
export function reshaped(
  caller: string,
  whole: Geometry,
  elementBytes: number,
  shape: unknown,
  more: readonly unknown[],
): Geometry {
  checkNoMore(caller, "shape", more, "C");
  const given = checkPerAxis(caller, "shape", shape, -1);
  const count = elementCount(whole.lengths);
  const lengths = completedShape(caller, given, count);
  if (!lengths || elementCount(lengths) !== count)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`shape\` must hold the ${count} elements of ${show(whole.lengths)}, got ${show(given)}`,
    );
  const strides =
    reshapedStrides(whole, lengths, elementBytes) ??
    fail(
      "INVALID_ARGUMENT",
      caller,
      `\`shape\` ${show(given)} would need a copy of shape ${show(whole.lengths)} with byteStrides ${show(whole.strides)}`,
    );
  for (const stride of strides) checkSafe(caller, "a stride", stride);
  return { at: whole.at, lengths, strides };
}

export function broadcast(caller: string, whole: Geometry, elementBytes: number, shape: unknown): Geometry {
  const lengths = checkPerAxis(caller, "shape", shape, 0);
  const strides =
    broadcastStrides(whole, lengths) ??
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`shape\` must be one that ${show(whole.lengths)} broadcasts to, got ${show(lengths)}`,
    );
  checkSafe(caller, "the size", elementCount(lengths) * elementBytes);
  return { at: whole.at, lengths, strides };
}

/** Axes that were given one by one, or as one list. With none, they are all axes from the last to the first. */
export function checkAxisArguments(caller: string, given: readonly unknown[], rank: number): number[] {
  if (given.length > 0)
    return checkAxes(caller, "axes", given.length === 1 && typeof given[0] === "object" ? given[0] : given, rank);
  const all = new Array<number>(rank);
  for (let i = 0; i < rank; i++) all[i] = rank - 1 - i;
  return all;
}

export function checkPermutation(caller: string, given: readonly unknown[], rank: number): number[] {
  const order = checkAxisArguments(caller, given, rank);
  return order.length === rank ? order : invalid(caller, "axes", `each of the ${rank} axes once`, order);
}

/** The shape with the length that `count` elements leave for its -1, if it has one. Undefined if none fits. */
export function completedShape(caller: string, given: number[], count: number): number[] | undefined {
  const open = given.indexOf(-1);
  if (open < 0) return given;
  if (open !== given.lastIndexOf(-1)) invalid(caller, "shape", "a list with at most one -1", given);
  const length = count / Math.abs(elementCount(given));
  return Number.isInteger(length) ? given.with(open, length) : undefined;
}
