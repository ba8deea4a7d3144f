// Writes the peers' part of docs/performance.md, and its chart.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../../../test/runtimes/programs.js";
import { duration, speedUp, times } from "../format.js";
import { type Verdict, judge, listVerdicts } from "../goals.js";
import { LIBRARY, PLAIN_COPY, type Result, TUNED, fastest, msOf } from "../measure.js";
import { MACHINE, table, writeSection } from "../page.js";
import type { Suite } from "../suite.js";
import { jobCells } from "../terminal.js";
import { applications } from "../kernels/applications.js";
import { pipelines } from "../kernels/pipelines.js";
import { chartOf } from "./chart.js";

const RIVAL_COLUMNS = ["Fastest npm peer", "Fastest native"];
const JOB_COLUMNS = ["Whole job", "Obvious loop", "restride", "Speed-up", ...RIVAL_COLUMNS];
const KERNEL_COLUMNS = ["Workload", "Plain copy", "Tuned JS", "Plain arrays", "Arena", "Two threads"];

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

const IMAGE_LIBRARIES = ["pica", "OpenCV.js", "tfjs wasm", "sharp", "Pillow"];
const isPipeline = ({ workload }: Result) => pipelines.some(({ name }) => name === workload);

export function writePipelines(kernels: Result[], nativeVersions: string): Promise<void> {
  const results = kernels.filter(isPipeline);
  const ownRows = results.map((result) => {
    const [arena, threads] = (["arena", "threads"] as const).map((kind) => msOf(result, LIBRARY, kind));
    return [result.workload, ...kernelCells(result), times(speedUp(threads, arena))];
  });
  const rivalRows = results
    .filter((result) => fastest(result, "npm"))
    .map((result) => [
      result.workload,
      duration(msOf(result, LIBRARY, "plain")),
      ...IMAGE_LIBRARIES.map((name) => duration(msOf(result, name))),
    ]);
  return writeSection("pipelines", [
    `${MACHINE}, with ${nativeVersions}.`,
    table([...KERNEL_COLUMNS, "Gain of two threads"], ownRows),
    table(["Workload", "restride, plain arrays", ...IMAGE_LIBRARIES], rivalRows),
    listVerdicts(judge(results)),
  ]);
}

export async function writeReport(
  { jobs, kernels }: Record<Suite, Result[]>,
  verdicts: Verdict[],
  nativeVersions: string,
): Promise<void> {
  const moves = kernels.filter((result) => !isPipeline(result));
  await writeSection("measured", [
    `${MACHINE}, with ${nativeVersions}.`,
    table(JOB_COLUMNS, rowsOf(jobs, jobCells)),
    table([...KERNEL_COLUMNS, ...RIVAL_COLUMNS], rowsOf(moves, kernelCells)),
    "### Goals",
    listVerdicts(verdicts),
  ]);
  const charted = moves.filter(({ workload }) => !applications.some(({ name }) => name === workload));
  writeFileSync(join(PROJECT, "docs/performance.svg"), chartOf(charted));
}
