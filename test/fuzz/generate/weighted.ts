// Steps that resize and mix. Sums may be added in any order, so most results have a range of right values.
import { call } from "../calls.js";
import { bytesOf, same, sameBytes } from "../compare.js";
import type { Random } from "../random.js";
import { ALL_DTYPES, REAL_DTYPES, TYPES, denseStrides, outerSum, product, progression } from "../reference/dtypes.js";
import { converted, fitsFloat32, isFloat, isInteger, valueOf, wordFor, wordsOf } from "../reference/values.js";
import { type Taps, filterTaps, matrixTaps, nearestInput, weightedSums } from "../reference/weighted.js";
import type { Trial } from "../trial.js";
import { type ArrayModel, anyArray, anyArrayOrBare } from "./arrays.js";
import { anyFactor } from "./convert.js";
import { anyShape } from "./shapes.js";
import { anyView, viewAddresses } from "./views.js";

/** The reference takes too long for more. So many still make several tiles. */
const MOST_ELEMENTS = 300_000;
const FILTERS = ["linear", "nearest", "cubic", "lanczos", "area"];
const SUMMABLE = REAL_DTYPES.filter((dtype) => dtype !== "bool");
/** The kernels read these as they are. */
const COMMON = ["uint8", "uint8", "int16", "uint16", "float32", "float32", "float64"];
const WEIGHTS = [0, 0, 1, -1, 0.5, 0.299, 1.402, -0, 1e6, 1e-9];

const anySummable = (random: Random) => random.pick(random.chance(0.6) ? COMMON : SUMMABLE);

/** As `anyView`, with floats of like sizes and few NaNs or infinities, since in noise one term drowns all the others. */
function anySamples(trial: Trial, dtype: string, shape: number[], use: string) {
  const isTamed = isFloat(dtype) && !trial.sharing;
  const view = anyView(trial, dtype, shape, use);
  if (!isTamed) return view;
  const [bulk, spoiledShare] = [trial.random.fork(), trial.random.pick([0, 0, 0.002, 0.05])];
  const words = TYPES[dtype].array.from({ length: product(shape) }, () =>
    wordFor(dtype, bulk.chance(spoiledShare) ? bulk.pick([NaN, Infinity, -Infinity]) : bulk.signed(4000) / 10),
  );
  const bytes = bytesOf(words);
  viewAddresses(view).forEach((address, i) => (trial.after[address] = bytes[i]));
  trial.keep(view.place);
  return view;
}

function anySource(trial: Trial, dtype: string, shape: number[]) {
  return dtype.startsWith("complex") || trial.random.chance(0.8)
    ? anyArray(trial, dtype, shape, "source", anySamples)
    : anyArrayOrBare(trial, dtype, shape, "source");
}

/** The options of the conversion, with what `subtract` comes to at each source element, and the rest at each target element. */
function anySteps(trial: Trial, from: number[], to: number[], dtype: string, axis?: number, isFlat = false) {
  const { random } = trial;
  const subtract = random.chance(0.3) ? anyFactor(trial, from, axis) : undefined;
  const atTimes = (share: number, allowed?) =>
    random.chance(share) ? anyFactor(trial, to, isFlat ? undefined : axis, allowed) : undefined;
  const factors = Object.entries({
    scale: atTimes(0.3),
    divide: atTimes(0.15, (value) => value || 7),
    bias: atTimes(0.25),
    zeroPoint: atTimes(isInteger(dtype) ? 0.15 : 0, (value) => (typeof value === "bigint" ? value : Math.round(value))),
  }).filter(([, factor]) => factor);
  const steps = {
    clamp: random.chance(0.1) ? [-20.5, 199.9] : undefined,
    rounding: isInteger(dtype) && random.chance(0.2) ? random.pick(["truncate", "floor", "ceil"]) : undefined,
    precision: random.chance(0.15) ? "float64" : undefined,
  };
  function withFactors(valueOfFactor) {
    const options = { ...steps };
    for (const [name, factor] of factors) options[name] = valueOfFactor(factor);
    return options;
  }
  return {
    options: { ...withFactors(({ given }) => given), subtract: subtract?.given },
    subtractAt: (i: number) => subtract?.at(i),
    restAt: (i: number) => withFactors(({ at }) => at(i)),
  };
}
type Steps = ReturnType<typeof anySteps>;
const NO_STEPS = { options: {}, subtractAt: () => undefined, restAt: () => ({}) } as Steps;

/** A result that is right, as `words`. Unless it must be kept to the bit, `allows` says which other values are right too. */
interface Outcome {
  readonly words: ArrayBufferView;
  readonly allows?: (index: number, value: number | bigint) => boolean;
}

const changesValues = ({ options }: Steps) =>
  Object.entries(options).some(([name, value]) => value !== undefined && name !== "rounding" && name !== "precision");

