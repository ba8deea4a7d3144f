import type { View } from "../describe/view-type.js";
import { StridedView } from "../describe/view.js";
import { CALLING_THREAD, type Executor, type Task } from "../exec/executor.js";
import { viewTask } from "../exec/move-view.js";
import { Spare } from "../exec/read-first.js";
import type { Backing } from "../memory/backing.js";
import { type ConvertOptions, type Request, checkConvert } from "./convert-checks.js";
import { convertTask, isCopy, needsCopy, runConversion } from "./convert-task.js";
import { mayShareBytes } from "./copy-view.js";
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
  runConversion(executor, "convert", checkConvert("convert", source, target, options));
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
  return new PreparedTransfer(executor, request.source, request.target, converting(request));
}

function converting(request: Request): Operation {
  const { source, target, recipe } = request;
  const spare = new Spare();
  const copies = isCopy(request);
  const task = (): Task => (copies ? viewTask(source, target) : convertTask(request));
  const overlaps = copies ? mayShareBytes(source, target) : needsCopy(request);

  return {
    run(executor, sourceData, targetData) {
      const sides = { source: over(source, sourceData), target: over(target, targetData), recipe };
      runConversion(executor, "Transfer.run", sides, spare);
    },
    task: () => (source.byteLength > 0 && !overlaps ? task() : undefined),
    detour: () =>
      source.byteLength > 0
        ? { note: "The two sides may overlap, so the source is copied first.", task: task() }
        : { note: "There is nothing to convert.", task: undefined },
  };
}

/** The same elements of a stand-in, if there is one. */
function over(view: StridedView, backing: Backing | undefined): StridedView {
  const { element, bigEndian, readOnly, at, lengths, strides } = view;
  return backing ? new StridedView({ backing, element, bigEndian, readOnly }, at, lengths, strides) : view;
}
