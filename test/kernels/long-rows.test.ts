// Rows so long that the kernels and the row loops move them as several streams, or in batches.
import { expect, test } from "vitest";
import { Arena, gather, pack, prepare, scatter, view } from "../../src/index.js";
import { noise } from "../conformance/bytes.js";
import { callsIn, plansOf } from "../executors.js";
import { sameBytes } from "../fuzz/compare.js";

const ROOM = 3 << 20;
const [DATA, POISON] = [noise(ROOM, 1), noise(ROOM, 2)];
const arena = new Arena({ capacity: 2 * ROOM });
const PLACES = {
  arena: [arena.alloc("uint8", ROOM), arena.alloc("uint8", ROOM)],
  plain: [new Uint8Array(ROOM), new Uint8Array(ROOM)],
};

/** Two rows of `count` items of `bytes` bytes, with these strides. The words are `swap` bytes long. Returns the two sides. */
function check(place: string, count: number, bytes: number, strides: number[], swap = 1, data = DATA) {
  const arrays = PLACES[place];
  const pitches = strides.map((stride) => count * Math.abs(stride) + 24);
  const starts = strides.map((stride) => 16 + (stride < 0 ? (count - 1) * -stride : 0));
  const [source, target] = arrays.map((array, side) =>
    view(array, {
      dtype: `uint${8 * swap}`,
      shape: [2, count, bytes / swap],
      byteStrides: [pitches[side], strides[side], swap],
      byteOffset: starts[side],
      byteOrder: side ? "little" : "big",
    }),
  );
  const wanted = POISON.slice();
  for (let row = 0; row < 2; row++)
    for (let i = 0; i < count; i++) {
      const [from, to] = [0, 1].map((side) => starts[side] + row * pitches[side] + i * strides[side]);
      for (let k = 0; k < bytes; k++) wanted[to + k] = data[from + (k ^ (swap - 1))];
    }
  arrays[0].set(data);
  arrays[1].set(POISON);
  prepare(source, target).run();
  sameBytes(JSON.stringify({ count, bytes, strides, swap }), arrays[1], wanted);
  return { source, target };
}

const planOf = ({ source, target }) => plansOf(({ copy }) => copy(source, target))[0];

test.for(["arena", "plain"])("short items, %s", (place) => {
  const seen = new Set();
  for (const [bytes, stride] of [
    [1, 16],
    [2, 18],
    [3, 4],
    [4, 8],
    [4, -4],
    [6, 21],
    [8, 24],
    [9, 12],
    [12, 32],
    [16, -48],
    [24, 128],
  ])
    for (const more of [0, 1, 2, 3]) {
      const count = Math.ceil(210_000 / Math.abs(stride)) + more;
      const plan = planOf(check(place, count, bytes, more & 1 ? [stride, bytes] : [bytes, stride]));
      const kernels = callsIn(plan).map((call) => call.split(" of ")[0]);
      const streamed = kernels.filter((kernel) => kernel.includes("streamed"));
      // A staged row lies in the cache, and a shuffle of short items is quicker in one stream.
      if (!plan.scratch && !kernels.includes("simd shuffle")) expect(streamed).not.toEqual([]);
      for (const kernel of streamed) seen.add(kernel);
    }
  expect(seen).toEqual(
    new Set(place === "arena" ? ["simd streamed move", "simd streamed shuffle"] : ["js streamed move"]),
  );
});

test.for(["arena", "plain"])("long runs, %s", (place) => {
  for (const bytes of [1024, 1031, 70_001]) {
    const count = Math.ceil(1_100_000 / bytes) | 3;
    check(place, count, bytes, [bytes + 5, -bytes - 1]);
  }
  for (const swap of [2, 4, 8]) check(place, 1, 200_008, [200_008, 200_008], swap);
});

test("a NaN late in a stream keeps its bits", () => {
  const doubles = new Float64Array(ROOM / 8).map((_, i) => i);
  new BigUint64Array(doubles.buffer)[2 + 3 * 8000] = 0x7ff0_0000_0000_0001n;
  expect(doubles.filter(Number.isNaN)).toHaveLength(1);
  const plan = planOf(check("plain", 10_000, 8, [24, 16], 1, new Uint8Array(doubles.buffer)));
  expect(callsIn(plan)).toContainEqual(expect.stringContaining("js streamed"));
});

test.for([4, 8, 17, 64])("rows of %i words, listed all over a large table, are fetched in batches", (width) => {
  const rows = Math.ceil(1_200_000 / width);
  const table = new Int32Array(noise(4 * rows * width, 3).buffer);
  const indices = Int32Array.from(new Uint32Array(noise(4 * 3001, 4).buffer), (draw) => draw % rows);
  const base = view(table, { shape: [rows, width] });
  const wanted = Int32Array.from({ length: indices.length * width }, (_, i) => table[placeOf(i)]);
  const sums = table.slice();
  wanted.forEach((word, i) => (sums[placeOf(i)] += word));

  function placeOf(i: number) {
    return indices[Math.floor(i / width)] * width + (i % width);
  }

  const picked = gather(base, indices);
  sameBytes("gathered", pack(picked), pack(wanted));
  scatter(base, indices, picked, { op: "add" });
  sameBytes("added", pack(table), pack(sums));
});

test.for([1, 2, 3, 4, 8])("a column of %i-byte items that lie whole pages apart", (bytes) => {
  for (const count of [2, 101])
    for (const strides of [
      [4096, bytes],
      [bytes, -8192],
      [4096, 13],
    ])
      check("plain", count, bytes, strides);
});

test.for([1, 2, 4, 8])("a transpose of %i-byte words into rows spread over megabytes", (width) => {
  const reach = 13 << 20;
  const wide = new Arena({ capacity: ROOM + reach });
  const [from, to] = [wide.alloc("uint8", ROOM), wide.alloc("uint8", reach)];
  from.set(DATA);
  for (const [rows, columns] of [
    [67, 32],
    [130, 47],
    [21, 100],
  ])
    for (const sign of [1, -1]) {
      const pitch = sign * 8 * Math.floor(reach / 8 / columns);
      const start = sign < 0 ? (columns - 1) * -pitch : 0;
      const wanted = to.fill(0x5a).slice();
      for (let i = 0; i < rows * columns; i++) {
        const at = start + (i % columns) * pitch + Math.floor(i / columns) * width;
        wanted.set(DATA.subarray(i * width, (i + 1) * width), at);
      }
      const matrix = { dtype: `uint${8 * width}`, shape: [rows, columns], byteOffset: 0 };
      prepare(view(from, matrix), view(to, { ...matrix, byteStrides: [width, pitch], byteOffset: start })).run();
      sameBytes(JSON.stringify({ rows, columns, pitch }), to, wanted);
    }
});
