// Steps that read and write windows and index lists. Both pick, on each axis, a list of the base's indices.
import { call } from "../calls.js";
import { bytesOf, same, sameBytes } from "../compare.js";
import type { Random } from "../random.js";
import { TYPES, denseStrides, outerSum, product, progression } from "../reference/dtypes.js";
import { COMBINE, isShortFloat, wordsOf } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { type ArrayModel, anyArray, anyArrayOrBare, anyHolding, anyMask } from "./arrays.js";
import { anyNumbers, storeComputed } from "./numbers.js";
import { anyDType, anyFactors, anyIntegers, anyShape } from "./shapes.js";
import { anyView } from "./views.js";

const RULES = ["error", "clamp", "wrap", "restart", "skip"];

/** The start that a rule makes of one that should lie in 0..last. NaN moves nothing, and undefined is an error. */
function settled(start: number, last: number, length: number, rule = "error") {
  if (start >= 0 && start <= last) return start;
  if (rule === "clamp") return start < 0 ? 0 : last;
  if (rule === "wrap") return ((start % length) + length) % length;
  return rule === "restart" ? 0 : rule === "skip" ? NaN : undefined;
}

/** Far ones would be valid if they were cut to 32 bits. */
function anyIndex(random: Random, last: number, strayShare: number) {
  const valid = random.int(0, Math.max(last, 0));
  if (!random.chance(strayShare)) return valid;
  return random.pick([-1, last + 1, -valid - 2, last + valid + 2, 2 ** 31 + valid, 2 ** 32 + valid, valid - 2 ** 32]);
}

interface Selection {
  /** The shape of what is read or written. */
  readonly shape: number[];
  /** For each of its elements, the row-major index of the base's, or NaN. */
  readonly picked: Float64Array;
  /** The code of the error, if the call must refuse. */
  readonly refusal: string | undefined;
}

function pickedBy(baseShape: number[], axes: number[][]) {
  const strides = denseStrides(baseShape, 1);
  const offsets = axes.map((indices, axis) => indices.map((index) => index * strides[axis]));
  return outerSum(0, offsets);
}

function anyWindow(random: Random, baseShape: number[]) {
  const [outOfRange, ring] = [random.maybe(...RULES), random.maybe(true)];
  const laps = ring || outOfRange === "wrap";
  const named = random.chance(0.6);
  const all = progression(baseShape.length);
  const chosen = (named ? random.shuffled(all) : all).slice(0, random.int(1, Math.min(all.length, 4)));
  const axes = baseShape.map((length) => progression(length));
  const [start, size] = [[], []];
  let valid = true;
  for (const axis of chosen) {
    const length = baseShape[axis];
    const most = random.chance(laps ? 0.2 : 0.02) ? 2 * length + 1 : length;
    size.push(random.chance(0.03) ? 0 : random.int(1, most));
    const last = laps ? length - 1 : length - size.at(-1);
    start.push(anyIndex(random, last, outOfRange ? 0.3 : 0.03));
    const first = settled(start.at(-1), last, length, outOfRange);
    valid &&= last >= 0 && first !== undefined;
    axes[axis] = progression(size.at(-1), 1, first).map((index) => index % length);
  }
  const given = (list: number[]) => (list.length === 1 && random.chance(0.5) ? list[0] : anyIntegers(random, list));
  const axis = named ? given(chosen.map((each) => each - random.pick([0, all.length]))) : undefined;
  return {
    shape: axes.map((indices) => indices.length),
    picked: pickedBy(baseShape, axes),
    refusal: valid ? undefined : "OUT_OF_BOUNDS",
    size: given(size),
    options: { start: given(start), axis, ring, outOfRange },
  };
}

/** Indices as the library is given them, with their `shape`, and as a row-major `list`. */
interface Indices {
  readonly given: unknown;
  readonly shape: number[];
  readonly list: number[];
  readonly refusal?: string;
}

