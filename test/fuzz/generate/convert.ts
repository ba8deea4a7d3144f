// Steps that convert.
import { call } from "../calls.js";
import { REAL_DTYPES, TYPES, outerSum, product, progression } from "../reference/dtypes.js";
import { converted, isFloat, isInteger, valueOf, wordFor, wordsOf } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyStandIn } from "./moves.js";
import { EDGES, anyNumbers, loadWords, season, storeComputed } from "./numbers.js";
import { anyShape } from "./shapes.js";
import { anyView, viewAddresses } from "./views.js";

const NUMBERS = [1, 0, 0.5, -1, 3, 128, 1 / 255, 255, 0.1, -3.7, 1e6, 2 ** 24 + 1, 2 ** 31, 2 ** 70, 1e-42, 1e39];
const BIGINTS = [0n, -7n, 1000n, 2n ** 53n + 1n, 2n ** 60n + 2n ** 36n + 1n, -(2n ** 63n) + 1n, 2n ** 64n - 1n];
const CLAMPS = [
  [-1, 1],
  [0, 255],
  [-20.5, 99.9],
  [0.2, 0.7],
  [-Infinity, 2 ** 60],
];
/** Those that a typed array has as its own. */
const TABLE_DTYPES = REAL_DTYPES.filter((dtype) => isInteger(dtype) || dtype === "float32" || dtype === "float64");

/** Values for `ignore` and `fill`. Seasoned arrays hold many of them. */
const SPECIALS = [0, -0, 1, NaN, NaN, 255, 65535, -128, 0.5, 0.1, 65504, 500, Infinity, -Infinity, 2n ** 53n + 1n];

/**
 * A factor as it is `given`, and its value `at` each element in row-major order. `allowed` makes a number into one that
 * the option takes, which a view's need not be.
 */
export function anyFactor(trial: Trial, shape: number[], axis: number | undefined, allowed = (value) => value) {
  const { random } = trial;
  const laidOut = (values, lengths: number[]) => {
    const steps = shape.map((length, i) => progression(length, lengths[i] > 1 ? product(lengths.slice(i + 1)) : 0));
    const places = outerSum(0, steps);
    return (i: number) => values[places[i]];
  };
  const alongAxis = shape.map((length, i) => (i === axis ? length : 1));

  if (axis !== undefined && random.chance(0.5)) {
    const bulk = random.fork();
    const unit = random.pick([100, 100, 1]);
    const list = bulk.list(shape[axis], () => allowed(bulk.chance(0.2) ? bulk.pick(NUMBERS) : bulk.signed(500) / unit));
    const typed = random.chance(0.4) && random.pick([Float32Array, Float64Array, Int16Array]).from(list);
    // 1e39 is infinite in a Float32Array, and 0.5 is 0 in an Int16Array.
    const given = typed && typed.every((value) => Number.isFinite(value) && allowed(value) === value) ? typed : list;
    return { given, at: laidOut(given, alongAxis) };
  }
  if (random.chance(0.3)) {
    const dtype = random.pick(random.chance(0.4) ? ["float32"] : REAL_DTYPES);
    const own = shape.slice(random.below(shape.length + 1)).map((length) => (random.chance(0.4) ? 1 : length));
    const liesAlongAxis = axis !== undefined && own.length === 1;
    const factor = anyNumbers(trial, dtype, liesAlongAxis ? [shape[axis]] : own, "source");
    const values = Array.from(loadWords(trial, factor), (word: number) => valueOf(dtype, word));
    const lengths = liesAlongAxis ? alongAxis : [...shape.slice(own.length).fill(1), ...own];
    return { given: factor.call, at: laidOut(values, lengths) };
  }
  const given = allowed(random.pick(random.chance(0.15) ? BIGINTS : NUMBERS));
  return { given, at: () => given };
}

function anyTable({ random }: Trial, bits: number) {
  const dtype = random.pick(TABLE_DTYPES);
  return { dtype, words: season(random, dtype, new Uint8Array(2 ** bits * TYPES[dtype].bytes)) };
}

