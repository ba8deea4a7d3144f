// Where every plan over the user's arrays starts. A pool listens here, to take large plans for its threads.
import type { Step } from "../plan/steps.js";
import type { Backing } from "./backing.js";
import { runStep } from "./interpreter.js";
import type { Workspace } from "./workspace.js";

/** A plan and the places it runs at. */
export interface Task {
  readonly plan: Step;
  readonly workspace: Workspace;
  readonly source: Backing;
  readonly from: number;
  readonly target: Backing;
  readonly to: number;
}

/** Returns whether it takes the task, to run it once the operation has returned. */
export type Taker = (task: Task) => boolean;

let taker: Taker | undefined;

/** Runs `operation`, offering each of its dispatched plans to `take` first. */
export function offering<T>(take: Taker | undefined, operation: () => T): T {
  const before = taker;
  taker = take;
  try {
    return operation();
  } finally {
    taker = before;
  }
}

/** Nothing later in the operation may depend on what this plan writes; if it does, use `runStep`. */
export function dispatch(
  plan: Step,
  workspace: Workspace,
  source: Backing,
  from: number,
  target: Backing,
  to: number,
): void {
  if (!taker?.({ plan, workspace, source, from, target, to })) runStep(plan, workspace, source, from, target, to);
}
