import { type Workload, select } from "../workload.js";
import { bits } from "./bits.js";
import { calls } from "./calls.js";
import type { JobGroup } from "./job.js";
import { mosaics } from "./mosaics.js";
import { moves } from "./moves.js";
import { recipes } from "./recipes.js";
import { reductions } from "./reductions.js";
import { sparse } from "./sparse.js";
import { statistics } from "./statistics.js";

export const JOB_GROUPS: Record<string, JobGroup> = {
  moves,
  mosaics,
  bits,
  reductions,
  statistics,
  sparse,
  recipes,
  calls,
};

export function selectJobs(filters: string[]): Workload[] {
  return Object.entries(JOB_GROUPS).flatMap(([group, { jobs }]) => select(jobs, ["jobs", group], filters));
}
