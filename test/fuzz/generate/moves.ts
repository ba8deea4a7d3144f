// Steps that pack, unpack and copy, whole or in pieces.
import { Buffer } from "node:buffer";
import { call } from "../calls.js";
import { same, sameBytes } from "../compare.js";
import { ALL_DTYPES, TYPES, product } from "../reference/dtypes.js";
import { typemapOf } from "../reference/layouts.js";
import type { Trial } from "../trial.js";
import { anyMosaic, anyMosaicShape, mosaicRegion } from "./mosaics.js";
import { type RegionModel, anyLayoutRegion, bareRegion, iovecRegion, layoutRegion, regionOf } from "./regions.js";
import { viewRegion } from "./regions.js";
import { anyDType, anyShape } from "./shapes.js";
import { anyBareBytesType, anyView } from "./views.js";

function anyRegion(trial: Trial, use: string, budget = trial.budget): RegionModel {
  const { random } = trial;
  const style = random.below(9);
  if (style === 8) return mosaicRegion(anyMosaic(trial, anyDType(random), anyMosaicShape(trial, budget), use));
  if (style < 2) return viewRegion(anyView(trial, anyDType(random), anyShape(random, budget), use));
  if (style < 5) return anyLayoutRegion(trial, budget).region;
  if (style < 7) return regionOf(trial, anyDType(random), product(anyShape(random, budget)), use);
  return iovecRegion(random.list(random.below(4), () => anyRegion(trial, use, Math.ceil(budget / 3))));
}

/** A region, the options that pack it, and the addresses of its bytes under those. */
function anyPacking(trial: Trial, use: string) {
  const region = anyRegion(trial, use);
  const byteOrder = trial.random.chance(0.3) ? "big" : region.bigEndian ? "little" : undefined;
  return { region, options: { byteOrder }, addresses: region.addresses(byteOrder) };
}

function anyBytes(trial: Trial, length: number) {
  const place = trial.place(length, anyBareBytesType(trial.random));
  return { place, addresses: bareRegion(place).addresses("little") };
}

export function addPack(trial: Trial) {
  const { region, options, addresses } = anyPacking(trial, "source");
  const packed = trial.load(addresses);
  const into = trial.random.chance(0.8) && anyBytes(trial, packed.length + trial.random.pick([0, 0, 5]));
  if (into) trial.store(into.addresses, packed);
  trial.steps.push({
    call: call("pack", region.call, { ...options, into: into ? into.place : undefined }),
    check: (result) => sameBytes("the result", result, packed),
  });
}

export function addUnpack(trial: Trial) {
  const { region, options, addresses } = anyPacking(trial, "target");
  const packed = anyBytes(trial, addresses.length);
  trial.store(addresses, trial.load(packed.addresses));
  trial.steps.push({ call: call("unpack", packed.place, region.call, options) });
}

/** A source and a target that `copy` takes. */
function anyPair(trial: Trial): RegionModel[] {
  const { random } = trial;
  const style = random.below(5);
  if (style < 4) {
    const [dtype, shape] = [anyDType(random), anyShape(random, trial.budget)];
    if (style < 2) return ["source", "target"].map((use) => viewRegion(anyView(trial, dtype, shape, use)));
    const source = regionOf(trial, dtype, product(shape), "source");
    let target;
    // Two views would need one shape. Bools and float8 beside bare bytes are mixed types, which match no bare bytes if
    // big-endian.
    const clash = () =>
      (source.call.name === "view" && target.call.name === "view") ||
      (/^(bool|float8)/.test(dtype) &&
        source.bigEndian !== target.bigEndian &&
        (source.bigEndian ? source : target).entries);
    do target = regionOf(trial, dtype, product(shape), "target");
    while (clash());
    return [source, target];
  }
  const { json, count, region } = anyLayoutRegion(trial);
  const { byteLength, dtype } = region;
  if (byteLength === 0 || random.chance(0.25)) return [region, layoutRegion(trial, json, count)];
  if (random.chance(0.3)) {
    // The same elements, one after another, last to first or packed tight.
    const fields = typemapOf(json).dtypes.map((type) => ({ type }));
    const record = {
      kind: "struct",
      fields: random.chance(0.3) ? fields.reverse() : fields,
      packed: random.chance(0.5),
    };
    if (fields.length < 2000) return random.shuffled([region, layoutRegion(trial, record, count)]);
  }
  const other = dtype ?? random.pick(ALL_DTYPES.filter((each) => byteLength % TYPES[each].bytes === 0));
  return random.shuffled([region, regionOf(trial, other, byteLength / TYPES[other].bytes, "target")]);
}

