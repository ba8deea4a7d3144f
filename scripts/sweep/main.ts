// Looks for cliffs: times random moves as planned, on every forced path, and as a naive loop.
// usage: npm run bench:sweep -- [--cases 300] [--most-mib 256] [--first-seed 1] [--explain]
import process from "node:process";
import { parseArgs } from "node:util";
import { Arena, copy, prepare, view } from "../../src/index.js";
import { onPath } from "../../test/executors.js";
import { type Case, naiveLoop, product, randomCase } from "./cases.js";

const { values } = parseArgs({
  options: {
    cases: { type: "string", default: "300" },
    "most-mib": { type: "string", default: "256" },
    "first-seed": { type: "string", default: "1" },
    explain: { type: "boolean", default: false },
  },
});
const mostBytes = Number(values["most-mib"]) * 2 ** 20;
const WARM_UP_CASES = 60;
const TOLERANCE = 1.3;
const LEAST_BYTES_AGAINST_NAIVE = 4096;

const room = 2 * mostBytes + 2 ** 20;
const arena = new Arena({ capacity: 2 * room });
/** Each 8-byte word is a number, so that the naive loop's floats keep their bits. */
const filled = (bytes: Uint8Array): Uint8Array => bytes.map((_, i) => ((i * 7) ^ (i >> 8) ^ (i >> 15)) & 0x3f);
const memories = {
  plain: [new Uint8Array(room), new Uint8Array(room)],
  arena: [arena.alloc("uint8", room), arena.alloc("uint8", room)],
};
const input = filled(memories.plain[0]);
for (const [source] of Object.values(memories)) source.set(input);
const expected = new Uint8Array(room);

function timeOf(job: () => void, repeats: number): number {
  const start = performance.now();
  for (let i = 0; i < repeats; i++) job();
  return (performance.now() - start) / repeats;
}

/** The best of several rounds, in ms. A job that is far behind the first is not given more rounds. */
function bestTimes(jobs: (() => void)[]): number[] {
  const best = jobs.map((job) => timeOf(job, 1));
  const rounds = best[0] > 20 ? 3 : 12;
  for (let round = 0; round < rounds; round++)
    jobs.forEach((job, k) => {
      if (k > 0 && best[k] > 2 && best[k] > 4 * best[0]) return;
      best[k] = Math.min(best[k], timeOf(job, Math.ceil(0.3 / Math.max(best[k], 1e-4))));
    });
  return best;
}

interface Result {
  readonly label: string;
  readonly againstBest: number;
  readonly againstNaive: number;
}

function measure(seed: number, test: Case, place: string, memory: Uint8Array[]): Result {
  const { dtype, width, shape } = test;
  const strides = [test.sourceStrides, test.targetStrides];
  const [source, target] = strides.map((each, side) =>
    memory[side].subarray(0, width * each.reduce((span, stride, axis) => span + stride * (shape[axis] - 1), 1)),
  );
  const [from, to] = [source, target].map((data, side) => view(data, { dtype, shape, strides: strides[side] }));

  const wanted = expected.subarray(0, target.length).fill(0);
  naiveLoop(test, source, wanted)();
  target.fill(0);
  copy(from, to);
  if (Buffer.compare(target, wanted) !== 0) throw new Error(`wrong bytes for seed ${seed}, ${place}: ${test.name}`);

  // One `set` for each of millions of short runs would take the sweep's whole time, and never wins.
  const runBytes = test.sourceStrides.at(-1) === 1 ? width * shape[shape.length - 1] : width;
  const rivals = (["staged", "js", "runs"] as const).filter((path) =>
    path === "staged" ? place === "plain" : path === "js" || runBytes >= 32,
  );
  const copying = (path?: (typeof rivals)[number]): (() => void) => {
    const { copy } = onPath(path);
    return () => copy(from, to);
  };
  const [planned, naive, ...forced] = bestTimes([copying(), naiveLoop(test, source, target), ...rivals.map(copying)]);

  const bytes = product(shape) * width;
  const { path, text } = prepare(from, to).explain();
  const others = rivals.map((rival, k) => `${rival} ${(forced[k] / planned).toFixed(2)}`).join(", ");
  const label = `seed ${seed}, ${place}: ${test.name}: ${path} ${(bytes / planned / 1e6).toFixed(1)} GB/s; time of naive ${(naive / planned).toFixed(2)}, ${others}`;
  if (values.explain) console.log(`${label}\n${text}`);
  return {
    label,
    againstBest: planned / Math.min(...forced),
    againstNaive: bytes > LEAST_BYTES_AGAINST_NAIVE ? planned / naive : 0,
  };
}

// The first cases would otherwise be timed before the engine has optimised anything.
for (let seed = 0; seed < WARM_UP_CASES; seed++)
  for (const [place, memory] of Object.entries(memories)) measure(seed, randomCase(seed, 2 ** 18), place, memory);

const results: Result[] = [];
for (let i = 0; i < Number(values.cases); i++) {
  const seed = Number(values["first-seed"]) + i;
  if (process.stderr.isTTY) process.stderr.write(`\rcase ${i + 1} of ${values.cases} `);
  for (const [place, memory] of Object.entries(memories))
    results.push(measure(seed, randomCase(seed, mostBytes), place, memory));
}

for (const [title, key, limit] of [
  ["the best path", "againstBest", TOLERANCE],
  ["the naive loop", "againstNaive", 1],
] as const) {
  const behind = results.filter((result) => result[key] > limit).sort((a, b) => b[key] - a[key]);
  console.log(`\n${behind.length} of ${results.length} moves take over ${limit} times as long as ${title}`);
  for (const result of behind.slice(0, 10)) console.log(`  ${result[key].toFixed(2)}  ${result.label}`);
}
