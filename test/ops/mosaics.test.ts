// What the conformance cases and the fuzzer do not reach: costs, limits, messages and stand-ins.
import { mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getHeapStatistics } from "node:v8";
import { expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { readRegion, writeRegion } from "../../src/node.js";
import { noise } from "../conformance/bytes.js";
import { callsOf, onPath, plansOf } from "../executors.js";
import { counting, detach, expectRefusal, range } from "../helpers.js";

const {
  Arena,
  accumulate,
  concat,
  convertAll,
  copy,
  cursor,
  fill,
  iovec,
  pack,
  pad,
  prepare,
  prepareAll,
  prepareConvert,
  stack,
  view,
} = restride;

const bytes = (...values: number[]) => view(Uint8Array.from(values));
const valuesOf = (array) => [...array.toTypedArray()];
const channelsOf = (arrays) =>
  stack(
    arrays.map((array) => view(array)),
    { axis: 1 },
  );

test("a window of 10,000 chunks uses only those that it meets", () => {
  const chunks = range(10_000).map((k) => new Int32Array(4).fill(k));
  const row = (y: number) =>
    concat(
      range(100, 100 * y).map((k) => view(chunks[k], { shape: [2, 2] })),
      { axis: 1 },
    );
  const whole = concat(range(100).map(row));
  chunks.forEach((chunk, k) => [4020, 4021, 4120, 4121].includes(k) || detach(chunk));
  const window = whole.slice({ start: 81, stop: 83 }, { start: 42, stop: 40, step: -1 });
  expect(valuesOf(window)).toEqual([4021, 4020, 4121, 4120]);
  expectRefusal(() => whole.slice(0, 3).toTypedArray(), "DETACHED", "`this[view 1, counting views depth first]`");
  // Windows count by the parts that they meet.
  expect(concat(Array(1000).fill(window)).shape).toEqual([2000, 2]);
});

test("a mosaic that is built in a loop may be deeper than the stack", () => {
  const values = counting(Int32Array, 20_000);
  const item = (i: number) => view(values).slice({ start: i, stop: i + 1 });
  let [appended, prepended, turned] = [item(0), item(0), item(0)];
  for (let i = 1; i < values.length; i++) {
    appended = concat([appended, item(i)]);
    prepended = concat([item(i), prepended]);
    turned = concat([turned.flip(), item(i)]);
  }
  for (const whole of [appended, prepended.flip()]) expect(Buffer.compare(pack(whole), pack(values))).toBe(0);
  expect(valuesOf(turned.slice({ start: -3 }))).toEqual([19_995, 19_997, 19_999]);

  const last = new Int32Array(1);
  prepare(appended.slice(-1), last).run(Array(values.length).fill(values.map((x) => -x)));
  expect(last[0]).toBe(-19_999);
});

test("too many parts are refused at once, and a wide border of one value is a single part", () => {
  let doubled = concat([bytes(1)]);
  for (let i = 0; i < 20; i++) doubled = concat([doubled, doubled]);
  expectRefusal(() => concat([doubled, 1]), "LIMIT", "2^20");
  expectRefusal(() => pad(bytes(1, 2), 2 ** 40, { mode: "wrap" }), "LIMIT", "2^20");
  expectRefusal(() => pad(view(new Uint8Array(1), { shape: Array(14).fill(1) }), 1, { mode: "edge" }), "LIMIT", "2^20");
  expectRefusal(() => pad(bytes(1), 2 ** 52), "LIMIT");
  const wide = pad(bytes(1, 2), 2 ** 40, { mode: "edge" });
  expect(valuesOf(wide.slice({ step: 2 ** 40 + 1 }))).toEqual([1, 2]);
});

test("an error names the part, and nothing is written", () => {
  const [target, lost] = [new Uint8Array(4), new Uint8Array(2)];
  const both = concat([bytes(1, 2), view(lost)]);
  const transfer = prepare(both, target);
  detach(lost);
  expectRefusal(() => copy(both, target), "DETACHED", "`source[1]`");
  expectRefusal(() => transfer.run(), "DETACHED", "`source[1]`");
  expectRefusal(() => concat([bytes(1), bytes(2), "3"]), "INVALID_ARGUMENT", "`parts[2]`");
  expectRefusal(() => stack([bytes(1), bytes(2, 3)]), "SIZE_MISMATCH", "`parts[1]`");
  expectRefusal(() => concat([1, 2]), "INVALID_ARGUMENT", "a view or a mosaic");
  expectRefusal(() => fill(concat([view(target), bytes(1).broadcastTo([2])]), 1), "INVALID_ARGUMENT", "`target[1]`");
  expectRefusal(
    () =>
      convertAll([
        [1, target],
        [1, target, { scale: 2 }],
      ]),
    "INVALID_ARGUMENT",
    "`moves[1]`",
  );
  expectRefusal(
    () =>
      convertAll([
        [1, target],
        [256, target],
      ]),
    "INVALID_ARGUMENT",
    "`moves[1].source`",
  );
  expectRefusal(() => copy(concat([bytes(1, 2, 3, 4)]), view(target, { shape: [2, 2] })), "SIZE_MISMATCH");
  expect([...target]).toEqual([0, 0, 0, 0]);
});

test("a getter in a later move cannot take an earlier move's buffer unseen", () => {
  const [first, second] = [new Uint8Array(2), new Uint8Array(2)];
  const options = {
    get scale() {
      detach(first);
      return 2;
    },
  };
  expectRefusal(
    () =>
      convertAll([
        [1, first],
        [bytes(1, 2), second, options],
      ]),
    "DETACHED",
    "`moves[0].target`",
  );
  expect([...second]).toEqual([0, 0]);
});

test("what was made with a constant or by pad stays no target", () => {
  const one = bytes(1);
  for (const target of [
    concat([one, 0]).slice({ stop: 1 }),
    pad(one, 0),
    pad(one.slice(0), 3),
    stack([pad(one, [null])]),
  ])
    expectRefusal(() => fill(target, 2), "INVALID_ARGUMENT", "a constant or by pad");
  expectRefusal(() => pad(bytes(), 1, { mode: "edge" }), "INVALID_ARGUMENT", "axis 0");
  expect([valuesOf(pad(bytes(), 1, { value: 7 })), valuesOf(one)]).toEqual([[7, 7], [1]]);
});

test("stand-ins are listed depth first, with those sliced away and without constants or borders", () => {
  const target = new Uint8Array(5);
  const inner = pad(concat([bytes(0), 9, bytes(0, 0)]), [[0, 1]], { mode: "reflect" });
  const transfer = prepare(concat([bytes(0, 0, 0), bytes(), inner]).slice({ start: 3 }), target);
  const list = [new Uint8Array(3), new Uint8Array(0), Uint8Array.of(1), Uint8Array.of(2, 3)];
  transfer.run(list);
  expect([...target]).toEqual([1, 9, 2, 3, 2]);
  list[3] = Uint8Array.of(4, 5);
  transfer.run(list);
  expect([...target]).toEqual([1, 9, 4, 5, 4]);

  expectRefusal(() => transfer.run(list.slice(1)), "SIZE_MISMATCH", "4 views");
  expectRefusal(() => transfer.run(list.with(2, target)), "SIZE_MISMATCH", "`sourceData[2]`");
  // The entries for views that were sliced away, or were empty, are not read.
  transfer.run([undefined, undefined, Uint8Array.of(6), Uint8Array.of(7, 8)]);
  expect([...target]).toEqual([6, 9, 7, 8, 7]);
  expectRefusal(() => transfer.run(target), "INVALID_ARGUMENT", "a list");
  detach(list[2]);
  expectRefusal(() => transfer.run(list), "DETACHED");
  expectRefusal(() => prepareAll([[1, target]]).run(target), "INVALID_ARGUMENT", "prepareAll");
});

test("a prepared conversion reads a view of factors when it runs", () => {
  const [gain, frames] = [Float32Array.of(1), new Int16Array(256)];
  const transfer = prepareConvert(channelsOf([1, 2].map((x) => new Float32Array(128).fill(x))), frames, {
    scale: view(gain),
  });
  transfer.run();
  gain[0] = 5;
  transfer.run();
  expect([...frames.subarray(-2)]).toEqual([5, 10]);
  detach(gain);
  expectRefusal(() => transfer.run(), "DETACHED", "`options`");
});

test("a prepared mosaic of 128 frames runs without allocating, also on stand-ins that take turns", () => {
  const sets = range(2).map(() => [new Float32Array(128), new Float32Array(128)]);
  const frames = new Int16Array(256);
  const encode = prepareConvert(channelsOf(sets[0]), frames, { scale: 32768 });
  const decode = prepareConvert(frames, channelsOf(sets[0]), { scale: 1 / 32768 });
  const RUNS = 1000;
  function bytesPerRun() {
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < RUNS; i++) {
      encode.run();
      decode.run(undefined, sets[i & 1]);
    }
    return Math.abs(getHeapStatistics().used_heap_size - before) / RUNS;
  }
  // Until it is optimised, V8 boxes doubles. Reading the statistics allocates a little too.
  let least = Infinity;
  for (let round = 0; round < 1000 && least > 4; round++) least = Math.min(least, bytesPerRun());
  expect(least).toBeLessThanOrEqual(4);
});

