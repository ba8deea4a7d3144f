// An executor is what runs an operation's work: the calling thread, or a pool. Every operation is given one.
import type { Backing } from "../memory/backing.js";
import { workspaceFor } from "../memory/home.js";
import { SCRATCH_BYTES, scratchOf } from "../memory/scratch.js";
import type { Frame, IndexList } from "../nest/frame.js";
import { type Nest, type Path, type Placement, type Reach, nestBytes } from "../nest/nest.js";
import type { Step } from "../nest/steps.js";
import { PLANNER, planFor } from "../plan/cache.js";
import { runStep } from "./interpreter.js";

/** A nest and the memory that it runs on. `Frame` describes the fields. */
export interface Task {
  readonly nest: Nest;
  readonly backings: Backing[];
  readonly addresses: number[];
  readonly list?: IndexList;
  readonly argument?: unknown;
}

export interface Executor {
  /** For tests and benchmarks, which compare the paths. Undefined leaves the choice to the planner. */
  readonly forced: Path | undefined;
  /** It may run the task after the operation has returned, so nothing in the operation may depend on it. */
  run(task: Task): void;
  /** An executor that runs each task at once, for work that later work depends on, or that uses borrowed scratch. */
  readonly now: Executor;
  /** How many shares to make of about `cost` nanoseconds of work. It is 1 unless every thread reaches the arrays. */
  shareCount(cost: number, backings: readonly Backing[]): number;
}

export const CALLING_THREAD: Executor = {
  forced: undefined,
  run(task) {
    const { plan, frame } = planTask(task, this.forced);
    runStep(plan, frame);
  },
  get now() {
    return this;
  },
  shareCount: () => 1,
};

/** `runStep(plan, frame)` does the task, as often as it is called, until an arena comes or goes. */
export interface PlannedTask {
  readonly plan: Step;
  readonly frame: Frame;
  readonly placement: Placement;
}

/**
 * `bytes` is how much the task will move over all its runs. `inside` is the reach of the operands that lie in the kernels'
 * memory: "staged" promises that each is a block of scratch.
 */
export function planTask(
  task: Task,
  forced: Path | undefined,
  bytes = nestBytes(task.nest),
  inside: Reach = "resident",
): PlannedTask {
  const { nest, backings, addresses, list, argument } = task;
  const { cells } = nest.op;
  const workspace = workspaceFor(backings, bytes);
  const reach = new Array<Reach>(cells.length);
  for (let i = 0; i < cells.length; i++)
    reach[i] = cells[i].access === "fetch" ? "resident" : backings[i].workspace === workspace ? inside : "outside";
  const placement = { simd: workspace.simd, reach, forced, planner: PLANNER };

  let plan = planFor(nest, placement, workspace);
  const stack = plan.scratch ? scratchOf(workspace) : undefined;
  if (stack && stack.top + plan.scratch > SCRATCH_BYTES) plan = planFor(nest, { ...placement, simd: false });
  const scratch = stack?.backing;
  const scratchAt = stack?.top ?? 0;
  const frame = { workspace, backings, addresses, list, argument, scratch, scratchAt, inner: undefined };
  return { plan, frame, placement };
}
