// Random selections of a store and random regions of memory, beside `pack` and `unpack` on the store's own array.
import process from "node:process";
import { test } from "vitest";
import { Arena, concat, iovec, layoutFromJSON, pack, region, unpack, view } from "../../src/index.js";
import { load, ranges, save, storedRegion, storedView } from "../../src/stored.js";
import { same } from "../conformance/assertions.js";
import { crc, noise } from "../conformance/bytes.js";
import { anyLayout, layoutOf } from "../fuzz/generate/layouts.js";
import { anyDivisor, anyFactors, anyParts } from "../fuzz/generate/shapes.js";
import { Random } from "../fuzz/random.js";
import { TYPES } from "../fuzz/reference/dtypes.js";
import { range } from "../helpers.js";
import { asPairs, marksOf, plainRanges, recordingStore } from "./stores.js";

const SEEDS = Number(process.env.SEEDS ?? 600);
const DTYPES = ["uint8", "int16", "float32", "float64", "complex64"];

// A description has the `length` of the bytes that it needs, and makes itself `over` an array or `in` a store.

function viewOver(random: Random, dtype: string, shape: number[]) {
  const { bytes } = TYPES[dtype];
  const byteStrides = shape.map(() => 0);
  let span = bytes;
  for (const axis of random.shuffled(range(shape.length))) {
    span += random.pick([0, 0, 0, 1, bytes, span, 40]);
    byteStrides[axis] = random.pick([1, 1, -1]) * (random.chance(0.1) ? random.int(1, span) : span);
    span *= shape[axis] || 1;
  }
  if (random.chance(0.1)) byteStrides[random.below(shape.length)] = 0;
  const reaches = shape.map((length, axis) => Math.max(length - 1, 0) * byteStrides[axis]);
  const byteOffset = reaches.reduce((sum, reach) => sum - Math.min(reach, 0), random.below(4));
  const options = { dtype, shape, byteStrides, byteOffset };
  return {
    shape,
    isBroadcast: byteStrides.some((stride, axis) => stride === 0 && shape[axis] > 1),
    length: reaches.reduce((sum, reach) => sum + Math.max(reach, 0), byteOffset + bytes),
    over: (data, byteOrder?) => view(data, { ...options, byteOrder }),
    in: (store, byteOrder) => storedView(store, { ...options, byteOrder }),
  };
}

function copiesOf(json, count: number) {
  const layout = layoutFromJSON(json);
  const reach = (count - 1) * layout.extent;
  const options = { count, byteOffset: 0 - layout.trueLb - Math.min(reach, 0) };
  return {
    length: layout.trueExtent + Math.abs(reach),
    over: (data) => region(data, layout, options),
    in: (store, byteOrder) => storedRegion(store, layout, { ...options, byteOrder }),
  };
}

function anyDescription(random: Random, dtype: string, count: number, shape?: number[]) {
  if (random.chance(0.5)) return viewOver(random, dtype, shape ?? anyFactors(random, count, random.int(1, 4)));
  const copies = random.chance(0.5) ? anyDivisor(random, count) : 1;
  return copiesOf(layoutOf(random, dtype, count / copies), copies);
}

function namesEachByteOnce({ length, over }) {
  return marksOf(length, over).reduce((sum, mark) => sum + mark, 0) === over(new Uint8Array(length)).byteLength;
}

/** Makes a region that names no byte twice, over arrays from `place`. Each call gives one that is alike. */
function anyRegion(random: Random, dtype: string, count: number, shape?: number[]) {
  const parts = random.chance(0.3) ? anyParts(random, count, random.size(8)) : [count];
  const entries = parts.map((part) => {
    for (;;) {
      const entry = anyDescription(random, dtype, part, parts.length === 1 ? shape : undefined);
      if (!entry.isBroadcast && namesEachByteOnce(entry)) return { ...entry, order: random.maybe("little", "big") };
    }
  });
  return (place: (bytes: Uint8Array) => Uint8Array) => {
    const arrays = entries.map(({ length }, i) => place(noise(length, i)));
    const regions = entries.map(({ over, order }, i) => over(arrays[i], order));
    return { arrays, region: regions.length === 1 ? regions[0] : iovec(regions) };
  };
}

