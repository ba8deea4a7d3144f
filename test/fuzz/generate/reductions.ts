// Steps that accumulate and reduce.
import { call } from "../calls.js";
import { REAL_DTYPES, TYPES, product } from "../reference/dtypes.js";
import { COMBINE, isFloat, wordsOf } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyNumbers, storeComputed } from "./numbers.js";
import { regionOf, viewRegion } from "./regions.js";
import { anyShape } from "./shapes.js";

const OPS = ["add", "min", "max"];
const ACCUMULATED = REAL_DTYPES.filter((dtype) => dtype !== "bool" && (!isFloat(dtype) || TYPES[dtype].bytes >= 4));

export function addAccumulate(trial: Trial) {
  const { random } = trial;
  const [dtype, shape, op] = [random.pick(ACCUMULATED), anyShape(random, trial.budget), random.pick(OPS)];
  const areViews = random.chance(0.5);
  const side = (use: string) =>
    areViews ? viewRegion(anyNumbers(trial, dtype, shape, use)) : regionOf(trial, dtype, product(shape), use);
  const source = side("source");
  let target;
  // Two views would need one shape.
  do target = side("distinct");
  while (!areViews && source.call.name === "view" && target.call.name === "view");

  const addresses = target.addresses("little");
  const [values, words] = [source.addresses("little"), addresses].map((each) => wordsOf(dtype, trial.load(each)));
  for (let i = 0; i < words.length; i++) words[i] = COMBINE[op](words[i], values[i]);
  storeComputed(trial, dtype, addresses, words);
  // A target that names a byte twice may be left with any value.
  if (!areViews && new Set(addresses).size < addresses.length)
    trial.leeway.push((actual) => addresses.forEach((address) => (actual[address] = trial.after[address])));
  trial.steps.push({ call: call("accumulate", source.call, target.call, { op }) });
}
