import { expect, test, vi } from "vitest";
import { indexedBlock, region, view } from "../../src/index.js";
import { createPool } from "../../src/parallel.js";
import { SHARED_LIST_BYTES } from "../../src/parallel/lists.js";
import { splittingPool } from "../executors.js";
import { counting, range } from "../helpers.js";

/** A pool that is in the middle of a call, so that the next ones wait. */
async function busyPool() {
  const pool = await splittingPool(2);
  void pool.copy(pool.arena.alloc("int32", 4096), pool.arena.alloc("int32", 4096));
  return pool;
}

const numbersOf = async (results) => (await Promise.all(results)).map((each) => [...each.toTypedArray()]);

test("calls that reuse one options object each get the options of their own moment", async () => {
  await using pool = await busyPool();
  class Settings {
    #scale = 0;
    get scale() {
      return this.#scale;
    }
    set scale(value) {
      this.#scale = value;
    }
  }
  const [list, typed] = [[0], new Float32Array(1)];
  for (const [options, change] of [
    [{ scale: 0 }, (options, scale) => (options.scale = scale)],
    [new Settings(), (options, scale) => (options.scale = scale)],
    [{ scale: list, axis: 0 }, (_, scale) => (list[0] = scale)],
    [{ scale: typed, axis: 0 }, (_, scale) => (typed[0] = scale)],
  ]) {
    void pool.fill(pool.arena.alloc("int32", 4096), 1);
    const results = [1, 2, 3].map(
      (scale) => (change(options, scale), pool.convert(Uint8Array.of(1), "int32", options)),
    );
    expect(await numbersOf(results)).toEqual([[1], [2], [3]]);
  }
});

test("so do index lists, moves and sparse matrices", async () => {
  await using pool = await busyPool();
  const base = view(counting(Int32Array, 4));
  const gathers = [[0], new Int32Array(1)].flatMap((list) =>
    [1, 2].map((i) => ((list[0] = i), pool.gather(base, list))),
  );
  const targets = [new Int32Array(1), new Int32Array(1)];
  const moves = [[0, targets[0]]];
  const fills = targets.map((target, i) => (moves[0].splice(0, 2, i + 5, target), pool.convertAll(moves)));
  const matrix = { format: "coo", shape: [1, 2], row: [0], col: [0], data: Int8Array.of(9) };
  const denses = [0, 1].map((column) => ((matrix.col[0] = column), pool.toDense(matrix)));
  await Promise.all(fills);
  expect(await numbersOf([...gathers, ...denses])).toEqual([[1], [2], [1], [2], [9, 0], [0, 9]]);
  expect(targets.map(([x]) => x)).toEqual([5, 6]);
});

test("so does a matrix of weights, in Arrays or in typed arrays", async () => {
  await using pool = await busyPool();
  const results = [[0], new Float32Array(1)].flatMap((row) =>
    [1, 2].map((weight) => ((row[0] = weight), pool.mix(Uint8Array.of(5), "int32", { matrix: [row] }))),
  );
  expect(await numbersOf(results)).toEqual([[5], [10], [5], [10]]);
});

test("data, and a list that an earlier call writes, are read in their turn", async () => {
  await using pool = await busyPool();
  const [indices, base] = [new Int32Array(2), new Int32Array(3)];
  void pool.convert(Float32Array.of(2, 1), indices);
  void pool.copy(Int32Array.of(10, 20, 30), base);
  expect(await numbersOf([pool.gather(view(base), indices)])).toEqual([[30, 20]]);
});

test("a call that waits is refused as any other", async () => {
  await using pool = await busyPool();
  const calls = [{ scael: 2 }, { scale: new Array(2 ** 32 - 1), axis: 0 }].map((options) =>
    pool.convert(new Uint8Array(1), "int32", options).catch(({ code }) => code),
  );
  expect(await Promise.all(calls)).toEqual(["INVALID_ARGUMENT", "SIZE_MISMATCH"]);
});

test("long index lists are split, and pass through shared memory of a fixed size", async () => {
  await using pool = await createPool({ threads: 2 });
  const count = 2.5 * 2 ** 20;
  const [base, into] = [pool.arena.alloc("int32", count), pool.arena.alloc("int32", count)];
  const list = new Int32Array(count);
  for (let i = 0; i < count; i++) [base[i], list[i]] = [i, (i * 7919) % count];
  const Shared = SharedArrayBuffer;
  const sizes = [];
  vi.stubGlobal("SharedArrayBuffer", function (bytes) {
    sizes.push(bytes);
    return new Shared(bytes);
  });
  const wanted = list.slice();
  const isWanted = () => Buffer.compare(new Uint8Array(into.slice().buffer), new Uint8Array(wanted.buffer)) === 0;
  await pool.pack(region(base, indexedBlock("int32", { displacements: list })), { into });
  expect(isWanted()).toBe(true);
  into.fill(0);
  const gathering = pool.gather(view(base), list, { into });
  list.fill(0);
  await gathering;
  expect(isWanted()).toBe(true);
  vi.unstubAllGlobals();
  expect(sizes.filter((bytes) => bytes > 1024)).toEqual([SHARED_LIST_BYTES]);
  // Each phase has a small block for its claims.
  expect(sizes.length).toBeGreaterThan(6);
});

test("a list that the running call was given can be reused too, also one in the arena", async () => {
  await using pool = await splittingPool(2);
  const base = view(pool.arena.alloc("int32", 4 * 4096), { shape: [4, 4096] });
  range(4).forEach((row) => base.set([row, 0], 10 + row));
  const outputs = () => range(3).map(() => view(pool.arena.alloc("int32", 4 * 4096), { shape: [4, 4096] }));
  for (const list of [new Int32Array(4), pool.arena.alloc("int32", 4)]) {
    const [scaled, gathered] = [outputs(), outputs()];
    await Promise.all(scaled.map((into, i) => pool.convert(base, into, { scale: list.fill(i + 1), axis: 0 })));
    await Promise.all(gathered.map((into, i) => pool.gather(base, list.fill(i + 1), { into })));
    expect([...scaled, ...gathered].map((each) => each.get(0, 0))).toEqual([10, 20, 30, 11, 12, 13]);
  }
});
