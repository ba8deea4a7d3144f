import type { Shaped } from "../describe/mosaic/mosaic-type.js";
import { isMosaic, viewOver } from "../describe/shaped.js";
import { CALLING_THREAD, type Executor, type Task } from "../exec/executor.js";
import { viewTask } from "../exec/move-view.js";
import { Spare } from "../exec/read-first.js";
import { type ConvertOptions, type Request, checkConvert } from "./convert-checks.js";
import { convertMove } from "./convert-move.js";
import { convertTask, isCopy, needsCopy, runConversion } from "./convert-task.js";
import { mayShareBytes } from "./copy-view.js";
import { prepareMove } from "./prepare-moves.js";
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
  source: Shaped | ArrayBufferView,
  target: Shaped | ArrayBufferView,
  options?: ConvertOptions,
): void {
  convertOn(CALLING_THREAD, source, target, options);
}

export function convertOn(executor: Executor, source: unknown, target: unknown, options?: ConvertOptions): void {
  const request = checkConvert("convert", source, target, options);
  const mosaic = isMosaic(request.source) ? request.source : isMosaic(request.target) && request.target;
  if (mosaic) mosaic.moveAll(executor, "convert", [convertMove(request)]);
  else runConversion(executor, "convert", request as Request);
}

/** A `convert` that is checked and planned now, and fails as `convert` does. It copies lists. No data moves until it is run. */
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
  const request = checkConvert("prepareConvert", source, target, options);
  if (isMosaic(request.source) || isMosaic(request.target)) return prepareMove(executor, convertMove(request));
  return new PreparedTransfer(executor, request.source, request.target, converting(request as Request));
}

function converting(request: Request): Operation {
  const { source, target, recipe } = request;
  const spare = new Spare();
  const copies = isCopy(request);
  const task = (): Task => (copies ? viewTask(source, target) : convertTask(request));
  const overlaps = copies ? mayShareBytes(source, target) : needsCopy(request);

  return {
    run(executor, sourceData, targetData) {
      const sides = { source: viewOver(source, sourceData), target: viewOver(target, targetData), recipe };
      runConversion(executor, "Transfer.run", sides, spare);
    },
    tasks: () => (source.byteLength > 0 && !overlaps ? [task()] : undefined),
    detour: () =>
      source.byteLength > 0
        ? { note: "The two sides may overlap, so the source is copied first.", task: task() }
        : { note: "There is nothing to convert.", task: undefined },
  };
}
