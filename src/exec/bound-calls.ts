// A short plan as a flat list of calls whose arguments are worked out, for work that is small and is run many times.
import type { Sweep } from "../kernels/copy/js/rows.js";
import { RUNS_SWEEP } from "../kernels/copy/sweep.js";
import { cellCount } from "../nest/axis.js";
import type { Frame } from "../nest/frame.js";
import { operandBounds } from "../nest/nest.js";
import type { Call, Kernel, Step } from "../nest/steps.js";
import type { PlannedTask, Task } from "./executor.js";
import { runStep } from "./interpreter.js";

/**
 * The most calls that are bound. Higher keeps more frames in memory for little gain, since a long plan spends its time
 * in the kernels; lower leaves short plans to the interpreter. Measure this and the next with `npm run bench`.
 */
const MOST_CALLS = 128;
/**
 * Fetched operands, such as scales, of up to this many bytes are compared with their last values, and decoded again
 * only if they changed. Higher makes each run compare more; lower makes more runs decode and allocate.
 */
const MOST_WATCHED_BYTES = 256;

interface BoundCall {
  readonly kernel: Kernel;
  readonly params: unknown;
  readonly frame: Frame;
  fetched: unknown[] | undefined;
}

/** Copies one run with `TypedArray.set`. Its params are the source's bytes, so that no subarray is made per call. */
const SET: Kernel<Uint8Array> = {
  engine: "runs",
  run: (bytes, _source, _from, target, to) => target.bytes.set(bytes, to),
};

/** A function that does the task. For a short plan, it allocates nothing while the fetched numbers stay the same. */
export function boundTask(task: Task, { plan, frame }: PlannedTask): () => void {
  if (callCount(plan) > MOST_CALLS) return () => runStep(plan, frame);
  const calls = callsOf(plan, frame);
  if (calls.length === 1 && !calls[0].kernel.fetch) {
    const [{ kernel, params, frame: own }] = calls;
    const [source, target] = own.backings;
    const [from, to] = own.addresses;
    return () => kernel.run(params, source, from, target, to, own);
  }
  const hasChanged = watching(task);
  return () => {
    const isStale = hasChanged();
    for (let i = 0; i < calls.length; i++) {
      const call = calls[i];
      const { kernel, params, frame: own } = call;
      if (isStale && kernel.fetch) call.fetched = boxed(kernel.fetch(params, own));
      kernel.run(params, own.backings[0], own.addresses[0], own.backings[1], own.addresses[1], own, call.fetched);
    }
  };
}

/**
 * A copy of the list whose numbers are boxed. V8 stores a list of only doubles unboxed, and would allocate a box for
 * each whenever it is passed to wasm. A list that has once held `undefined` keeps the boxes.
 */
function boxed(list: unknown[]): unknown[] {
  return [undefined, ...list].slice(1);
}

/** A function that tells whether the task's fetched numbers may differ from those at its last call. */
function watching({ nest, backings, addresses }: Task): () => boolean {
  const ranges = nest.op.cells.flatMap(({ access }, i) => {
    if (access !== "fetch") return [];
    const [low, high] = operandBounds(nest, i);
    return [backings[i].bytes.subarray(addresses[i] + low, addresses[i] + high)];
  });
  const size = ranges.reduce((sum, { length }) => sum + length, 0);
  if (size > MOST_WATCHED_BYTES) return () => true;
  const seen = new Uint8Array(size);
  let isFirst = true;
  return () => {
    let changed = isFirst;
    isFirst = false;
    for (let i = 0, next = 0; i < ranges.length; i++)
      for (let k = 0, bytes = ranges[i]; k < bytes.length; k++, next++) {
        changed ||= seen[next] !== bytes[k];
        seen[next] = bytes[k];
      }
    return changed;
  };
}

/** The calls that the interpreter would make, each with a frame of its own. */
function callsOf(plan: Step, whole: Frame): BoundCall[] {
  const calls: BoundCall[] = [];
  const recorder: Kernel<Call> = {
    engine: "js",
    run(call, source, from, _target, to, frame) {
      function add(kernel: Kernel, params: unknown, addresses: number[]): void {
        const own = { ...frame, backings: [...frame.backings], addresses, inner: undefined };
        calls.push({ kernel, params, frame: own, fetched: undefined });
      }
      if (call.kernel !== RUNS_SWEEP) return add(call.kernel, call.params, [...frame.addresses]);
      const { bytes, inner, outer } = call.params as Sweep;
      for (let row = 0; row < outer.count; row++)
        for (let i = 0; i < inner.count; i++) {
          const run = source.slice(from + row * outer.source + i * inner.source, bytes);
          add(SET, run.bytes, [0, to + row * outer.target + i * inner.target]);
        }
    },
  };
  runStep(withKernel(plan, recorder), whole);
  return calls;
}

/**
 * The calls that `callsOf` would list, where each run copied by `set` is one. It stops counting soon after MOST_CALLS.
 */
function callCount(step: Step): number {
  if (step.kind === "call") return step.kernel === RUNS_SWEEP ? cellCount(step.loops) : 1;
  if (step.kind === "repeat") return step.along.count * callCount(step.body);
  let count = 0;
  for (let i = 0; i < step.steps.length && count <= MOST_CALLS; i++) count += callCount(step.steps[i].step);
  return count;
}

/** The same plan, but each call goes to `kernel`, which gets the original call as its params. */
function withKernel(step: Step, kernel: Kernel<Call>): Step {
  if (step.kind === "call") return { ...step, kernel, params: step };
  if (step.kind === "repeat") return { ...step, body: withKernel(step.body, kernel) };
  return { ...step, steps: step.steps.map((each) => ({ ...each, step: withKernel(each.step, kernel) })) };
}
