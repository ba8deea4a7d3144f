// Chains of view methods. The reference keeps the address of every element, and no strides.
import { same, sameBytes } from "../compare.js";
import type { Random } from "../random.js";
import { TYPES, denseStrides, outerSum, product, progression, rangeIndices } from "../reference/dtypes.js";
import type { Trial } from "../trial.js";
import { anyDType, anyFactors, anyShape } from "./shapes.js";
import { type ViewModel, anyRange, anySpelling, anyView, viewAddresses } from "./views.js";

interface Derived extends ViewModel {
  readonly lowerBounds: number[];
}

/** For each axis, its indices as offsets into `elements`. */
function offsetsOf(shape: number[]) {
  return denseStrides(shape, 1).map((stride, axis) => progression(shape[axis], stride));
}

function derived(view: Derived, call, axes: number[][], shape = axes.map((each) => each.length), lowerBound = 0) {
  const elements = outerSum(0, axes).map((index) => view.elements[index]);
  return { ...view, call, shape, elements, lowerBounds: shape.map(() => lowerBound) };
}

/** `pick` gives an axis's argument, and the index or indices that it selects. */
function selecting(random: Random, view: Derived, name: string, pick: (length: number, axis: number) => unknown[]) {
  const given = random.int(0, view.shape.length);
  const picks = view.shape.map((length, axis) =>
    axis < given && random.chance(0.8) ? pick(length, axis) : [null, progression(length)],
  );
  const axes = offsetsOf(view.shape).map((offsets, axis) => [picks[axis][1]].flat().map((index) => offsets[index]));
  const shape = picks.flatMap(([, indices]) => (Array.isArray(indices) ? indices.length : []));
  const args = picks.slice(0, given).map(([argument]) => argument);
  const call = view.call.method(name, ...(name === "slice" ? anySpelling(random, args, picks.length) : args));
  return derived(view, call, axes, shape, name === "section" ? 1 : 0);
}

/** Whether some strides put the elements at these addresses. */
function hasStrides({ shape, elements }: Derived) {
  const steps = offsetsOf(shape).map((offsets) => progression(offsets.length, elements[offsets[1] ?? 0] - elements[0]));
  return outerSum(elements[0], steps).every((address, i) => address === elements[i]);
}

const METHODS = [
  (random: Random, view: Derived) =>
    selecting(random, view, "slice", (length) => {
      const [index, range] = [random.below(length || 1), anyRange(random, length)];
      return length && random.chance(0.2)
        ? [index - random.pick([0, length]), index]
        : [range, rangeIndices(range, length)];
    }),

  (random: Random, view: Derived) =>
    selecting(random, view, "section", (length, axis) => {
      if (length === 0) return [[1, 0], []];
      const [first, last, bound] = [random.below(length), random.below(length), view.lowerBounds[axis]];
      if (random.chance(0.2)) return [first + bound, first];
      const step = random.pick([1, 2, 3]) * (last >= first === random.chance(0.9) ? 1 : -1);
      const indices = progression(length, step, first).filter((index) => (step > 0 ? index <= last : index >= last));
      return [step === 1 ? [first + bound, last + bound] : [first + bound, last + bound, step], indices];
    }),

  function transpose(random: Random, view: Derived) {
    const [all, offsets, given] = [progression(view.shape.length), offsetsOf(view.shape), random.chance(0.7)];
    const order = given ? random.shuffled(all) : all.toReversed();
    const call = view.call.method(
      "transpose",
      ...(given ? order.map((axis) => axis - random.pick([0, all.length])) : []),
    );
    const axes = order.map((axis) => offsets[axis]);
    return derived(view, call, axes);
  },

  function flip(random: Random, view: Derived) {
    if (view.shape.length === 0) return view;
    const [axis, offsets] = [random.below(view.shape.length), offsetsOf(view.shape)];
    offsets[axis].reverse();
    return derived(view, view.call.method("flip", axis - random.pick([0, offsets.length])), offsets);
  },

  function reshape(random: Random, view: Derived) {
    const shape = anyFactors(random, view.elements.length, random.int(1, 4));
    const given = view.elements.length && random.chance(0.3) ? shape.with(random.below(shape.length), -1) : shape;
    return derived(view, view.call.method("reshape", given), offsetsOf(shape));
  },

  function broadcastTo(random: Random, view: Derived) {
    const axes = [...random.list(random.below(2), () => [0]), ...offsetsOf(view.shape)].map((offsets) =>
      offsets.length === 1 && random.chance(0.5) ? progression(random.pick([2, 3, 0]), 0) : offsets,
    );
    const shape = axes.map((offsets) => offsets.length);
    return derived(view, view.call.method("broadcastTo", shape), axes);
  },
];

function checkDerived(trial: Trial, model: Derived) {
  const { shape, elements, dtype, lowerBounds } = model;
  const { bytes } = TYPES[dtype];
  const inFortranOrder = { ...model, elements: outerSum(0, offsetsOf(shape).reverse()).map((i) => elements[i]) };
  const orders = Object.entries({ C: model, F: inFortranOrder }).map(([order, each]) => ({
    order,
    packed: trial.load(viewAddresses(each)),
    contiguous: each.elements.every((address, i) => address === elements[0] + i * bytes),
  }));
  const sorted = elements.toSorted();
  const byteSpan = elements.length && sorted.at(-1) + bytes - sorted[0];
  return (view, run) => {
    const got = [view.dtype, view.byteOrder, [...view.shape], [...view.lowerBounds], view.byteLength, view.byteSpan];
    same("the view", got, [
      dtype,
      model.bigEndian ? "big" : "little",
      shape,
      lowerBounds,
      product(shape) * bytes,
      byteSpan,
    ]);
    if (elements.length) same("the address", run.addressOf(view), elements[0]);
    for (const { order, packed, contiguous } of orders) {
      same(`contiguity in order ${order}`, view.isContiguous(order), contiguous);
      sameBytes(`the elements in order ${order}`, view.toTypedArray({ order }), packed);
    }
  };
}

export function addDerivedView(trial: Trial) {
  const { random } = trial;
  const first = anyView(trial, anyDType(random), anyShape(random, trial.budget), "source");
  let view = { ...first, lowerBounds: first.shape.map(() => 0) };
  if (random.chance(0.3)) first.call.args[1].lowerBounds = view.lowerBounds = first.shape.map(() => random.signed(9));
  for (let left = random.int(1, 4); left > 0; left--) {
    const next = random.pick(METHODS)(random, view);
    if (hasStrides(next)) view = next;
    else trial.steps.push({ call: next.call, refusal: "INVALID_ARGUMENT" });
  }
  trial.steps.push({ call: view.call, check: checkDerived(trial, view) });
}
