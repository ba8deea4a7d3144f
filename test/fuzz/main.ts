// usage: npm run fuzz -- [--family NAME] [--size small|medium|large] [--seed N] [--cases N] [--seconds N] [--no-wasm]
//        npm run fuzz -- --hostile [--seed N] [--cases N]
// With no size, it shares the time (default 120 s) between all three. The seed defaults to a random one.
import { parseArgs } from "node:util";
import { backend } from "../../src/index.js";
import { splittingPool } from "../executors.js";
import { SIZES, openFuzzer } from "./fuzz.js";
import { fuzzHostile } from "./hostile.js";

const text = { type: "string" } as const;
const flag = { type: "boolean" } as const;
const { values } = parseArgs({
  options: { family: text, size: text, seed: text, cases: text, seconds: text, "no-wasm": flag, hostile: flag },
});
if (values["no-wasm"])
  WebAssembly.Module = function () {
    throw new WebAssembly.CompileError("compiling WebAssembly is not allowed here");
  };

const fuzz = openFuzzer(await splittingPool(2));
const sizes = values.size ? [values.size] : Object.keys(SIZES);
const family = values.family ?? "all";
const seed = Number(values.seed ?? Math.floor(Math.random() * 2 ** 30));
const cases = Number(values.cases ?? Infinity);
const seconds = Number(values.seconds ?? (values.cases ? Infinity : 120)) / sizes.length;
if (values.hostile) {
  const { refused, ...tally } = await fuzzHostile(seed, Number(values.cases ?? 100_000));
  console.log(`hostile, from seed ${seed}: ${refused} of ${tally.cases} cases were refused, and the rest were valid`);
}
for (const size of values.hostile ? [] : sizes) {
  const tally = await fuzz({ family, size, seed, cases, seconds, shrinkSeconds: 15 });
  console.log(`${family}, ${size}, ${backend()}, from seed ${seed}: ${tally.cases} cases in ${tally.runs} runs passed`);
}
