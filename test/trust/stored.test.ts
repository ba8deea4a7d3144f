import { expect, test } from "vitest";
import { RestrideError, view } from "../../src/index.js";
import { blobStore, load, ranges, save, storedRegion, storedView } from "../../src/stored.js";
import { recordingStore } from "../stored/stores.js";

const NONSENSE = [undefined, null, NaN, -1, 0.5, 2 ** 32, 2 ** 53, "x", "int8", 1n, {}, [], [0], () => {}];
const OPTIONS = "into gapBytes maxBytes concurrency signal onProgress dtype shape strides count byteOffset byteOrder";

test("arguments that make no sense are refused before any call of the store", async () => {
  const store = recordingStore(new Uint8Array(16));
  const stored = storedView(store, { dtype: "float32", shape: [2, 2] });
  const values = [...NONSENSE, store, stored, new Float32Array(4), view(new Float32Array(4), { shape: [2, 2] })];
  const options = OPTIONS.split(" ").flatMap((key) => values.map((value) => ({ [key]: value })));
  const methods = ["slice", "transpose", "flip", "reshape", "broadcastTo"].map((name) => stored[name].bind(stored));
  const allRanges = (...given) => [...ranges(...given)];
  const calls = [
    ...[blobStore, storedView, storedRegion, allRanges, load, save, ...methods].flatMap((call) =>
      values.flatMap((first) => values.map((second) => () => call(first, second))),
    ),
    ...options.flatMap((given) => [
      () => storedView(store, given),
      () => storedRegion(store, "int8", given),
      () => allRanges(stored, given),
      () => load(stored, given),
      () => save(new Float32Array(4), stored, given),
    ]),
  ];
  let refused = 0;
  for (const call of calls) {
    const before = store.log.reads.length + store.log.writes.length;
    try {
      await call();
    } catch (error) {
      if (!(error instanceof RestrideError)) throw error;
      expect(store.log.reads.length + store.log.writes.length).toBe(before);
      refused++;
    }
  }
  expect(refused / calls.length).toBeGreaterThan(0.8);
});
