// Steps that accumulate and reduce.
import { call } from "../calls.js";
import { bytesOf, same, sameBytes } from "../compare.js";
import { REAL_DTYPES, TYPES, denseStrides, outerSum, product, progression } from "../reference/dtypes.js";
import { blockCounts, reduced, sumType } from "../reference/reductions.js";
import { COMBINE, isFloat, valueOf, wordFor, wordsOf } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyNumbers, forgiveNaNs, loadWords, storeComputed } from "./numbers.js";
import { regionOf, viewRegion } from "./regions.js";
import { anyParts, anyShape } from "./shapes.js";
import { anyView, viewAddresses } from "./views.js";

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

/** Quarters, whose sum is the same in any order, and in which a NaN is rare enough to leave most results alone. */
function anyQuarters(trial: Trial, dtype: string, shape: number[]) {
  const view = anyView(trial, dtype, shape, "source", true);
  const [addresses, bulk] = [viewAddresses(view), trial.random.fork()];
  const [most, rarity] = [bulk.pick([0, 3, 1200]), bulk.pick([0, 0.2, 1 / (view.elements.length + 1)])];
  const words = TYPES[dtype].array.from(view.elements, () =>
    wordFor(dtype, bulk.chance(rarity) ? bulk.pick([NaN, -0, Infinity]) : bulk.signed(most) / 4),
  );
  bytesOf(words).forEach((byte, i) => (trial.after[addresses[i]] = byte));
  trial.keep(view.place);
  return view;
}

/** A view, or views laid end to end, with its elements' values in row-major order. */
export function anySource(trial: Trial, dtype: string, shape: number[]) {
  const { random } = trial;
  const hasQuarters = random.chance(isFloat(dtype) ? 0.7 : 0.2);
  const viewOf = (own: number[]) =>
    hasQuarters ? anyQuarters(trial, dtype, own) : anyNumbers(trial, dtype, own, "source");
  const valuesOf = (view) => Array.from(loadWords(trial, view), (word: number) => valueOf(dtype, word));
  if (shape.length === 0 || product(shape) === 0 || random.chance(0.75)) {
    const view = viewOf(shape);
    return { call: view.call, values: valuesOf(view) };
  }
  const axis = random.below(shape.length);
  const views = anyParts(random, shape[axis], random.size(4)).map((length) => viewOf(shape.with(axis, length)));
  const [strides, values] = [denseStrides(shape, 1), new Array(product(shape))];
  let first = 0;
  for (const view of views) {
    const steps = view.shape.map((length, i) => progression(length, strides[i]));
    const own = valuesOf(view);
    outerSum(first * strides[axis], steps).forEach((index, i) => (values[index] = own[i]));
    first += view.shape[axis];
  }
  return {
    call: call(
      "concat",
      views.map((view) => view.call),
      { axis },
    ),
    values,
  };
}

export function addReduce(trial: Trial) {
  const { random } = trial;
  const [dtype, shape] = [random.pick(REAL_DTYPES), anyShape(random, trial.budget)];
  const { call: source, values } = anySource(trial, dtype, shape);
  const all = progression(shape.length);
  const axes = random.chance(0.8) ? random.shuffled(all).filter(() => random.chance(0.5)) : undefined;
  const anyIgnored = () =>
    random.pick([values[random.below(values.length + 1)] ?? 1, values[0] ?? 2, 0, NaN, 0.1, 2 ** 32]);
  const ignore = random.chance(0.6)
    ? undefined
    : random.chance(0.6)
      ? anyIgnored()
      : Array.from({ length: random.below(5) }, anyIgnored);
  const hasBlock = random.chance(0.3);
  const block = all.map((axis) =>
    hasBlock ? random.pick([1, 2, 2, 2, 3, 4, 7, 50]) : (axes ?? all).includes(axis) ? Infinity : 1,
  );
  const keepDims = hasBlock ? undefined : random.maybe(true);
  const options = {
    ...(hasBlock
      ? { block }
      : { axis: axes?.length === 1 ? random.pick([axes, axes[0] - shape.length]) : axes, keepDims }),
    ignore,
    skipNaN: random.maybe(true),
  };
  const left = blockCounts(shape, block).filter((_, axis) => keepDims || block[axis] !== Infinity);
  if (product(left) > 4 * trial.budget) return;

  const answer = (op: string, to: string) => reduced(dtype, values, shape, block, op, options, to);
  function checkResult(result, type: string, words) {
    same("the shape and dtype", [[...result.shape], result.dtype], [left, type]);
    sameBytes("the result", forgiveNaNs(type, bytesOf(result.toTypedArray()), words), words);
  }
  const isExact = !isFloat(dtype) || values.every((x) => !Number.isFinite(x) || (Math.abs(x) < 2000 && x % 0.25 === 0));
  const op = random.pick([
    ...(isExact ? ["add", "add", "mean", "mean"] : []),
    ...(hasBlock ? [] : ["argmin", "argmax"]),
    "count",
    "min",
    "max",
    "both",
  ]);
  if (op === "both") {
    const [least, most] = [answer("min", dtype).words, answer("max", dtype).words];
    const check = ({ min, max }) => [checkResult(min, dtype, least), checkResult(max, dtype, most)];
    return trial.steps.push({ call: call("minMax", source, options), check });
  }
  const type =
    { add: sumType(dtype), mean: "float64", count: "float64", argmin: "int32", argmax: "int32" }[op] ?? dtype;
  if (random.chance(0.5)) {
    const { words, refusal } = answer(op, type);
    const check = (result) => checkResult(result, type, words);
    return trial.steps.push({ call: call("reduce", source, { ...options, op }), refusal, check });
  }
  const into = anyView(trial, random.chance(0.4) ? type : random.pick(REAL_DTYPES), left, "distinct");
  const { words, refusal } = answer(op, into.dtype);
  if (words) storeComputed(trial, into.dtype, viewAddresses(into), words);
  trial.steps.push({ call: call("reduce", source, { ...options, op, into: into.call }), refusal });
}
