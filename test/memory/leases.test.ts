// What becomes of an arena's array once it is freed.
import { open as openFile } from "node:fs/promises";
import { expect, test } from "vitest";
import {
  Arena,
  concat,
  convert,
  copy,
  cursor,
  gather,
  iovec,
  pack,
  mix,
  prepare,
  prepareConvert,
  resize,
  view,
  viewOf,
} from "../../src/index.js";
import { readRegion } from "../../src/node.js";
import { load, save, storedView } from "../../src/stored.js";
import { splittingPool } from "../executors.js";
import { counting, expectRefusal, foreignMemory, range } from "../helpers.js";

function attached() {
  const { memory, allocator } = foreignMemory({ pages: 200 });
  return Arena.attach(memory, allocator);
}

const values = () => counting(Int32Array, 4);

/** Each describes the array before it is freed, and gives a use of that description. */
const USES = {
  "the array": (array) => () => copy(values(), array),
  "a list of indices": (array) => () => gather(new Int32Array(9), array),
  "a list of factors": (array) => () => convert(values(), "float32", { scale: array, axis: 0 }),
  "a matrix of weights": (array) => () => mix(values(), "float32", { matrix: array }),
  "a source to resize":
    (array, made = view(array)) =>
    () =>
      resize(made, [2]),
  "a shape": (array) => () => view(new Uint8Array(0), { shape: array }),
  "the array in a new iovec": (array) => () => iovec([array]),
  "a view":
    (array, made = view(array)) =>
    () =>
      made.flip(0).get(0),
  "a view of a subarray":
    (array, made = view(array.subarray(1))) =>
    () =>
      made.set([0], 1),
  "another library's array":
    (array, made = viewOf({ data: array, dims: [4] })) =>
    () =>
      made.toTypedArray(),
  "a transfer":
    (array, made = prepare(view(values()).flip(0), array)) =>
    () =>
      made.run(),
  "a transfer's stand-in":
    (array, made = prepare(values(), values())) =>
    () =>
      made.run(undefined, array),
  "a prepared factor":
    (array, made = prepareConvert(values(), values(), { scale: view(array) })) =>
    () =>
      made.run(),
  "a mosaic":
    (array, made = concat([view(values()), view(array)])) =>
    () =>
      convert(made, "float32"),
  "a prepared mosaic":
    (array, made = prepare(concat([view(array)]), values())) =>
    () =>
      made.run(),
  "an iovec":
    (array, made = iovec([values(), array])) =>
    () =>
      pack(made),
  "an iovec whose entries are merged":
    (array, made = iovec([array.subarray(2), array.subarray(0, 2)])) =>
    () =>
      pack(made),
  "a cursor":
    (array, made = cursor(array)) =>
    () => (made.seek(0), made.write(values())),
};

test.for(Object.keys(USES))("%s is DETACHED after free, and leaves the next owner alone", (name) => {
  for (const arena of [new Arena({ capacity: 1024 }), attached()]) {
    const array = arena.alloc("int32", 4);
    const use = USES[name](array);
    use();
    arena.free(array);
    const next = arena.alloc("int32", 4).fill(7);
    expectRefusal(use, "DETACHED", "freed");
    expect([...view(next).toTypedArray()]).toEqual([7, 7, 7, 7]);
  }
});

test("a subarray of a freed array is DETACHED, and the arena's whole buffer is not", () => {
  const arena = new Arena({ capacity: 1024 });
  const [array, kept] = [arena.alloc("int32", 4), arena.alloc("int32", 4).fill(3)];
  arena.free(array);
  expectRefusal(() => view(array.subarray(1)), "DETACHED");
  expect(view(kept.buffer, { dtype: "int32", shape: [], byteOffset: kept.byteOffset }).get()).toBe(3);
});

test("a scope may not return what it frees", () => {
  const arena = new Arena({ capacity: 1024 });
  const outer = arena.alloc("int32", 4);
  for (const wrap of [(x) => x, (x) => x.subarray(1), (x) => [1, x], (x) => ({ x })])
    expectRefusal(() => arena.scope(() => wrap(arena.alloc("int32", 4))), "INVALID_ARGUMENT", "slice()");
  expect(arena.scope(() => (arena.alloc("int32", 4), outer))).toBe(outer);
  expect([...arena.scope(() => arena.alloc("int32", 2).fill(5).slice())]).toEqual([5, 5]);
  expect(arena.used).toBe(64);
});

/** A store whose calls wait until they are let through. */
function slowStore() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  const written = [];
  const store = {
    byteLength: 16,
    read: async (_at, into) => void (await opened, into.fill(255)),
    write: async (_at, from) => void (await opened, written.push(...from)),
  };
  return { stored: storedView(store, { dtype: "int32" }), open, written };
}

test.for(["load", "save"])("a block is not reused while a %s that began in a scope is using it", async (name) => {
  const arena = new Arena({ capacity: 1024 });
  const { stored, open, written } = slowStore();
  let pending, address;
  arena.scope(() => {
    const array = arena.alloc("int32", 4);
    address = array.byteOffset;
    pending = name === "load" ? load(stored, { into: array }) : save(array, stored);
  });
  const next = arena.alloc("int32", 4).fill(7);
  open();
  await expect(pending).rejects.toMatchObject({ code: "DETACHED" });
  expect([[...next], written.includes(7), arena.used]).toEqual([[7, 7, 7, 7], false, 64]);
  expect(arena.alloc("int32", 4).byteOffset).toBe(address);
});

test("a block is not reused while a pool's threads write it, and a call that waits for its turn is DETACHED", async () => {
  await using pool = await splittingPool(2);
  const [source, target, later] = range(3).map(() => pool.arena.alloc("int32", 2 ** 16).fill(1));
  const running = pool.copy(view(source).flip(0), target);
  const waiting = pool.copy(source, later);
  pool.arena.free(target);
  pool.arena.free(later);
  const others = range(2).map(() => pool.arena.alloc("int32", 2 ** 16));
  await running;
  await expect(waiting).rejects.toMatchObject({ code: "DETACHED" });
  expect([others.some((other) => other.includes(1)), pool.arena.used]).toEqual([false, 3 * 2 ** 18]);
});

test("a block is not reused while readRegion fills it", async () => {
  await using file = await openFile(import.meta.filename);
  const arena = new Arena({ capacity: 2 ** 14 });
  const array = arena.alloc("uint8", 4096);
  const reading = readRegion(file, array, { position: 0 });
  arena.free(array);
  const next = arena.alloc("uint8", 4096);
  await expect(reading).rejects.toMatchObject({ code: "DETACHED" });
  expect([next.some(Boolean), arena.used]).toEqual([false, 4096]);
});
