// An operation between two regions that is checked once and run many times.
import type { DTypeInfo } from "../core/dtypes.js";
import { detached, fail } from "../core/errors.js";
import { type AnyRegion, Patch, RegionBase } from "../describe/region.js";
import { checkStandIn } from "../describe/stand-in.js";
import { boundTask } from "../exec/bound-calls.js";
import { type Executor, type PlannedTask, type Task, planTask } from "../exec/executor.js";
import { runStep } from "../exec/interpreter.js";
import type { Backing } from "../memory/backing.js";
import { backend } from "../memory/wasm.js";
import { residents } from "../memory/workspace.js";
import { type Operation, TRANSFER_RUN, type Transfer } from "../move/operation.js";
import type { Path } from "../nest/nest.js";
import { describeStep, pathOf, reasonFor } from "../plan/explain.js";

export type Side = Pick<AnyRegion, "byteLength" | "checkAttached"> & Partial<Pick<AnyRegion, "element" | "bare">>;

const caller = TRANSFER_RUN;

/** `explain` shows the plans of so many tasks. */
const SHOWN_TASKS = 4;
/**
 * Up to this many tasks are flattened by `boundTask`; more run their plans, which they can share. Higher takes memory
 * for each task; lower leaves more to the interpreter. Measure with `npm run bench -- calls`.
 */
const MOST_BOUND_TASKS = 64;

export class PreparedTransfer implements Transfer {
  readonly #source: Side;
  readonly #target: Side;
  readonly #operation: Operation;
  readonly #executor: Executor;
  #tasks: readonly Task[] = [];
  #planned: PlannedTask[] | undefined;
  /** One for each planned task, from the first run on. */
  #runners: (() => void)[] | undefined;
  /** The arrays that the planned tasks touch. */
  #backings: Backing[] = [];
  /** `residents.epoch` when the plans were made. They hold until an arena comes or goes. */
  #epoch = -1;

  constructor(executor: Executor, source: Side, target: Side, operation: Operation) {
    this.#executor = executor;
    this.#source = source;
    this.#target = target;
    this.#operation = operation;
    this.#currentPlans();
  }

  run(sourceData?: unknown, targetData?: unknown): void {
    const planned = sourceData === undefined && targetData === undefined ? this.#currentPlans() : undefined;
    if (planned) {
      const backings = this.#backings;
      for (let i = 0; i < backings.length; i++) if (backings[i].isLost) this.#refuseDetached();
      if (planned.length > MOST_BOUND_TASKS) for (const { plan, frame } of planned) runStep(plan, frame);
      else {
        const runners = this.#runners ?? this.#bind(planned);
        for (let i = 0; i < runners.length; i++) runners[i]();
      }
    } else
      this.#operation.run(
        this.#executor,
        standIn(this.#source, this.#target, "source", sourceData),
        standIn(this.#target, this.#source, "target", targetData),
      );
  }

  explain(): { path: Path; text: string } {
    const direct = this.#currentPlans();
    const { note, task } = direct ? { note: "", task: undefined } : this.#operation.detour();
    const planned = (direct ?? (task ? [this.#plan(task)] : [])).toSorted((a, b) => b.plan.cost - a.plan.cost);
    if (planned.length === 0) return { path: "js", text: note || "There is nothing to move." };
    const [{ plan, placement }] = planned;
    const path = pathOf(plan, placement);
    const lines = [
      `${this.#source.byteLength} bytes on the ${path} path: ${reasonFor(path, placement, backend() === "simd")}`,
      note,
      ...planned.slice(0, SHOWN_TASKS).flatMap((each) => describeStep(each.plan)),
      planned.length > SHOWN_TASKS && `and ${planned.length - SHOWN_TASKS} more moves`,
    ];
    return { path, text: lines.filter(Boolean).join("\n") };
  }

  #currentPlans(): PlannedTask[] | undefined {
    if (this.#epoch !== residents.epoch) this.#replan();
    return this.#planned;
  }

  #replan(): void {
    const tasks = this.#operation.tasks();
    this.#planned = tasks?.map((task) => this.#plan(task));
    this.#backings = [...new Set(tasks?.flatMap((task) => task.backings))];
    this.#tasks = tasks ?? [];
    this.#runners = undefined;
    this.#epoch = residents.epoch;
  }

  #bind(planned: readonly PlannedTask[]): (() => void)[] {
    return (this.#runners = planned.map((each, i) => boundTask(this.#tasks[i], each)));
  }

  /** It may run any number of times, so the kernels are worth loading now, whatever its size. */
  #plan(task: Task): PlannedTask {
    return planTask(task, this.#executor.forced, Infinity);
  }

  #refuseDetached(): never {
    this.#source.checkAttached(caller, "source");
    this.#target.checkAttached(caller, "target");
    detached(caller, "options");
  }
}

/** The checked backing of the stand-in `data`. Without one, it checks that the side's own arrays are attached. */
function standIn(side: Side, other: Side, name: string, data: unknown): Backing | undefined {
  if (data === undefined) {
    side.checkAttached(caller, name);
    return undefined;
  }
  const argument = name === "source" ? "sourceData" : "targetData";
  if (side instanceof Patch) return checkStandIn(side.backing, elementOf(side, other), name, argument, data);
  const reason = side instanceof RegionBase ? `the ${name} is an iovec` : "the transfer is from prepareAll";
  return fail("INVALID_ARGUMENT", caller, `\`${argument}\` must be undefined, since ${reason}, got a stand-in`);
}

/** The dtype that a side's array stands for. A bare array in a copy stands for the other side's. */
function elementOf(side: Side, other: Side): DTypeInfo | undefined {
  return side.bare ? (other.element ?? side.element) : side.element;
}
