// Steps that copy, convert and fill mosaics, and that do several conversions at once.
import { Buffer } from "node:buffer";
import { call } from "../calls.js";
import { bytesOf } from "../compare.js";
import { REAL_DTYPES, TYPES, outerSum, progression } from "../reference/dtypes.js";
import { converted, valueOf, wordsOf } from "../reference/values.js";
import type { Trial } from "../trial.js";
import { anyRecipe, firstValues } from "./convert.js";
import { anyBands, anyConstant, anyMosaic, anyMosaicShape, anyShaped, anyStandIns } from "./mosaics.js";
import { type ShapedModel, band, mosaicRegion, shapedAddresses, viewShaped } from "./mosaics.js";
import { storeComputed } from "./numbers.js";
import { iovecRegion, regionOf } from "./regions.js";
import { anyDType } from "./shapes.js";

const anyReal = ({ random }: Trial) => random.pick(random.chance(0.5) ? ["uint8", "int16", "float32"] : REAL_DTYPES);

/** A source and a target, of which at least one is a mosaic. */
function anySides(trial: Trial, from: string, to: string, use: string) {
  const [shape, first] = [anyMosaicShape(trial), trial.random.chance(0.6)];
  const target = (first ? anyShaped : anyMosaic)(trial, to, shape, use);
  const inPlace = from === to && target.isMosaic && trial.random.chance(0.1);
  return [inPlace ? target : (first ? anyMosaic : anyShaped)(trial, from, shape, "source"), target];
}

export function addMosaicCopy(trial: Trial) {
  const dtype = anyDType(trial.random);
  const [source, target] = anySides(trial, dtype, dtype, "target");
  if (trial.random.chance(0.7)) {
    trial.store(shapedAddresses(target), trial.load(shapedAddresses(source)));
    trial.steps.push({ call: call("copy", source.call, target.call) });
    return;
  }
  const transfer = call("prepare", source.call, target.call);
  for (let runs = trial.random.int(1, 3); runs > 0 && trial.open; runs--) {
    const [from, to] = [source, target].map((side) => anyStandIns(trial, side));
    trial.store(to.addresses, trial.load(from.addresses));
    trial.steps.push({ call: transfer.method("run", from.data, to.data) });
  }
}

/** The other side has no shape, and the mosaic is at times an entry of an iovec. */
export function addMosaicAndRegion(trial: Trial) {
  const { random } = trial;
  const [dtype, writes] = [random.pick(["uint16", "float32", "float64", "int8"]), random.chance(0.5)];
  const use = writes ? "target" : "source";
  const model = anyMosaic(trial, dtype, anyMosaicShape(trial), use);
  const listed = random.chance(0.3);
  const own = listed
    ? iovecRegion(random.shuffled([mosaicRegion(model), regionOf(trial, dtype, 3, use)]))
    : mosaicRegion(model);
  const other = regionOf(trial, dtype, own.byteLength / TYPES[dtype].bytes, "target");
  const prepared = !listed && random.chance(0.4);
  const standIns = prepared ? anyStandIns(trial, model) : { addresses: own.addresses("little") };
  const sides = [
    { call: own.call, ...standIns },
    {
      call: other.call.name === "view" ? call("iovec", [other.call]) : other.call,
      addresses: other.addresses("little"),
    },
  ];
  const [from, to] = writes ? sides.reverse() : sides;
  trial.store(to.addresses, trial.load(from.addresses));
  trial.steps.push({
    call: prepared
      ? call("prepare", from.call, to.call).method("run", from.data, to.data)
      : call("copy", from.call, to.call),
  });
}

/** Options for a conversion, and its results from the memory as it is now. */
function anyConversion(trial: Trial, { dtype: from, shape }: ShapedModel, to: string, addresses: Int32Array) {
  const words = wordsOf(from, trial.load(addresses));
  const { options, at } = trial.random.chance(0.3)
    ? { at: () => ({}) }
    : anyRecipe(trial, shape, to, { values: firstValues(from, words), tableBits: { uint8: 8 }[from] });
  return { options, results: TYPES[to].array.from(words, (word, i: number) => converted(from, to, word, at(i))) };
}

/** Where targets may overlap, any of their bytes may land, and so those of a NaN are left open. */
function storeAll(trial: Trial, targets: { dtype: string; addresses: Int32Array; results }[]) {
  if (!trial.sharing)
    return targets.forEach(({ dtype, addresses, results }) => storeComputed(trial, dtype, addresses, results));
  const all = Int32Array.from(targets.flatMap(({ addresses }) => [...addresses]));
  trial.store(all, Buffer.concat(targets.map(({ results }) => bytesOf(results))));
  const open = targets.flatMap(({ dtype, addresses, results }) =>
    [...addresses].filter((_, i) => Number.isNaN(valueOf(dtype, results[Math.floor(i / TYPES[dtype].bytes)]))),
  );
  if (open.length) trial.leeway.push((actual) => open.forEach((address) => (actual[address] = trial.after[address])));
}

