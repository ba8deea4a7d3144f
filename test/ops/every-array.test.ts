// Mosaics, bare arrays, index arrays and masks where a view or a list would do. The fuzzer checks values; this checks costs and refusals.
import { expect, test, vi } from "vitest";
import * as restride from "../../src/index.js";
import { concat, dynamicSlice, dynamicUpdateSlice, gather, pad, scatter, stack, view } from "../../src/index.js";
import { JoinedMosaic } from "../../src/mosaic/mosaic.js";
import { blobStore, storedView } from "../../src/stored.js";
import { callsIn, plansOf } from "../executors.js";
import { counting, detach, expectRefusal, range } from "../helpers.js";

const values = (array) => [...array.toTypedArray()];

test("a window or a list looks only at the parts that it selects", () => {
  const arrays = range(2000).map((i) => Int32Array.of(2 * i, 2 * i + 1));
  const base = concat(arrays);
  detach(arrays[1000]);
  const listed = vi.spyOn(JoinedMosaic.prototype, "parts", "get");
  expect(values(gather(base, [3999, 0, 7, 0]))).toEqual([3999, 0, 7, 0]);
  expect(values(dynamicSlice(base, { start: 3998, size: 4, ring: true }))).toEqual([3998, 3999, 0, 1]);
  scatter(base, [5, 3000, 5], Int32Array.of(1, 2, 3), { op: "add" });
  dynamicUpdateSlice(base, Int32Array.of(-1, -2), { start: 9 });
  expect([arrays[2][1], arrays[1500][0], arrays[4][1], arrays[5][0]]).toEqual([9, 3002, -1, -2]);
  expect(Math.max(...listed.mock.results.map(({ value }) => value.length))).toBeLessThan(5);
  listed.mockRestore();

  expectRefusal(() => scatter(base, [0, 2000], Int32Array.of(7, 7)), "DETACHED", "base");
  expectRefusal(() => dynamicUpdateSlice(base, new Int32Array(2), { start: 1999 }), "DETACHED", "base");
  expect([arrays[0][0], arrays[999][1]]).toEqual([0, 1999]);
});

test("a ring of parts is lapped in time that follows the result", () => {
  const base = concat([Uint8Array.of(1), Uint8Array.of(2, 3)]);
  const laps = dynamicSlice(base, { start: 1, size: 3e7, ring: true });
  expect([laps.get(0), laps.get(2), laps.get(3e7 - 2)]).toEqual([2, 1, 3]);
});

test("a padded mosaic is no base to write to, whatever is selected", () => {
  const base = pad(view(new Uint8Array(2)), 1);
  for (const indices of [[1], []])
    expectRefusal(() => scatter(base, indices, new Uint8Array(indices.length)), "INVALID_ARGUMENT", "pad");
  expectRefusal(() => dynamicUpdateSlice(base, new Uint8Array(1), { start: 1 }), "INVALID_ARGUMENT", "pad");
});

test("index arrays and masks are refused by name", () => {
  const base = view(new Uint8Array(3));
  expectRefusal(() => gather(base, [true, 1, true]), "INVALID_ARGUMENT", "`indices[1]` must be true or false");
  expectRefusal(() => gather(base, view(new Uint8Array(2), { dtype: "bool" })), "SIZE_MISMATCH", "3 indices, got 2");
  expectRefusal(
    () => gather(base, view(new Uint8Array(3), { dtype: "bool", shape: [3, 1] })),
    "INVALID_ARGUMENT",
    "one axis",
  );
  const tall = view(new Uint8Array(1), { shape: range(20).fill(1) });
  expectRefusal(() => gather(tall, tall), "LIMIT", "got 39");
  expectRefusal(() => gather(view(new Uint8Array(1)), tall.reshape([1]).broadcastTo([2 ** 40])), "LIMIT", /^gather/);
  expect(gather(view(counting(Uint8Array, 6), { shape: [3, 2] }), view(Int8Array.of(2), { shape: [] })).shape).toEqual([
    2,
  ]);
});

