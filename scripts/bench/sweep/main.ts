// `npm run bench:sweep` looks for cliffs: it checks and times random work beside the loop that a user would write.
import process from "node:process";
import { parseArgs } from "node:util";
import { Arena } from "../../../src/index.js";
import { onPath } from "../../../test/executors.js";
import { isClose } from "../compare.js";
import { duration, geometricMean, times } from "../format.js";
import { bestTimes } from "../timing.js";
import { type Alloc, type Numbers, allocPlain, bytesOf } from "../workload.js";
import { randomBits } from "./bits.js";
import type { Case, Maker } from "./case.js";
import { randomConversion } from "./conversions.js";
import { randomCopy } from "./copies.js";
import { randomMosaic } from "./mosaics.js";
import { Random } from "../random.js";
import { randomReduction } from "./reductions.js";

const KINDS: Record<string, Maker> = {
  copies: randomCopy,
  conversions: randomConversion,
  mosaics: randomMosaic,
  bits: randomBits,
  reductions: randomReduction,
};
const USAGE = `usage: npm run bench:sweep -- [--kind ${Object.keys(KINDS).join("|")}] [--cases 100] [--first-seed 1]
  [--least-kib 1] [--most-mib 16] [--arena] [--explain]`;

const EFFORT = { rounds: 10, batchMs: 1 };
const WARM_UP = { cases: 40, sizes: { least: 2 ** 10, most: 2 ** 16 }, effort: { rounds: 2, batchMs: 1 } };
/** Smaller work is timed, but has no goal. */
const LEAST_BYTES = 4096;
const LEAST_OF_LOOP = 0.7;
const LEAST_OF_BEST_PATH = 1 / 1.3;
const POISON = 0x3f;

const { values: options } = parseArgs({
  options: {
    kind: { type: "string", default: "" },
    cases: { type: "string", default: "100" },
    "first-seed": { type: "string", default: "1" },
    "least-kib": { type: "string", default: "1" },
    "most-mib": { type: "string", default: "16" },
    arena: { type: "boolean", default: false },
    explain: { type: "boolean", default: false },
  },
});
const kinds = Object.keys(KINDS).filter((kind) => kind.startsWith(options.kind));
const [cases, firstSeed] = [options.cases, options["first-seed"]].map(Number);
const sizes = { least: Number(options["least-kib"]) * 2 ** 10, most: Number(options["most-mib"]) * 2 ** 20 };
if (
  !kinds.length ||
  !(cases >= 1 && sizes.least >= 2 ** 10 && sizes.most >= sizes.least && Number.isInteger(firstSeed))
) {
  console.error(USAGE);
  process.exit(2);
}

const arena = options.arena ? new Arena() : undefined;
const inArena: Numbers[] = [];
const alloc: Alloc = (dtype, length) => {
  if (!arena) return allocPlain(dtype, length);
  const array = arena.alloc(dtype, length);
  inArena.push(array);
  return array;
};

function check({ library, loop, outputs, tolerance }: Case): void {
  const [wanted, got] = [loop, () => library(onPath())].map((work) => {
    for (const output of outputs) bytesOf(output).fill(POISON);
    work();
    return outputs.map((output) => output.slice());
  });
  const isRight = (array: Numbers, k: number) =>
    tolerance ? isClose(array, got[k], tolerance) : Buffer.compare(bytesOf(array), bytesOf(got[k])) === 0;
  if (!wanted.every(isRight)) throw new Error("the output differs from the loop's");
}

interface Result {
  label: string;
  /** Multiples of the other's speed. */
  ofLoop?: number;
  ofBestPath?: number;
}

/** A failure is printed, and gives no figures. */
async function measure(kind: string, seed: number, { least, most }: typeof sizes, effort = EFFORT): Promise<Result> {
  const random = new Random(seed);
  const test = KINDS[kind](random, random.between(least, most), alloc);
  const title = `${kind}, seed ${seed}: ${test.name}`;
  try {
    check(test);
    const paths = (test.paths ?? []).filter((path) => !arena || path !== "staged");
    const calls = [undefined, ...paths].map(onPath).map((operations) => () => test.library(operations));
    const timed = [test.loop, ...calls].map((run) => ({ run }));
    const [loopMs, ms, ...forced] = await bestTimes(timed, effort);
    const others = paths.map((path, k) => `, ${path} ${duration(forced[k])}`).join("");
    const label = `${title}: ${duration(ms)}, loop ${duration(loopMs)}${others}`;
    if (options.explain && effort === EFFORT) console.log([label, test.explain?.() ?? []].flat().join("\n"));
    return {
      label,
      ofLoop: test.bytes > LEAST_BYTES ? loopMs / ms : undefined,
      ofBestPath: paths.length ? Math.min(...forced) / ms : undefined,
    };
  } catch (error) {
    console.log(`FAILED ${title}: ${error}`);
    process.exitCode = 1;
    return { label: title };
  } finally {
    for (const array of inArena.splice(0)) arena?.free(array);
  }
}

/** Those that have the figure, the worst first. */
function ranked(results: Result[], key: "ofLoop" | "ofBestPath"): { label: string; ratio: number }[] {
  return results
    .flatMap(({ label, [key]: ratio }) => (ratio === undefined ? [] : [{ label, ratio }]))
    .sort((a, b) => a.ratio - b.ratio);
}

function printWorst(list: ReturnType<typeof ranked>, rival: string, which: string, least: number): void {
  if (!list.length) return;
  console.log(`\nThe worst beside ${rival}:`);
  const count = list.filter(({ ratio }) => ratio < least).length;
  for (const { label, ratio } of list.slice(0, Math.max(count, 10)))
    console.log(`${times(ratio).padStart(7)}  ${label}`);
  console.log(`${count} of ${list.length} ${which} run under ${times(least)} the speed of ${rival}.`);
}

const all: Result[] = [];
for (const kind of kinds) {
  // The first cases would otherwise be timed before the engine has optimised anything.
  for (let i = 1; i <= WARM_UP.cases; i++) await measure(kind, -i, WARM_UP.sizes, WARM_UP.effort);
  const results: Result[] = [];
  for (let i = 0; i < cases; i++) results.push(await measure(kind, firstSeed + i, sizes));
  const ratios = ranked(results, "ofLoop").map(({ ratio }) => ratio);
  const behind = ratios.filter((ratio) => ratio < LEAST_OF_LOOP).length;
  if (ratios.length)
    console.log(
      `${kind}: geometric mean ${times(geometricMean(ratios))}, least ${times(ratios[0])}, ${behind} under ${times(LEAST_OF_LOOP)}`,
    );
  all.push(...results);
}
printWorst(ranked(all, "ofBestPath"), "the best forced path", "copies", LEAST_OF_BEST_PATH);
printWorst(ranked(all, "ofLoop"), "the loop", "cases above 4 KiB", LEAST_OF_LOOP);