test("planes of every count and width are joined and split in SIMD, whatever is left over", () => {
  const staged = onPath("staged");
  using arena = new Arena({ capacity: 2 ** 20 });
  const places = [(length: number) => new Uint8Array(length), (length: number) => arena.alloc("uint8", length)];
  for (const [dtype, width] of Object.entries({ uint8: 1, int16: 2, float32: 4 }))
    for (const count of range(15, 2))
      for (const [i, place] of places.entries())
        arena.scope(() => {
          const length = 500 + 3 * count + i;
          const planes = range(count).map(() => place(length * width));
          const [pixels, wanted] = [place(count * length * width), noise(count * length * width, count)];
          const mosaic = stack(
            planes.map((plane) => view(plane, { dtype })),
            { axis: 1 },
          );
          staged.copy(wanted, mosaic);
          const planeByte = (at: number) =>
            planes[Math.floor(at / width) % count][Math.floor(at / width / count) * width + (at % width)];
          expect(wanted.every((byte, at) => byte === planeByte(at))).toBe(true);
          staged.prepare(mosaic, pixels).run();
          expect(Buffer.compare(pixels, wanted)).toBe(0);
          if (i === 1 && width < 4)
            expect(callsOf((library) => library.copy(mosaic, pixels), "staged")).toContainEqual(
              expect.stringContaining("simd merge"),
            );
        });
});

