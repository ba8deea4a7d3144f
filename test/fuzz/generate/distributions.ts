// Steps that take histograms and quantiles.
import { call } from "../calls.js";
import { same } from "../compare.js";
import { histogramOf, quantilesOf } from "../reference/distributions.js";
import { REAL_DTYPES } from "../reference/dtypes.js";
import type { Trial } from "../trial.js";
import { anySource } from "./reductions.js";
import { anyShape } from "./shapes.js";

function anySample(trial: Trial) {
  const { random } = trial;
  const dtype = random.pick(REAL_DTYPES);
  const { call: source, values } = anySource(trial, dtype, anyShape(random, trial.budget));
  const anyValue = () =>
    random.pick([values[random.below(values.length + 1)] ?? 1, values[0] ?? 2, 0, NaN, 0.1, 2 ** 32]);
  const ignore = random.pick([undefined, undefined, anyValue(), Array.from({ length: random.below(5) }, anyValue)]);
  return { dtype, source, values, ignore, anyValue };
}

export function addHistogram(trial: Trial) {
  const { random } = trial;
  const { dtype, source, values, ignore, anyValue } = anySample(trial);
  const ends = [anyValue(), anyValue()].map(Number).sort((a, b) => a - b);
  const range = random.pick([undefined, undefined, [0, 64], [-0.3, 100], ends.every(Number.isFinite) ? ends : [1, 1]]);
  const options = { bins: random.pick([undefined, 1, 2, 7, 64, 3000]), range, ignore };
  const { counts, edges } = histogramOf(dtype, values, options);
  function check(result) {
    same("the edges", [...result.edges], [...edges]);
    same("the counts", [...result.counts], [...counts]);
  }
  trial.steps.push({ call: call("histogram", source, options), check });
}

export function addQuantile(trial: Trial) {
  const { random } = trial;
  const { dtype, source, values, ignore } = anySample(trial);
  const anyFraction = () => random.pick([0, 1, 0.5, random.below(1001) / 1000, random.below(1001) / 1000]);
  const q = random.chance(0.3) ? anyFraction() : Array.from({ length: random.pick([0, 1, 2, 5, 40]) }, anyFraction);
  const options = { ignore, skipNaN: random.pick([undefined, true, true]) };
  const wanted = quantilesOf(dtype, values, [q].flat(), options);
  const check = (result) =>
    same(
      "the quantiles",
      Array.from(typeof q === "number" ? [result] : result, (value: number) => value + 0),
      wanted,
    );
  trial.steps.push({ call: call("quantile", source, q, options), check });
}
