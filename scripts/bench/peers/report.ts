// Writes the peers' part of docs/performance.md, and its chart.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../../../test/runtimes/programs.js";
import { duration, speedUp, times } from "../format.js";
import { type Verdict, listVerdicts } from "../goals.js";
import { LIBRARY, PLAIN_COPY, type Result, TUNED, fastest, msOf } from "../measure.js";
import { MACHINE, table, writeSection } from "../page.js";
import type { Suite } from "../suite.js";
import { jobCells } from "../terminal.js";
import { applications } from "../kernels/applications.js";
import { chartOf } from "./chart.js";

const RIVAL_COLUMNS = ["Fastest npm peer", "Fastest native"];
const JOB_COLUMNS = ["Whole job", "Obvious loop", "restride", "Speed-up", ...RIVAL_COLUMNS];
const KERNEL_COLUMNS = ["Workload", "Plain copy", "Tuned JS", "Plain arrays", "Arena", "Two threads", ...RIVAL_COLUMNS];

function kernelCells(result: Result): string[] {
  const library = (["plain", "arena"] as const).map((kind) => {
    const ms = msOf(result, LIBRARY, kind);
    return `${duration(ms)} (${times(speedUp(ms, msOf(result, TUNED[kind])))})`;
  });
  const baselines = [PLAIN_COPY, TUNED.plain].map((name) => duration(msOf(result, name)));
  return [...baselines, ...library, duration(msOf(result, LIBRARY, "threads"))];
}

function rowsOf(results: Result[], cellsOf: (result: Result) => string[]): string[][] {
  return results.map((result) => {
    const rivals = (["npm", "native"] as const).map((kind) => fastest(result, kind));
    return [
      result.workload,
      ...cellsOf(result),
      ...rivals.map((row) => (row ? `${duration(row.ms)}, ${row.contender}` : "")),
    ];
  });
}

export async function writeReport(
  { jobs, kernels }: Record<Suite, Result[]>,
  verdicts: Verdict[],
  nativeVersions: string,
): Promise<void> {
  await writeSection("measured", [
    `${MACHINE}, with ${nativeVersions}.`,
    table(JOB_COLUMNS, rowsOf(jobs, jobCells)),
    table(KERNEL_COLUMNS, rowsOf(kernels, kernelCells)),
    "### Goals",
    listVerdicts(verdicts),
  ]);
  const charted = kernels.filter(({ workload }) => !applications.some(({ name }) => name === workload));
  writeFileSync(join(PROJECT, "docs/performance.svg"), chartOf(charted));
}