const INDEX_DTYPES = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"];

/** A shape of any rank with `count` elements. */
function anyIndexShape(random: Random, count: number) {
  return count === 1 && random.chance(0.5) ? [] : anyFactors(random, count, random.int(1, 3));
}

/** Mostly indices below `length`, in a list, a view or a mosaic. */
function anyChosenIndices(trial: Trial, count: number, length: number, outOfRange?: string): Indices {
  const { random } = trial;
  const strayShare = random.chance(outOfRange ? 0.6 : 0.05) ? random.pick([0.01, 0.1, 0.9]) : 0;
  const bulk = count > 8 ? random.fork() : random;
  let list = bulk.list(count, () => anyIndex(bulk, length - 1, strayShare));
  if (random.chance(0.15)) list.sort((a, b) => a - b);
  if (random.chance(0.1)) list = progression(Math.min(count, length));
  if (random.chance(0.6)) {
    const integers = anyIntegers(random, list);
    const given = Array.isArray(integers) || random.chance(0.3) ? integers : trial.placeCopy(integers);
    return { given, shape: [list.length], list };
  }
  const wordsIn = (dtype: string) => TYPES[dtype].array.from(list, dtype.endsWith("64") ? BigInt : Number);
  const dtype = random
    .shuffled(INDEX_DTYPES)
    .find((each) => wordsIn(each).every((word, i) => Number(word) === list[i]));
  const shape = anyIndexShape(random, list.length);
  return { given: anyHolding(trial, dtype, shape, wordsIn(dtype)).given, shape, list };
}

/** Whatever an array holds, so that it may be broadcast or padded, or overlap what the call writes. */
function anyFoundIndices(trial: Trial, count: number): Indices {
  const dtype = trial.random.pick(["uint8", "int8", "int16", "uint32"]);
  const { given, shape, addresses } = anyArray(trial, dtype, anyIndexShape(trial.random, count), "source");
  return { given, shape, list: [...wordsOf(dtype, trial.load(addresses))] };
}

function anyMaskIndices(trial: Trial, length: number): Indices {
  const isWrong = trial.random.chance(0.05);
  const { given, indices } = anyMask(trial, isWrong ? length + trial.random.pick(length > 1 ? [1, -1] : [1]) : length);
  return { given, shape: [indices.length], list: indices, refusal: isWrong ? "SIZE_MISMATCH" : undefined };
}

function anyList(trial: Trial, baseShape: number[]) {
  const { random } = trial;
  const [axis, outOfRange] = [random.below(baseShape.length), random.maybe(...RULES)];
  const length = baseShape[axis];
  const room = Math.ceil((2 * trial.budget * length) / product(baseShape));
  const count = random.chance(0.03) ? 0 : random.size(room);
  let indices: Indices;
  const style = random.below(5);
  if (style === 4) indices = anyMaskIndices(trial, length);
  else if (style === 3 && outOfRange) indices = anyFoundIndices(trial, count);
  else indices = anyChosenIndices(trial, count, length, outOfRange);
  const axes = baseShape.map((each) => progression(each));
  axes[axis] = indices.list.map((index) => settled(index, length - 1, length, outOfRange));
  return {
    shape: baseShape.toSpliced(axis, 1, ...indices.shape),
    picked: pickedBy(baseShape, axes),
    refusal: indices.refusal ?? (axes[axis].includes(undefined) ? "OUT_OF_BOUNDS" : undefined),
    indices: indices.given,
    options: { axis: axis === 0 ? random.maybe(0) : axis - random.pick([0, baseShape.length]), outOfRange },
  };
}

function anyBaseShape({ random, budget }: Trial) {
  return anyShape(random, budget, random.pick([1, 2, 2, 3, 4])).map((length) => length || 1);
}

