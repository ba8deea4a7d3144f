// Mosaics that are edited in loops: what they hold on to, and how their work grows.
import { afterEach, expect, test, vi } from "vitest";
import { Handle } from "../../src/core/handle.js";
import { Join, isBranch } from "../../src/mosaic/join.js";
import { PartTable } from "../../src/mosaic/part-table.js";
import { concat, cursor, pack, packStream, pad, prepare, stack, view } from "../../src/index.js";
import { PreparedTransfer } from "../../src/ops/transfer.js";
import { noise } from "../conformance/bytes.js";
import { range } from "../helpers.js";
import { runInProcess } from "../runtimes/process.js";

afterEach(() => vi.restoreAllMocks());

/** Whole numbers below a bound. */
function randomFrom(seed: number) {
  let state = 7919 * seed + 1;
  return (bound: number) => (state = (state * 48271) % 2147483647) % bound;
}

/** All that a mosaic's tree holds. */
function treeOf(mosaic) {
  const [joins, buffers] = [new Set([Handle.open(mosaic).root.array.join]), new Set()];
  for (const { children } of joins)
    for (const child of children)
      if (isBranch(child)) joins.add(child.array.join);
      else buffers.add(child.array.buffer);
  return { joins, buffers };
}

test.for(range(4))("edits of a matrix keep just the arrays that it shows, under their numbers (seed %i)", (seed) => {
  const random = randomFrom(seed);
  // An element is 100 times its array's place in `arrays`, plus its own place in that.
  const arrays: Int32Array[] = [];
  const turned = (rows) => rows[0].map((_, x) => rows.map((row) => row[x]));
  const transposed = (a) => ({ ...a, mosaic: a.mosaic.transpose(), rows: turned(a.rows) });
  const joined = (list, axis) => ({
    mosaic: concat(
      list.map(({ mosaic }) => mosaic),
      { axis },
    ),
    rows: axis ? list[0].rows.map((_, y) => list.flatMap(({ rows }) => rows[y])) : list.flatMap(({ rows }) => rows),
    // Each splice doubles the slots, so they are listed only while they are few.
    slots: list.every(({ slots }) => slots?.length < 2000) ? list.flatMap(({ slots }) => slots) : undefined,
  });
  const sliced = (a, start, stop, step = 1) => ({
    ...a,
    mosaic: a.mosaic.slice({ start, stop, step }),
    rows: a.rows.slice(start, stop).filter((_, y) => y % step === 0),
  });
  function fresh(width) {
    const [id, height] = [arrays.length, 1 + random(3)];
    arrays.push(Int32Array.from(range(height * width, 100 * id)));
    const rows = range(height).map((y) => range(width, 100 * id + y * width));
    return { mosaic: view(arrays[id], { shape: [height, width] }), rows, slots: [id] };
  }

  let matrix = joined([fresh(6)], 0);
  for (let round = 0; round < 50; round++) {
    const [height, width] = matrix.mosaic.shape;
    const [at, action] = [random(height), random(12)];
    if (action < 5) {
      const added = range(action ? 1 : 40).map(() => fresh(width));
      matrix = joined([sliced(matrix, 0, at), ...added, sliced(matrix, at + random(2), height)], 0);
    } else if (action === 5) matrix = sliced(matrix, Math.min(at, 3), height, 1 + random(3));
    else if (action === 6) matrix = { ...matrix, mosaic: matrix.mosaic.flip(0), rows: matrix.rows.toReversed() };
    else if (action === 7 && height < 200) matrix = joined([matrix, sliced(matrix, at, at + 9)], 0);
    else if (action === 8 && width > 2)
      matrix = transposed(sliced(transposed(matrix), random(2), width, 1 + random(2)));
    else if (action === 9 && width < 12) {
      const column = sliced(
        joined(
          range(height).map(() => fresh(2)),
          0,
        ),
        0,
        height,
      );
      matrix = joined([matrix, column], 1);
    } else if (action === 10 && height > 2) {
      const { mosaic, rows } = matrix;
      matrix = {
        ...matrix,
        mosaic: pad(mosaic, [[2, 1], null], { mode: "reflect" }),
        rows: [rows[2], rows[1], ...rows, rows.at(-2)],
      };
    }
    const wanted = matrix.rows.flat();
    expect(matrix.mosaic.toTypedArray().join()).toBe(wanted.join());
    const shown = new Set(wanted.map((value) => arrays[Math.floor(value / 100)].buffer));
    const held = treeOf(matrix.mosaic).buffers;
    expect([held.size, [...shown].every((buffer) => held.has(buffer))]).toEqual([shown.size, true]);
    expect(Handle.open(matrix.mosaic).root.array.join.partCount).toBe(Handle.open(matrix.mosaic).parts.length);
    if (!matrix.slots) continue;
    const target = new Int32Array(wanted.length);
    const inverted = arrays.map((array) => array.map((value) => ~value));
    prepare(matrix.mosaic, target).run(matrix.slots.map((id) => inverted[id]));
    expect(target.join()).toBe(wanted.map((value) => ~value).join());
  }
});

test("a sliding window, a transfer and a kept call let go of the arrays that have passed", async () => {
  const program = new URL("../runtimes/pages/mosaic-memory.ts", import.meta.url);
  const { alive, growth, shape } = await runInProcess("node", program, { flags: ["--expose-gc"] });
  expect({ alive, shape }).toEqual({ alive: { chunks: range(8, 992), outputs: [] }, shape: [32] });
  // Ten bytes kept in each of the 100,000 rounds would be more.
  expect(growth).toBeLessThan(1e6);
});

