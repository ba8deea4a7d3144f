// `npm run bench`: restride beside tuned JavaScript and a plain copy.
import { measureFootprint } from "./footprint.js";
import { judge, judgeFootprint, listVerdicts } from "./goals.js";
import type { Result } from "./measure.js";
import { RUNTIMES, type Runtime } from "./runtimes.js";
import { readOptions, refuse, startTable, writeRows } from "./terminal.js";

const NAMES = Object.keys(RUNTIMES);
const USAGE = `npm run bench -- [GROUP or part of a name]... [--runtime ${NAMES.join("|")}] [--rounds N] [--json FILE]`;

const options = readOptions(USAGE);
const { runtime = "node" } = options;
if (!NAMES.includes(runtime)) refuse(`there is no runtime "${runtime}"\nusage: ${USAGE}`);

async function run(name: Runtime): Promise<Result[]> {
  const results: Result[] = [];
  console.log(`Ran in ${await RUNTIMES[name](options, startTable(name, options, results))}.`);
  return results;
}

const results = await run(runtime as Runtime);
writeRows(options.json, results);
const verdicts = runtime === "no-wasm" ? [] : judge(results);
if (!options.filters.length && !options.runtime) {
  await run("no-wasm");
  verdicts.push(...judgeFootprint(measureFootprint()));
}
console.log(`\n${listVerdicts(verdicts)}`);
