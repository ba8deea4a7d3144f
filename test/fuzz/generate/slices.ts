// Steps that read and write windows and index lists. Both pick, on each axis, a list of the base's indices.
import { call } from "../calls.js";
import { bytesOf, same, sameBytes } from "../compare.js";
import type { Random } from "../random.js";
import { TYPES, byteAddresses, denseStrides, outerSum, product, progression } from "../reference/dtypes.js";
import { COMBINE, isShortFloat } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyNumbers, loadWords, storeComputed } from "./numbers.js";
import { anyDType, anyIntegers, anyShape } from "./shapes.js";
import { type ViewModel, anyView, viewAddresses } from "./views.js";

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
  /** For each of its elements, the row-major index of the base's, or NaN. Undefined if the call must refuse. */
  readonly picked: Float64Array | undefined;
}

function selection(baseShape: number[], axes: number[][], valid: boolean): Selection {
  const strides = denseStrides(baseShape, 1);
  const offsets = axes.map((indices, axis) => indices.map((index) => index * strides[axis]));
  return { shape: axes.map((indices) => indices.length), picked: valid ? outerSum(0, offsets) : undefined };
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
    ...selection(baseShape, axes, valid),
    size: given(size),
    options: { start: given(start), axis, ring, outOfRange },
  };
}

function anyList(trial: Trial, baseShape: number[]) {
  const { random } = trial;
  const [axis, outOfRange] = [random.below(baseShape.length), random.maybe(...RULES)];
  const length = baseShape[axis];
  const room = Math.ceil((2 * trial.budget * length) / product(baseShape));
  const count = random.chance(0.03) ? 0 : random.size(room);
  const strayShare = random.chance(outOfRange ? 0.6 : 0.05) ? random.pick([0.01, 0.1, 0.9]) : 0;
  const bulk = count > 8 ? random.fork() : random;
  let list = bulk.list(count, () => anyIndex(bulk, length - 1, strayShare));
  if (random.chance(0.15)) list.sort((a, b) => a - b);
  if (random.chance(0.1)) list = progression(Math.min(count, length));
  const axes = baseShape.map((each) => progression(each));
  axes[axis] = list.map((index) => settled(index, length - 1, length, outOfRange));
  const indices = anyIntegers(random, list);
  return {
    ...selection(baseShape, axes, !axes[axis].includes(undefined)),
    indices: Array.isArray(indices) || random.chance(0.3) ? indices : trial.placeCopy(indices),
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

function addRead(trial: Trial, base: ViewModel, { shape, picked }: Selection, callWith) {
  const { dtype } = base;
  const into = trial.random.chance(0.7) ? anyView(trial, dtype, shape, "distinct") : undefined;
  if (!picked) return trial.steps.push({ call: callWith(into?.call), refusal: "OUT_OF_BOUNDS" });
  const old = into ? trial.load(viewAddresses(into)) : new Uint8Array(picked.length * TYPES[dtype].bytes);
  const bytes = transferElements(dtype, trial.load(viewAddresses(base)), picked, old, progression(picked.length));
  if (into) trial.store(viewAddresses(into), bytes);
  function check(result) {
    same("the shape", [...result.shape], shape);
    if (!into) sameBytes("the result", result.toTypedArray(), bytes);
  }
  trial.steps.push({ call: callWith(into?.call), check });
}

function addWrite(trial: Trial, base: ViewModel, { shape, picked }: Selection, callWith, op = "replace") {
  const { dtype } = base;
  const values = (op === "replace" ? anyView : anyNumbers)(trial, dtype, shape, "source");
  trial.steps.push({ call: callWith(values.call), refusal: picked ? undefined : "OUT_OF_BOUNDS" });
  if (!picked) return;
  const [given, words] = [loadWords(trial, values), loadWords(trial, base)];
  const addresses = byteAddresses(base.elements, dtype, base.bigEndian);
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
  const base = anyView(trial, anyDType(trial.random), anyBaseShape(trial), "source");
  const { options, size, ...window } = anyWindow(trial.random, base.shape);
  addRead(trial, base, window, (into) => call("dynamicSlice", base.call, { ...options, size, into }));
}

export function addDynamicUpdate(trial: Trial) {
  const base = anyView(trial, anyDType(trial.random), anyBaseShape(trial), "distinct");
  const window = anyWindow(trial.random, base.shape);
  addWrite(trial, base, window, (update) => call("dynamicUpdateSlice", base.call, update, window.options));
}

export function addGather(trial: Trial) {
  const base = anyView(trial, anyDType(trial.random), anyBaseShape(trial), "source");
  const list = anyList(trial, base.shape);
  addRead(trial, base, list, (into) => call("gather", base.call, list.indices, { ...list.options, into }));
}

export function addScatter(trial: Trial) {
  const dtype = anyDType(trial.random);
  const computes = dtype !== "bool" && !dtype.startsWith("complex") && !isShortFloat(dtype);
  const op = computes ? trial.random.maybe("replace", "add", "add", "min", "max") : undefined;
  const base = anyNumbers(trial, dtype, anyBaseShape(trial), "distinct");
  const list = anyList(trial, base.shape);
  addWrite(
    trial,
    base,
    list,
    (values) => call("scatter", base.call, list.indices, values, { ...list.options, op }),
    op,
  );
}
