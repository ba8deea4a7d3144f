import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { fuzzHostile } from "../fuzz/hostile.js";
import { Random } from "../fuzz/random.js";
import { counting, detach, expectRefusal, foreignMemory, range } from "../helpers.js";

const { Arena, RestrideError, gather, pack, readDescriptor, scatter, toDense, toSparse, view, writeDescriptor } =
  restride;

/** The result, or undefined after a RestrideError. */
function unlessRefused<T>(call: () => T) {
  try {
    return call();
  } catch (error) {
    if (error instanceof RestrideError) return undefined;
    throw error;
  }
}

test("spoiled arguments and lost buffers are refused, with nothing written", async () => {
  const { cases, refused } = await fuzzHostile(1, 6000);
  expect(refused / cases).toBeGreaterThan(0.5);
});

test.for([Promise.resolve({ stop: 1 }), new Map([["stop", 1]]), new ArrayBuffer(1)])(
  "%s does not pass for an empty range or empty options",
  (value) => {
    expectRefusal(() => view(new Uint8Array(4)).slice(value), "INVALID_ARGUMENT", "a plain object");
    expectRefusal(() => view(new Uint8Array(4), value), "INVALID_ARGUMENT", "a plain object");
  },
);

test("every function and method refuses arguments that make no sense", () => {
  const made = () => view(new Float32Array(4), { shape: [2, 2] });
  const values = () => [
    undefined,
    null,
    NaN,
    -1,
    2 ** 32,
    "x",
    "int8",
    1n,
    {},
    [],
    [0],
    { length: 2 ** 40 },
    Object.create(null),
    new Float32Array(4),
    made(),
    () => {},
  ];
  const owners = [
    restride,
    made(),
    restride.stack([made(), 1]),
    restride.prepare(restride.stack([made()]), new Float32Array(4)),
    restride.cursor(made()),
    restride.prepare(made(), made()),
    restride.struct([]),
    new Arena({ capacity: 2 ** 16 }),
    Arena,
  ];
  const METHODS =
    "isContiguous slice section transpose flip reshape broadcastTo get set toTypedArray seek read write segments run explain field toJSON alloc free scope attach";
  let calls = 0;
  for (const owner of owners)
    for (const name of owner === restride
      ? Object.keys(restride).filter((name) => /^[a-z]/.test(name))
      : METHODS.split(" "))
      for (const first of typeof owner[name] === "function" ? values() : [])
        for (const second of values())
          for (const third of owner[name].length > 2 ? values() : [undefined])
            unlessRefused(() => owner[name](first, second, third, calls++ % 2 ? third : undefined));
  expect(calls).toBeGreaterThan(30_000);
});

// It follows the first test on purpose: code that has been optimised for resizable buffers must notice too.
test("a getter that detaches a buffer in the middle of a call is noticed", () => {
  const data = new Float32Array(64);
  const whole = view(data);
  const indices = Object.defineProperty([0, 1], 1, { get: () => (detach(data), 1) });
  expectRefusal(() => gather(whole, indices), "DETACHED");
});

test("a descriptor with changed bytes is refused, or describes an array inside the memory", () => {
  const random = new Random(1, false);
  let accepted = 0;
  for (const i of range(20_000)) {
    const memory = new Uint8Array(new ArrayBuffer(1024), 256, 512);
    const options = {
      abi: random.pick(["intel", "gfortran", "flang"]),
      pointerBytes: random.pick([4, 8]),
      dtype: i % 2 ? "int32" : undefined,
    };
    const length = writeDescriptor(
      memory,
      8,
      view(memory, { dtype: "int32", shape: [3, 4], byteOffset: 300, order: "F" }),
      options,
    );
    for (let left = random.int(1, 3); left > 0; left--)
      memory[8 + random.below(length)] = random.pick([0, 1, 0x7f, 0x80, 0xff, random.below(256)]);
    const array = unlessRefused(() => readDescriptor(memory, 8, options))?.view;
    if (!array?.byteLength) continue;
    const low = array.shape.reduce(
      (at, n, axis) => at + Math.min((n - 1) * array.byteStrides[axis], 0),
      array.byteOffset,
    );
    if (low < 256 || low + array.byteSpan > 768)
      expect.fail(`case ${i} reaches from ${low}, for ${array.byteSpan} bytes`);
    accepted++;
  }
  expect(accepted).toBeGreaterThan(1000);
});

