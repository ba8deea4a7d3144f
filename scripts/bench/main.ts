// `npm run bench`: whole jobs beside the obvious loop, then kernels beside tuned JavaScript and a plain copy.
import { forFirstCalls } from "./first-calls.js";
import { measureFootprint } from "./footprint.js";
import { FIRST_CALL_GOAL, judge, judgeFootprint, judgeJobs, listVerdicts } from "./goals.js";
import type { Result } from "./measure.js";
import { RUNTIMES, type Runtime } from "./runtimes.js";
import { SUITES, type Suite } from "./suite.js";
import { readOptions, refuse, startTable, writeRows } from "./terminal.js";

const NAMES = Object.keys(RUNTIMES);
const USAGE = `npm run bench -- [jobs|kernels|GROUP|part of a name]... [--runtime ${NAMES.join("|")}]
  [--first] [--rounds N] [--json FILE]`;

const options = readOptions(USAGE);
const { filters, first, docs } = options;
const runtime = (options.runtime ?? "node") as Runtime;
if (!NAMES.includes(runtime)) refuse(`there is no runtime "${runtime}"\nusage: ${USAGE}`);
if (first && !SUITES.jobs(filters).length) refuse("--first times whole jobs only");
if (docs) refuse("`npm run bench:docs` writes the manual's figures");

async function run(suite: Suite, name: Runtime): Promise<Result[]> {
  const results: Result[] = [];
  if (!SUITES[suite](filters).length) return results;
  const runner = first ? forFirstCalls(RUNTIMES[name]) : RUNTIMES[name];
  const suiteOptions = options.forSuite(suite);
  const report = startTable(first ? `${name}, first calls` : name, suiteOptions, results);
  console.log(`Ran in ${await runner(suiteOptions, report)}.`);
  return results;
}

const jobs = await run("jobs", runtime);
const kernels = first ? [] : await run("kernels", runtime);
writeRows(options.json, [...jobs, ...kernels]);
const verdicts = judgeJobs(jobs, first ? FIRST_CALL_GOAL : undefined);
if (runtime !== "no-wasm") verdicts.push(...judge(kernels));
if (!filters.length && !options.runtime && !first) {
  await run("kernels", "no-wasm");
  verdicts.push(...judgeFootprint(measureFootprint()));
}
console.log(`\n${listVerdicts(verdicts)}`);
