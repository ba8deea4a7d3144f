import { type Workload, select } from "../workload.js";
import { applications } from "./applications.js";
import { conversions } from "./convert.js";
import { iovecs } from "./iovec.js";
import { layouts } from "./layouts.js";
import { pipelines } from "./pipelines.js";
import { slices } from "./slices.js";
import { sparse } from "./sparse.js";
import { views } from "./views.js";

/** To add workloads, write a file like those above and name its list here. */
const GROUPS: Record<string, Workload[]> = {
  layouts,
  views,
  convert: conversions,
  iovec: iovecs,
  slices,
  sparse,
  pipelines,
  applications,
};

export function selectKernels(filters: string[]): Workload[] {
  return Object.entries(GROUPS).flatMap(([group, workloads]) => select(workloads, ["kernels", group], filters));
}