/** `ignore`, which may name some of the source's `values`, and a `fill` that the target holds. */
function anyMissing({ random }: Trial, to: string, { values, fills }: Sides) {
  const anyValue = () => random.pick(values.length > 0 && random.chance(0.6) ? values : SPECIALS);
  const ignore = random.chance(0.5) ? anyValue() : random.list(random.below(5), anyValue);
  if (fills) return { ignore, fill: random.pick(fills) };
  if (to === "bool") return { ignore, fill: random.chance(0.5) };
  if (isFloat(to)) return { ignore, fill: random.chance(0.5) ? undefined : random.pick(EDGES) };
  return { ignore, fill: wordFor(to, random.pick(EDGES)) };
}

/** What a recipe must know of the two sides. */
interface Sides {
  /** Some values that the source holds. */
  values: (number | bigint)[];
  /** The bits of an index into a table, if the source can have one. */
  tableBits?: number;
  /** Values that a packed target holds. */
  fills?: number[];
}

/** The values of the first few words. */
export const firstValues = (dtype: string, words) =>
  Array.from(words.slice(0, 40), (word: number) => valueOf(dtype, word));

/** The `options` of a conversion, and what they come to `at` each element. */
export function anyRecipe(trial: Trial, shape: number[], to: string, sides: Sides) {
  const { random } = trial;
  const { tableBits } = sides;
  const axis = shape.length > 0 && random.chance(0.4) ? random.below(shape.length) : undefined;
  const [subtract, scale, bias] = [0.3, 0.5, 0.4].map((share) =>
    random.chance(share) ? anyFactor(trial, shape, axis) : undefined,
  );
  const divide = random.chance(0.25) ? anyFactor(trial, shape, axis, (value) => value || 7) : undefined;
  const toWhole = (value) => (typeof value === "bigint" ? value : Math.round(value));
  const zeroPoint = isInteger(to) && random.chance(0.3) ? anyFactor(trial, shape, axis, toWhole) : undefined;
  const table = tableBits && random.chance(tableBits > 8 ? 0.1 : 0.2) ? anyTable(trial, tableBits) : undefined;
  const steps = {
    clamp: random.chance(0.2) ? [...random.pick(CLAMPS)] : undefined,
    rounding: isInteger(to) && random.chance(0.3) ? random.pick(["nearest", "truncate", "floor", "ceil"]) : undefined,
    precision: random.chance(0.15) ? "float64" : undefined,
    ...(random.chance(0.3) && anyMissing(trial, to, sides)),
  };
  const options = {
    ...steps,
    table: table && trial.placeCopy(table.words),
    subtract: subtract?.given,
    scale: scale?.given,
    divide: divide?.given,
    bias: bias?.given,
    zeroPoint: zeroPoint?.given,
    axis: axis === undefined ? undefined : axis - random.pick([0, shape.length]),
  };
  const at = (i: number) => ({
    ...steps,
    table,
    subtract: subtract?.at(i),
    scale: scale?.at(i),
    divide: divide?.at(i),
    bias: bias?.at(i),
    zeroPoint: zeroPoint?.at(i),
  });
  return { options, at };
}

export function addConvert(trial: Trial) {
  const { random } = trial;
  const shape = anyShape(random, trial.budget);
  const [from, to] = random.list(2, () => random.pick(random.chance(0.3) ? ["uint8", "float32"] : REAL_DTYPES));
  const [source, target] = [anyNumbers(trial, from, shape, "source"), anyView(trial, to, shape, "distinct")];
  const { options, at } = anyRecipe(trial, shape, to, {
    values: firstValues(from, loadWords(trial, source)),
    tableBits: { uint8: 8, uint16: 16 }[from],
  });

  const prepared = random.chance(0.25);
  const [read, written] = [source, target].map((side) => anyStandIn(trial, prepared ? side : {}, viewAddresses(side)));
  const results = TYPES[to].array.from(wordsOf(from, trial.load(read.addresses)), (word, i: number) =>
    converted(from, to, word, at(i)),
  );
  storeComputed(trial, to, written.addresses, results);
  trial.steps.push({
    call: prepared
      ? call("prepareConvert", source.call, target.call, options).method("run", read.place, written.place)
      : call("convert", source.call, target.call, options),
  });
}
