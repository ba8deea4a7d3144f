import { checkNoMore } from "../core/checks.js";
import type { DType } from "../core/dtypes.js";
import type { PlainArray } from "../core/types.js";
import { checkArray } from "../describe/check-array.js";
import { constantView } from "../describe/constant.js";
import type { Scalar } from "../describe/scalars.js";
import type { AnyShaped, ShapedMove } from "../describe/shaped.js";
import { CALLING_THREAD, type Executor } from "../exec/executor.js";
import type { Shaped } from "../mosaic/mosaic-type.js";
import { copyMove } from "../move/move.js";
import { runMove } from "./run-move.js";

/**
 * Writes `value`, which is checked as by `View.set`, to every element of the target. Its gaps are not written.
 *
 * @example
 * const data = new Uint8Array(4);
 * fill(view(data).slice("::2"), 9);
 * console.log(data.join()); // 9,0,9,0
 */
export function fill<D extends DType>(target: Shaped<D>, value: Scalar<NoInfer<D>>): void;
export function fill(target: PlainArray, value: number | bigint): void;
export function fill(target: unknown, value: unknown, ...more: unknown[]): void {
  fillOn(CALLING_THREAD, target, value, ...more);
}

export function fillOn(executor: Executor, target: unknown, value: unknown, ...more: unknown[]): void {
  const caller = "fill";
  checkNoMore(caller, "value", more);
  runMove(executor, caller, checkFill(caller, "target", target, "value", value));
}

export function checkFill(
  caller: string,
  name: string,
  target: unknown,
  valueName: string,
  value: unknown,
): ShapedMove {
  const to = checkArray(caller, name, target);
  const constant = constantView(caller, valueName, value, to.element, to.lengths);
  to.checkAttached(caller, name);
  to.checkWritable(caller, name);
  return copyMove<AnyShaped>(constant, to);
}