const workingType = (from: string, to: string, { options }: Steps) =>
  fitsFloat32(from) && fitsFloat32(to) && !options.precision ? "float32" : "float64";

/** Each step after the sums keeps the order of values or reverses it, so the ends of a sum's range give those of its result. */
function summed(trial: Trial, source: ArrayModel, to: string, axes: { axis: number; taps: Taps[] }[], steps: Steps) {
  const working = workingType(source.dtype, to, steps);
  const stored = wordsOf(source.dtype, trial.load(source.addresses));
  const loaded = Float64Array.from(stored, (word, i) =>
    converted(source.dtype, working, word, { subtract: steps.subtractAt(i) }),
  );
  // From bytes, `subtract` may as well be taken from the sums.
  const isBytes = isInteger(source.dtype) && TYPES[source.dtype].bytes === 1;
  const magnitudes = loaded.map((x, i) => Math.abs(x) + (isBytes ? 2 * Math.abs(Number(steps.subtractAt(i) ?? 0)) : 0));
  const { values, errors } = weightedSums(source.shape, loaded, axes, working, magnitudes);
  const rounded = working === "float32" ? Math.fround : Number;
  const finished = (i: number, sum: number) => converted(working, to, rounded(sum), steps.restAt(i));
  const words = TYPES[to].array.from(values, (sum, i) => finished(i, sum));

  function allows(i: number, value: number | bigint) {
    const [sum, error] = [values[i], errors[i]];
    if (!Number.isNaN(sum) && !Number.isFinite(error)) return true;
    // An infinite factor, or a divisor of 0, makes NaN of 0 alone.
    const sums = [sum - error, sum, sum + error, ...(Math.abs(sum) <= error ? [0] : [])];
    const ends = Array.from(
      TYPES[to].array.from(sums, (each) => finished(i, each)),
      (word: number) => valueOf(to, word),
    );
    if (Number.isNaN(value)) return ends.some(Number.isNaN);
    return ends.some((end) => end <= value) && ends.some((end) => end >= value);
  }
  return { words, allows };
}

/** Where each output is one input, the result is exact. */
function picked(trial: Trial, source: ArrayModel, to: string, shape: number[], steps: Steps): Outcome {
  const { dtype: from, addresses } = source;
  const strides = denseStrides(source.shape, 1);
  const places = outerSum(
    0,
    shape.map((m, axis) => progression(m).map((j) => nearestInput(j, source.shape[axis], m) * strides[axis])),
  );
  const stored = trial.load(addresses);
  if (from === to && !changesValues(steps)) {
    const { bytes } = TYPES[from];
    return {
      words: wordsOf(
        from,
        Uint8Array.from(outerSum(0, [places.map((i) => i * bytes), progression(bytes)]), (at) => stored[at]),
      ),
    };
  }
  const [words, working] = [wordsOf(from, stored), workingType(from, to, steps)];
  const results = TYPES[to].array.from(places, (place, i) =>
    converted(from, to, words[place], { ...steps.restAt(i), subtract: steps.subtractAt(place) }),
  );
  // A computed NaN has any payload. The differences from `subtract` may be kept in the working type until they are picked.
  function allows(i: number, value: number | bigint) {
    const subtract = steps.subtractAt(places[i]);
    const difference = converted(from, working, words[places[i]], { subtract });
    const others = subtract === undefined ? [] : [converted(working, to, difference, steps.restAt(i))];
    return TYPES[to].array.of(results[i], ...others).some((word) => Object.is(value, valueOf(to, word)));
  }
  return { words: results, allows };
}

/** Gives the elements in `got` that the outcome allows the bytes of its own. */
function forgive(dtype: string, got: Uint8Array, { words, allows }: Outcome) {
  const [gotWords, wanted, { word }] = [wordsOf(dtype, got), bytesOf(words), TYPES[dtype]];
  for (let i = 0; allows && i < gotWords.length; i++)
    if ((gotWords[i] === words[i] && gotWords[i] !== 0) || allows(i, valueOf(dtype, gotWords[i])))
      for (let at = i * word; at < (i + 1) * word; at++) got[at] = wanted[at];
  return got;
}

/** Adds the step. With no `target`, the call returns a new array of `shape`. */
function addStep(trial: Trial, made, target: ArrayModel | undefined, dtype: string, shape: number[], outcome: Outcome) {
  if (!target) {
    function check(result) {
      same("the dtype and the shape", [result.dtype, result.shape], [dtype, shape]);
      sameBytes("the result", forgive(dtype, bytesOf(result.toTypedArray()).slice(), outcome), outcome.words);
    }
    return void trial.steps.push({ call: made, check });
  }
  const { addresses } = target;
  trial.store(addresses, bytesOf(outcome.words));
  // Where the parts of a mosaic overlap each other, bytes of several right values may land in one element.
  if (outcome.allows && trial.sharing && new Set(addresses).size < addresses.length)
    trial.leeway.push((actual) => addresses.forEach((address) => (actual[address] = trial.after[address])));
  else if (outcome.allows)
    trial.leeway.push((actual) => {
      const got = new Uint8Array(addresses.length).map((_, i) => actual[addresses[i]]);
      forgive(dtype, got, outcome).forEach((byte, i) => (actual[addresses[i]] = byte));
    });
  trial.steps.push({ call: made });
}