export function addCopy(trial: Trial) {
  const [source, target] = anyPair(trial);
  trial.store(target.addresses("little"), trial.load(source.addresses("little")));
  trial.steps.push({ call: call("copy", source.call, target.call) });
}

/** At times another array for a side, and the addresses that the side then has. */
export function anyStandIn(trial: Trial, { place }, addresses: Int32Array) {
  if (!place || trial.random.chance(0.6)) return { place: undefined, addresses };
  const other = trial.place(place.byteLength, anyBareBytesType(trial.random));
  return { place: other, addresses: addresses.map((address) => address - place.at + other.at) };
}

export function addPrepared(trial: Trial) {
  const [source, target] = anyPair(trial);
  const transfer = call("prepare", source.call, target.call);
  const check = ({ path }) => same("the path is known", ["resident", "staged", "runs", "js"].includes(path), true);
  if (trial.random.chance(0.2)) trial.steps.push({ call: transfer.method("explain"), check });
  for (let runs = trial.random.int(1, 3); runs > 0 && trial.open; runs--) {
    const [from, to] = [source, target].map((side) => anyStandIn(trial, side, side.addresses("little")));
    trial.store(to.addresses, trial.load(from.addresses));
    trial.steps.push({ call: transfer.method("run", from.place, to.place) });
  }
}

/** The [address, length] of each run of packed bytes [from, to), up to `most` of them. */
function runsOf({ entries = [] }: RegionModel, addresses: Int32Array, from: number, to: number, most: number) {
  let end = 0;
  const entryStarts = new Set(entries.map((length) => (end += length)));
  const runs = [];
  for (let i = from; i < to; i++) {
    if (i > from && addresses[i] === addresses[i - 1] + 1 && !entryStarts.has(i)) runs.at(-1)[1]++;
    else if (runs.length < most) runs.push([addresses[i], 1]);
    else break;
  }
  return runs;
}

export function addCursor(trial: Trial) {
  const { random, steps } = trial;
  const { region, options, addresses } = anyPacking(trial, "target");
  const cursor = call("cursor", region.call, options);
  const size = addresses.length;
  let offset = 0;
  for (let left = random.int(1, 5); left > 0 && trial.open; left--) {
    if (random.chance(0.3)) steps.push({ call: cursor.method("seek", (offset = random.int(0, size))) });
    const length = random.chance(0.5) ? random.int(0, size + 2) : random.size(size + 2);
    let moved = Math.min(length, size - offset);
    const name = random.pick(
      region.bigEndian || region.hasMosaic || options.byteOrder ? ["read", "write"] : ["read", "write", "segments"],
    );
    if (name === "segments") {
      const maxCount = random.below(40);
      const runs = runsOf(region, addresses, offset, offset + moved, maxCount);
      moved = runs.reduce((sum, [, bytes]) => sum + bytes, 0);
      const found = (views, run) => views.map((view) => [run.addressOf(view), view.length]);
      const check = (views, run) => same("the runs", found(views, run), runs);
      steps.push({ call: cursor.method(name, { maxBytes: length, maxCount }), check });
    } else {
      const packed = anyBytes(trial, length);
      const [own, other] = [addresses.subarray(offset, offset + moved), packed.addresses.subarray(0, moved)];
      if (name === "read") trial.store(other, trial.load(own));
      else trial.store(own, trial.load(other));
      steps.push({ call: cursor.method(name, packed.place), check: (count) => same("the count", count, moved) });
    }
    offset += moved;
  }
}

export function addPackStream(trial: Trial) {
  const { region, options, addresses } = anyPacking(trial, "source");
  const packed = trial.load(addresses);
  const chunkBytes = Math.ceil((packed.length + 1) / trial.random.size(9));
  async function check(stream) {
    const chunks = [];
    for await (const chunk of stream) chunks.push(chunk);
    sameBytes("the stream", Buffer.concat(chunks), packed);
  }
  trial.steps.push({ call: call("packStream", region.call, { ...options, chunkBytes }), check });
}
