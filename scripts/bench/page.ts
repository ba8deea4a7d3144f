// Rewrites the measured parts of docs/performance.md.
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { PROJECT } from "../../test/runtimes/programs.js";
import { judgeJobs, listVerdicts } from "./goals.js";
import { JOB_GROUPS } from "./jobs/index.js";
import type { Result } from "./measure.js";
import { NODE_VERSION } from "./runtimes.js";
import { jobCells } from "./terminal.js";

const PAGE = join(PROJECT, "docs/performance.md");

export const MACHINE = `Measured on ${cpus().length} cores (${cpus()[0].model}), in ${NODE_VERSION}`;

export const table = (columns: string[], rows: string[][]) =>
  [columns, columns.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** Replaces what lies between `<!-- MARKER -->` and the next `<!-- end -->`. */
export async function writeSection(marker: string, paragraphs: string[]): Promise<void> {
  const section = new RegExp(`(?<=<!-- ${marker} -->\n)[^]*?(?=<!-- end -->)`);
  const page = readFileSync(PAGE, "utf8");
  if (!section.test(page)) throw new Error(`${PAGE} has no section marked "${marker}"`);
  const text = page.replace(section, () => `\n${paragraphs.join("\n\n")}\n\n`);
  writeFileSync(PAGE, await format(text, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
}

export function writeJobs(results: Result[]): Promise<void> {
  const rows = Object.entries(JOB_GROUPS).flatMap(([group, { jobs }]) =>
    results
      .filter(({ workload }) => jobs.some(({ name }) => name === workload))
      .map((result, k) => [k ? "" : group, result.workload, ...jobCells(result)]),
  );
  const columns = ["Group", "Job", "Obvious loop", "restride", "Speed-up"];
  return writeSection("jobs", [`${MACHINE}.`, table(columns, rows), listVerdicts(judgeJobs(results))]);
}
