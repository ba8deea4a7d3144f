// The options and the running table that the benchmark's commands share.
import { writeFileSync } from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";
import { duration, line, speedUp, times } from "./format.js";
import { LIBRARY, OBVIOUS, PLAIN_COPY, type Result, TUNED, gainOf, msOf } from "./measure.js";
import { SUITES, type Suite, type SuiteOptions } from "./suite.js";
import { FULL_EFFORT } from "./timing.js";

export function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

export const EFFORTS = { jobs: { rounds: 21, batchMs: 4 }, kernels: FULL_EFFORT };
const FIRST_CALL_ROUNDS = 3;

export function readOptions(usage: string) {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  try {
    const { values, positionals: filters } = parseArgs({
      allowPositionals: true,
      options: { json: text, rounds: text, runtime: text, docs: flag, first: flag },
    });
    if (values.rounds !== undefined && !/^[1-9]\d*$/.test(values.rounds))
      throw new Error(`--rounds must be a positive integer, got ${values.rounds}`);
    for (const filter of filters)
      if (!Object.values(SUITES).some((select) => select([filter]).length))
        throw new Error(`"${filter}" is neither a group nor part of a workload's name`);
    function forSuite(suite: Suite): SuiteOptions {
      const rounds = Number(values.rounds ?? (values.first ? FIRST_CALL_ROUNDS : EFFORTS[suite].rounds));
      return { suite, filters, effort: { ...EFFORTS[suite], rounds } };
    }
    return { ...values, filters, forSuite };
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

/** The loop's time, the library's, and their ratio. */
export const jobCells = (result: Result) => [
  ...[OBVIOUS, LIBRARY].map((contender) => duration(msOf(result, contender))),
  times(gainOf(result)),
];

function kernelCells(result: Result): string[] {
  const library = (["plain", "arena"] as const).flatMap((kind) => {
    const ms = msOf(result, LIBRARY, kind);
    return [duration(ms), times(speedUp(ms, msOf(result, TUNED[kind])))];
  });
  const baselines = [TUNED.plain, PLAIN_COPY].map((name) => duration(msOf(result, name)));
  return [...baselines, ...library, duration(msOf(result, LIBRARY, "threads"))];
}

const TABLES = {
  jobs: { rival: "the obvious loop", columns: ["loop", "restride"], widths: [50, 9, 9, 7], cellsOf: jobCells },
  kernels: {
    rival: "tuned JavaScript",
    columns: ["tuned JS", "plain copy", "plain", "", "arena", "", "2 threads"],
    widths: [38, 9, 10, 9, 6, 9, 6, 9],
    cellsOf: kernelCells,
  },
};

/** Prints a heading, and returns a function that prints a result and adds it to `results`. */
export function startTable(
  title: string,
  { suite, filters }: SuiteOptions,
  results: Result[],
): (result: Result) => void {
  const { rival, columns, widths, cellsOf } = TABLES[suite];
  const total = SUITES[suite](filters).length;
  console.log(`\n${title}: time for one call, and × the speed of ${rival}`);
  console.log(line(["", ...columns], widths));
  return (result) => {
    const progress = `${results.push(result)}/${total}`.padStart(5);
    if (result.failure) {
      process.exitCode = 1;
      return console.log(`${progress} ${result.workload}: FAILED: ${result.failure}`);
    }
    console.log(line([`${progress} ${result.workload}`, ...cellsOf(result)], widths));
    for (const kind of ["npm", "native"]) {
      const rows = result.rows.filter((row) => row.kind === kind).sort((a, b) => a.ms - b.ms);
      if (rows.length)
        console.log(`        ${kind}: ${rows.map((row) => `${row.contender} ${duration(row.ms)}`).join(", ")}`);
    }
  };
}
