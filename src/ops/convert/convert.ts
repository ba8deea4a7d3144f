import { type DType, checkDType } from "../../core/dtypes.js";
import type { Shaped } from "../../mosaic/mosaic-type.js";
import { checkShaped, isMosaic, viewOver } from "../../describe/shaped.js";
import type { View } from "../../describe/view-type.js";
import { freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor, type Task } from "../../exec/executor.js";
import { viewTask } from "../../move/views.js";
import { Spare } from "../../move/read-first.js";
import { mayShareBytes } from "../copy-view.js";
import { prepareMove } from "../../mosaic/stand-ins.js";
import { type Operation, PreparedTransfer, type Transfer } from "../transfer.js";
import { type Request, checkConvert } from "./checks.js";
import type { ConvertOptions } from "./options.js";
import { convertMove, convertTask, forOneRun, isCopy, needsCopy, runConversion } from "./task.js";

/**
 * Writes target = source * scale + bias, together with the change of layout and byte order; `ConvertOptions` has the
 * other steps. All that it reads may overlap the target. With a dtype for a target, the result is a new row-major array.
 *
 * The working type is float32 where both dtypes fit in it exactly, else float64. Factors are rounded to it, then the
 * product, then the sum, never fused; an absent one is skipped. Integer to integer with whole ones is exact. Narrowing
 * rounds once, half to even; integers saturate, NaN giving 0; bool is x != 0. A computed NaN has any payload.
 *
 * The shapes must be equal, and a list must be as long as `axis` (SIZE_MISMATCH). Complex is UNSUPPORTED.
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
      ? freshView(caller, checkDType(caller, "target", target).name, checkShaped(caller, "source", source).lengths)
      : undefined;
  const request = checkConvert(caller, source, fresh ?? target, options, "", true);
  const mosaic = isMosaic(request.source) ? request.source : isMosaic(request.target) && request.target;
  if (mosaic) mosaic.moveAll(executor, caller, [convertMove(forOneRun(request))]);
  else runConversion(executor, caller, request as Request);
  return fresh;
}

/**
 * A `convert` that is checked and planned now, and fails as `convert` does. It copies lists and `table`; a factor that
 * is a view is read at each run. No data moves until it is run.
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
  const request = checkConvert("prepareConvert", source, target, options);
  if (isMosaic(request.source) || isMosaic(request.target)) return prepareMove(executor, convertMove(request));
  return new PreparedTransfer(executor, request.source, request.target, converting(request as Request));
}

const OVERLAP_NOTE = "The target may overlap what is read, so that is copied first.";
const VIEWS_NOTE = "Each run first reads the views of factors, to choose a method that is exact for whole ones.";

function converting(request: Request): Operation {
  const { source, target, recipe } = request;
  const spare = new Spare();
  const copies = isCopy(request);
  const task = (): Task => (copies ? viewTask(source, target) : convertTask(forOneRun(request)));
  const overlaps = copies ? mayShareBytes(source, target) : needsCopy(request);

  return {
    run(executor, sourceData, targetData) {
      for (const factor of recipe.factors) factor.checkAttached("Transfer.run", "options");
      const sides = { source: viewOver(source, sourceData), target: viewOver(target, targetData), recipe };
      runConversion(executor, "Transfer.run", sides, spare);
    },
    tasks: () => (source.byteLength > 0 && !overlaps && !recipe.evidence ? [task()] : undefined),
    detour: () =>
      source.byteLength > 0
        ? { note: overlaps ? OVERLAP_NOTE : VIEWS_NOTE, task: task() }
        : { note: "There is nothing to convert.", task: undefined },
  };
}
