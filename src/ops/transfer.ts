// An operation between two regions that is checked once and run many times.
import { fail } from "../core/errors.js";
import type { Bytes } from "../core/types.js";
import { type AnyRegion, Patch } from "../describe/region.js";
import { type Executor, type PlannedTask, type Task, planTask } from "../exec/executor.js";
import { runStep } from "../exec/interpreter.js";
import { type Backing, backingOf } from "../memory/backing.js";
import { backend } from "../memory/wasm.js";
import { residents } from "../memory/workspace.js";
import { SOURCE, TARGET } from "../nest/axis.js";
import type { Path } from "../nest/nest.js";
import { describeStep, pathOf, reasonFor } from "../plan/explain.js";

/** A `copy` or a `convert` that is checked and planned once, for loops. */
export interface Transfer {
  /**
   * Moves the data. A stand-in replaces, for this call, the `data` that a side was described over, and must have its byte
   * length (SIZE_MISMATCH); an iovec takes none. Path and overlap are decided again. It allocates no buffers, except one
   * that it keeps if more than 2 MiB overlap.
   */
  run(sourceData?: Bytes, targetData?: Bytes): void;
  /** For people: the loops, the kernel, and why this path. Only `path` is stable. No data moves. */
  explain(): { path: "resident" | "staged" | "runs" | "js"; text: string };
}

/** A backing that is given stands in for its side's own. Only a side in one array is ever given one. */
export interface Operation {
  run(executor: Executor, source?: Backing, target?: Backing): void;
  /** The one task that does all that `run()` would, if there is one. */
  task(): Task | undefined;
  /** Where there is none: what `run()` does instead, and the task that does most of it. */
  detour(): { note: string; task: Task | undefined };
}

const caller = "Transfer.run";

export class PreparedTransfer implements Transfer {
  readonly #source: AnyRegion;
  readonly #target: AnyRegion;
  readonly #operation: Operation;
  readonly #executor: Executor;
  #planned: PlannedTask | undefined;
  /** The plan holds for as long as no arena comes or goes. */
  #epoch = -1;

  constructor(executor: Executor, source: AnyRegion, target: AnyRegion, operation: Operation) {
    this.#executor = executor;
    this.#source = source;
    this.#target = target;
    this.#operation = operation;
    this.#currentPlan();
  }

  run(sourceData?: Bytes, targetData?: Bytes): void {
    const planned = sourceData === undefined && targetData === undefined ? this.#currentPlan() : undefined;
    if (planned) {
      const { plan, frame } = planned;
      frame.backings[SOURCE].checkAttached(caller, "source");
      frame.backings[TARGET].checkAttached(caller, "target");
      runStep(plan, frame);
    } else
      this.#operation.run(
        this.#executor,
        standIn(this.#source, "source", sourceData),
        standIn(this.#target, "target", targetData),
      );
  }

  explain(): { path: Path; text: string } {
    const direct = this.#currentPlan();
    const { note, task } = direct ? { note: "", task: undefined } : this.#operation.detour();
    const planned = direct ?? this.#plan(task);
    if (!planned) return { path: "js", text: note };
    const path = pathOf(planned.plan, planned.placement);
    const reason = reasonFor(path, planned.placement, backend() === "simd");
    const lines = [
      `${this.#source.byteLength} bytes on the ${path} path: ${reason}`,
      note,
      ...describeStep(planned.plan),
    ];
    return { path, text: lines.filter(Boolean).join("\n") };
  }

  #currentPlan(): PlannedTask | undefined {
    if (this.#epoch !== residents.epoch) {
      this.#planned = this.#plan(this.#operation.task());
      this.#epoch = residents.epoch;
    }
    return this.#planned;
  }

  /** It may run any number of times, so the kernels are worth loading now, whatever its size. */
  #plan(task: Task | undefined): PlannedTask | undefined {
    return task && planTask(task, this.#executor.forced, Infinity);
  }
}

/** Without `data`, it checks that the side itself is still there. */
function standIn(side: AnyRegion, name: string, data: unknown): Backing | undefined {
  if (data === undefined) {
    side.checkAttached(caller, name);
    return undefined;
  }
  const argument = name === "source" ? "sourceData" : "targetData";
  if (!(side instanceof Patch))
    fail(
      "INVALID_ARGUMENT",
      caller,
      `\`${argument}\` must be undefined, since the ${name} is an iovec, got a stand-in`,
    );
  const backing = backingOf(caller, argument, data);
  if (backing.length !== side.backing.length)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${argument}\` must have the ${side.backing.length} bytes that the ${name} was described over, got ${backing.length}`,
    );
  return backing;
}
