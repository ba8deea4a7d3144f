// Mosaics, each with the place of its every element.
import { type Call, type Place, call } from "../calls.js";
import { TYPES, denseStrides, outerSum, product, progression } from "../reference/dtypes.js";
import { isFloat, wordFor } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyNumbers } from "./numbers.js";
import type { RegionModel } from "./regions.js";
import { anyParts, anyShape } from "./shapes.js";
import { type ViewModel, anyBareBytesType, anyByteType, anySpelling, anyView } from "./views.js";

/** `slot` counts the views that the array was made from. A constant has none, and lies in a block of the model's. */
interface Element {
  readonly at: number;
  readonly bigEndian: boolean;
  readonly slot?: number;
}

/** A view or a mosaic. */
export interface ShapedModel {
  readonly call: Call;
  readonly dtype: string;
  readonly shape: number[];
  readonly isMosaic: boolean;
  readonly bigEndian: boolean;
  /** The array of each slot. */
  readonly places: Place[];
  /** In row-major order. */
  readonly elements: Element[];
}

/** The addresses of the bytes, as they would be packed in `order`, with each slot in the place given for it. */
export function shapedAddresses(model: ShapedModel, order = "little", places = model.places) {
  const { bytes, word } = TYPES[model.dtype];
  const addresses = new Int32Array(model.elements.length * bytes);
  model.elements.forEach(({ at, bigEndian, slot }, i) => {
    const start = slot === undefined ? at : at - model.places[slot].at + places[slot].at;
    const flip = bigEndian === (order === "big") ? 0 : word - 1;
    for (let k = 0; k < bytes; k++) addresses[i * bytes + k] = start + (k ^ flip);
  });
  return addresses;
}

export function mosaicRegion(model: ShapedModel): RegionModel {
  const byteLength = model.elements.length * TYPES[model.dtype].bytes;
  return { ...model, byteLength, hasMosaic: true, addresses: (order) => shapedAddresses(model, order) };
}

/** At times stand-ins: the argument of `run`, and the addresses that the side then has. */
export function anyStandIns(trial: Trial, model: ShapedModel) {
  const { random } = trial;
  if (random.chance(0.5)) return { data: undefined, addresses: shapedAddresses(model) };
  const places = model.places.map((own) =>
    random.chance(0.3) ? own : trial.place(own.byteLength, anyBareBytesType(random)),
  );
  return { data: model.isMosaic ? places : places[0], addresses: shapedAddresses(model, "little", places) };
}

/** The model of a mosaic has an object for each element, so larger ones take too long. */
export const MOST_MOSAIC_ELEMENTS = 200_000;

/** Half are records of a few channels, which is where parts take turns. */
export function anyMosaicShape(trial: Trial, most = trial.budget) {
  const { random } = trial;
  const budget = Math.min(most, MOST_MOSAIC_ELEMENTS);
  if (random.chance(0.5)) return anyShape(random, budget, random.int(1, 4));
  const channels = random.pick([2, 3, 4, random.int(1, 20), random.size(150)]);
  return [...anyShape(random, Math.ceil(budget / Math.sqrt(channels)), random.int(1, 2)), channels];
}

/** A scalar, and an element of the model's memory that holds it. */
export function anyConstant(trial: Trial, dtype: string) {
  const real = { complex64: "float32", complex128: "float64" }[dtype] ?? dtype;
  const values = trial.random.list(real === dtype ? 1 : 2, () => trial.random.below(100) + (isFloat(real) ? 0.3 : 0));
  const words = values.map((value) => wordFor(real, value));
  const scalar = real !== dtype ? values : dtype === "bool" ? values[0] > 0 : isFloat(real) ? values[0] : words[0];
  return { scalar, element: { at: trial.placeCopy(TYPES[dtype].array.from(words)).at, bigEndian: false } };
}

export function viewShaped({ call, place, dtype, shape, bigEndian, elements }: ViewModel): ShapedModel {
  const all = Array.from(elements, (at) => ({ at, bigEndian, slot: 0 }));
  return { call, dtype, shape, isMosaic: false, bigEndian, places: [place], elements: all };
}

