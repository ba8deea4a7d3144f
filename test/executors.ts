// The library on executors that tests need: one that keeps to a path, one that records plans, and a pool that splits all work.
import { CALLING_THREAD, type Executor, type Task, planTask } from "../src/exec/executor.js";
import { runStep } from "../src/exec/interpreter.js";
import { type Phases, finish } from "../src/exec/jobs.js";
import * as restride from "../src/index.js";
import { type Step, forEachCall } from "../src/nest/steps.js";
import { packBitsOn, unpackBitsOn } from "../src/ops/bits/bits.js";
import { convertAllOn, prepareAllOn } from "../src/ops/convert-all.js";
import { convertOn, prepareConvertOn } from "../src/ops/convert/convert.js";
import { copyOn } from "../src/ops/copy.js";
import { cursorOn } from "../src/ops/cursor.js";
import { histogramPhases } from "../src/ops/distribution/histogram.js";
import { quantilePhases } from "../src/ops/distribution/quantile.js";
import { fillOn } from "../src/ops/fill.js";
import { packOn, unpackOn } from "../src/ops/pack.js";
import { prepareOn } from "../src/ops/prepare.js";
import { accumulateOn } from "../src/ops/accumulate/accumulate.js";
import { minMaxOn, reduceOn } from "../src/ops/reduce/reduce.js";
import { gatherOn, scatterOn } from "../src/ops/slices/gather.js";
import { dynamicSliceOn, dynamicUpdateSliceOn } from "../src/ops/slices/windows.js";
import { toDensePhases } from "../src/ops/sparse/to-dense.js";
import { countPhases, toSparsePhases } from "../src/ops/sparse/to-sparse.js";
import { mixPhases } from "../src/ops/weighted/mix.js";
import { resizePhases } from "../src/ops/weighted/resize.js";
import { startPool } from "../src/parallel/create-pool.js";

/** "resident" keeps each small call at once, which otherwise happens only when it has come up often. */
type ForcedPath = "resident" | "staged" | "runs" | "js";

const finishing =
  <Args extends unknown[], Result>(phases: (...args: Args) => Phases<Result>) =>
  (...args: Args) =>
    finish(phases(...args));

/** Each takes an executor, and then the arguments of the public function. */
const OPERATIONS = {
  accumulate: accumulateOn,
  convert: convertOn,
  convertAll: convertAllOn,
  copy: copyOn,
  countNonzeros: finishing(countPhases),
  cursor: cursorOn,
  dynamicSlice: dynamicSliceOn,
  dynamicUpdateSlice: dynamicUpdateSliceOn,
  fill: fillOn,
  gather: gatherOn,
  histogram: finishing(histogramPhases),
  minMax: minMaxOn,
  mix: finishing(mixPhases),
  pack: packOn,
  packBits: packBitsOn,
  prepare: prepareOn,
  prepareAll: prepareAllOn,
  prepareConvert: prepareConvertOn,
  quantile: finishing(quantilePhases),
  reduce: reduceOn,
  resize: finishing(resizePhases),
  scatter: scatterOn,
  toDense: finishing(toDensePhases),
  toSparse: finishing(toSparsePhases),
  unpack: unpackOn,
  unpackBits: unpackBitsOn,
};

/** All of the library, taking `path` wherever it can. With none it is the library itself. */
export function onPath(path?: ForcedPath): typeof restride {
  if (!path) return restride;
  return onExecutor(Object.create(CALLING_THREAD, { forced: { value: path } }));
}

/** Runs `use` on all of the library, and returns the plan of each task that it ran, in order. */
export function plansOf(use: (library: typeof restride) => unknown, path?: ForcedPath): Step[] {
  const plans: Step[] = [];
  function run(task: Task) {
    // As for a prepared transfer, the plan does not depend on how much the process has moved so far.
    const { plan, frame } = planTask(task, path, Infinity);
    plans.push(plan);
    runStep(plan, frame);
  }
  use(onExecutor(Object.create(CALLING_THREAD, { forced: { value: path }, run: { value: run } })));
  return plans;
}

/** The kernel calls in the plans that `use` runs, each as its engine and label: "simd transpose of 4-byte words". */
export function callsOf(use: (library: typeof restride) => unknown, path?: ForcedPath): string[] {
  return plansOf(use, path).flatMap(callsIn);
}

export function callsIn(plan: Step): string[] {
  const calls: string[] = [];
  forEachCall(plan, ({ kernel, label }) => calls.push(`${kernel.engine} ${label}`));
  return calls;
}

function onExecutor(executor: Executor): typeof restride {
  const bound = Object.entries(OPERATIONS).map(([name, operation]) => [
    name,
    (...args: unknown[]): unknown => Reflect.apply(operation, undefined, [executor, ...args]),
  ]);
  return { ...restride, ...Object.fromEntries(bound) };
}

/** It splits all work, however small, and the calling thread leaves the shares to the workers. */
export function splittingPool(threads: number) {
  return startPool({ threads }, { leastCost: 0, leastShareCost: 0, leastRun: 1, standsBack: true });
}