/** As `anyRegion`, but a mosaic that is cut in two, again and again, on any axis. */
function anyMosaic(random: Random, dtype: string, shape: number[], depth = 3) {
  const axis = random.below(shape.length);
  if (depth === 0 || shape[axis] === 1)
    for (;;) {
      const [entry, order] = [viewOver(random, dtype, shape), random.maybe("little", "big")];
      if (entry.isBroadcast || !namesEachByteOnce(entry)) continue;
      return (place) => {
        const array = place(noise(entry.length, depth));
        return { arrays: [array], region: entry.over(array, order) };
      };
    }
  const first = random.int(1, shape[axis] - 1);
  const makers = [first, shape[axis] - first].map((length) =>
    anyMosaic(random, dtype, shape.with(axis, length), random.below(depth)),
  );
  return (place) => {
    const halves = makers.map((make) => make(place));
    const regions = halves.map(({ region }) => region);
    return { arrays: halves.flatMap(({ arrays }) => arrays), region: concat(regions, { axis }) };
  };
}

/** `make` gives the region in memory. */
async function compare(seed: number, random: Random, selection, make) {
  const limits = {
    gapBytes: random.pick([0, 1, 5, 40, 1000, Infinity]),
    maxBytes: random.pick([1, 3, 7, 16, 50, 300, 4096, Infinity]),
    concurrency: random.int(1, 5),
  };
  const byteOrder = random.pick(["little", "big"]);
  using arena = random.chance(0.02) ? new Arena({ capacity: 2 ** 24 }) : undefined;
  const place = (bytes: Uint8Array) => {
    const array = arena?.alloc("uint8", bytes.length) ?? new Uint8Array(bytes.length);
    return (array.set(bytes), array);
  };
  const memory = noise(selection.length, seed);
  const store = recordingStore(memory, seed % 2 === 1);
  const stored = selection.in(store, byteOrder);
  const marks = marksOf(selection.length, selection.over);

  const [wanted, got] = [make(place), make(place)];
  unpack(pack(selection.over(memory), { byteOrder }), wanted.region, { byteOrder: "little" });
  await load(stored, { ...limits, into: got.region });
  same(`${seed}: load`, got.arrays.map(crc), wanted.arrays.map(crc));
  same(`${seed}: ranges`, asPairs(ranges(stored, limits)), plainRanges(marks, limits));
  same(`${seed}: reads`, store.log.reads, plainRanges(marks, limits));

  if (selection.isBroadcast) return;
  const source = make(place).region;
  const saved = memory.slice();
  unpack(pack(source, { byteOrder: "little" }), selection.over(saved), { byteOrder });
  await save(source, stored, limits);
  same(`${seed}: writes`, store.log.writes, plainRanges(marks, { ...limits, gapBytes: 0 }));
  if (namesEachByteOnce(selection)) same(`${seed}: save`, crc(memory), crc(saved));
}

test("any selection, and any region of its dtype", async () => {
  for (const seed of range(SEEDS)) {
    const random = new Random(seed, false);
    const [dtype, count] = [random.pick(DTYPES), random.size(30) * random.size(20)];
    const selection = anyDescription(random, dtype, count);
    await compare(seed, random, selection, anyRegion(random, dtype, count, selection.shape));
  }
});

test("any selection, and a mosaic", async () => {
  for (const seed of range(SEEDS / 2)) {
    const random = new Random(seed, false);
    const [dtype, count] = [random.pick(DTYPES), random.size(30) * random.size(20)];
    const selection = anyDescription(random, dtype, count);
    const shape = selection.shape ?? anyFactors(random, count, random.int(1, 3));
    await compare(seed, random, selection, anyMosaic(random, dtype, shape));
  }
});

test("a selection of mixed dtypes, and a region whose elements are cut elsewhere", async () => {
  for (const seed of range(SEEDS / 3)) {
    const random = new Random(seed, false);
    const json = { kind: "struct", fields: [{ type: "int8" }, { type: anyLayout(random, 60) }, { type: "float32" }] };
    const selection = copiesOf(json, random.size(6));
    const { byteLength } = selection.over(new Uint8Array(selection.length));
    const dtype = random.pick(DTYPES.filter((each) => byteLength % TYPES[each].bytes === 0));
    const count = byteLength / TYPES[dtype].bytes;
    const make = seed % 3 ? anyRegion(random, dtype, count) : anyMosaic(random, dtype, anyFactors(random, count, 2));
    await compare(seed, random, selection, make);
  }
});
