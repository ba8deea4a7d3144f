import { piecesOf } from "../describe/region.js";
import { denseStrides } from "../describe/strides.js";
import type { View } from "../describe/view-type.js";
import { StridedView } from "../describe/view.js";
import { CALLING_THREAD, type Executor, type Task } from "../exec/executor.js";
import { move } from "../exec/move.js";
import { overlap } from "../exec/pieces.js";
import { Spare, moveReadFirst } from "../exec/read-first.js";
import type { RealDType } from "../kernels/convert/conversion.js";
import { convertNest } from "../kernels/convert/family.js";
import type { Backing } from "../memory/backing.js";
import { isShared } from "../memory/wasm.js";
import { axisOf } from "../nest/axis.js";
import { KEYS, cachedNest } from "../plan/cache.js";
import { type ConvertOptions, type Request, checkConvert } from "./convert-checks.js";
import { copying } from "./prepare.js";
import { type Operation, PreparedTransfer, type Transfer } from "./transfer.js";

/**
 * Writes target = source * scale + bias, together with the change of layout and byte order. The two may overlap.
 *
 * The working type is float32 where both dtypes fit in it exactly, else float64. Scale and bias are rounded to it, then
 * the product, then the sum, never fused; an absent one is skipped. Integer to integer with neither is exact. Narrowing
 * rounds once, half to even; integers saturate, NaN giving 0; bool is x != 0. A computed NaN has any payload.
 *
 * The shapes must be equal, and a list must be as long as `axis` (SIZE_MISMATCH). Complex is UNSUPPORTED.
 */
export function convert(
  source: View | ArrayBufferView,
  target: View | ArrayBufferView,
  options?: ConvertOptions,
): void {
  convertOn(CALLING_THREAD, source, target, options);
}

export function convertOn(executor: Executor, source: unknown, target: unknown, options?: ConvertOptions): void {
  const request = checkConvert("convert", source, target, options);
  const { byteOrder } = request.target;
  if (isCopy(request))
    moveReadFirst(executor, "convert", request.source.piece(byteOrder), request.target.piece(byteOrder));
  else runConversion(executor, "convert", request);
}

/** A `convert` that is checked and planned now, and fails as `convert` does. It copies lists. No data moves until it is run. */
export function prepareConvert(
  source: View | ArrayBufferView,
  target: View | ArrayBufferView,
  options?: ConvertOptions,
): Transfer {
  return prepareConvertOn(CALLING_THREAD, source, target, options);
}

export function prepareConvertOn(
  executor: Executor,
  source: unknown,
  target: unknown,
  options?: ConvertOptions,
): Transfer {
  const request = checkConvert("prepareConvert", source, target, options);
  const { source: from, target: to } = request;
  const operation = isCopy(request)
    ? copying(piecesOf(from, to.byteOrder), piecesOf(to, to.byteOrder))
    : converting(request);
  return new PreparedTransfer(executor, from, to, operation);
}

/** Such a conversion keeps every bit. One of bools makes each 0 or 1. */
function isCopy({ source, target, factors }: Request): boolean {
  return !factors && source.element === target.element && source.dtype !== "bool";
}

function converting(request: Request): Operation {
  const { source, target } = request;
  const spare = new Spare();
  const over = (view: StridedView<RealDType>, backing: Backing | undefined): StridedView<RealDType> =>
    backing ? laidOut(view, backing, view.at, view.strides) : view;

  return {
    run(executor, sourceData, targetData) {
      const sides = { source: over(source, sourceData), target: over(target, targetData) };
      runConversion(executor, "Transfer.run", { ...request, ...sides }, spare);
    },
    task: () => (source.byteLength > 0 && !needsCopy(request) ? taskFor(request) : undefined),
    detour: () =>
      source.byteLength > 0
        ? { note: "The two sides may overlap, so the source is copied first.", task: taskFor(request) }
        : { note: "There is nothing to convert.", task: undefined },
  };
}

function runConversion(executor: Executor, caller: string, request: Request, spare?: Spare): void {
  const { source, target } = request;
  if (source.lengths.includes(0)) return;
  if (!needsCopy(request)) return executor.run(taskFor(request));
  (spare ?? new Spare()).lend(caller, [source.backing, target.backing], source.byteLength, (copy) => {
    move(executor.now, source.piece(source.byteOrder), copy);
    const strides = denseStrides(source.lengths, source.element.bytes, "C");
    executor.now.run(taskFor({ ...request, source: laidOut(source, copy.backing, copy.at, strides) }));
  });
}

/** The request is not empty. */
function taskFor(request: Request): Task {
  const { source, target, factors, listed } = request;
  const { lengths } = source;
  const [bigSource, bigTarget, scaled] = [source.bigEndian, target.bigEndian, factors !== undefined];
  const inPlace = isInPlace(request);
  // Only a conversion without factors has a use for it.
  const typed = !scaled && isTyped(source) && isTyped(target);
  const flags = (bigSource ? 1 : 0) | (bigTarget ? 2 : 0) | (inPlace ? 4 : 0) | (scaled ? 8 : 0) | (typed ? 16 : 0);
  const key = [KEYS.convert, source.element.code, target.element.code, flags, listed];
  for (let i = 0; i < lengths.length; i++) key.push(lengths[i], source.strides[i], target.strides[i]);
  const nest = cachedNest(key, () =>
    convertNest(
      lengths.map((count, i) => axisOf(count, [source.strides[i], target.strides[i], i === listed ? 2 : 0])),
      { from: source.dtype, to: target.dtype, bigSource, bigTarget, scaled, typed, inPlace },
    ),
  );
  const backings = [source.backing, target.backing, target.backing];
  return { nest, backings, addresses: [source.at, target.at, 0], argument: factors };
}

/** On shared memory `set` goes element by element. */
function isTyped({ buffer, byteOffset, strides, element }: Request["source"]): boolean {
  let bits = byteOffset;
  for (const stride of strides) bits |= stride;
  return (bits & (element.bytes - 1)) === 0 && !isShared(buffer);
}

function needsCopy(request: Request): boolean {
  const { source, target } = request;
  return (
    source.buffer === target.buffer && !isInPlace(request) && overlap(source.piece("little"), target.piece("little"))
  );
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

function laidOut(
  { element, bigEndian, readOnly, lengths }: StridedView<RealDType>,
  backing: Backing,
  at: number,
  strides: readonly number[],
): StridedView<RealDType> {
  return new StridedView({ backing, element, bigEndian, readOnly }, at, lengths, strides);
}
