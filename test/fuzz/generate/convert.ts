// Steps that convert.
import { call } from "../calls.js";
import { REAL_DTYPES, TYPES, product } from "../reference/dtypes.js";
import { converted, wordsOf } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyStandIn } from "./moves.js";
import { anyNumbers, storeComputed } from "./numbers.js";
import { anyShape } from "./shapes.js";
import { anyView, viewAddresses } from "./views.js";

const FACTORS = [1, 0, 0.5, -1, 1 / 255, 255, 0.1, -3.7, 2 ** 31, 1e-42, 1e39];

export function addConvert(trial: Trial) {
  const { random } = trial;
  const shape = anyShape(random, trial.budget);
  const [from, to] = random.list(2, () => random.pick(random.chance(0.3) ? ["uint8", "float32"] : REAL_DTYPES));
  const [source, target] = [anyNumbers(trial, from, shape, "source"), anyView(trial, to, shape, "distinct")];
  const axis = shape.length > 0 && random.chance(0.4) ? random.below(shape.length) : undefined;
  const [scale, bias] = random.list(2, () => {
    if (axis === undefined || random.chance(0.3)) return random.chance(0.5) ? random.pick(FACTORS) : undefined;
    const bulk = random.fork();
    const list = bulk.list(shape[axis], () => (bulk.chance(0.2) ? bulk.pick(FACTORS) : bulk.signed(500) / 100));
    return random.chance(0.3) ? Float32Array.from(list) : list;
  });
  const listed = typeof scale === "object" || typeof bias === "object";
  const options = { scale, bias, axis: listed ? axis - random.pick([0, shape.length]) : undefined };

  const prepared = random.chance(0.25);
  const [read, written] = [source, target].map((side) => anyStandIn(trial, prepared ? side : {}, viewAddresses(side)));
  const words = wordsOf(from, trial.load(read.addresses));
  const results = new TYPES[to].array(words.length);
  const inner = listed ? product(shape.slice(axis + 1)) : 1;
  const at = (factor, i: number) => (typeof factor === "object" ? factor[Math.floor(i / inner) % shape[axis]] : factor);
  for (let i = 0; i < words.length; i++) results[i] = converted(from, to, words[i], at(scale, i), at(bias, i));
  storeComputed(trial, to, written.addresses, results);
  trial.steps.push({
    call: prepared
      ? call("prepareConvert", source.call, target.call, options).method("run", read.place, written.place)
      : call("convert", source.call, target.call, options),
  });
}
