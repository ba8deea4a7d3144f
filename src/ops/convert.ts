import { denseStrides } from "../describe/strides.js";
import type { View } from "../describe/view-type.js";
import { StridedView } from "../describe/view.js";
import type { RealDType } from "../plan/convert/conversion.js";
import type { Backing } from "../run/backing.js";
import { type Task, dispatch } from "../run/dispatch.js";
import { move } from "../run/move.js";
import { overlap } from "../run/pieces.js";
import { Spare, moveReadFirst } from "../run/read-first.js";
import { workspaceFor } from "../run/workspace.js";
import { type ConvertOptions, type Request, checkConvert } from "./convert-checks.js";
import { type PlanCache, planFor } from "./convert-plans.js";
import { copying } from "./prepare.js";
import { type Operation, PreparedTransfer, type Transfer } from "./transfer.js";

const recentPlans: PlanCache = Array.from({ length: 128 });
/** Stand-ins can lie in a few different places, and each has its plan. */
const PREPARED_PLANS = 8;

/**
 * Writes target = source * scale + bias, in one pass with the change of layout and byte order. The two may overlap.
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
  const request = checkConvert("convert", source, target, options);
  if (isCopy(request))
    moveReadFirst(
      "convert",
      request.source.locate(request.target.byteOrder),
      request.target.locate(request.target.byteOrder),
    );
  else run("convert", request, recentPlans);
}

/** A `convert` that is checked and planned now, and fails as `convert` does. It copies lists. No data moves until it is run. */
export function prepareConvert(
  source: View | ArrayBufferView,
  target: View | ArrayBufferView,
  options?: ConvertOptions,
): Transfer {
  const request = checkConvert("prepareConvert", source, target, options);
  const { source: from, target: to } = request;
  const operation = isCopy(request) ? copying(from.pieces(to.byteOrder), to.pieces(to.byteOrder)) : converting(request);
  return new PreparedTransfer(from, to, operation);
}

/** Such a conversion keeps every bit. One of bools makes each 0 or 1. */
function isCopy({ source, target, factors }: Request): boolean {
  return !factors && source.element === target.element && source.dtype !== "bool";
}

function converting(request: Request): Operation {
  const { source, target } = request;
  const plans: PlanCache = Array.from({ length: PREPARED_PLANS });
  const spare = new Spare();
  const over = (view: StridedView<RealDType>, backing: Backing | undefined): StridedView<RealDType> =>
    backing ? laidOut(view, backing, view.at, view.strides) : view;

  return {
    run(sourceData, targetData) {
      run(
        "Transfer.run",
        { ...request, source: over(source, sourceData), target: over(target, targetData) },
        plans,
        spare,
      );
    },
    task: () => (source.byteLength > 0 && !needsCopy(request) ? taskFor(request, plans) : undefined),
    detour: () =>
      source.byteLength > 0
        ? { note: "The two sides may overlap, so the source is copied first.", task: taskFor(request, plans) }
        : { note: "There is nothing to convert.", task: undefined },
  };
}

function run(caller: string, request: Request, plans: PlanCache, spare?: Spare): void {
  if (request.source.lengths.includes(0)) return;
  const apart = needsCopy(request)
    ? { ...request, source: copyOf(caller, request.source, spare ?? new Spare()) }
    : request;
  const { plan, workspace, source, from, target, to } = taskFor(apart, plans);
  dispatch(plan, workspace, source, from, target, to);
}

function taskFor(request: Request, plans: PlanCache): Task {
  const { source, target } = request;
  const workspace = workspaceFor(source.backing, target.backing, Math.max(source.byteLength, target.byteLength));
  const plan = planFor(request, workspace.placement(source.backing, target.backing), isInPlace(request), plans);
  return { plan, workspace, source: source.backing, from: source.at, target: target.backing, to: target.at };
}

function needsCopy(request: Request): boolean {
  const { source, target } = request;
  return (
    source.buffer === target.buffer && !isInPlace(request) && overlap(source.locate("little"), target.locate("little"))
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

/** It lies outside scratch, which the conversion itself needs. */
function copyOf(caller: string, view: StridedView<RealDType>, spare: Spare): StridedView<RealDType> {
  const copy = spare.apart(caller, view.byteLength);
  move(view.locate(view.byteOrder), copy);
  return laidOut(view, copy.backing, copy.at, denseStrides(view.lengths, view.element.bytes, "C"));
}

function laidOut(
  { element, bigEndian, readOnly, lengths }: StridedView<RealDType>,
  backing: Backing,
  at: number,
  strides: readonly number[],
): StridedView<RealDType> {
  return new StridedView({ backing, element, bigEndian, readOnly }, at, lengths, strides);
}