/** A method's result. It has the elements at `indices`, one list for each axis of the model, in the `order` of axes. */
function picked(model: ShapedModel, made: Call, indices: number[][], order = [...indices.keys()]): ShapedModel {
  const strides = denseStrides(model.shape, 1);
  const offsets = outerSum(
    0,
    order.map((axis) => indices[axis].map((index) => index * strides[axis])),
  );
  const shape = order.map((axis) => indices[axis].length);
  return { ...model, call: made, shape, elements: Array.from(offsets, (offset) => model.elements[offset]) };
}

const allIndices = (shape: number[]) => shape.map((length) => progression(length));

/** Indices [start, stop) of one axis. */
export function band(model: ShapedModel, axis: number, start: number, stop: number) {
  const made = model.call.method("slice", ...progression(axis).map(() => null), { start, stop });
  return picked(model, made, allIndices(model.shape).with(axis, progression(stop - start, 1, start)));
}

/** The [start, stop) of some bands that make up an axis. */
export function anyBands({ random }: Trial, length: number) {
  const lengths =
    length <= 80 && random.chance(0.3) && length ? Array(length).fill(1) : anyParts(random, length, random.size(6));
  let stop = 0;
  return lengths.map((each) => [stop, (stop += each)]);
}

/** The parts are models or constants, which have `lengths` on `axis` of the result. */
function joined(name: string, parts, lengths: number[], axis: number, dtype: string, shape: number[]): ShapedModel {
  const inner = product(shape.slice(axis + 1));
  const places = [];
  const own = parts.map((part) => {
    const first = places.length;
    places.push(...(part.places ?? []));
    return part.elements?.map((each) => (each.slot === undefined ? each : { ...each, slot: first + each.slot }));
  });
  const elements = [];
  for (let row = 0; row < product(shape.slice(0, axis)); row++)
    parts.forEach((part, k) => {
      for (let i = 0, count = lengths[k] * inner; i < count; i++)
        elements.push(part.element ?? own[k][row * count + i]);
    });
  const made = call(
    name,
    parts.map((part) => part.call ?? part.scalar),
    { axis },
  );
  return {
    call: made,
    dtype,
    shape,
    isMosaic: true,
    bigEndian: parts.some((part) => part.bigEndian),
    places,
    elements,
  };
}

/** The index that NumPy's `pad` shows at `index`, found by folding it back one length at a time. */
function padIndex(mode: string, index: number, length: number) {
  if (mode === "edge" || length === 1) return Math.min(Math.max(index, 0), length - 1);
  const repeated = Number(mode === "symmetric");
  while (index < 0 || index >= length)
    if (mode === "wrap") index += index < 0 ? length : -length;
    else index = index < 0 ? -index - repeated : 2 * (length - 1) + repeated - index;
  return index;
}

function anyPadded(trial: Trial, dtype: string, shape: number[], depth: number): ShapedModel {
  const { random } = trial;
  const mode = random.pick(["constant", "constant", "edge", "reflect", "symmetric", "wrap"]);
  const widths = shape.map((length) => {
    if (length < 2 || random.chance(0.4)) return [0, 0];
    const border = random.size(Math.min(length - 1, 12));
    const before = random.int(0, border);
    return [before, border - before];
  });
  const inner = anyShaped(
    trial,
    dtype,
    shape.map((length, axis) => length - widths[axis][0] - widths[axis][1]),
    "source",
    depth,
  );
  const constant = mode === "constant" ? anyConstant(trial, dtype) : undefined;
  const indices = shape.map((length, axis) =>
    progression(length, 1, -widths[axis][0]).map((index) => {
      if (!constant) return padIndex(mode, index, inner.shape[axis]);
      return index >= 0 && index < inner.shape[axis] ? index : NaN;
    }),
  );
  const model = picked(inner, call("pad", inner.call, widths, { mode, value: constant?.scalar }), indices);
  return { ...model, isMosaic: true, elements: model.elements.map((each) => each ?? constant.element) };
}