test("a sparse matrix is made of a mosaic band by band, as of its copy", () => {
  const columns = range(7).map((k) => counting(Float32Array, 90_000).map((i) => (i % (k + 2) ? 0 : i)));
  const mosaic = stack(columns, { axis: 1 });
  const dense = view(mosaic.toTypedArray(), { shape: mosaic.shape });
  for (const format of ["csr", "csc", "coo"]) {
    const [got, wanted] = [mosaic, dense].map((source) => restride.toSparse(source, { format }));
    for (const [name, array] of Object.entries(wanted).filter(([, each]) => ArrayBuffer.isView(each)))
      expect(Buffer.compare(new Uint8Array(got[name].buffer), new Uint8Array(array.buffer)), `${format} ${name}`).toBe(
        0,
      );
  }
  const { counts } = restride.countNonzeros(mosaic);
  counts[80_000]++;
  expectRefusal(() => restride.toSparse(mosaic, { counts }), "INVALID_ARGUMENT", "counts[80000]");
});

test("a reduction and a dense matrix can go into a mosaic", () => {
  const rows = [new Float64Array(2), new Float64Array(2)];
  restride.toDense(
    { format: "coo", shape: [2, 2], row: [1], col: [0], data: Float64Array.of(5) },
    { into: stack(rows) },
  );
  restride.reduce(stack(rows), { op: "add", axis: 1, into: concat([rows[0].subarray(1), rows[0].subarray(0, 1)]) });
  expect(rows.map((row) => [...row])).toEqual([
    [5, 0],
    [5, 0],
  ]);
});

test("resize and mix take a mosaic or a bare array on either side", () => {
  const sides = [(array) => array, (array) => concat([array.subarray(0, 1), array.subarray(1)])];
  for (const from of sides)
    for (const to of sides) {
      const [source, target] = [from(Uint8Array.of(2, 4, 6, 10)), new Float32Array(2)];
      restride.resize(source, to(target), { filter: "area" });
      expect([...target]).toEqual([3, 8]);
      restride.mix(source, to(target), {
        matrix: [
          [1, 0, 0, 1],
          [0, -1, 0, 0],
        ],
      });
      expect([...target]).toEqual([12, -4]);
    }
});

test("every slice takes NumPy's notation", () => {
  const shape = [2, 3, 4];
  const cube = view(new Uint8Array(24), { shape });
  for (const array of [cube, concat([cube]), storedView(blobStore(new Blob([new Uint8Array(24)])), { shape })]) {
    expect(array.slice("...", " 1 : +3 ").shape).toEqual([2, 3, 2]);
    expect(array.slice(0, "...", "::-2", "-1").shape).toEqual([2]);
    expectRefusal(() => array.slice("0, 1"), "INVALID_ARGUMENT", "NumPy's notation");
    expectRefusal(() => array.slice("1.5:"), "INVALID_ARGUMENT", "axes[0]");
    expectRefusal(() => array.slice("...", 0, 0, 0, 0), "INVALID_ARGUMENT", "3 axes, got 4");
    expectRefusal(() => array.slice("2"), "OUT_OF_BOUNDS");
  }
});

test("a palette that is joined from two arrays is planned as one array", () => {
  const colours = view(counting(Uint8Array, 1028), { shape: [257, 4] });
  const joined = concat([colours.slice(":256"), colours.slice("256:")]);
  const labels = Uint16Array.from({ length: 100_000 }, (_, i) => (31 * i) % 257);
  const lastCalls = (base) => callsIn(plansOf(({ gather }) => gather(base, labels)).at(-1));
  expect(lastCalls(joined)).toEqual(lastCalls(colours));
  expect(plansOf(({ gather }) => gather(joined, labels)).length).toBeLessThanOrEqual(3);
  expect(gather(joined, labels).asTypedArray()).toEqual(gather(colours, labels).asTypedArray());
});