test("a sparse matrix with a changed number is refused exactly when it has become invalid", () => {
  const random = new Random(1, false);
  for (const i of range(5000)) {
    const List = random.pick([Int32Array, Float64Array, BigInt64Array, Uint32Array]);
    const lists = { indptr: [0, 2, 2, 5], indices: [3, 0, 1, 1, 2] };
    const changed = random.pick(Object.values(lists));
    changed[random.below(changed.length)] = random.pick([-1, 0, 1, 2, 3, 4, 5, 6, 2 ** 31, 2 ** 32 + 1]);
    const [indptr, indices] = Object.values(lists).map((list) =>
      List.from(list, List === BigInt64Array ? BigInt : Number),
    );
    const [pointers, columns] = [indptr, indices].map((list) => Array.from(list, Number));
    const isValid =
      pointers[0] === 0 &&
      pointers[3] === 5 &&
      pointers.every((x, k) => k === 0 || x >= pointers[k - 1]) &&
      columns.every((x) => x >= 0 && x < 4);
    const wanted = Array(12).fill(0);
    if (isValid)
      for (const row of range(3))
        for (let k = pointers[row]; k < pointers[row + 1]; k++) wanted[4 * row + columns[k]] += k;
    const matrix = { format: "csr", shape: [3, 4], indptr, indices, data: counting(Float32Array, 5) };
    const got = unlessRefused(() => [...toDense(i % 2 ? matrix : toSparse(matrix, { format: "csc" })).toTypedArray()]);
    expect(got).toEqual(isValid ? wanted : undefined);
  }
});

test("a list that another thread changes during a call leads nowhere outside the given arrays", async () => {
  const { memory, allocator } = foreignMemory({ shared: true, pages: 256 });
  using arena = Arena.attach(memory, allocator);
  const [count, guard] = [2000, 1 << 16];
  const list = arena.alloc("int32", count);
  const blocks = range(4).map(() => arena.alloc("int32", 2 * guard + 4 * count).fill(-7));
  const [base, rows, indices, data] = blocks.map((block) => block.subarray(guard, -guard).fill(1));
  const scribble = `for (const list = require("worker_threads").workerData; ; ) {
    const at = Math.floor(Math.random() * list.length);
    for (const value of [list.length + at, -at, 0, 0, 1, 1, 1, 1, 1, 1]) Atomics.store(list, at, value);
  }`;
  const worker = new Worker(scribble, { eval: true, workerData: list });
  await once(worker, "online");

  const [table, part] = [base, rows].map((array) => view(array, { shape: [count, 4] }));
  const matrix = {
    format: "csr",
    shape: [4, count],
    indptr: [0, 500, 1000, 1500, count],
    indices: list,
    data: rows.subarray(0, count),
  };
  const calls = [
    () => gather(table, list, { into: part }),
    () => scatter(table, list, part),
    () => scatter(table, list, part, { op: "max" }),
    () => toDense(matrix, { into: table.reshape([4, count]) }),
    () => toSparse(matrix, { format: "coo", into: { row: base, col: indices, data } }),
    () => toSparse(view(list, { shape: [40, 50] }), { format: "csc", into: { indptr: base, indices, data } }),
  ];
  let refused = 0;
  for (let round = 0; round < 2000 || (refused < 20 && round < 200_000); round++)
    for (const call of calls) if (unlessRefused(() => (call(), true)) === undefined) refused++;
  await worker.terminate();
  expect(refused).toBeGreaterThan(0);
  for (const block of blocks)
    expect(new Set([...block.subarray(0, guard), ...block.subarray(-guard)])).toEqual(new Set([-7]));
  expect(pack(part).includes(0xf9)).toBe(false);
});