/** A larger or turned mosaic, and the method that leaves `shape` of it. */
function anyDerived(trial: Trial, dtype: string, shape: number[], use: string, depth: number): ShapedModel {
  const { random } = trial;
  const [style, axis] = [random.below(4), random.below(shape.length)];
  const skipped = progression(axis).map(() => null);
  if (style === 0) {
    const order = random.shuffled([...shape.keys()]);
    const whole = anyMosaic(
      trial,
      dtype,
      shape.map((_, i) => shape[order.indexOf(i)]),
      use,
      depth,
    );
    return picked(whole, whole.call.method("transpose", ...order), allIndices(whole.shape), order);
  }
  if (style === 1) {
    const whole = anyMosaic(trial, dtype, shape, use, depth);
    return picked(
      whole,
      whole.call.method("flip", axis),
      allIndices(shape).with(axis, progression(shape[axis]).reverse()),
    );
  }
  if (style === 2) {
    const [whole, index] = [anyMosaic(trial, dtype, shape.toSpliced(axis, 0, 2), use, depth), random.below(2)];
    const made = whole.call.method("slice", ...anySpelling(random, [...skipped, index], whole.shape.length));
    return { ...picked(whole, made, allIndices(whole.shape).with(axis, [index])), shape };
  }
  const [start, step] = [random.below(3), random.pick([1, 1, 2, 3])];
  const stop = start + shape[axis] * step;
  const whole = anyMosaic(trial, dtype, shape.with(axis, stop + random.below(3)), use, depth);
  const made = whole.call.method("slice", ...anySpelling(random, [...skipped, { start, stop, step }], shape.length));
  return picked(whole, made, allIndices(shape).with(axis, progression(shape[axis], step, start)));
}

/** It has at least one axis. `use` is as for `anyView`; only a "source" has constants and borders. */
export function anyMosaic(trial: Trial, dtype: string, shape: number[], use: string, depth = 2): ShapedModel {
  const { random } = trial;
  const style = random.below(depth > 0 ? 8 : 5);
  if (style === 5 && use === "source") return anyPadded(trial, dtype, shape, depth - 1);
  if (style > 5) return anyDerived(trial, dtype, shape, use, depth - 1);
  const axis = random.chance(0.6) ? shape.length - 1 : random.below(shape.length);
  const stacks = style === 0 && shape[axis] > 0 && shape[axis] <= 80;
  const bands = stacks ? progression(shape[axis]).map((i) => [i, i + 1]) : anyBands(trial, shape[axis]);
  // Bands of one array in another order, as when channels are swapped.
  const whole = style <= 2 && !stacks && anyShaped(trial, dtype, shape, use, 0);
  const order = whole ? random.shuffled(bands) : bands;
  const kept = random.below(bands.length);
  const parts = order.map(([start, stop], i) => {
    if (use === "source" && stop - start === 1 && i !== kept && random.chance(0.2)) return anyConstant(trial, dtype);
    if (whole) return band(whole, axis, start, stop);
    const own = stacks ? shape.toSpliced(axis, 1) : shape.with(axis, stop - start);
    return anyShaped(trial, dtype, own, use, bands.length > 6 ? 0 : depth - 1);
  });
  return joined(
    stacks ? "stack" : "concat",
    parts,
    order.map(([start, stop]) => stop - start),
    axis,
    dtype,
    shape,
  );
}

/** A view, which is often dense and in order; or, with a `depth` above 0, at times a mosaic. */
export function anyShaped(trial: Trial, dtype: string, shape: number[], use: string, depth = 3): ShapedModel {
  const { random } = trial;
  if (depth > 0 && shape.length > 0 && random.chance(0.4)) return anyMosaic(trial, dtype, shape, use, depth - 1);
  if (random.chance(0.4))
    return viewShaped((dtype.startsWith("complex") ? anyView : anyNumbers)(trial, dtype, shape, use));
  const { bytes } = TYPES[dtype];
  const place = trial.place(product(shape) * bytes, anyByteType(random));
  const elements = Float64Array.from(progression(product(shape), bytes, place.at));
  return viewShaped({ call: call("view", place, { dtype, shape }), place, dtype, shape, bigEndian: false, elements });
}
