// An operation between two regions that is checked once and run many times.
import { fail } from "../core/errors.js";
import type { Bytes } from "../core/types.js";
import { type AnyRegion, Patch } from "../describe/region.js";
import { describeStep, pathOf, reasonFor } from "../plan/explain.js";
import type { Path } from "../plan/placement.js";
import { type Backing, backingOf } from "../run/backing.js";
import type { Task } from "../run/dispatch.js";
import { type KernelCall, onlyCall, runStep } from "../run/interpreter.js";
import { residents } from "../run/residents.js";
import { backend } from "../run/wasm.js";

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
  run(source?: Backing, target?: Backing): void;
  /** The one plan that does all that `run()` would, if there is one. */
  task(): Task | undefined;
  /** Where there is none: what `run()` does instead, and the plan that does most of it. */
  detour(): { note: string; task: Task | undefined };
}

const caller = "Transfer.run";

export class PreparedTransfer implements Transfer {
  readonly #source: AnyRegion;
  readonly #target: AnyRegion;
  readonly #operation: Operation;
  #task: Task | undefined;
  /** The task holds for as long as no arena comes or goes. */
  #epoch = -1;
  #call: KernelCall | undefined;

  constructor(source: AnyRegion, target: AnyRegion, operation: Operation) {
    this.#source = source;
    this.#target = target;
    this.#operation = operation;
    this.#currentTask();
  }

  run(sourceData?: Bytes, targetData?: Bytes): void {
    const task = sourceData === undefined && targetData === undefined ? this.#currentTask() : undefined;
    if (task) {
      const { plan, workspace, source, from, target, to } = task;
      source.checkAttached(caller, "source");
      target.checkAttached(caller, "target");
      if (this.#call) this.#call(plan, workspace, source.origin + from, target.origin + to);
      else runStep(plan, workspace, source, from, target, to);
    } else
      this.#operation.run(standIn(this.#source, "source", sourceData), standIn(this.#target, "target", targetData));
  }

  explain(): { path: Path; text: string } {
    const direct = this.#currentTask();
    const { note, task } = direct ? { note: "", task: direct } : this.#operation.detour();
    if (!task) return { path: "js", text: note };
    const placement = task.workspace.placement(task.source, task.target);
    const path = pathOf(task.plan, placement);
    const lines = [
      `${this.#source.byteLength} bytes on the ${path} path: ${reasonFor(path, placement, backend() === "simd")}`,
      note,
      ...describeStep(task.plan),
    ];
    return { path, text: lines.filter(Boolean).join("\n") };
  }

  #currentTask(): Task | undefined {
    if (this.#epoch !== residents.epoch) {
      this.#task = this.#operation.task();
      this.#call = this.#task && onlyCall(this.#task.plan);
      this.#epoch = residents.epoch;
    }
    return this.#task;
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
