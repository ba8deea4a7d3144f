import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  contiguous,
  indexed,
  indexedBlock,
  layoutFromJSON,
  pack,
  region,
  resized,
  struct,
  subarray,
  vector,
  view,
  Arena,
} from "../../src/index.js";
import { callsOf, plansOf } from "../executors.js";
import { anyLayout } from "../fuzz/generate/layouts.js";
import { Random } from "../fuzz/random.js";
import { propertiesOf, typemapOf } from "../fuzz/reference/layouts.js";
import { counting, expectRefusal, range } from "../helpers.js";

test("random layouts have the properties of their listed type maps, also after a trip through JSON", () => {
  for (const seed of range(3000)) {
    const json = anyLayout(new Random(seed), 60);
    const layout = layoutFromJSON(json);
    expect(layout, JSON.stringify(json)).toMatchObject(propertiesOf(typemapOf(json)));
    expect(layoutFromJSON(JSON.parse(JSON.stringify(layout)))).toEqual(layout);
  }
});

test("the extents on which MPICH and Open MPI disagree", () => {
  const at = (type, byteOffset: number) => ({ type, byteOffset });
  const layouts = [
    vector("int32", { count: 2, byteStride: 5 }),
    struct([at("int32", 0), at("int32", 5)]),
    struct([at(resized("int32", { extent: 6 }), 0), at("int8", 6)]),
    vector("int32", { count: 3, blockLength: 0, stride: 4 }),
    contiguous(resized(contiguous("int32", { count: 0 }), { extent: 20 }), { count: 10 }),
  ];
  expect(layouts.map(({ extent }) => extent)).toEqual([9, 12, 7, 0, 200]);
});

test("equal byte patterns get equal plans, however they were written", () => {
  using arena = new Arena();
  for (const alloc of [(length) => new Float32Array(length), (length) => arena.alloc("float32", length)]) {
    // A view of only 100 items would take the small path, which has no plan.
    const [data, packed, displacements] = [alloc(8000), alloc(3000), range(1000).map((i) => 8 * i)];
    const sources = [
      vector("float32", { count: 1000, blockLength: 3, stride: 8 }),
      vector(vector("float32", { count: 10, blockLength: 3, stride: 8 }), { count: 100, byteStride: 320 }),
      indexedBlock("float32", { blockLength: 3, displacements }),
      indexed("float32", {
        blockLengths: displacements.flatMap(() => [1, 2]),
        displacements: displacements.flatMap((at) => [at, at + 1]),
      }),
      subarray("float32", { shape: [1000, 8], size: [1000, 3], start: [0, 0] }),
      struct(displacements.map((at) => ({ type: "float32", count: 3, byteOffset: 4 * at }))),
    ].map((layout) => region(data, layout));
    sources.push(view(data, { shape: [1000, 8] }).slice(null, { stop: 3 }));
    const plans = sources.map((source) => plansOf(({ copy }) => copy(source, packed)));
    expect(plans[0]).toHaveLength(1);
    for (const each of plans) expect(each).toEqual(plans[0]);
  }
});

test("a transpose written as MPI types gets the transpose kernel", () => {
  using arena = new Arena();
  const column = resized(vector("float32", { count: 40, stride: 50 }), { extent: 4 });
  const source = region(arena.alloc("float32", 2000), column, { count: 50 });
  const calls = callsOf(({ copy }) => copy(source, arena.alloc("float32", 2000)));
  expect(calls).toContainEqual(expect.stringContaining("simd transpose of 4-byte words"));
});

test("a layout is never unrolled", () => {
  const huge = vector("int32", { count: 2 ** 40, stride: 2 });
  expect(huge).toMatchObject({ size: 2 ** 42, segmentCount: 2 ** 40, extent: 2 ** 43 - 4 });
  expectRefusal(
    () => region(new Int32Array(4), huge),
    "OUT_OF_BOUNDS",
    "reaches byte 8796093022204, but `data` has 16",
  );
});

test("a layout copies the lists that it keeps", () => {
  const displacements = [2, 0, 3];
  const layout = indexedBlock("uint8", { displacements });
  displacements[0] = 1;
  expect([...pack(region(counting(Uint8Array, 4), layout), { byteOrder: "big" })]).toEqual([2, 0, 3]);
  expect(layout.toJSON().displacements).toEqual([2, 0, 3]);
});

// Users store both. Add lines to this file, and never change one.
const STORED = readFileSync(new URL("stored-layouts.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

test.for(STORED.map((line) => JSON.parse(line)))(
  "a stored $json.kind layout opens, and packs the stored bytes",
  (stored) => {
    const layout = layoutFromJSON(stored.json);
    const source = region(counting(Uint8Array, 256), layout, { byteOffset: 64 });
    const hex = (byteOrder) => Buffer.from(pack(source, { byteOrder })).toString("hex");
    expect({
      json: layout.toJSON(),
      lb: layout.lb,
      extent: layout.extent,
      little: hex("little"),
      big: hex("big"),
    }).toEqual(stored);
  },
);
