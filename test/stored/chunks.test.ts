// What chunked views promise about their calls of `read` and `write`. The fuzzer checks the values.
import { getEventListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import { inspect } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { convert, region, vector, view } from "../../src/index.js";
import { blocks, chunkedView, gather, histogram, load, minMax, reduce, save, storedView } from "../../src/stored.js";
import { counting, detach, expectRefusal, expectRejection, range } from "../helpers.js";
import { recordingChunks } from "./chunks.js";

const matrix = (rows: number, columns: number) =>
  view(counting(Int16Array, rows * columns), { shape: [rows, columns] });
const valuesOf = async (source) => [...(await load(source)).toTypedArray()];
const line = (read, more = {}) => chunkedView({ dtype: "int16", shape: [5], chunkShape: [2], read, ...more });

/** Calls that end only when the test says so. */
function heldCalls() {
  const calls = [];
  const call = (index, ...rest) =>
    new Promise((resolve, reject) => calls.push({ index: String(index), signal: rest.at(-1).signal, resolve, reject }));
  return { calls, call };
}

/** Whether a promise has settled after the event loop's next turn. */
const hasSettled = (promise) => Promise.race([Promise.allSettled([promise]).then(() => true), setImmediate(false)]);

async function drain(iterable) {
  for await (const block of iterable) expect(block.view.byteLength).toBeGreaterThan(0);
}

const OPERATIONS = {
  load: (source, options) => load(source, options),
  "converted load": (source, options) => load(source, { ...options, dtype: "float32" }),
  reduce: (source, options) => reduce(source, { ...options, op: "mean", axis: 0 }),
  "reduce in blocks": (source, options) => reduce(source, { ...options, op: "max", block: source.shape.map(() => 2) }),
  minMax: (source, options) => minMax(source, options),
  histogram: (source, options) => histogram(source, { ...options, range: [0, 9] }),
  gather: (source, options) =>
    gather(
      source,
      range(2 * source.shape[0]).map((i) => i % source.shape[0]),
      options,
    ),
  blocks: (source, options) => drain(blocks(source, options)),
};

describe.for(Object.keys(OPERATIONS))("%s", (name) => {
  const run = OPERATIONS[name];

  test("reads each chunk that it meets once, some at a time, and counts them", async () => {
    const { chunks, log } = recordingChunks(matrix(20, 30), [4, 3]);
    const [onProgress, { signal }] = [vi.fn(), new AbortController()];
    await run(chunks.slice("18:5:-3", "1::7").transpose(), { concurrency: 3, onProgress, signal });
    const met = [1, 2, 3, 4].flatMap((row) => [0, 2, 5, 7, 9].map((column) => `${row},${column}`));
    expect(log.reads.toSorted()).toEqual(met);
    expect(log.mostRunning).toBe(3);
    expect(onProgress.mock.calls).toEqual(range(20, 1).map((count) => [24 * count, 480]));
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test.for(["a failure", "an abort"])("after %s it starts no read, and waits for those that run", async (cause) => {
    const { calls, call } = heldCalls();
    const [controller, reason] = [new AbortController(), new Error("lost")];
    const running = run(line(call), { concurrency: 2, signal: controller.signal });
    expect(await hasSettled(running)).toBe(false);
    if (cause === "an abort") controller.abort(reason);
    calls[1].reject(cause === "an abort" ? new Error("another") : reason);
    expect([await hasSettled(running), calls[0].signal.reason]).toEqual([false, reason]);
    calls[0].resolve(new Int16Array(2));
    await expect(running).rejects.toBe(reason);
    expect(calls.length).toBe(2);
  });

  test("gives each read a signal of its own, so that listeners do not pile up", async () => {
    const signals = new Set();
    await run(
      line(async (_, { signal }) => void signals.add(signal)),
      { concurrency: 1 },
    );
    expect(signals.size).toBe(3);
  });

  test("reads nothing if it is aborted already, or the source is empty", async () => {
    const { chunks, log } = recordingChunks(matrix(2, 2), [1, 1]);
    await expect(run(chunks, { signal: AbortSignal.abort("early") })).rejects.toBe("early");
    await run(chunks.slice(null, "2:"), {});
    expect(log.reads).toEqual([]);
  });
});

describe("a chunked view", () => {
  test("prints what it is, and says so in the wrong place", () => {
    const view = line(() => undefined).slice("1:");
    expect([inspect(view), view.byteLength, Object.keys(view)]).toEqual(["ChunkedView int16 [4]", 8, []]);
    expectRefusal(() => convert(view, "int8"), "INVALID_ARGUMENT", "got a chunked view; `load` it first");
  });

  test("of 2^53 - 1 bytes reaches its last element", async () => {
    const last = Number.MAX_SAFE_INTEGER - 1;
    const read = ([i]) => Uint8Array.from(range(7), (k) => (((i % 251) * 7) % 251) + k);
    const vast = chunkedView({ dtype: "uint8", shape: [last + 1], chunkShape: [7], read });
    const wanted = (index: number) => (((Math.floor(index / 7) % 251) * 7) % 251) + (index % 7);
    const indices = [last, last - 2 ** 51, last - 2 ** 52, last - 3 * 2 ** 51];
    expect(await valuesOf(vast.slice({ step: -(2 ** 51) }))).toEqual(indices.map((index) => wanted(index) % 256));
    expect([...(await gather(vast, indices))]).toEqual(indices.map((index) => wanted(index) % 256));
    for await (const { start } of blocks(vast, { onProgress() {} })) if (start[0] > 70) break;
    expect((await reduce(vast.slice(":1000000"), { op: "count" })).get()).toBe(1e6);
  });

  test("may be an instance of a class, but a plain object may have no unknown key", async () => {
    class Sevens {
      dtype = "int8";
      shape = [1];
      chunkShape = [1];
      value = 7;
      read() {
        return Int8Array.of(this.value);
      }
    }
    expect(await valuesOf(chunkedView(new Sevens()))).toEqual([7]);
    expectRefusal(() => line(() => undefined, { fill_value: 1 }), "INVALID_ARGUMENT", 'unknown key "fill_value"');
    expectRefusal(() => line(() => undefined, { chunkShape: [0] }), "INVALID_ARGUMENT", "`chunkShape[0]`");
    expectRefusal(() => line(() => undefined, { shape: [2 ** 52] }), "LIMIT", "the size");
  });

  test.for([
    [new Int16Array(3), "SIZE_MISMATCH", "must give the shape [2], or [1] at this edge, got 3 elements"],
    [view(new Int16Array(2), { shape: [1, 2] }), "SIZE_MISMATCH", "got [1, 2]"],
    [new Uint8Array(3), "SIZE_MISMATCH", "got 3 bytes"],
    [new Uint16Array(2), "TYPE_MISMATCH", "must have the dtype int16, got uint16"],
    [{ data: new Int16Array(2), shape: [2], stride: [1] }, "TYPE_MISMATCH", "`viewOf`"],
    [null, "TYPE_MISMATCH", "got null"],
  ])("names the place of a wrong chunk, %#", async ([chunk, code, message]) => {
    const loading = load(line(([i]) => (i === 2 ? chunk : undefined)));
    await expectRejection(loading, code, "load: `read([2])`");
    await expectRejection(loading, code, message);
  });

  test("uses a chunk before the next is read into the same array", async () => {
    const reused = new Int16Array(2);
    const read = ([i]) => reused.fill(i);
    expect(await valuesOf(line(read))).toEqual([0, 0, 1, 1, 2]);
    expect([
      ...(await load(
        line(async (index) => read(index)),
        { concurrency: 1 },
      )),
    ]).toEqual([0, 0, 1, 1, 2]);
    const cached = line(read, { cacheBytes: 100 });
    expect([await valuesOf(cached), await valuesOf(cached)]).toEqual(Array(2).fill([0, 0, 1, 1, 2]));
  });

  test("fills a layout's region, and is saved from one", async () => {
    const { chunks } = recordingChunks(matrix(2, 2), [1, 2]);
    const data = Int16Array.of(9, 9, 9, 9, 9, 9, 9);
    const spaced = region(data, vector("int16", { count: 4, stride: 2 }));
    await load(chunks.transpose(), { into: spaced });
    await save(spaced, chunks);
    expect([[...data], await valuesOf(chunks)]).toEqual([
      [0, 9, 2, 9, 1, 9, 3],
      [0, 2, 1, 3],
    ]);
  });

  test("refuses a target that was transferred while it waited", async () => {
    const into = new Int16Array(5);
    const loading = load(
      line(async () => undefined),
      { into },
    );
    detach(into);
    await expectRejection(loading, "DETACHED", "`into`");
  });
});

describe("save", () => {
  test("reads only the chunks that it covers in part, and fills what lies beyond the array", async () => {
    const [read, written] = [vi.fn(() => Int16Array.of(1, 2)), []];
    const write = (index, chunk) => void written.push([...index, ...chunk]);
    await save(Int16Array.of(5, 6, 7, 8), line(read, { write, fillValue: -1 }).slice("1:"));
    expect(read.mock.calls.map(([index]) => index)).toEqual([[0]]);
    expect(written.toSorted()).toEqual([
      [0, 1, 5],
      [1, 6, 7],
      [2, 8, -1],
    ]);
  });

  test.for([0, 1000])(
    "many at one time lose nothing, and no read meets a write, with a cache of %d",
    async (cacheBytes) => {
      let [stored, isWriting] = [new Int16Array(300), false];
      const chunks = chunkedView({
        ...{ dtype: "int16", shape: [300], chunkShape: [300], cacheBytes },
        async read() {
          await setImmediate();
          return isWriting ? null : stored;
        },
        async write(_, chunk) {
          isWriting = true;
          await setImmediate();
          [stored, isWriting] = [chunk.asTypedArray(), false];
        },
      });
      await Promise.all(range(300).flatMap((i) => [save(Int16Array.of(i), chunks.slice(i)), load(chunks)]));
      expect([[...stored], await valuesOf(chunks)]).toEqual([range(300), range(300)]);
    },
  );

  test("one that is aborted while it waits for its turn leaves at once, and the next still waits", async () => {
    const { calls, call } = heldCalls();
    const first = line(() => undefined, { write: call }).slice(":2");
    const controller = new AbortController();
    const saves = [{}, { signal: controller.signal }, {}].map((options) => save(new Int16Array(2), first, options));
    controller.abort("enough");
    await expect(saves[1]).rejects.toBe("enough");
    expect([await hasSettled(saves[2]), calls.length]).toEqual([false, 1]);
    calls[0].resolve();
    await setImmediate();
    calls[1].resolve();
    await Promise.all([saves[0], saves[2]]);
    expect(calls.length).toBe(2);
  });

  test("between slices of one view is refused only if they may share an element", async () => {
    const { chunks, log } = recordingChunks(matrix(2, 6), [2, 4]);
    await expectRejection(
      save(chunks.slice(0, ":4"), chunks.slice(0, "2:")),
      "INVALID_ARGUMENT",
      "apart from `source`",
    );
    await expectRejection(
      save(chunks.slice(null, 1), chunks.slice(1, ":2")),
      "INVALID_ARGUMENT",
      "apart from `source`",
    );
    expect([log.reads, log.writes]).toEqual([[], []]);
    await save(chunks.slice(0, "::2"), chunks.slice(0, "1::2"));
    await save(chunks.slice(0).flip(), chunks.slice(1));
    expect(await valuesOf(chunks)).toEqual([0, 0, 2, 2, 4, 4, 4, 4, 2, 2, 0, 0]);
  });

  test("rechunks 48 MiB of rows to columns, and writes each once", async () => {
    const [rows, columns] = [1536, 8192];
    let reads = 0;
    const read = ([row]) => (reads++, new Int32Array(16 * columns).fill(row));
    const source = chunkedView({ dtype: "int32", shape: [rows, columns], chunkShape: [16, columns], read });
    const written = [];
    const write = (index, chunk) => void written.push([index[1], chunk.get(rows - 1, 63)]);
    await save(source, chunkedView({ dtype: "int32", shape: [rows, columns], chunkShape: [rows, 64], read, write }));
    expect(written.toSorted(([a], [b]) => a - b)).toEqual(range(128).map((column) => [column, 95]));
    expect(reads).toBeLessThanOrEqual(4 * 96);
  });

  test.for(["chunks", "a store"])("to %s reads a chunk that is larger than a usual box once", async (kind) => {
    const [array, read, write] = [{ dtype: "int32", shape: [2, 3000, 3000] }, vi.fn(), () => {}];
    const target =
      kind === "chunks"
        ? chunkedView({ ...array, chunkShape: [1, 512, 512], read, write })
        : storedView({ byteLength: 72e6, read, write }, array);
    await save(chunkedView({ ...array, chunkShape: [1, 3000, 3000], read }), target);
    expect(read).toHaveBeenCalledTimes(2);
  });
});

describe("the cache", () => {
  test("drops the least recently used", async () => {
    const { chunks, log } = recordingChunks(matrix(4, 2), [1, 2], { cacheBytes: 8 });
    for (const row of [0, 1, 0, 2, 0, 1]) await load(chunks.slice(row));
    expect(log.reads).toEqual(["0,0", "1,0", "2,0", "1,0"]);
  });

  test("drops what a plain list would, through loads and saves", async () => {
    const { chunks, log } = recordingChunks(matrix(9, 2), [1, 2], { cacheBytes: 16 });
    let [kept, misses] = [[], 0];
    for (const i of range(300)) {
      const [row, isSave] = [((i * i) % 31) % 9, i % 7 === 0];
      await (isSave ? save(new Int16Array(2), chunks.slice(row)) : load(chunks.slice(row)));
      if (!isSave && !kept.includes(row)) misses++;
      kept = [...kept.filter((each) => each !== row), row].slice(-4);
      expect(log.reads.length).toBe(misses);
    }
  });

  test("remembers chunks that are not there, but not without end", async () => {
    const read = vi.fn();
    const empty = chunkedView({ dtype: "uint8", shape: [5000], chunkShape: [1], read, cacheBytes: 2 ** 20 });
    for (const part of [":", "-1000:", ":1"]) await load(empty.slice(part));
    expect(read).toHaveBeenCalledTimes(5001);
  });

  test("keeps what was written as it was, and nothing that was not", async () => {
    let fails = false;
    const read = vi.fn(() => Int16Array.of(1, 2));
    function write(_, chunk) {
      if (fails) throw new RangeError("full");
      chunk.asTypedArray().fill(-1);
    }
    const first = line(read, { write, cacheBytes: 100 }).slice(":2");
    await save(Int16Array.of(3, 4), first);
    expect([await valuesOf(first), read.mock.calls.length]).toEqual([[3, 4], 0]);
    fails = true;
    await expect(save(Int16Array.of(5), first.slice(":1"))).rejects.toThrow(RangeError);
    expect(await valuesOf(first)).toEqual([1, 2]);
  });

  test("keeps nothing from a call that was aborted, even if that does not throw", async () => {
    const { calls, call } = heldCalls();
    const first = line(call, { write: call, cacheBytes: 100 }).slice(":2");
    for (const run of [(options) => load(first, options), (options) => save(Int16Array.of(3, 4), first, options)]) {
      const controller = new AbortController();
      const running = run({ signal: controller.signal });
      controller.abort("enough");
      await setImmediate();
      calls.pop().resolve(undefined);
      await expect(running).rejects.toBe("enough");
      const failing = load(first);
      await setImmediate();
      calls.pop().reject("read again");
      await expect(failing).rejects.toBe("read again");
    }
  });

  test("a shared read goes on until the last load leaves it", async () => {
    const { calls, call } = heldCalls();
    const first = line(call, { cacheBytes: 100 }).slice(":2");
    const controllers = range(2).map(() => new AbortController());
    const loads = controllers.map(({ signal }) => load(first, { signal }));
    controllers[0].abort("one");
    await expect(loads[0]).rejects.toBe("one");
    expect([calls.length, calls[0].signal.aborted]).toEqual([1, false]);
    controllers[1].abort("two");
    expect([await hasSettled(loads[1]), calls[0].signal.aborted]).toEqual([false, true]);

    const later = valuesOf(first);
    calls[0].reject(new Error("aborted"));
    calls[1].resolve(Int16Array.of(1, 2));
    await expect(loads[1]).rejects.toBe("two");
    expect(await later).toEqual([1, 2]);
  });

  test("a read that failed is tried again", async () => {
    const read = vi.fn().mockRejectedValueOnce(new Error("once")).mockResolvedValue(Int16Array.of(1, 2));
    const first = line(read, { cacheBytes: 100 }).slice(":2");
    const outcomes = await Promise.allSettled([load(first), load(first)]);
    expect([...outcomes.map(({ reason }) => reason.message), await valuesOf(first)]).toEqual(["once", "once", [1, 2]]);
  });
});
