import type { Workload } from "../workload.js";
import { applications } from "./applications.js";
import { conversions } from "./convert.js";
import { iovecs } from "./iovec.js";
import { layouts } from "./layouts.js";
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
  applications,
};

/** Those whose group is one of `filters` or whose name contains one; all of them if there is no filter. */
export function selectWorkloads(filters: string[]): Workload[] {
  const words = filters.map((filter) => filter.toLowerCase());
  return Object.entries(GROUPS).flatMap(([group, workloads]) =>
    workloads.filter(
      ({ name }) => !words.length || words.some((word) => word === group || name.toLowerCase().includes(word)),
    ),
  );
}
