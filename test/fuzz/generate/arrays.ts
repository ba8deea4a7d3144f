// Arguments that may be any kind of array: a view, a mosaic or a bare array. Also masks.
import { type Call, type Place, call } from "../calls.js";
import { bytesOf } from "../compare.js";
import { TYPES, byteAddresses, product, progression } from "../reference/dtypes.js";
import type { Trial } from "../trial.js";
import { MOST_MOSAIC_ELEMENTS, anyBands, anyMosaic, shapedAddresses } from "./mosaics.js";
import { anyNumbers } from "./numbers.js";
import { type ViewModel, anyView, viewAddresses } from "./views.js";

export interface ArrayModel {
  /** What is passed to the library. */
  readonly given: Call | Place;
  readonly dtype: string;
  readonly shape: number[];
  /** The addresses of its bytes, packed row-major and little-endian. */
  readonly addresses: Int32Array;
}

/** Whether a typed array's class stands for this dtype, as Uint16Array does for uint16 and not for float16. */
const hasOwnClass = (dtype: string) => TYPES[dtype].array.name.toLowerCase().replace("big", "") === `${dtype}array`;

/** The view, or at times a mosaic of its bands, which has the same elements. */
export function wholeOrCut(trial: Trial, view: ViewModel): ArrayModel {
  const { dtype, shape } = view;
  const whole = { given: view.call, dtype, shape, addresses: viewAddresses(view) };
  if (shape.length === 0 || !trial.random.chance(0.25)) return whole;
  const axis = trial.random.below(shape.length);
  const skipped = progression(axis).map(() => null);
  const bands = anyBands(trial, shape[axis]).map(([start, stop]) =>
    view.call.method("slice", ...skipped, { start, stop }),
  );
  return { ...whole, given: call("concat", bands, { axis }) };
}

/** A view or a mosaic. `use` is as for `anyView`, and `makeView` is that or `anyNumbers`. */
export function anyArray(trial: Trial, dtype: string, shape: number[], use: string, makeView = anyView): ArrayModel {
  if (shape.length === 0 || product(shape) > MOST_MOSAIC_ELEMENTS || !trial.random.chance(0.3))
    return wholeOrCut(trial, makeView(trial, dtype, shape, use));
  const mosaic = anyMosaic(trial, dtype, shape, use);
  return { given: mosaic.call, dtype, shape, addresses: shapedAddresses(mosaic) };
}

/** As `anyArray` of numbers. With one axis it is at times a bare array. */
export function anyArrayOrBare(trial: Trial, dtype: string, shape: number[], use: string): ArrayModel {
  if (shape.length !== 1 || !hasOwnClass(dtype) || !trial.random.chance(0.4))
    return anyArray(trial, dtype, shape, use, anyNumbers);
  const { bytes, array } = TYPES[dtype];
  const place = trial.place(shape[0] * bytes, array);
  return { given: place, dtype, shape, addresses: byteAddresses(progression(shape[0], bytes, place.at), dtype, false) };
}

/** A view or a mosaic that holds `words` in row-major order, and overlaps no other operand. */
export function anyHolding(trial: Trial, dtype: string, shape: number[], words: ArrayBufferView) {
  const view = anyView(trial, dtype, shape, "distinct", true);
  trial.store(viewAddresses(view), bytesOf(words));
  trial.keep(view.place);
  return wholeOrCut(trial, view);
}

/** A mask of `length` flags, as an Array, a view or a mosaic, and the indices at which it is true. */
export function anyMask(trial: Trial, length: number) {
  const { random } = trial;
  const [share, bulk] = [random.pick([0.5, 0.1, 0.9, 0, 1]), random.fork()];
  const flags = bulk.list(length, () => bulk.chance(share));
  const indices = progression(length).filter((index) => flags[index]);
  if (random.chance(0.4)) return { given: flags, indices };
  // Any byte but 0 is true.
  const bytes = Uint8Array.from(flags, (flag) => (flag ? bulk.pick([1, 1, 2, 128, 255]) : 0));
  return { given: anyHolding(trial, "bool", [length], bytes).given, indices };
}