test("parts that are gone do not count towards the limit, and keep their numbers", () => {
  const chunk = concat(Array(2 ** 14).fill(view(Uint8Array.of(1))));
  let window = concat([chunk, chunk]);
  for (let round = 0; round < 100; round++) window = concat([window.slice({ start: 2 ** 14 }), chunk]);
  const [target, standIns] = [new Uint8Array(1), Array(102 * 2 ** 14)];
  standIns[100 * 2 ** 14] = Uint8Array.of(7);
  prepare(window.slice({ stop: 1 }), target).run(standIns);
  expect([window.shape, target[0]]).toEqual([[2 ** 15], 7]);
});

test("a window that scrolls on two axes keeps a small tree", () => {
  const block = (...shape) => view(new Uint8Array(shape[0] * shape[1]), { shape });
  let window = concat([block(4, 4)]);
  for (let round = 0; round < 2000; round++) {
    window = concat([window, block(1, 4)]).slice({ start: 1 });
    window = concat([window, block(4, 1)], { axis: 1 }).slice(null, { start: 1 });
  }
  expect(treeOf(window).joins.size).toBeLessThanOrEqual(16);
});

const piece = view(new Uint8Array(8));
const EDITS = {
  appending: (mosaic) => concat([mosaic, piece]),
  "trimming and appending": (mosaic) => concat([mosaic.slice({ start: 1 }), piece]),
  "turning and appending": (mosaic) => concat([mosaic.flip(), piece]),
  splicing: (mosaic, at) => concat([mosaic.slice({ stop: at }), piece, mosaic.slice({ start: at })]),
};

test.for(Object.keys(EDITS))("%s costs by the logarithm of the parts", (name) => {
  const childWindows = Join.prototype.childWindows;
  /** The children that were searched or put in new joins, for each round. */
  function workPerRound(rounds: number) {
    const [random, known] = [randomFrom(1), new WeakSet()];
    let [mosaic, work] = [concat([piece]), 0];
    vi.spyOn(Join.prototype, "childWindows").mockImplementation(function (map) {
      const found = childWindows.call(this, map);
      work += found.length;
      return found;
    });
    for (let round = 0; round < rounds; round++) {
      mosaic = EDITS[name](mosaic, random(mosaic.shape[0]));
      const joins = [Handle.open(mosaic).root.array.join];
      for (const join of joins) {
        if (known.has(join)) continue;
        known.add(join);
        work += join.children.length;
        joins.push(...join.children.filter(isBranch).map(({ array }) => array.join));
      }
    }
    return work / rounds;
  }
  expect(workPerRound(4000)).toBeLessThan(2 * workPerRound(400));
});

test("a stream of ten times the columns visits ten times the parts", async () => {
  const [rows, moveBox] = [200, vi.spyOn(PartTable.prototype, "moveBox")];
  async function visitsFor(count: number) {
    const values = noise(count * rows, count);
    const columns = stack(
      range(count).map((i) => values.subarray(i * rows, (i + 1) * rows)),
      { axis: 1 },
    );
    moveBox.mockClear();
    const streamed = new Uint8Array(await new Response(packStream(columns)).arrayBuffer());
    expect(Buffer.compare(streamed, pack(view(values, { shape: [count, rows] }).transpose()))).toBe(0);
    return moveBox.mock.calls.reduce((sum, [, box]) => sum + box.partCount, 0);
  }
  expect(await visitsFor(20_000)).toBeLessThan(15 * (await visitsFor(2000)));
});

test.for(["uint8", "int16", "float64", "complex64"])("a cursor swaps and moves many columns of %s", (dtype) => {
  const columns = range(700).map((k) => view(noise(160, k), { dtype, byteOrder: k % 3 ? "little" : "big" }));
  const mosaic = stack(columns, { axis: 1 });
  const wanted = pack(mosaic.toTypedArray(), { byteOrder: "big" });
  const [read, written] = [new Uint8Array(wanted.length), noise(wanted.length, 1)];
  const [reader, writer] = range(2).map(() => cursor(mosaic, { byteOrder: "big" }));
  while (reader.remaining) reader.read(read.subarray(reader.offset, reader.offset + 20_001));
  expect(Buffer.compare(read, wanted)).toBe(0);
  while (writer.remaining) writer.write(written.subarray(writer.offset, writer.offset + 20_001));
  expect(Buffer.compare(pack(mosaic.toTypedArray(), { byteOrder: "big" }), written)).toBe(0);
});

test("each set of stand-ins is planned once, whatever it shares with another, and few are kept", () => {
  const pair = (value) => Uint8Array.of(value, value);
  const transfer = prepare(stack([pair(0), pair(0)], { axis: 1 }), view(new Uint8Array(4), { shape: [2, 2] }));
  const [left, rights, outputs] = [pair(9), [pair(1), pair(2)], range(3).map(() => new Uint8Array(4))];
  const run = vi.spyOn(PreparedTransfer.prototype, "run");
  for (let round = 0; round < 60; round++) {
    const [right, output] = [rights[round % 2], outputs[round % 3]];
    transfer.run([left, right], output);
    expect([...output]).toEqual([9, right[0], 9, right[0]]);
  }
  expect(new Set(run.mock.contexts).size).toBe(6);

  const many = range(2000).map(() => new Uint8Array(4));
  for (const output of [...many, outputs[0]]) transfer.run([left, rights[0]], output);
  expect(run.mock.contexts.at(-1) === run.mock.contexts[0]).toBe(false);
});
