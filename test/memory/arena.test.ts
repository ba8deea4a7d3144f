import { expect, test } from "vitest";
import { Arena, copy, pack, prepare, view } from "../../src/index.js";
import { SCRATCH_BYTES } from "../../src/memory/scratch.js";
import { Random } from "../fuzz/random.js";
import { counting, expectRefusal, foreignMemory, growAnotherSharedMemory, range } from "../helpers.js";

test("blocks are zeroed, aligned and apart, and steady use does not fragment the arena", () => {
  const [arena, random, live] = [new Arena({ capacity: 2 ** 22 }), new Random(1, false), []];
  for (const round of range(50_000)) {
    if (live.length === 100) {
      const [[array, mark]] = live.splice(random.below(100), 1);
      if (array[0] !== mark || array.at(-1) !== mark) expect.fail(`a block was overwritten by round ${round}`);
      arena.free(array);
    }
    const array = arena.alloc("uint8", random.size(2 ** 16));
    if (array.byteOffset % 64 || array[0] || array.at(-1)) expect.fail(`a bad block in round ${round}`);
    live.push([array.fill((round % 255) + 1), (round % 255) + 1]);
  }
  for (const [array] of live) arena.free(array);
  expect([arena.used, arena.alloc("uint8", arena.capacity).length]).toEqual([0, 2 ** 22]);
  expectRefusal(() => arena.alloc("uint8", 1), "OUT_OF_MEMORY");
});

test("free takes the very array, once", () => {
  const arena = new Arena();
  const array = arena.alloc("int32", 4);
  expectRefusal(() => arena.free(array.subarray(0)), "INVALID_ARGUMENT");
  arena.free(array);
  expectRefusal(() => arena.free(array), "INVALID_ARGUMENT");
});

test("a scope frees its arrays, also when it throws, and takes no promise", () => {
  const arena = new Arena();
  expect(() => arena.scope(() => arena.alloc("int32", 4).set([1], 9))).toThrow(RangeError);
  expectRefusal(() => arena.scope(async () => arena.alloc("int32", 4)), "INVALID_ARGUMENT", "promise");
  expect(arena.used).toBe(0);
});

test("after dispose, its arrays go on as plain ones", () => {
  const arena = new Arena();
  const [source, target] = [arena.alloc("int32", 4), arena.alloc("int32", 4)];
  const transfer = prepare(view(source).flip(0), target);
  source.set(range(4));
  expect(transfer.explain().path).toBe("resident");
  arena.dispose();
  transfer.run();
  expect([transfer.explain().path, ...target]).toEqual(["js", 3, 2, 1, 0]);
  expectRefusal(() => arena.alloc("int32", 1), "INVALID_ARGUMENT", "disposed");
});

test.for([false, true])(
  "in another module's memory (shared: %s) it touches only what it was given, and gives all back",
  (shared) => {
    const { memory, allocator, live } = foreignMemory({ pages: 400, start: 2 ** 20, shared });
    const all = new Uint8Array(memory.buffer).fill(0xaa);
    const arena = Arena.attach(memory, allocator);
    const [source, target] = [arena.alloc("int32", 2 ** 20), new Int32Array(memory.buffer, 20 * 2 ** 20, 2 ** 20)];
    source.set(counting(Int32Array, 2 ** 20));
    const transfer = prepare(view(source, { shape: [1024, 1024] }).transpose(), target);
    transfer.run();
    copy(view(pack(target), { dtype: "int32", shape: [1024, 1024] }).transpose(), target);
    expect([transfer.explain().path, arena.capacity, target.every((value, i) => value === i)]).toEqual([
      "resident",
      Infinity,
      true,
    ]);

    for (const [address, bytes] of [...live, [target.byteOffset, target.byteLength]])
      all.fill(0xaa, address, address + bytes);
    expect(Buffer.compare(all, Buffer.alloc(all.length, 0xaa))).toBe(0);
    arena.dispose();
    expect(live.size).toBe(0);
  },
);

test("blocks of a shared memory stay in reach when its buffer object is replaced", () => {
  const { memory, allocator } = foreignMemory({ pages: 200, shared: true });
  const arena = Arena.attach(memory, allocator);
  const [source, target] = range(2).map(() => (growAnotherSharedMemory(), arena.alloc("int32", 4096)));
  expect(prepare(view(source, { shape: [64, 64] }).transpose(), target).explain().path).toBe("resident");
});

test("an allocator that fails or lies is an error", () => {
  const memory = new WebAssembly.Memory({ initial: 1 });
  expectRefusal(() => Arena.attach(memory, { malloc: () => 0, free() {} }), "OUT_OF_MEMORY");
  expectRefusal(() => Arena.attach(memory, { malloc: () => 8, free() {} }), "INVALID_ARGUMENT", "got 8");
});

test("the kernels reach a memory that had no pages when it was attached", () => {
  const { memory, allocator } = foreignMemory({ pages: 0 });
  using arena = Arena.attach(memory, allocator);
  const block = arena.alloc("uint8", 12);
  block.set(range(6));
  const transfer = prepare(view(block.subarray(0, 6), { shape: [2, 3] }).transpose(), block.subarray(6));
  transfer.run();
  expect([transfer.explain().path, ...block.subarray(6)]).toEqual(["resident", 0, 3, 1, 4, 2, 5]);
});

test("scratch is under 16 MiB", () => expect(SCRATCH_BYTES).toBeLessThan(2 ** 24));

test("among 200,000 holes, a block goes to the first that fits", () => {
  const arena = new Arena({ capacity: 64 * 400_000 });
  const blocks = range(400_000).map(() => arena.alloc("uint8", 64));
  for (const i of range(200_000)) arena.free(blocks[2 * i]);
  // Work that grew with the square of the holes would not end in time.
  for (const i of range(100_000)) {
    if (i === 0) arena.free(blocks.at(-1));
    const block = arena.alloc("uint8", 128);
    if (block.byteOffset !== blocks.at(-2).byteOffset) expect.fail(`round ${i} got ${block.byteOffset}`);
    arena.free(block);
  }
  expect(arena.alloc("uint8", 1).byteOffset).toBe(blocks[0].byteOffset);
});
