// Checks the arguments of `minMax` and `reduce`, and makes room for their results.
import { checkChoice, checkOptions } from "../../core/checks.js";
import { checkArray } from "../../describe/check-array.js";
import { type AnyShaped, viewsOf } from "../../describe/shaped.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { StridedView, freshView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { COMBINATIONS } from "../../kernels/accumulate/family.js";
import { RANGE, SUM } from "../../kernels/reduce/folding.js";
import { copyMove } from "../../move/move.js";
import { areApart } from "../../move/read-first.js";
import { checkReal } from "../convert/options.js";
import { runMove } from "../run-move.js";
import { REDUCE_OPTIONS, type Reduction, checkReduction } from "./options.js";
import { type Work, mayRefuse, sumElement } from "./results.js";

export interface ReduceRequest<Result> extends Work {
  /** Gives what the call returns, once the work is done. */
  finish(executor: Executor): Result;
}

const OPTIONS = ["op", "into", "axis", "ignore", "skipNaN"] as const;

export function checkMinMax(given: unknown, options?: unknown): ReduceRequest<{ min: View; max: View }> {
  const caller = "minMax";
  const source = checkArray(caller, "source", given);
  checkReal(caller, "source", source);
  const reduction = checkReduction(caller, RANGE, source, checkOptions(caller, options, REDUCE_OPTIONS));
  source.checkAttached(caller, "source");
  const shape = resultShape(source, reduction);
  const min = freshView(caller, source.dtype, shape);
  const max = freshView(caller, source.dtype, shape);
  const results = [withAllAxes(min, reduction), withAllAxes(max, reduction)];
  return { caller, source, reduction, results, finish: () => ({ min: handleOf(min), max: handleOf(max) }) };
}

export function checkReduce(given: unknown, options: unknown): ReduceRequest<View> {
  const caller = "reduce";
  const source = checkArray(caller, "source", given);
  checkReal(caller, "source", source);
  const known = checkOptions(caller, options, OPTIONS);
  const { op, into } = known;
  const kind = COMBINATIONS.indexOf(checkChoice(caller, "op", op, COMBINATIONS));
  const reduction = checkReduction(caller, kind, source, known);
  const shape = resultShape(source, reduction);
  const target = into === undefined ? undefined : checkResultView(caller, into, shape);
  source.checkAttached(caller, "source");
  const dtype = target?.dtype ?? (kind === SUM ? sumElement(source.element).name : source.dtype);
  // `into` is written last if the source must be read first, or if its values may yet be refused.
  const isDirect =
    target instanceof StridedView &&
    areApart(viewsOf(source), [target]) &&
    !mayRefuse(source, reduction, target.element);
  const result = isDirect ? target : freshView(caller, dtype, shape);
  function finish({ now }: Executor): View {
    if (!target || isDirect) return handleOf(result);
    target.checkAttached(caller, "into");
    runMove(now, caller, copyMove<AnyShaped>(result, target));
    return handleOf(target);
  }
  return { caller, source, reduction, results: [withAllAxes(result, reduction)], finish };
}

function checkResultView(caller: string, into: unknown, shape: readonly number[]): AnyShaped {
  const target = checkArray(caller, "into", into, { lengths: shape });
  checkReal(caller, "into", target);
  target.checkWritable(caller, "into");
  target.checkAttached(caller, "into");
  return target;
}

function resultShape({ lengths }: AnyShaped, { reduced }: Reduction): number[] {
  return lengths.filter((_, axis) => !reduced[axis]);
}

/** The result with an axis of length 1 for each that is reduced. */
function withAllAxes(result: StridedView, { reduced }: Reduction): StridedView {
  const lengths = new Array<number>(reduced.length);
  const strides = new Array<number>(reduced.length);
  for (let axis = 0, own = 0; axis < reduced.length; axis++) {
    lengths[axis] = reduced[axis] ? 1 : result.lengths[own];
    strides[axis] = reduced[axis] ? 0 : result.strides[own++];
  }
  return result.withGeometry({ at: result.at, lengths, strides });
}
