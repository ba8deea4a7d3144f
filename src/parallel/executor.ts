// The executor for one call of a pool. It keeps the tasks that are worth several threads, and runs the others at once.
// The pool's times in `npm run bench` measure the thresholds.
import { CALLING_THREAD, type Executor, type Task, planTask } from "../exec/executor.js";
import { runStep } from "../exec/interpreter.js";
import { type Phases, phase } from "../exec/jobs.js";
import type { Backing } from "../memory/backing.js";
import type { Workspace } from "../memory/workspace.js";
import { TARGET, axisOf, offsetsAt } from "../nest/axis.js";
import type { Share } from "../nest/nest.js";
import { MOST_SENT_BYTES } from "../ops/posted-views.js";
import { sharesOf } from "../plan/shares.js";
import { TASK_JOB } from "./jobs.js";
import { SHARED_LIST_BYTES } from "./lists.js";

/** When work is split. Costs are estimated nanoseconds. */
export interface Splitting {
  readonly leastCost: number;
  readonly leastShareCost: number;
  /** Runs are cut only at multiples of this many bytes. */
  readonly leastRun: number;
  /** Whether the calling thread leaves all shares to the workers. */
  readonly standsBack: boolean;
}

/**
 * Work under `leastCost` is not split: waking a worker and hearing back takes about that long. No share is under
 * `leastShareCost`, and runs are cut at multiples of `leastRun`. Higher values leave threads idle. Lower ones spend the
 * gain on messages and claims, or make threads fight over cache lines.
 */
export const USUAL_SPLITTING: Splitting = {
  leastCost: 350_000,
  leastShareCost: 50_000,
  leastRun: 512,
  standsBack: false,
};

/**
 * Several shares for each thread let them end together, though they start apart and run at different speeds. Higher
 * pays more for each share's setup; lower waits longer for the slowest thread.
 */
const SHARES_PER_THREAD = 4;

/** The bytes of the largest element. A constant is an array of one element, and is copied to the workers too. */
const LONGEST_CONSTANT = 16;

export class PoolExecutor implements Executor {
  readonly forced = undefined;
  readonly now = CALLING_THREAD;
  readonly #workspace: Workspace;
  readonly #threads: number;
  readonly #splitting: Splitting;
  readonly #kept: { task: Task; shares: Share[]; fetched: (Uint8Array | undefined)[] }[] = [];

  constructor(workspace: Workspace, threads: number, splitting: Splitting) {
    this.#workspace = workspace;
    this.#threads = threads;
    this.#splitting = splitting;
  }

  shareCount(cost: number, backings: readonly Backing[]): number {
    const { leastCost, leastShareCost } = this.#splitting;
    if (this.#threads === 1 || cost < leastCost || backings.some((each) => each.workspace !== this.#workspace))
      return 1;
    return Math.min(SHARES_PER_THREAD * this.#threads, leastShareCost ? Math.floor(cost / leastShareCost) : Infinity);
  }

  run(task: Task): void {
    const { plan, frame } = planTask(task, undefined);
    const reached = task.backings.filter((_, i) => !this.#isSent(task, i));
    const count = this.shareCount(plan.cost, reached);
    if (count === 1) return runStep(plan, frame);
    const batches = batchesOf(task).map((batch) => ({
      task: batch,
      shares: sharesOf(batch.nest, batch.list, count, this.#splitting.leastRun),
    }));
    if (batches.every(({ shares }) => shares.length === 1)) return runStep(plan, frame);
    // Copy just these bytes, since posting a subarray would copy its whole buffer.
    const fetched = task.backings.map(({ bytes }, i) => (this.#isSent(task, i) ? bytes.slice() : undefined));
    // The user's code runs between phases, and could change a list that a later phase needs.
    for (const { task: batch, shares } of batches)
      this.#kept.push({
        task: this.#kept.length > 0 ? { ...batch, list: batch.list?.slice() } : batch,
        shares,
        fetched,
      });
  }

  /** Runs the tasks that it kept, one phase each. */
  *finish(): Phases<void> {
    for (const { task, shares, fetched } of this.#kept) {
      const { backings, addresses, list, argument } = task;
      const inputs = shares.map(({ nest, offsets }) => ({
        nest,
        addresses: addresses.map((address, i) => address + offsets[i]),
        list,
        argument,
        fetched,
      }));
      // An operand that is sent as a copy has no shared backing. The target fills its place in the list, and is not
      // used.
      yield* phase(
        TASK_JOB,
        backings.map((each, i) => (fetched[i] ? backings[TARGET] : each)),
        inputs,
      );
    }
  }

  /** Whether the workers get a copy of an operand that they do not reach. */
  #isSent({ nest, backings }: Task, operand: number): boolean {
    const { workspace, length } = backings[operand];
    const { access } = nest.op.cells[operand];
    const isSmall = access === "fetch" ? length <= MOST_SENT_BYTES : access === "read" && length <= LONGEST_CONSTANT;
    return isSmall && workspace !== this.#workspace;
  }
}

/** The task as several, to run in order, whose lookups each fit the memory through which lists reach the workers. */
function batchesOf(task: Task): Task[] {
  const { nest, addresses } = task;
  const index = nest.axes.findIndex((each) => each.lookup);
  const along = nest.axes[index];
  const lookup = along?.lookup;
  const entries = lookup && (lookup.entries ?? task.list);
  if (!lookup || !entries || entries.byteLength <= SHARED_LIST_BYTES) return [task];
  const length = SHARED_LIST_BYTES / entries.BYTES_PER_ELEMENT;
  const batches: Task[] = [];
  for (let first = 0; first < along.count; first += length) {
    const count = Math.min(length, along.count - first);
    const list = entries.subarray(lookup.first + first, lookup.first + first + count);
    const axes = nest.axes.with(index, axisOf(count, along.strides, { ...lookup, entries: undefined, first: 0 }));
    const offsets = offsetsAt(along, first);
    batches.push({ ...task, nest: { axes, op: nest.op }, addresses: addresses.map((at, i) => at + offsets[i]), list });
  }
  return batches;
}
