// Checks the arguments of `minMax` and `reduce`, and makes room for their results.
import { checkChoice, checkOptions } from "../../core/checks.js";
import { DTYPES, type DType, type DTypeInfo } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { matchedBy } from "../../core/ignored.js";
import { checkArray } from "../../describe/check-array.js";
import { constantView } from "../../describe/constant.js";
import { type AnyShaped, viewsOf } from "../../describe/shaped.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { StridedView, freshView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { elementCount } from "../../form/strides.js";
import { COUNT, MEAN, MIN, RANGE, SUM, findsPlace, isAdded } from "../../kernels/reduce/folding.js";
import { copyMove } from "../../move/move.js";
import { areApart } from "../../move/read-first.js";
import { checkReal } from "../convert/factors.js";
import { runMove } from "../run-move.js";
import {
  type CheckedOptions,
  REDUCE_KINDS,
  REDUCE_OPTIONS,
  type ReduceOp,
  type Reduction,
  checkReduction,
} from "./options.js";
import { type Work, mayRefuse, sumElement } from "./results.js";
import { blockWorks } from "./split-axes.js";
import { termCount } from "./totals.js";

/** The checked arguments of `minMax` or `reduce`. */
export interface ReduceCall {
  readonly caller: string;
  readonly source: AnyShaped;
  readonly checked: CheckedOptions;
  /** As in `Work`, or with `block` one element for each block. */
  readonly results: readonly StridedView[];
}

export interface ReduceRequest<Result> {
  readonly call: ReduceCall;
  /** One reduction, or with `block` one for each length of block. */
  readonly works: Iterable<Work>;
  /** Gives what the call returns, once the work is done. */
  finish(executor: Executor): Result;
}

export const REDUCE_CALL_OPTIONS = ["op", "into", ...REDUCE_OPTIONS] as const;
const OPS = Object.keys(REDUCE_KINDS) as ReduceOp[];

export function checkMinMax(given: unknown, options?: unknown): ReduceRequest<{ min: View; max: View }> {
  const caller = "minMax";
  const source = checkArray(caller, "source", given);
  checkReal(caller, "source", source);
  const checked = checkReduction(caller, RANGE, source, checkOptions(caller, options, REDUCE_OPTIONS));
  source.checkAttached(caller, "source");
  const min = freshView(caller, source.dtype, checked.shape);
  const max = freshView(caller, source.dtype, checked.shape);
  const call = callOf(caller, source, checked, [min, max]);
  return { call, works: worksOf(call), finish: () => ({ min: handleOf(min), max: handleOf(max) }) };
}

export function checkReduce(given: unknown, options: unknown): ReduceRequest<View> {
  const caller = "reduce";
  const source = checkArray(caller, "source", given);
  checkReal(caller, "source", source);
  const known = checkOptions(caller, options, REDUCE_CALL_OPTIONS);
  const { op, into } = known;
  const kind = REDUCE_KINDS[checkChoice(caller, "op", op, OPS)];
  const checked = checkReduction(caller, kind, source, known);
  const target = into === undefined ? undefined : checkResultView(caller, into, checked.shape);
  if (target && findsPlace(kind))
    checkHoldsPlaces(caller, target, termCount(source.lengths, checked.reduction), checked.leavesOut);
  source.checkAttached(caller, "source");
  // `into` is written last if the source must be read first, or if its values may yet be refused.
  const isDirect =
    target instanceof StridedView &&
    areApart(viewsOf(source), [target]) &&
    !mayRefuse(
      source.element,
      checked.block ? elementCount(checked.block) : termCount(source.lengths, checked.reduction),
      checked.reduction,
      target.element,
    );
  const result = isDirect
    ? target
    : freshView(caller, target?.dtype ?? resultType(kind, source.element), checked.shape);
  function finish({ now }: Executor): View {
    if (!target || isDirect) return handleOf(result);
    target.checkAttached(caller, "into");
    runMove(now, caller, copyMove<AnyShaped>(result, target));
    return handleOf(target);
  }
  const call = callOf(caller, source, checked, [result]);
  return { call, works: worksOf(call), finish };
}

function resultType(kind: number, element: DTypeInfo): DType {
  if (kind === SUM) return sumElement(element).name;
  return isAdded(kind) ? "float64" : findsPlace(kind) ? "int32" : element.name;
}

function checkResultView(caller: string, into: unknown, shape: readonly number[]): AnyShaped {
  const target = checkArray(caller, "into", into, { lengths: shape });
  checkReal(caller, "into", target);
  target.checkWritable(caller, "into");
  target.checkAttached(caller, "into");
  return target;
}

function checkHoldsPlaces(caller: string, { element }: AnyShaped, places: number, leavesOut: boolean): void {
  // A float that holds a whole number and the one before it holds all that are less.
  const wanted = [Math.max(places - 1, 0), Math.max(places - 2, 0), ...(leavesOut || places === 0 ? [-1] : [])];
  const unheld = wanted.find((place) => Number(matchedBy(element, place)) !== place);
  if (unheld !== undefined)
    fail(
      "TYPE_MISMATCH",
      caller,
      `\`into\` must hold ${unheld < 0 ? "-1, the place of nothing" : `each place up to ${places - 1}`}, got ${element.name}`,
    );
}

/** The results have the shape that the call gives. */
function callOf(caller: string, source: AnyShaped, checked: CheckedOptions, given: readonly StridedView[]): ReduceCall {
  return { caller, source, checked, results: given.map((result) => withAllAxes(result, checked.dropped)) };
}

/** Whether it is a count from which nothing is left out. That is a sum of ones, and reads nothing. */
export function countsAll({ kind, filter }: Reduction): boolean {
  return kind === COUNT && !filter;
}

function worksOf({ caller, source, checked: { reduction, block }, results }: ReduceCall): Iterable<Work> {
  const { kind, filter } = reduction;
  if (countsAll(reduction)) {
    source = constantView(caller, "source", 1, DTYPES.float64, source.lengths);
    reduction = { ...reduction, kind: SUM };
  } else if (
    kind === MEAN &&
    !filter &&
    results[0].element.kind !== "float" &&
    termCount(source.lengths, reduction) === 0
  )
    // An integer has no NaN for the mean of an empty axis, and gets what the minimum would give.
    reduction = { ...reduction, kind: MIN };
  return block ? blockWorks(caller, source, block, reduction, results) : [{ caller, source, reduction, results }];
}

/** The result with an axis of length 1 for each that it lacks. */
function withAllAxes(result: StridedView, dropped: readonly boolean[]): StridedView {
  const lengths = new Array<number>(dropped.length);
  const strides = new Array<number>(dropped.length);
  for (let axis = 0, own = 0; axis < dropped.length; axis++) {
    lengths[axis] = dropped[axis] ? 1 : result.lengths[own];
    strides[axis] = dropped[axis] ? 0 : result.strides[own++];
  }
  return result.withGeometry({ at: result.at, lengths, strides });
}
