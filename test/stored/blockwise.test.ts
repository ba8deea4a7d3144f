// What the work on stores promises about its calls, block by block. The fuzzer checks the values.
import { setImmediate } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { Arena, darray, pack, region, struct, view } from "../../src/index.js";
import {
  blocks,
  chunkedView,
  gather,
  histogram,
  load,
  reduce,
  save,
  storedRegion,
  storedView,
} from "../../src/stored.js";
import { counting, expectRefusal, expectRejection, range } from "../helpers.js";
import { recordingChunks } from "./chunks.js";
import { recordingStore } from "./stores.js";

function storedMatrix(rows: number, columns: number, Type = Int32Array) {
  const data = new Type(rows * columns).map((_, i) => i);
  const store = recordingStore(new Uint8Array(data.buffer));
  return { data, log: store.log, matrix: storedView(store, { dtype: view(data).dtype, shape: [rows, columns] }) };
}

describe("blocks", () => {
  test("come in address order, each in a new row-major array", async () => {
    const { matrix, log } = storedMatrix(5, 2);
    const seen = [];
    for await (const block of blocks(matrix.flip(0).transpose(), { blockBytes: 16 })) seen.push(block);
    expect(seen.map(({ start, view }) => [start, [...view.asTypedArray()]])).toEqual([
      [
        [0, 3],
        [2, 0, 3, 1],
      ],
      [
        [0, 1],
        [6, 4, 7, 5],
      ],
      [
        [0, 0],
        [8, 9],
      ],
    ]);
    expect(log.reads).toEqual([
      [0, 16],
      [16, 16],
      [32, 8],
    ]);
    expectRefusal(
      () => blocks(matrix, { blockBytes: 3 }),
      "INVALID_ARGUMENT",
      "`blockBytes` must be an integer of at least 4",
    );
  });

  test("are read ahead of the loop, but no further than `concurrency`, and not once it is left", async () => {
    const { chunks, log } = recordingChunks(view(new Uint8Array(100)), [1]);
    for await (const { start } of blocks(chunks, { concurrency: 4 })) {
      await setImmediate();
      expect(log.reads.length).toBe(start[0] + 5);
      if (start[0] === 10) break;
    }
    await setImmediate();
    expect([log.reads.length, log.running]).toEqual([15, 0]);
  });

  test("a read that fails while the loop is busy is thrown at its next turn", async () => {
    const read = async ([i]) => (i === 2 ? Promise.reject(new RangeError("lost")) : undefined);
    const iterator = blocks(chunkedView({ dtype: "int8", shape: [9], chunkShape: [1], read }), { concurrency: 2 })[
      Symbol.asyncIterator
    ]();
    await iterator.next();
    await setImmediate();
    await expect(iterator.next()).rejects.toThrow(RangeError);
  });
});

describe("a converted load", () => {
  test("reads its options when it is called", async () => {
    const convert = { scale: [1, 2], axis: 0 };
    const loading = load(storedMatrix(2, 2).matrix, { dtype: "float32", convert, maxBytes: 4 });
    convert.scale.fill(0);
    expect([...(await loading).toTypedArray()]).toEqual([0, 1, 4, 6]);
  });

  test("names what is wrong, before any read", async () => {
    const { matrix, log } = storedMatrix(2, 2);
    await expectRejection(load(matrix, { convert: {} }), "INVALID_ARGUMENT", "`dtype` must be given");
    await expectRejection(
      load(matrix, { dtype: "int8", convert: { scale: NaN } }),
      "INVALID_ARGUMENT",
      "`convert.scale`",
    );
    await expectRejection(load(matrix, { dtype: "int8", into: new Int16Array(4) }), "TYPE_MISMATCH", "`into`");
    await expectRejection(load(matrix, { dtype: "complex64" }), "UNSUPPORTED", "`dtype`");
    await expectRejection(
      load(storedRegion(matrix.store, "int32"), { dtype: "int8" }),
      "INVALID_ARGUMENT",
      "a stored region",
    );
    expect(log.reads).toEqual([]);
  });

  test("holds an arena's block until it ends", async () => {
    using arena = new Arena({ capacity: 2 ** 16 });
    const into = arena.alloc("float32", 4);
    const loading = load(storedMatrix(2, 2).matrix, { into, convert: {} });
    arena.free(into);
    expect(arena.used).toBeGreaterThan(0);
    await expectRejection(loading, "DETACHED", "`into`");
    expect(arena.used).toBe(0);
  });
});

