import { checkNoMore } from "../core/checks.js";
import type { DType } from "../core/dtypes.js";
import type { PlainArray } from "../core/types.js";
import { constantView } from "../describe/constant.js";
import type { Shaped } from "../mosaic/mosaic-type.js";
import type { Scalar } from "../describe/scalars.js";
import { type AnyShaped, type Move, checkShaped, copyMove, isMosaic } from "../describe/shaped.js";
import type { StridedView } from "../describe/view.js";
import { CALLING_THREAD, type Executor } from "../exec/executor.js";
import { moveView } from "../move/views.js";

/** Writes `value`, which is checked as by `View.set`, to every element of the target. Its gaps are not written. */
export function fill<D extends DType>(target: Shaped<D>, value: Scalar<NoInfer<D>>): void;
export function fill(target: PlainArray, value: number | bigint): void;
export function fill(target: unknown, value: unknown, ...more: unknown[]): void {
  fillOn(CALLING_THREAD, target, value, ...more);
}

export function fillOn(executor: Executor, target: unknown, value: unknown, ...more: unknown[]): void {
  const caller = "fill";
  checkNoMore(caller, "value", more);
  const move = checkFill(caller, "target", target, "value", value);
  if (isMosaic(move.target)) move.target.moveAll(executor, caller, [move]);
  else moveView(executor, move.source as StridedView, move.target);
}

export function checkFill(
  caller: string,
  name: string,
  target: unknown,
  valueName: string,
  value: unknown,
): Move<AnyShaped> {
  const to = checkShaped(caller, name, target);
  const constant = constantView(caller, valueName, value, to.element, to.lengths);
  to.checkAttached(caller, name);
  to.checkWritable(caller, name);
  return copyMove(constant, to);
}
