// Measures all that the manual reports. Each run of a suite has a process of its own.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { COMMANDS, execute } from "../../../test/runtimes/process.js";
import { withFolder } from "../../../test/runtimes/programs.js";
import { bundled, gzippedBundle } from "../bundles.js";
import { forFirstCalls } from "../first-calls.js";
import type { Result } from "../measure.js";
import { MACHINE } from "../page.js";
import { DIST, NODE_VERSION, RUNTIMES, type Runtime, denoVersion } from "../runtimes.js";
import { SUITES, type Suite } from "../suite.js";
import { EFFORTS, startTable } from "../terminal.js";
import { BUNDLES, FIRST_CALLS, GROUPS, KERNELS } from "./selection.js";

export const ENGINES = ["node", "deno"] as const;
export type Engine = (typeof ENGINES)[number];

export interface EngineFigures {
  /** Such as "Node 24.16.0". */
  version: string;
  jobs: Result[];
  kernels: Result[];
  firstCalls: Result[];
  /** Of the package as it is installed, and of a bundle of `view` and `convert`. */
  importMs: { package: number; bundle: number };
}

export interface Figures extends Record<Engine, EngineFigures> {
  machine: string;
  /** The whole jobs again, in Node. */
  withoutWasm: Result[];
  /** Gzipped bytes, by the keys of `BUNDLES`. */
  bundles: Record<string, number>;
}

/** New processes for each figure of start-up. The best one counts. */
const STARTS = 7;

/** Runs those of `names` that are in `suite`. A filter can match more names than its own, whose results are dropped. */
async function run(runtime: Runtime, suite: Suite, names: string[], isFirst = false) {
  const filters = SUITES[suite]([]).flatMap(({ name }) => (names.includes(name) ? name : []));
  const results: Result[] = [];
  if (!filters.length) return results;
  const options = { suite, filters, effort: { ...EFFORTS[suite], ...(isFirst && { rounds: STARTS }) } };
  const runner = isFirst ? forFirstCalls(RUNTIMES[runtime]) : RUNTIMES[runtime];
  await runner(options, startTable(isFirst ? `${runtime}, first calls` : runtime, options, results));
  const failed = results.find(({ failure }) => failure);
  if (failed) throw new Error(`${failed.workload} failed in ${runtime}: ${failed.failure}`);
  return results.filter(({ workload }) => names.includes(workload));
}

const runJobs = async (runtime: Runtime, names: string[]) => [
  ...(await run(runtime, "jobs", names)),
  ...(await run(runtime, "kernels", names)),
];

function timeImports(engine: Engine): Promise<EngineFigures["importMs"]> {
  return withFolder(async (folder) => {
    const command = engine === "deno" ? [...COMMANDS.deno(), `--allow-read=${DIST},${folder}`] : COMMANDS.node();
    async function bestOf(module: string): Promise<number> {
      // Deno would load a module whose URL is a literal before the clock starts.
      const script = `
        const url = ${JSON.stringify(pathToFileURL(module))};
        const start = performance.now();
        await import(url);
        const ms = performance.now() - start;
        console.log(String(ms));`;
      writeFileSync(join(folder, "main.mjs"), script);
      const times: number[] = [];
      while (times.length < STARTS) times.push(Number(await execute(folder, [...command, "main.mjs"])));
      return Math.min(...times);
    }
    writeFileSync(join(folder, "bundle.mjs"), bundled(BUNDLES["`view` and `convert`"]));
    return { package: await bestOf(join(DIST, "index.js")), bundle: await bestOf(join(folder, "bundle.mjs")) };
  });
}

/** Measures the workloads that `isChosen` accepts, by their names. A wrong output ends it with an error. */
export async function measureFigures(isChosen: (name: string) => boolean): Promise<Figures> {
  const jobs = GROUPS.flatMap(({ names }) => names).filter(isChosen);
  const measureIn = async (engine: Engine): Promise<EngineFigures> => ({
    version: engine === "deno" ? await denoVersion() : NODE_VERSION,
    jobs: await runJobs(engine, jobs),
    kernels: await run(engine, "kernels", KERNELS.filter(isChosen)),
    firstCalls: await run(engine, "jobs", FIRST_CALLS.filter(isChosen), true),
    importMs: await timeImports(engine),
  });
  return {
    machine: MACHINE,
    node: await measureIn("node"),
    deno: await measureIn("deno"),
    withoutWasm: await runJobs("no-wasm", jobs),
    bundles: Object.fromEntries(Object.entries(BUNDLES).map(([key, code]) => [key, gzippedBundle(code)])),
  };
}
