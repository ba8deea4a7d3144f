// The options and the running table that the benchmark's commands share.
import { writeFileSync } from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";
import { duration, line, speedUp, times } from "./format.js";
import { LIBRARY, PLAIN_COPY, type Result, TUNED, msOf } from "./measure.js";
import type { SuiteOptions } from "./suite.js";
import { FULL_EFFORT } from "./timing.js";
import { selectWorkloads } from "./workloads/index.js";

export function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

export function readOptions(usage: string): SuiteOptions & { json?: string; runtime?: string; docs?: boolean } {
  const text = { type: "string" } as const;
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { json: text, rounds: text, runtime: text, docs: { type: "boolean" } },
    });
    const rounds = Number(values.rounds ?? FULL_EFFORT.rounds);
    if (!Number.isInteger(rounds) || rounds < 1)
      throw new Error(`--rounds must be a positive integer, got ${values.rounds}`);
    for (const filter of positionals)
      if (!selectWorkloads([filter]).length)
        throw new Error(`"${filter}" is neither a group nor part of a workload's name`);
    return { ...values, filters: positionals, effort: { ...FULL_EFFORT, rounds } };
  } catch (error) {
    return refuse(`${(error as Error).message}\nusage: ${usage}`);
  }
}

export function writeRows(file: string | undefined, results: Result[]): void {
  if (file)
    writeFileSync(
      file,
      JSON.stringify(
        results.flatMap(({ rows }) => rows),
        null,
        1,
      ) + "\n",
    );
}

const WIDTHS = [38, 9, 10, 9, 6, 9, 6, 9];

/** Prints a heading, and returns a function that prints a result and adds it to `results`. */
export function startTable(title: string, { filters }: SuiteOptions, results: Result[]): (result: Result) => void {
  const total = selectWorkloads(filters).length;
  console.log(`\n${title}: time for one call, and × the speed of tuned JavaScript`);
  console.log(line(["", "tuned JS", "plain copy", "plain", "", "arena", "", "2 threads"], WIDTHS));
  return (result) => {
    const progress = `${results.push(result)}/${total}`.padStart(5);
    if (result.failure) {
      process.exitCode = 1;
      return console.log(`${progress} ${result.workload}: FAILED: ${result.failure}`);
    }
    const library = (["plain", "arena"] as const).flatMap((kind) => {
      const ms = msOf(result, LIBRARY, kind);
      return [duration(ms), times(speedUp(ms, msOf(result, TUNED[kind])))];
    });
    const baselines = [TUNED.plain, PLAIN_COPY].map((name) => duration(msOf(result, name)));
    console.log(
      line(
        [`${progress} ${result.workload}`, ...baselines, ...library, duration(msOf(result, LIBRARY, "threads"))],
        WIDTHS,
      ),
    );
    for (const kind of ["npm", "native"]) {
      const rows = result.rows.filter((row) => row.kind === kind).sort((a, b) => a.ms - b.ms);
      if (rows.length)
        console.log(`        ${kind}: ${rows.map((row) => `${row.contender} ${duration(row.ms)}`).join(", ")}`);
    }
  };
}