/** Some axes shrink a little or a lot, or grow, and the result has at most about `budget` elements. */
function anyResized(random: Random, shape: number[], budget: number) {
  const resized = shape.slice();
  for (const axis of random.shuffled(progression(shape.length))) {
    const n = shape[axis];
    if (n === 0 || random.chance(0.25)) continue;
    const room = Math.max(Math.floor(budget / (product(resized.with(axis, 1)) || budget)), n);
    const lengths = [n >> 1, 2 * n, n - 1, n + 1, Math.floor(n / 3), random.size(n), random.size(n), random.size(room)];
    resized[axis] = random.chance(0.01) ? 0 : Math.min(Math.max(random.pick(lengths), 1), room);
  }
  return resized;
}

export function addResize(trial: Trial) {
  const { random } = trial;
  const budget = Math.min(trial.budget, MOST_ELEMENTS);
  const own = anyShape(random, budget);
  const shape = anyResized(random, own, budget);
  const sampling = { filter: random.maybe(...FILTERS), antialias: random.maybe(true, false, false) };
  const isNearest = sampling.filter === "nearest";
  const isPlain = random.chance(0.35);
  const from = isNearest ? random.pick(isPlain ? ALL_DTYPES : REAL_DTYPES) : anySummable(random);
  const to = isPlain ? from : isNearest ? random.pick(REAL_DTYPES) : anySummable(random);
  const source = anySource(trial, from, own);
  const target = random.chance(0.25) ? undefined : anyArray(trial, to, shape, "distinct");
  const axis = own.length > 0 && random.chance(0.4) ? random.below(own.length) : undefined;
  const steps = isPlain ? NO_STEPS : anySteps(trial, own, shape, to, axis);

  const axes = progression(own.length)
    .filter((each) => own[each] !== shape[each])
    .map((each) => ({ axis: each, taps: filterTaps(own[each], shape[each], sampling) }));
  const outcome =
    isNearest || axes.length === 0 ? picked(trial, source, to, shape, steps) : summed(trial, source, to, axes, steps);
  const options = { ...sampling, ...steps.options, axis, dtype: target || isPlain ? undefined : to };
  addStep(trial, call("resize", source.given, target?.given ?? shape, options), target, to, shape, outcome);
}

export function addMix(trial: Trial) {
  const { random } = trial;
  const anyCount = () => random.pick([3, 3, 4, 2, 1, random.size(8), random.size(64)]);
  const inputs = random.chance(0.02) ? 0 : anyCount();
  const [isFlat, isInPlace] = [
    [false, false],
    [false, false],
    [true, false],
    [false, true],
  ][random.below(4)];
  const outputs = isFlat ? 1 : (isInPlace && inputs) || anyCount();
  const pixels = Math.ceil(Math.min(trial.budget, MOST_ELEMENTS) / Math.max(inputs, outputs));
  const others = anyShape(random, pixels, random.pick([1, 2, 2, 3, 0, 5]));
  const axis = random.chance(0.5) ? others.length : random.int(0, others.length);
  const [own, shape] = [others.toSpliced(axis, 0, inputs), isFlat ? others : others.toSpliced(axis, 0, outputs)];

  const bulk = random.fork();
  const rows = bulk.list(outputs, () => {
    const row = bulk.list(inputs, () => (bulk.chance(0.4) ? bulk.pick(WEIGHTS) : bulk.signed(2000) / 1000));
    return bulk.pick([Array, Array, Float32Array, Float64Array]).from(row);
  });
  const from = anySummable(random);
  const sharesPlaces = isInPlace && inputs > 0;
  const to = sharesPlaces ? from : anySummable(random);
  const source = sharesPlaces ? anyArray(trial, from, own, "distinct", anySamples) : anySource(trial, from, own);
  const target = sharesPlaces ? source : random.chance(0.25) ? undefined : anyArray(trial, to, shape, "distinct");
  const steps = random.chance(0.3) ? NO_STEPS : anySteps(trial, own, shape, to, axis, isFlat);

  const outcome = summed(trial, source, to, [{ axis, taps: matrixTaps(rows) }], steps);
  const givenAxis = axis === others.length ? random.maybe(axis, -1) : axis - random.pick([0, own.length]);
  const options = { ...steps.options, matrix: isFlat ? rows[0] : rows, axis: givenAxis };
  addStep(trial, call("mix", source.given, target?.given ?? to, options), target, to, shape, outcome);
}
