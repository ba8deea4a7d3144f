// Decides what is worth several threads, and turns an ordinary operation into phases.
import { sharesOf } from "../plan/shares.js";
import type { Step } from "../plan/steps.js";
import { type Task, offering } from "../run/dispatch.js";
import { type Phases, type Sharing, phase } from "../run/jobs.js";
import { STEP_JOB } from "./jobs.js";

/** Estimated nanoseconds, which leave out waiting for memory. Waking a worker and hearing back takes about as long. */
const LEAST_SPLIT_COST = 350_000;
const LEAST_SHARE_COST = 50_000;
/** Several shares each let the threads end together, though they start apart and run at different speeds. */
const SHARES_PER_THREAD = 4;
/** Threads that write shorter pieces of one run would fight over its cache lines. */
const LEAST_PIECE_BYTES = 512;

let forced = false;

/** For tests: all work is split, however small, and the calling thread leaves the shares to the workers. */
export function forceSplitting(on: boolean): void {
  forced = on;
}

export function isSplittingForced(): boolean {
  return forced;
}

export function shareCount(cost: number, threads: number): number {
  if (threads === 1 || (cost < LEAST_SPLIT_COST && !forced)) return 1;
  return Math.min(SHARES_PER_THREAD * threads, forced ? Infinity : Math.floor(cost / LEAST_SHARE_COST));
}

/** Runs `operation`, and then the plans it dispatched that are worth splitting, one phase each. */
export function* splitting<Result>(sharing: Sharing, operation: () => Result): Phases<Result> {
  const taken: { task: Task; shares: Step[] }[] = [];
  function take(task: Task): boolean {
    const { plan, source, target, workspace } = task;
    const count = sharing(plan.cost, [source, target]);
    if (count === 1 || source === workspace.scratch || target === workspace.scratch) return false;
    const shares = cachedShares(plan, count);
    if (shares.length > 1) taken.push({ task, shares });
    return shares.length > 1;
  }

  const result = offering(take, operation);
  for (const { task, shares } of taken) {
    const { source, from, target, to } = task;
    const inputs = shares.map((plan) => ({ plan, from, to }));
    yield* phase(STEP_JOB, [source, target], inputs);
  }
  return result;
}

const known = new WeakMap<Step, { count: number; forced: boolean; shares: Step[] }>();

function cachedShares(plan: Step, count: number): Step[] {
  const entry = known.get(plan);
  if (entry?.count === count && entry.forced === forced) return entry.shares;
  // Halves are seldom even, and one that is a little over its due is left whole.
  const shares = sharesOf(plan, { cost: (1.25 * plan.cost) / count, bytes: forced ? 16 : LEAST_PIECE_BYTES });
  known.set(plan, { count, forced, shares });
  return shares;
}
