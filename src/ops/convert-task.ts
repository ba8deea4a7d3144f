// From a checked conversion to the engine's work.
import type { StridedView } from "../describe/view.js";
import type { Executor, Task } from "../exec/executor.js";
import type { Spare } from "../exec/read-first.js";
import type { RealDType } from "../kernels/convert/conversion.js";
import { convertNest } from "../kernels/convert/family.js";
import { isShared } from "../memory/wasm.js";
import { axisOf } from "../nest/axis.js";
import { KEYS, cachedNest } from "../plan/cache.js";
import type { Request } from "./convert-checks.js";
import { copyView, mayShareBytes, withCopy } from "./copy-view.js";

/** Does the whole conversion. All that it reads counts as read first. */
export function runConversion(executor: Executor, caller: string, request: Request, spare?: Spare): void {
  const { source, target } = request;
  if (source.lengths.includes(0)) return;
  if (isCopy(request)) copyView(executor, caller, source, target, spare);
  else if (!needsCopy(request)) executor.run(convertTask(request));
  else
    withCopy(executor, caller, source, target, spare, (copy) =>
      executor.now.run(convertTask({ ...request, source: copy })),
    );
}

/** Such a conversion keeps every bit, and is done by `copyView` or `viewTask`. One of bools makes each 0 or 1. */
export function isCopy({ source, target, recipe }: Request): boolean {
  return recipe.factors.length === 0 && source.element === target.element && source.dtype !== "bool";
}

/** Whether the target may be written before something that it overlaps is read. */
export function needsCopy(request: Request): boolean {
  return mayShareBytes(request.source, request.target) && !isInPlace(request);
}

/**
 * For a request that is not empty, is no copy and needs none. The operands are the source, the target, and any number
 * that are only read or fetched. The task has no list and no argument, so its nest can be a member of a group.
 */
export function convertTask(request: Request): Task {
  const { source, target, recipe } = request;
  const { lengths } = source;
  const operands = [source, target, ...recipe.factors];
  const [bigSource, bigTarget, scaled] = [source.bigEndian, target.bigEndian, operands.length > 2];
  const inPlace = isInPlace(request);
  // Only a conversion without factors has a use for it.
  const typed = !scaled && isTyped(source) && isTyped(target);
  const flags = (bigSource ? 1 : 0) | (bigTarget ? 2 : 0) | (inPlace ? 4 : 0) | (scaled ? 8 : 0) | (typed ? 16 : 0);
  const key = [KEYS.convert, source.element.code, target.element.code, flags, ...lengths];
  for (const { strides } of operands) key.push(...strides);
  const [from, to] = [source.dtype as RealDType, target.dtype as RealDType];
  const nest = cachedNest(key, () =>
    convertNest(
      lengths.map((count, i) =>
        axisOf(
          count,
          operands.map(({ strides }) => strides[i]),
        ),
      ),
      { from, to, bigSource, bigTarget, scaled, typed, inPlace },
    ),
  );
  return { nest, backings: operands.map(({ backing }) => backing), addresses: operands.map(({ at }) => at) };
}

/** On shared memory `set` goes element by element. */
function isTyped({ buffer, byteOffset, strides, element }: StridedView): boolean {
  let bits = byteOffset;
  for (const stride of strides) bits |= stride;
  return (bits & (element.bytes - 1)) === 0 && !isShared(buffer);
}

/** Whether each element is written where it is read, and shares no byte with another. */
function isInPlace({ source, target }: Request): boolean {
  if (source.buffer !== target.buffer || source.byteOffset !== target.byteOffset) return false;
  const { lengths, strides } = source;
  const moving = [...lengths.keys()].filter((axis) => lengths[axis] > 1);
  let span = Math.max(source.element.bytes, target.element.bytes);
  for (const axis of moving.sort((a, b) => Math.abs(strides[a]) - Math.abs(strides[b]))) {
    if (strides[axis] !== target.strides[axis] || Math.abs(strides[axis]) < span) return false;
    span += (lengths[axis] - 1) * Math.abs(strides[axis]);
  }
  return true;
}