describe("save from a stored source", () => {
  test("transposes 36 MB in long runs on both sides, within `concurrency`", async () => {
    const [source, target] = [storedMatrix(3000, 3000), storedMatrix(3000, 3000)];
    const onProgress = vi.fn();
    await save(source.matrix.transpose(), target.matrix, { concurrency: 3, gapBytes: 0, onProgress });
    expect(target.data.findIndex((value, i) => value !== (i % 3000) * 3000 + Math.floor(i / 3000))).toBe(-1);
    expect(Math.max(source.log.reads.length, target.log.writes.length)).toBeLessThanOrEqual(9000);
    expect([source.log.mostRunning, target.log.mostRunning, target.log.reads.length]).toEqual([3, 3, 0]);
    expect(onProgress).toHaveBeenLastCalledWith(36e6, 36e6);
  });

  test("within one store is refused only if the sides may overlap", async () => {
    const { matrix, data } = storedMatrix(2, 2);
    await expectRejection(save(matrix.transpose(), matrix), "INVALID_ARGUMENT", "apart from `source`");
    await save(matrix.slice(null, 0), matrix.slice(null, 1));
    expect([...data]).toEqual([0, 0, 2, 2]);
  });

  test("needs one shape, and one dtype or `convert`", async () => {
    const { matrix } = storedMatrix(2, 3);
    await expectRejection(
      save(matrix, storedMatrix(3, 2).matrix),
      "SIZE_MISMATCH",
      "`target` must have the shape [2, 3]",
    );
    await expectRejection(save(matrix, storedMatrix(2, 3, Float32Array).matrix), "TYPE_MISMATCH", "use convert");
  });

  test("writes nothing of a block whose read failed", async () => {
    const { matrix, log } = storedMatrix(2, 2);
    const broken = chunkedView({
      dtype: "int32",
      shape: [2, 2],
      chunkShape: [1, 2],
      read: async ([i]) => (i ? null : undefined),
    });
    await expectRejection(save(broken, matrix), "TYPE_MISMATCH", "read([1, 0])");
    expect(log.writes).toEqual([]);
  });

  test.for(["little", "big"])("converts into a process's %s-endian share of a file", async (byteOrder) => {
    const options = {
      shape: [6, 10],
      grid: [1, 2],
      rank: 1,
      distributions: ["block", "cyclic"],
      blockSizes: [null, 2],
    };
    const [share, bytes] = [darray("int16", options), new Uint8Array(120)];
    const target = storedRegion(recordingStore(bytes), share, { byteOrder });
    for (const [bias, source] of [storedMatrix(3, 8).matrix, counting(Float32Array, 24)].entries()) {
      await save(source, target, { convert: { bias }, maxBytes: 6 });
      expect([...new Int16Array(pack(region(bytes, share), { byteOrder }).buffer)]).toEqual(range(24, bias));
    }
    await expectRejection(save(storedMatrix(3, 7).matrix, target, { convert: {} }), "SIZE_MISMATCH", "got 48");
    const records = storedRegion(recordingStore(bytes), struct([{ type: "int16" }, { type: "uint16" }]), { byteOrder });
    await expectRejection(save(new Int32Array(1), records, { convert: {} }), "UNSUPPORTED", "got mixed types");
  });
});

test("a sum of floats does not depend on when the reads end", async () => {
  const values = view(Float64Array.from(range(200), (i) => (-1) ** i * 1.7 ** (i % 83)));
  const sums = [1, 2, 7, 50].map((concurrency) =>
    reduce(recordingChunks(values, [3]).chunks, { op: "add", concurrency }),
  );
  expect(new Set((await Promise.all(sums)).map((sum) => sum.get())).size).toBe(1);
});

test("a histogram with no range counts both of its passes", async () => {
  const { matrix, log } = storedMatrix(4, 4);
  const onProgress = vi.fn();
  await histogram(matrix, { onProgress, maxBytes: 32 });
  expect([log.reads.length, onProgress.mock.calls]).toEqual([4, [32, 64, 96, 128].map((done) => [done, 128])]);
});

test("a gather reads the listed rows in address order, each once, whatever becomes of its list", async () => {
  const { matrix, log } = storedMatrix(100, 2);
  const list = Int32Array.of(90, 3, 4, 90);
  const gathers = [
    gather(matrix, list, { gapBytes: 0 }),
    gather(recordingChunks(view(counting(Int8Array, 100)), [7]).chunks, list),
  ];
  list.fill(0);
  const [rows, elements] = await Promise.all([...gathers, gather(storedMatrix(1, 1).matrix, list)]);
  expect([[...rows.toTypedArray()], [...elements]]).toEqual([
    [180, 181, 6, 7, 8, 9, 180, 181],
    [90, 3, 4, 90],
  ]);
  expect(log.reads).toEqual([
    [24, 16],
    [720, 8],
  ]);
});
