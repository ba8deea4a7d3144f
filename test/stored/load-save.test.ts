import { getEventListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { indexedBlock, iovec, pad, resized, stack, struct, vector, view } from "../../src/index.js";
import { blobStore, load, ranges, save, storedRegion, storedView } from "../../src/stored.js";
import { counting, detach, expectRefusal, expectRejection, range } from "../helpers.js";
import { asPairs, recordingStore } from "./stores.js";

const storeOf = (array: ArrayBufferView) => recordingStore(new Uint8Array(array.buffer));
/** Byte i is i modulo 251. */
const endless = (byteLength = Number.MAX_SAFE_INTEGER) => ({
  byteLength,
  read: (byteOffset: number, into: Uint8Array) => into.forEach((_, i) => (into[i] = (byteOffset + i) % 251)),
});

describe("load", () => {
  test("one signal of EDF records", async () => {
    const signal = storedView(storeOf(counting(Int16Array, 15)), { dtype: "int16", shape: [3, 5] }).slice(null, {
      start: -2,
    });
    const loaded = await load(signal);
    expect([loaded.shape, loaded.isContiguous(), ...loaded.toTypedArray()]).toEqual([[3, 2], true, 3, 4, 8, 9, 13, 14]);
  });

  test("a run of the target goes to the store as it is, in address order", async () => {
    const arrays = [];
    const store = { byteLength: 40, read: (byteOffset, into) => void arrays.push([byteOffset, into]) };
    const into = new Uint8Array(12);
    const rows = storedView(store, { shape: [4, 10] }).slice({ step: -1 }, { stop: 3 });
    expect(await load(rows, { into, gapBytes: 0 })).toBe(into);
    expect(arrays.map(([from, array]) => [from, array.buffer === into.buffer, array.byteOffset])).toEqual(
      range(4).map((row) => [10 * row, true, 9 - 3 * row]),
    );
  });

  test("offsets reach 2^53 - 1", async () => {
    const last = Number.MAX_SAFE_INTEGER - 1;
    const corners = storedView(endless(), { shape: [2, 2], byteStrides: [-(2 ** 52), -3], byteOffset: last });
    const wanted = [last, last - 3, last - 2 ** 52, last - 2 ** 52 - 3].map((at) => at % 251);
    expect([...(await load(corners)).toTypedArray()]).toEqual(wanted);
    const listed = indexedBlock("uint8", { displacements: [last, 7, 2 ** 32 + 1, 9, 2 ** 40] });
    expect([...(await load(storedRegion(endless(), listed)))]).toEqual(
      [last, 7, 2 ** 32 + 1, 9, 2 ** 40].map((at) => at % 251),
    );
  });

  test("an empty selection makes no call", async () => {
    const store = storeOf(new Uint8Array(8));
    const none = storedView(store, { shape: [2, 4] }).slice({ start: 2 });
    expect((await load(none)).shape).toEqual([0, 4]);
    await save(new Uint8Array(0), none);
    await save(iovec([]), storedRegion(store, "int32", { count: 0 }));
    expect([[...ranges(none)], store.log.reads, store.log.writes]).toEqual([[], [], []]);
  });

  test("it holds a buffer for each running call, of at most maxBytes", async () => {
    const buffers = new Set<ArrayBufferLike>();
    const store = { byteLength: 1e6, read: async (_, into) => void buffers.add(into.buffer) };
    await load(storedView(store).slice({ step: 2 }), { maxBytes: 1000, concurrency: 3 });
    expect([...buffers].map(({ byteLength }) => byteLength)).toEqual([999, 999, 999]);
  });

  test("progress counts the store's bytes", async () => {
    const seen = [];
    const onProgress = (...counts) => seen.push(counts);
    const odd = storedView(storeOf(new Uint8Array(10))).slice({ step: 2 });
    await load(odd, { maxBytes: 5, concurrency: 1, onProgress });
    await save(new Uint8Array(2), odd.slice({ stop: 2 }), { onProgress });
    expect(seen.join(" ")).toBe("5,8 8,8 1,2 2,2");
  });

  test("pixels go to planes by a few moves, however many they are", async () => {
    const count = 3_000_000;
    const planes = range(3).map(() => new Uint8Array(count));
    const into = stack(
      planes.map((plane) => view(plane)),
      { axis: -1 },
    );
    const rgb = storedRegion(
      storeOf(new Uint32Array(count).fill(0x04030201)),
      vector("uint8", { count, blockLength: 3, stride: 4 }),
    );
    expect(await load(rgb, { into })).toBe(into);
    expect(planes.map((plane, i) => plane.every((value) => value === i + 1))).toEqual([true, true, true]);
  });

  test("a padded array is saved, and cannot be loaded into", async () => {
    const memory = new Uint8Array(12);
    const stored = storedView(storeOf(memory), { shape: [3, 4] });
    const padded = pad(view(Uint8Array.of(1, 2), { shape: [1, 2] }), 1, { value: 9 });
    await save(padded, stored);
    expect(memory.join("")).toBe("999991299999");
    await expectRejection(load(stored, { into: padded }), "INVALID_ARGUMENT", "`into` must be writable");
  });

  test("8-bit floats", async () => {
    const loaded = await load(storedView(storeOf(Uint8Array.of(0x38, 0xc0)), { dtype: "float8_e4m3fn" }).flip());
    expect([loaded.get(0), loaded.get(1)]).toEqual([-2, 1]);
  });

  test("a Blob", async () => {
    const store = blobStore(new Blob([counting(Int32Array, 7), counting(Int32Array, 5)]));
    const column = await load(storedView(store, { dtype: "int32", shape: [4, 3] }).slice(null, 1));
    expect([...column.toTypedArray()]).toEqual([1, 4, 0, 3]);
    await expectRejection(
      store.read(47, new Uint8Array(2), {}),
      "OUT_OF_BOUNDS",
      "reaches byte 49, but the store has 48",
    );
  });
});

describe("ranges", () => {
  test("limits come from the call, then from the store", () => {
    const pairs = storedView({ ...endless(12), limits: { gapBytes: 2, maxBytes: 8 } }, { shape: [3, 4] }).slice(null, {
      stop: 2,
    });
    expect(asPairs(ranges(pairs)).join(" ")).toBe("0,6 8,2");
    expect(asPairs(ranges(pairs, { maxBytes: 9 })).join(" ")).toBe("0,9 9,1");
    const apart = ranges(pairs, { gapBytes: 1 });
    expect([asPairs(apart).join(" "), asPairs(apart).join(" ")]).toEqual(["0,2 4,2 8,2", "0,2 4,2 8,2"]);
  });

  const HUGE = 2 ** 40;
  const whole = storedView(endless(HUGE));
  const columns = indexedBlock(resized(vector("uint8", { count: HUGE / 16, stride: 16 }), { extent: 1 }), {
    displacements: [15, 0, 1, 4, 9],
  });
  const fields = struct([{ type: "int32" }, { type: "int16", byteOffset: HUGE / 3 - ((HUGE / 3) % 4) }]);
  test.for([
    ["every third byte", whole.slice({ step: -3 })],
    ["a transposed volume", whole.reshape([2 ** 10, 2 ** 20, 2 ** 10]).transpose(2, 0, 1)],
    ["a broadcast", whole.broadcastTo([2 ** 12, HUGE])],
    ["sliding windows", storedView(endless(HUGE), { shape: [2 ** 25 - 2 ** 11, 2 ** 26], strides: [2 ** 15 - 1, 1] })],
    ["sliding windows with gaps", storedView(endless(HUGE), { shape: [2 ** 38, 2 ** 14], strides: [3, 3] })],
    ["listed columns", storedRegion(endless(HUGE), columns)],
    ["a struct of arrays", storedRegion(endless(HUGE), resized(fields, { extent: 4 }), { count: HUGE / 8 })],
  ])("%s over a terabyte costs by its ranges", ([, source]) => {
    const count = [...ranges(source, { gapBytes: 8, maxBytes: 2 ** 30 })].length;
    expect(count).toBeGreaterThan(700);
    expect(count).toBeLessThan(1030);
  });

  test("it is lazy", () => {
    const [first, second] = ranges(storedView(endless()).slice({ step: 2 }), { gapBytes: 0 });
    expect(asPairs([first, second]).join(" ")).toBe("0,1 2,1");
  });
});

describe.for(["load", "save"])("stopping %s", (verb) => {
  /** Its calls end some time after an abort. The call at `failAt` throws `reason`. */
  function start(options, failAt?: number, reason?: unknown) {
    const seen = { calls: 0, running: 0 };
    async function call(byteOffset: number, _bytes, { signal }) {
      seen.calls++;
      if (byteOffset === failAt) throw reason;
      if (byteOffset === 0) return;
      seen.running++;
      await setTimeout(60_000, undefined, { signal }).finally(() => setTimeout(5).then(() => seen.running--));
    }
    const all = storedView({ byteLength: 100, read: call, write: call });
    const limits = { maxBytes: 1, concurrency: 4, ...options };
    return { seen, done: verb === "load" ? load(all, limits) : save(new Uint8Array(100), all, limits) };
  }

  test("a store's failure is passed on as it is, once the other calls have ended", async () => {
    const { seen, done } = start({}, 4, "broken");
    await expect(done).rejects.toBe("broken");
    expect(seen).toEqual({ calls: 5, running: 0 });
  });

  test("an abort", async () => {
    const controller = new AbortController();
    const { seen, done } = start({ signal: controller.signal });
    await setTimeout(1);
    controller.abort("enough");
    await expect(done).rejects.toBe("enough");
    expect([seen, getEventListeners(controller.signal, "abort")]).toEqual([{ calls: 5, running: 0 }, []]);
  });

  test("an abort before the start", async () => {
    const { seen, done } = start({ signal: AbortSignal.abort("never") });
    await expect(done).rejects.toBe("never");
    expect(seen.calls).toBe(0);
  });

  test("a failure of onProgress", async () => {
    const { seen, done } = start({ onProgress: () => JSON.parse("{") });
    await expect(done).rejects.toThrow(SyntaxError);
    expect(seen).toEqual({ calls: 4, running: 0 });
  });

  test.for([1, 2])("an array that is lost meanwhile, with a step of %d", async (step) => {
    const array = new Uint8Array(20);
    const call = async () => void (array.length > 0 && detach(array));
    const stored = storedView({ byteLength: 20 / step, read: call, write: call });
    const [region, limits] = [view(array).slice({ step }), { maxBytes: 4, concurrency: 1 }];
    await expectRejection(
      verb === "load" ? load(stored, { ...limits, into: region }) : save(region, stored, limits),
      "DETACHED",
      verb === "load" ? "load: `into`" : "save: `source`",
    );
  });
});

test("a store that works at once can be stopped from onProgress", async () => {
  const controller = new AbortController();
  const seen = [];
  const onProgress = (done: number) => seen.push(done) === 2 && controller.abort("enough");
  await expect(load(storedView(endless(9)), { maxBytes: 1, onProgress, signal: controller.signal })).rejects.toBe(
    "enough",
  );
  expect(seen).toEqual([1, 2]);
});

describe("refusals", () => {
  const store = storeOf(new Uint8Array(24));
  const matrix = storedView(store, { dtype: "float32", shape: [2, 3] });
  const floats = (...shape: number[]) => view(new Float32Array(6), { shape });

  test.for([
    [
      () => storedView(Promise.resolve(store)),
      "INVALID_ARGUMENT",
      "storedView: `store` must be an object with `byteLength` and `read`, got a Promise",
    ],
    [() => storedView({ ...store, byteLength: -1 }), "INVALID_ARGUMENT", "`store.byteLength`"],
    [() => storedView(store, { lowerBounds: [1] }), "INVALID_ARGUMENT", "unknown key"],
    [() => storedView(store, { shape: [5] }), "SIZE_MISMATCH", "but `store` has 24"],
    [() => storedView(store, { shape: [5], byteOffset: 20 }), "OUT_OF_BOUNDS", "reaches byte 25, but `store` has 24"],
    [() => storedRegion(store, "int32", { count: 7 }), "OUT_OF_BOUNDS", "storedRegion: `layout` with count 7"],
    [() => storedRegion(store, "int32", { byteOrder: "BE" }), "INVALID_ARGUMENT", "`byteOrder`"],
    [() => matrix.slice(2), "OUT_OF_BOUNDS", "StoredView.slice: "],
    [() => matrix.transpose().reshape([6]), "INVALID_ARGUMENT", "StoredView.reshape: "],
    [() => ranges(floats(6)), "INVALID_ARGUMENT", "ranges: `source` must be a stored view or region"],
    [() => ranges(matrix, { maxBytes: 0 }), "INVALID_ARGUMENT", "`maxBytes` must be an integer of at least 1, got 0"],
    [() => ranges(storedView({ ...store, limits: { gapBytes: -1 } })), "INVALID_ARGUMENT", "`store.limits.gapBytes`"],
    [() => blobStore(new Uint8Array(1)), "INVALID_ARGUMENT", "blobStore: `blob` must be a Blob or a File"],
  ])("%s", ([call, code, message]) => expectRefusal(call, code, message));

  test.for([
    [() => load(store), "INVALID_ARGUMENT", "load: `source`"],
    [() => load(matrix, { concurrency: 0 }), "INVALID_ARGUMENT", "`concurrency`"],
    [() => load(matrix, { signal: { throwIfAborted() {} } }), "INVALID_ARGUMENT", "`signal`"],
    [() => blobStore(new Blob(["a"])).read(0, new Uint8Array(1), { signal: {} }), "INVALID_ARGUMENT", "`signal`"],
    [() => load(matrix, { signal: new AbortController() }), "INVALID_ARGUMENT", "`signal`"],
    [() => load(matrix, { onProgress: 1 }), "INVALID_ARGUMENT", "`onProgress`"],
    [() => load(matrix, { into: null }), "INVALID_ARGUMENT", "`into`"],
    [() => load(matrix, { into: floats(3, 2) }), "SIZE_MISMATCH", "`into` must have the shape [2, 3], got [3, 2]"],
    [() => load(matrix, { into: new Float32Array(7) }), "SIZE_MISMATCH", "`into` must have the source's 24 bytes"],
    [() => load(matrix, { into: new Int32Array(6) }), "TYPE_MISMATCH", "`into` holds int32"],
    [() => load(matrix, { into: floats(2, 3).slice(0).broadcastTo([2, 3]) }), "INVALID_ARGUMENT", "broadcast"],
    [() => load(storedView(endless(2 ** 33))), "LIMIT", "4 GiB"],
    [() => save(floats(2, 3), matrix, { into: 1 }), "INVALID_ARGUMENT", "unknown key"],
    [() => save(floats(6), matrix), "SIZE_MISMATCH", "`target` must have the shape [6]"],
    [() => save(floats(2, 3), matrix.slice(0).broadcastTo([2, 3])), "INVALID_ARGUMENT", "broadcast"],
    [() => save(new Uint8Array(4), storedRegion(store, "int32", { byteOrder: "big" })), "TYPE_MISMATCH", "big-endian"],
    [() => save(new Uint8Array(1), storedView(endless(1))), "UNSUPPORTED", "`write`"],
  ])("%s", async ([call, code, message]) => {
    await expectRejection(call(), code, message);
    expect([store.log.reads, store.log.writes]).toEqual([[], []]);
  });

  test("a store that transfers the array it is given", async () => {
    const taking = storedView({ byteLength: 9, read: (_, into) => detach(into) });
    await expectRejection(load(taking.slice({ step: 2 })), "DETACHED", "`store` must not transfer");
  });
});

test.for(["little", "big"])(
  "an iovec may hold mosaics whose parts take turns, from a %s-endian store",
  async (byteOrder) => {
    const stored = counting(Uint8Array, 24);
    const selection = storedView(recordingStore(stored), { dtype: "uint16", shape: [3, 4], byteOrder }).transpose();
    const wanted = (await load(selection)).toTypedArray();
    const [head, a, b, c, d] = [1, 3, 3, 2, 2].map((length) => new Uint16Array(length));
    const tail = new Uint16Array(1);
    const list = iovec([head, stack([a, b], { axis: 1 }), iovec([stack([c, d], { axis: 1 }), tail])]);
    await load(selection, { into: list, maxBytes: 5 });
    expect([head[0], a[0], b[0], a[1], b[1], a[2], b[2], c[0], d[0], c[1], d[1], tail[0]]).toEqual([...wanted]);
    stored.fill(0);
    await save(list, selection);
    expect([...stored]).toEqual(range(24));

    const alone = storedView(recordingStore(stored), { dtype: "uint16", shape: [4], byteOffset: 0, byteOrder });
    await save(iovec([stack([c, d], { axis: 1 })]), alone);
    expect([...(await load(alone)).toTypedArray()]).toEqual([c[0], d[0], c[1], d[1]]);
  },
);