export function addMosaicConvert(trial: Trial) {
  const [source, target] = anySides(trial, anyReal(trial), anyReal(trial), "distinct");
  const prepared = trial.random.chance(0.3);
  const [from, to] = [source, target].map((side) =>
    prepared ? anyStandIns(trial, side) : { addresses: shapedAddresses(side) },
  );
  const { options, results } = anyConversion(trial, source, target.dtype, from.addresses);
  storeAll(trial, [{ dtype: target.dtype, addresses: to.addresses, results }]);
  trial.steps.push({
    call: prepared
      ? call("prepareConvert", source.call, target.call, options).method("run", from.data, to.data)
      : call("convert", source.call, target.call, options),
  });
}

function filled(trial: Trial, target: ShapedModel) {
  const { scalar, element } = anyConstant(trial, target.dtype);
  const constant = { ...target, elements: target.elements.map(() => element) };
  return { scalar, bytes: trial.load(shapedAddresses(constant)) };
}

export function addFill(trial: Trial) {
  const target = anyShaped(trial, anyDType(trial.random), anyMosaicShape(trial), "target");
  const { scalar, bytes } = filled(trial, target);
  trial.store(shapedAddresses(target), bytes);
  trial.steps.push({ call: call("fill", target.call, scalar) });
}

/** The fields of `count` records, which at times have gaps. */
function anyFields(trial: Trial, count: number, lengths: number[]): ShapedModel[] {
  const { random } = trial;
  const bigEndian = random.chance(0.15);
  let end = 0;
  const members = lengths.map((length) => {
    const [type, byteOffset] = [anyReal(trial), end + (random.chance(0.1) ? random.int(1, 9) : 0)];
    end = byteOffset + length * TYPES[type].bytes;
    return { type, length, byteOffset };
  });
  const place = trial.place(count * end);
  return members.map(({ type: dtype, length, byteOffset }) => {
    const [shape, byteStrides] = [
      [count, length],
      [end, TYPES[dtype].bytes],
    ];
    const options = {
      dtype,
      shape,
      byteStrides,
      byteOffset: count ? byteOffset : 0,
      byteOrder: bigEndian ? "big" : undefined,
    };
    const elements = outerSum(
      place.at + byteOffset,
      shape.map((each, axis) => progression(each, byteStrides[axis])),
    );
    return viewShaped({ call: call("view", place, options), place, dtype, shape, bigEndian, elements });
  });
}

/** One side of several moves: fields of records, bands of one array, or arrays of their own. */
function anySide(trial: Trial, count: number, bands: number[][], use: string) {
  const lengths = bands.map(([start, stop]) => stop - start);
  const style = trial.random.below(3);
  if (style === 0) return anyFields(trial, count, lengths);
  if (style === 1) return lengths.map((length) => anyShaped(trial, anyReal(trial), [count, length], use, 1));
  const whole = anyShaped(trial, anyReal(trial), [count, bands.at(-1)[1]], use, 1);
  return bands.map(([start, stop]) => band(whole, 1, start, stop));
}

export function addConvertAll(trial: Trial) {
  const { random } = trial;
  const width = random.size(24);
  const [count, bands] = [
    random.int(0, Math.ceil(Math.min(trial.budget, 200_000) / Math.sqrt(width))),
    anyBands(trial, width),
  ];
  const targets = anySide(trial, count, bands, "distinct");
  const sources = random.chance(0.1) ? targets : anySide(trial, count, bands, "source");
  const moves = targets.map((target, i) => {
    if (random.chance(0.15)) {
      const { scalar, bytes } = filled(trial, target);
      return { args: [scalar, target.call], results: wordsOf(target.dtype, bytes) };
    }
    const { options, results } = anyConversion(trial, sources[i], target.dtype, shapedAddresses(sources[i]));
    return { args: [sources[i].call, target.call, options], results };
  });
  storeAll(
    trial,
    targets.map((target, i) => ({ ...target, ...moves[i], addresses: shapedAddresses(target) })),
  );
  const list = moves.map(({ args }) => args);
  trial.steps.push({ call: random.chance(0.3) ? call("prepareAll", list).method("run") : call("convertAll", list) });
}
