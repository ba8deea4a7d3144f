import { type DType, checkDType } from "../../core/dtypes.js";
import { checkArray } from "../../describe/check-array.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import type { Shaped } from "../../mosaic/mosaic-type.js";
import type { Transfer } from "../../move/operation.js";
import { prepareMove, runMove } from "../run-move.js";
import { checkConvert } from "./checks.js";
import type { ConvertOptions } from "./options.js";

/**
 * Writes target = source * scale + bias, together with the change of layout and byte order; `ConvertOptions` has the
 * other steps. All that it reads may overlap the target. With a dtype for a target, the result is a new row-major array.
 *
 * The working type is float32 where both dtypes fit in it exactly, else float64. Factors are rounded to it, and so
 * is the result of each step, never fused; an absent one is skipped. Integer to integer with whole ones is exact. Narrowing
 * rounds once, half to even; integers saturate, NaN giving 0; bool is x != 0. A computed NaN has any payload.
 *
 * The shapes must be equal, and a list must be as long as `axis` (SIZE_MISMATCH). Complex is UNSUPPORTED.
 *
 * @example
 * const floats = convert(Uint8Array.of(0, 255), "float32", { scale: 1 / 255 });
 * console.log(floats.toTypedArray().join()); // 0,1
 */
export function convert<D extends DType>(
  source: Shaped | ArrayBufferView,
  target: D,
  options?: ConvertOptions,
): View<D>;
export function convert(
  source: Shaped | ArrayBufferView,
  target: Shaped | ArrayBufferView,
  options?: ConvertOptions,
): void;
export function convert(source: unknown, target: unknown, options?: ConvertOptions): View | undefined {
  return convertOn(CALLING_THREAD, source, target, options);
}

export function convertOn(
  executor: Executor,
  source: unknown,
  target: unknown,
  options?: ConvertOptions,
): View | undefined {
  const caller = "convert";
  const fresh =
    typeof target === "string"
      ? handleOf(
          freshView(caller, checkDType(caller, "target", target).name, checkArray(caller, "source", source).lengths),
        )
      : undefined;
  runMove(executor, caller, checkConvert(caller, source, fresh ?? target, options, "", true));
  return fresh;
}

/**
 * A `convert` that is checked and planned now, and fails as `convert` does. It copies lists and `table`; a factor that
 * is a view is read at each run. No data moves until it is run.
 *
 * @example
 * const target = new Float32Array(2);
 * const halve = prepareConvert(new Uint8Array(2), target, { scale: 0.5 });
 * halve.run(Uint8Array.of(1, 2));
 * console.log(target.join()); // 0.5,1
 */
export function prepareConvert(
  source: Shaped | ArrayBufferView,
  target: Shaped | ArrayBufferView,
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
  return prepareMove(executor, checkConvert("prepareConvert", source, target, options));
}