/** Element `to[i]` of `target` becomes element `from[i]` of `source`, in order, unless either index is NaN. */
function transferElements(dtype: string, source: Uint8Array, from, target: Uint8Array, to) {
  const { bytes } = TYPES[dtype];
  for (let i = 0; i < from.length; i++)
    if (from[i] + to[i] >= 0) for (let k = 0; k < bytes; k++) target[to[i] * bytes + k] = source[from[i] * bytes + k];
  return target;
}

function addRead(trial: Trial, base: ArrayModel, { shape, picked, refusal }: Selection, callWith) {
  const { dtype } = base;
  const into = trial.random.chance(0.7) ? anyArray(trial, dtype, shape, "distinct") : undefined;
  if (refusal) return trial.steps.push({ call: callWith(into?.given), refusal });
  const old = into ? trial.load(into.addresses) : new Uint8Array(picked.length * TYPES[dtype].bytes);
  const bytes = transferElements(dtype, trial.load(base.addresses), picked, old, progression(picked.length));
  if (into) trial.store(into.addresses, bytes);
  function check(result) {
    same("the shape", [...result.shape], shape);
    if (!into) sameBytes("the result", result.toTypedArray(), bytes);
  }
  trial.steps.push({ call: callWith(into?.given), check });
}

function addWrite(trial: Trial, base: ArrayModel, { shape, picked, refusal }: Selection, callWith, op = "replace") {
  const { dtype, addresses } = base;
  const values = anyArray(trial, dtype, shape, "source", op === "replace" ? anyView : anyNumbers);
  trial.steps.push({ call: callWith(values.given), refusal });
  if (refusal) return;
  const given = wordsOf(dtype, trial.load(values.addresses));
  const words = wordsOf(dtype, trial.load(addresses));
  if (op === "replace") {
    trial.store(addresses, transferElements(dtype, bytesOf(given), progression(picked.length), bytesOf(words), picked));
    return;
  }
  // Words that are not picked keep their bits, also those of a NaN.
  const touched = new Uint8Array(words.length);
  picked.forEach((index, i) => {
    if (Number.isNaN(index)) return;
    words[index] = COMBINE[op](words[index], given[i]);
    touched[index] = 1;
  });
  storeComputed(trial, dtype, addresses, words, (index: number) => touched[index] === 1);
}

export function addDynamicSlice(trial: Trial) {
  const base = anyArrayOrBare(trial, anyDType(trial.random), anyBaseShape(trial), "source");
  const { options, size, ...window } = anyWindow(trial.random, base.shape);
  addRead(trial, base, window, (into) => call("dynamicSlice", base.given, { ...options, size, into }));
}

export function addDynamicUpdate(trial: Trial) {
  const base = anyArrayOrBare(trial, anyDType(trial.random), anyBaseShape(trial), "distinct");
  const window = anyWindow(trial.random, base.shape);
  addWrite(trial, base, window, (update) => call("dynamicUpdateSlice", base.given, update, window.options));
}

export function addGather(trial: Trial) {
  const base = anyArrayOrBare(trial, anyDType(trial.random), anyBaseShape(trial), "source");
  const list = anyList(trial, base.shape);
  addRead(trial, base, list, (into) => call("gather", base.given, list.indices, { ...list.options, into }));
}

export function addScatter(trial: Trial) {
  const dtype = anyDType(trial.random);
  const computes = dtype !== "bool" && !dtype.startsWith("complex") && !isShortFloat(dtype);
  const base = anyArrayOrBare(trial, dtype, anyBaseShape(trial), "distinct");
  // Where the parts of a mosaic share bytes, what an op leaves there is open.
  const isDistinct = !trial.sharing || new Set(base.addresses).size === base.addresses.length;
  const op = computes && isDistinct ? trial.random.maybe("replace", "add", "add", "min", "max") : undefined;
  const list = anyList(trial, base.shape);
  addWrite(
    trial,
    base,
    list,
    (values) => call("scatter", base.given, list.indices, values, { ...list.options, op }),
    op,
  );
}
