// The jobs that workers know. All that this file imports is bundled into the worker.
import { DENSIFY } from "../ops/sparse/densify.js";
import { CLOSE_UP, FILL, SURVEY } from "../ops/sparse/scans.js";
import type { Step } from "../plan/steps.js";
import { runStep } from "../run/interpreter.js";
import type { Job } from "../run/jobs.js";
import { workspaceFor } from "../run/workspace.js";

/** A share of a plan, from the first array to the second. */
export const STEP_JOB: Job<{ plan: Step; from: number; to: number }, void> = {
  name: "step",
  run({ plan, from, to }, [source, target]) {
    runStep(plan, workspaceFor(source, target, 0), source, from, target, to);
  },
};

export const JOBS: readonly Job[] = [STEP_JOB, SURVEY, CLOSE_UP, FILL, DENSIFY];
