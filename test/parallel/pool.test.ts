import { expect, test, vi } from "vitest";
import { copy, view } from "../../src/index.js";
import { createPool } from "../../src/parallel.js";
import { startThread } from "../../src/parallel/threads.js";
import { splittingPool } from "../executors.js";
import { growAnotherSharedMemory, range } from "../helpers.js";

vi.mock("../../src/parallel/threads.js", { spy: true });

/** A pool of two, with its worker's thread and a count of the messages sent to it. */
async function watchedPool(starting = createPool({ threads: 2 })) {
  const pool = await starting;
  const thread = vi.mocked(startThread).mock.results.at(-1).value;
  const square = () => view(pool.arena.alloc("int32", 2 ** 22), { shape: [2048, 2048] });
  return { pool, thread, posts: vi.spyOn(thread, "post"), square };
}

test("large work in its arena goes to the workers, and small work and other arrays do not", async () => {
  const { pool, posts, square } = await watchedPool();
  const [source, target] = [square(), square()];
  await pool.copy(source.slice({ stop: 8 }), target.slice({ stop: 8 }));
  await pool.copy(source.transpose(), new Int32Array(2 ** 22));
  await pool.pack(source.transpose());
  expect(posts).not.toHaveBeenCalled();
  const dense = source.reshape([4096, 1024]);
  const into = {
    indptr: new Int32Array(4097),
    indices: pool.arena.alloc("int32", 64),
    data: pool.arena.alloc("int32", 64),
  };
  for (const call of [
    () => pool.copy(source.transpose(), target),
    () => pool.copy(source, target),
    () => pool.convert(source, target, { scale: 2 }),
    () => pool.gather(source, range(2048), { into: target }),
    () => pool.scatter(target, range(2048).reverse(), source, { op: "add" }),
    () => pool.dynamicSlice(source, { start: 5, size: 2048, ring: true, into: target }),
    () => pool.resize(source.slice({ stop: 1500 }), target),
    () => pool.mix(source.reshape([-1, 2]), target.reshape([-1]).slice({ step: 2 }), { matrix: [1, 1] }),
    () => pool.histogram(source),
    () => pool.quantile(source, 0.5),
    () => pool.countNonzeros(dense),
    () => pool.toSparse(dense, { into }),
  ]) {
    posts.mockClear();
    await call();
    expect(posts, String(call)).toHaveBeenCalled();
  }
  await pool.close();
});

test("its arena stays its own when another module's shared memory grows", async () => {
  const { pool, posts, square } = await watchedPool();
  const source = square();
  growAnotherSharedMemory();
  await pool.copy(source.transpose(), square());
  expect(posts).toHaveBeenCalled();
  await pool.close();
});

test("calls run in the order made, and an error rejects its own call only", async () => {
  const { pool, square } = await watchedPool();
  const [a, b, c] = [square(), square(), square()];
  a.set([1, 2], 7);
  const calls = [
    pool.copy(a.transpose(), b),
    pool.copy(a, new Int32Array(1)),
    pool.copy(b.flip(0), c),
    pool.pack(c.slice(2045, 1)),
    pool.close(),
    pool.pack(a),
  ];
  const outcomes = (await Promise.allSettled(calls)).map(({ value, reason }) => reason?.code ?? value?.[0]);
  expect(outcomes).toEqual([undefined, "SIZE_MISMATCH", undefined, 7, undefined, "INVALID_ARGUMENT"]);
});

test("a worker that dies rejects the pending calls, and later ones go on without it", async () => {
  const { pool, thread, posts, square } = await watchedPool(splittingPool(2));
  const [source, target] = [square(), square()];
  posts.mockImplementation(() => void thread.stop());
  const outcomes = await Promise.allSettled([pool.copy(source.transpose(), target), pool.pack(source)]);
  expect(outcomes.map(({ reason }) => reason.message)).toEqual(Array(2).fill(expect.stringContaining("a worker died")));
  source.set([1, 2], 7);
  await pool.copy(source.transpose(), target);
  expect([pool.threads, target.get(2, 1)]).toEqual([1, 7]);
  await pool.close();
});

test("a synchronous copy inside a getter of a pool's call has written when it returns", async () => {
  const { pool, square } = await watchedPool();
  const [source, target] = [square(), square()];
  source.set([1, 2], 7);
  let seen;
  await pool.pack(source.slice(0), {
    get byteOrder() {
      copy(source.transpose(), target);
      seen = target.get(2, 1);
      return "little";
    },
  });
  expect(seen).toBe(7);
  await pool.close();
});

test("bad options reject", async () => {
  await expect(createPool({ threads: 0 })).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  await expect(createPool({ capacity: 2 ** 32 })).rejects.toMatchObject({ code: "LIMIT" });
});