test("segments are given where the parts follow each other", () => {
  const [a, b] = [Uint8Array.of(1, 2), Uint8Array.of(3, 4)];
  const rows = stack([view(a), view(b)]);
  expect(cursor(iovec([rows, a])).segments()).toEqual([a, b, a]);
  expectRefusal(() => cursor(iovec([rows.transpose(), a])).segments(), "UNSUPPORTED", "mosaic");
});

test("channels go to a file as frames, and come back", async () => {
  const channels = range(3).map((seed) => new Int16Array(noise(2 * 200_001, seed).buffer));
  const back = channels.map(({ length }) => new Int16Array(length));
  const folder = await mkdtemp(join(tmpdir(), "restride-"));
  const file = await open(join(folder, "frames"), "w+");
  try {
    await writeRegion(file, iovec([new Uint8Array(5), channelsOf(channels)]), { position: 0, byteOrder: "big" });
    const stored = await file.readFile();
    expect([stored.length, stored.readInt16BE(5 + 6 * 190_000 + 2)]).toEqual([5 + 6 * 200_001, channels[1][190_000]]);
    await readRegion(file, channelsOf(back), { position: 5, byteOrder: "big" });
    expect(Buffer.compare(pack(iovec(back)), pack(iovec(channels)))).toBe(0);
  } finally {
    await file.close();
    await rm(folder, { recursive: true });
  }
});

test("an error counts the constants of a list of views", () => {
  const lost = new Uint8Array(1);
  const listed = concat([3, bytes(1), view(lost)]);
  detach(lost);
  expectRefusal(() => listed.toTypedArray(), "DETACHED", "`this[2]`");
  expectRefusal(() => concat([4, listed]).toTypedArray(), "DETACHED", "`this[view 1, counting views depth first]`");
});

test("a constant cannot be changed through its segment", () => {
  const padded = pad(bytes(1), 1, { value: 2 });
  for (const over of [padded, iovec([new Uint8Array(1), padded])])
    for (const segment of cursor(over).segments()) segment.fill(9);
  expect(valuesOf(padded)).toEqual([2, 9, 2]);
});

test("a constant has its own bits, whichever came before it", () => {
  const target = new Float64Array(2);
  const words = new BigUint64Array(target.buffer);
  for (const bits of [0n, 1n << 63n, 0x7ff8000000000000n, 0x7ff80000000007a2n, 0x7ff8000000000000n]) {
    fill(target, new Float64Array(BigUint64Array.of(bits).buffer)[0]);
    expect([...words]).toEqual([bits, bits]);
  }
});

test("rows go to columns without a task for each crossing", () => {
  const n = 500;
  const values = noise(n * n, 1);
  const rows = stack(range(n).map((i) => values.subarray(i * n, (i + 1) * n)));
  const columns = channelsOf(range(n).map(() => new Int16Array(n)));
  prepareConvert(rows, columns, { scale: 2 }).run();
  expect(Buffer.compare(pack(columns), pack(Int16Array.from(values, (x) => 2 * x)))).toBe(0);
  const plans = plansOf((library) => library.convert(rows, columns, { bias: -1 }));
  expect(plans.length).toBeLessThanOrEqual(2 * n);
  expect(Buffer.compare(pack(columns), pack(Int16Array.from(values, (x) => x - 1)))).toBe(0);
});

