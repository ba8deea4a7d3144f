// `npm run bench:peers`: the benchmark with other libraries beside it, in this process.
import process from "node:process";
import { measureFootprint } from "../footprint.js";
import { judge, judgeFootprint, listVerdicts } from "../goals.js";
import type { Contender, Result, Trial } from "../measure.js";
import { MACHINE } from "../page.js";
import { NODE_VERSION } from "../runtimes.js";
import { SUITES, type SuiteOptions, runSuite } from "../suite.js";
import { readOptions, refuse, startTable, writeRows } from "../terminal.js";
import type { Numbers } from "../workload.js";
import { pica, sharp } from "./libraries/images.js";
import { ndarrayOps, stdlib } from "./libraries/ndarrays.js";
import { onnx } from "./libraries/onnx.js";
import { opencv } from "./libraries/opencv.js";
import { nodeBuffer, thingSparse } from "./libraries/small.js";
import { tfjs } from "./libraries/tfjs.js";
import { startNatives } from "./native.js";
import type { Call, Peer } from "./peer.js";
import { writeArrays, writeImages } from "./report.js";

const USAGE =
  "[BENCH_PYTHON=PYTHON] npm run bench:peers -- [jobs|kernels|GROUP|part of a name]... [--rounds N] [--json FILE] [--docs]";

/** The whole jobs that have a task for the peers. */
const JOBS = [
  "three bands",
  "interleave vertices",
  "reflect a border",
  "pack a mask",
  "range of int16",
  "bounding box",
  "brightest",
  "sum each channel",
  "statistics",
];

const options = readOptions(USAGE);
const python = process.env.BENCH_PYTHON;
if (options.runtime || options.first) refuse(`the peers run in one Node process\nusage: ${USAGE}`);
if (options.docs && (!["", "pipelines"].includes(options.filters.join()) || !python))
  refuse("--docs needs BENCH_PYTHON, and all the workloads or just `pipelines`");

const peers = [
  await opencv(),
  onnx(),
  ndarrayOps(),
  stdlib(),
  await tfjs(),
  thingSparse(),
  nodeBuffer(),
  pica(),
  sharp(),
];
const natives = python ? await startNatives(python) : undefined;

/** Results that a library returns are copied to the job's outputs only to be checked, not while it is timed. */
async function contenderFor(peer: Peer, { job: { task, outputs } }: Trial): Promise<Contender | undefined> {
  const calls: Call[] = [];
  for (const part of task?.parts ?? []) {
    const call = await peer.prepare(part, task?.isPrepared ?? false);
    if (!call) return undefined;
    calls.push(call);
  }
  if (!calls.length) return undefined;
  let results: Awaited<ReturnType<Call>>[] = [];
  const first = calls[0]();
  await first;
  async function runAsync() {
    results = [];
    for (const call of calls) results.push(await call());
  }
  const run = first instanceof Promise ? runAsync : () => void (results = calls.map((call) => call() as undefined));
  function gathered() {
    let at = 0;
    for (const arrays of results)
      arrays?.forEach((array, k) => {
        (outputs[k] as Numbers).set(array, at);
        if (arrays.length === 1) at += array.length;
      });
    return outputs;
  }
  return { contender: peer.name, kind: "npm", run, outputs: gathered };
}

async function run(suiteOptions: SuiteOptions): Promise<Result[]> {
  const { suite, filters, effort } = suiteOptions;
  const results: Result[] = [];
  if (!SUITES[suite](filters).length) return results;
  await runSuite(suiteOptions, startTable("With the peers", suiteOptions, results), async (trial) => {
    for (const peer of peers) {
      const contender = await contenderFor(peer, trial);
      if (contender) trial.contenders.push(await trial.check(contender));
    }
    return [...(await trial.time(effort)), ...(natives && trial.job.task ? await natives.time(trial, effort) : [])];
  });
  return results;
}

const takesAllJobs = !options.filters.length || options.filters.includes("jobs");
const jobs = await run({ ...options.forSuite("jobs"), filters: takesAllJobs ? JOBS : options.filters });
const kernels = await run(options.forSuite("kernels"));
natives?.close();

writeRows(options.json, [...jobs, ...kernels]);
const verdicts = [
  ...judge([...jobs, ...kernels]),
  ...(options.filters.length ? [] : judgeFootprint(measureFootprint())),
];
console.log(`\n${listVerdicts(verdicts)}`);
if (options.docs && natives && !process.exitCode) {
  const setting = `Measured on ${MACHINE}, in ${NODE_VERSION}, with ${natives.versions}.`;
  await writeImages(kernels, setting);
  if (!options.filters.length) await writeArrays([...jobs, ...kernels], setting);
}
