// Rewrites the measured part of docs/performance.md, and its chart.
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { PROJECT } from "../../test/runtimes/programs.js";
import { duration, speedUp, times } from "../bench/format.js";
import { type Verdict, listVerdicts } from "../bench/goals.js";
import { LIBRARY, PLAIN_COPY, type Result, TUNED, fastest, msOf } from "../bench/measure.js";
import { NODE_VERSION } from "../bench/runtimes.js";
import { applications } from "../bench/workloads/applications.js";
import { chartOf } from "./chart.js";

const PAGE = join(PROJECT, "docs/performance.md");
const MEASURED = /(?<=<!-- measured -->\n)[^]*(?=<!-- end -->)/;
const COLUMNS = [
  "Workload",
  "Plain copy",
  "Tuned JS",
  "Plain arrays",
  "Arena",
  "Two threads",
  "Fastest npm peer",
  "Fastest native",
];

function cellsOf(result: Result): string[] {
  const library = (["plain", "arena"] as const).map((kind) => {
    const ms = msOf(result, LIBRARY, kind);
    return `${duration(ms)} (${times(speedUp(ms, msOf(result, TUNED[kind])))})`;
  });
  const rivals = (["npm", "native"] as const).map((kind) => {
    const row = fastest(result, kind);
    return row ? `${duration(row.ms)}, ${row.contender}` : "";
  });
  const baselines = [PLAIN_COPY, TUNED.plain].map((name) => duration(msOf(result, name)));
  return [result.workload, ...baselines, ...library, duration(msOf(result, LIBRARY, "threads")), ...rivals];
}

export async function writeReport(results: Result[], verdicts: Verdict[], nativeVersions: string): Promise<void> {
  const table = [COLUMNS, COLUMNS.map(() => "---"), ...results.map(cellsOf)].map((cells) => `| ${cells.join(" | ")} |`);
  const machine = `Measured on ${cpus().length} cores (${cpus()[0].model}), in ${NODE_VERSION}, with ${nativeVersions}.`;
  const measured = `\n${machine}\n\n${table.join("\n")}\n\n### Goals\n\n${listVerdicts(verdicts)}\n\n`;
  const page = readFileSync(PAGE, "utf8").replace(MEASURED, () => measured);
  writeFileSync(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
  const charted = results.filter(({ workload }) => !applications.some(({ name }) => name === workload));
  writeFileSync(join(PROJECT, "docs/performance.svg"), chartOf(charted));
}
