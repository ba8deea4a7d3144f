// Runs a plan.
import { offsetOf } from "../plan/nest.js";
import type { Repeat, Step } from "../plan/steps.js";
import type { Backing } from "./backing.js";
import { convertPass, convertRuns } from "./convert.js";
import * as host from "./host.js";
import { accumulateLoops } from "./js/accumulate.js";
import { convertLoops } from "./js/convert.js";
import * as simd from "./simd.js";
import type { Workspace } from "./workspace.js";

/** Runs a step between two pointers. */
export type KernelCall = (step: Step, workspace: Workspace, from: number, to: number) => void;

/** For a plan that is one call into wasm: that call, with which a caller can skip `runStep`. */
export function onlyCall(plan: Step): KernelCall | undefined {
  if (!("engine" in plan) || plan.engine !== "simd") return undefined;
  return (plan.kind === "convert" ? convertPass : simd[plan.kind]) as KernelCall;
}

/** The plan was made for this placement, and the caller has checked bounds, overlap and that nothing is detached. */
export function runStep(
  step: Step,
  workspace: Workspace,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  switch (step.kind) {
    case "sweep":
      if (step.engine === "simd") simd.sweep(step, workspace, source.origin + from, target.origin + to);
      else if (step.engine === "js") host.runLoops(step, source, from, target, to);
      else host.sweepRuns(step, source, from, target, to);
      break;
    case "transpose":
      if (step.engine === "simd") simd.transpose(step, workspace, source.origin + from, target.origin + to);
      else host.runLoops(step, source, from, target, to);
      break;
    case "swizzle":
      simd.swizzle(step, workspace, source.origin + from, target.origin + to);
      break;
    case "fill":
      if (step.engine === "simd") simd.fill(step, workspace, source.origin + from, target.origin + to);
      else host.fillByDoubling(step, source, from, target, to);
      break;
    case "ragged":
      if (step.engine === "simd") simd.ragged(step, workspace, source.origin + from, target.origin + to);
      else host.raggedLoops(step, source, from, target, to);
      break;
    case "convert":
      if (step.engine === "simd") convertPass(step, workspace, source.origin + from, target.origin + to);
      else if (step.engine === "runs") convertRuns(step, source, from, target, to);
      else convertLoops(step, source.words, from, target.words, to);
      break;
    case "accumulate":
      if (step.engine === "simd") simd.accumulate(step, workspace, source.origin + from, target.origin + to);
      else accumulateLoops(step, source, from, target, to);
      break;
    case "repeat":
      runRepeat(step, workspace, source, from, target, to);
      break;
    case "series":
      for (const part of step.parts)
        runStep(part.step, workspace, source, from + part.source, target, to + part.target);
      break;
    case "via":
      runStep(step.first, workspace, source, from, workspace.scratch, step.at);
      runStep(step.second, workspace, workspace.scratch, step.at, target, to);
      break;
  }
}

function runRepeat(
  { along, body }: Repeat,
  workspace: Workspace,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  for (let i = 0; i < along.count; i++)
    runStep(body, workspace, source, from + offsetOf(along, "source", i), target, to + offsetOf(along, "target", i));
}