test("mosaics that cross are read first, take stand-ins, and accumulate", () => {
  const n = 20;
  const [values, other] = [counting(Int32Array, n * n), new Int32Array(n * n)];
  const linesOf = (array) => range(n).map((i) => array.subarray(i * n, (i + 1) * n));
  const [rows, columns] = [stack(linesOf(values)), channelsOf(linesOf(values))];
  const turned = range(n * n).map((i) => (i % n) * n + Math.floor(i / n));
  convertAll([
    [rows, columns],
    [values, other],
  ]);
  expect([[...values], [...other]]).toEqual([turned, range(n * n)]);
  prepare(rows, columns).run(undefined, linesOf(other.fill(0)));
  expect([...other]).toEqual(range(n * n));
  accumulate(rows, channelsOf(linesOf(other)), { op: "add" });
  expect([...other]).toEqual(range(n * n).map((i) => 2 * i));
});

test.for([7, 301, 2001, 9999])("a cursor goes through many narrow parts %i bytes at a time", (step) => {
  const arrays = range(300).map((k) => new Uint8Array(noise(2 * 12 * (1 + (k % 2)), k)));
  const parts = arrays.map((array, k) =>
    view(array, { dtype: "uint16", shape: [3, 2, 1 + (k % 2), 2], byteOrder: k % 3 ? "little" : "big" }).flip(k % 4),
  );
  const mosaic = concat([concat(parts.slice(0, 150), { axis: 2 }), concat(parts.slice(150), { axis: 2 })]).flip(2);
  const wanted = pack(mosaic.toTypedArray());
  const [reader, writer] = range(2).map(() => cursor(mosaic, { byteOrder: "little" }));
  const read = new Uint8Array(wanted.length);
  while (reader.remaining) reader.read(read.subarray(reader.offset, reader.offset + step));
  expect(Buffer.compare(read, wanted)).toBe(0);
  fill(mosaic, 0);
  while (writer.remaining) writer.write(read.subarray(writer.offset, writer.offset + step));
  expect(Buffer.compare(pack(mosaic.toTypedArray()), wanted)).toBe(0);

  detach(arrays[0]);
  reader.seek(0);
  expect(reader.read(new Uint8Array(800))).toBe(800);
  expectRefusal(() => reader.read(new Uint8Array(800)), "DETACHED", "view 0");
});

test.for(["constant", "reflect", "wrap"] as const)("many small images are padded in one pass, in %s mode", (mode) => {
  const shown = (i, n) => (i >= 0 && i < n ? i : mode === "wrap" ? (i + n) % n : i < 0 ? -i : 2 * n - 2 - i);
  for (const [count, height, width, top, side] of [
    [300, 7, 7, 1, 1],
    [90, 9, 5, 2, 3],
    [41, 12, 14, 3, 1],
  ]) {
    const shape = [count, height + 2 * top, width + 2 * side];
    const source = Int16Array.from({ length: count * height * width }, (_, i) => i % 30011);
    const wanted = range(count).flatMap((image) =>
      range(shape[1]).flatMap((row) =>
        range(shape[2]).map((column) => {
          const [y, x] = [shown(row - top, height), shown(column - side, width)];
          const isBorder = y !== row - top || x !== column - side;
          return mode === "constant" && isBorder ? -9 : source[(image * height + y) * width + x];
        }),
      ),
    );
    const options = mode === "constant" ? { value: -9 } : { mode };
    const padded = pad(view(source, { shape: [count, height, width] }), [null, [top, top], [side, side]], options);
    for (const path of [undefined, "staged", "js"] as const) {
      const [copied, scaled] = [new Int16Array(wanted.length), new Float32Array(wanted.length)];
      onPath(path).copy(padded, copied);
      onPath(path).convert(padded.flip(1), view(scaled, { shape }).flip(1), { scale: 0.5 });
      expect(copied).toEqual(Int16Array.from(wanted));
      expect(scaled).toEqual(Float32Array.from(wanted, (value) => value / 2));
    }
    // The whole target leaves scratch in one run.
    const calls = callsOf((library) => library.copy(padded, new Int16Array(wanted.length)), "staged");
    expect(calls).toContainEqual(expect.stringContaining(`move of ${2 * wanted.length}-byte items`));
  }
});
