// A short plan as a flat list of calls whose operands are worked out, for work that is small and is run many times.
import type { Sweep } from "../kernels/copy/js/rows.js";
import { RUNS_SWEEP } from "../kernels/copy/sweep.js";
import { cellCount, hasLookup } from "../nest/axis.js";
import type { Frame } from "../nest/frame.js";
import type { Call, Kernel, Step } from "../nest/steps.js";
import { runStep } from "./interpreter.js";

/** `runStep(plan, frame)` does it. */
export interface BoundStep {
  readonly plan: Step;
  readonly frame: Frame;
}

/** In a longer plan, the steps between the calls are a small share of the time. */
const MOST_CALLS = 128;

/** One native copy, from a view that is made only once. */
const SET: Kernel<Uint8Array> = {
  engine: "runs",
  run: (bytes, _source, _from, target, to) => target.bytes.set(bytes, to),
};

/** Steps that do the same, in order. Those of a short plan allocate nothing. */
export function boundCalls(whole: BoundStep): BoundStep[] {
  if (callCount(whole.plan) > MOST_CALLS) return [whole];
  const bound: BoundStep[] = [];
  const recorder: Kernel<Call> = {
    engine: "js",
    run(call, source, from, _target, to, frame) {
      function add(plan: Step, addresses: number[]): void {
        bound.push({ plan, frame: { ...frame, backings: [...frame.backings], addresses, inner: undefined } });
      }
      if (!copiesRuns(call)) return add(call, [...frame.addresses]);
      const { bytes, inner, outer } = call.params as Sweep;
      for (let row = 0; row < outer.count; row++)
        for (let i = 0; i < inner.count; i++) {
          const run = source.part(from + row * outer.source + i * inner.source, bytes);
          add({ ...call, kernel: SET, params: run.bytes }, [0, to + row * outer.target + i * inner.target]);
        }
    },
  };
  runStep(withKernel(whole.plan, recorder), whole.frame);
  return bound;
}

function copiesRuns({ kernel, loops }: Call): boolean {
  return kernel === RUNS_SWEEP && !hasLookup(loops);
}

/** Each native copy counts as one. It stops counting soon after MOST_CALLS. */
function callCount(step: Step): number {
  if (step.kind === "call") return copiesRuns(step) ? cellCount(step.loops) : 1;
  if (step.kind === "repeat") return step.along.count * callCount(step.body);
  let count = 0;
  for (let i = 0; i < step.parts.length && count <= MOST_CALLS; i++) count += callCount(step.parts[i].step);
  return count;
}

/** The same plan, in which `kernel` is called with each call in its place. */
function withKernel(step: Step, kernel: Kernel<Call>): Step {
  if (step.kind === "call") return { ...step, kernel, params: step };
  if (step.kind === "repeat") return { ...step, body: withKernel(step.body, kernel) };
  return { ...step, parts: step.parts.map((each) => ({ ...each, step: withKernel(each.step, kernel) })) };
}
