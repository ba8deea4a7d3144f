import { expect, test } from "vitest";
import { RestrideError, view } from "../../src/index.js";
import {
  blobStore,
  blocks,
  chunkedView,
  gather,
  histogram,
  load,
  minMax,
  ranges,
  reduce,
  save,
  storedRegion,
  storedView,
} from "../../src/stored.js";
import { recordingChunks } from "../stored/chunks.js";
import { recordingStore } from "../stored/stores.js";

const NONSENSE = [undefined, null, NaN, -1, 0.5, 2 ** 32, 2 ** 53, "x", "int8", 1n, {}, [], [0], () => {}];
const OPTIONS = `into gapBytes maxBytes concurrency signal onProgress dtype shape strides count byteOffset byteOrder convert
  blockBytes axis bins chunkShape fillValue cacheBytes read write`;

test("arguments that make no sense are refused before any call of the store", async () => {
  const store = recordingStore(new Uint8Array(16));
  const stored = storedView(store, { dtype: "float32", shape: [2, 2] });
  const { chunks, log } = recordingChunks(view(new Float32Array(4), { shape: [2, 2] }), [1, 2]);
  const values = [
    ...NONSENSE,
    store,
    stored,
    chunks,
    new Float32Array(4),
    view(new Float32Array(4), { shape: [2, 2] }),
  ];
  const options = OPTIONS.split(/\s+/).flatMap((key) => values.map((value) => ({ [key]: value })));
  const methods = ["slice", "transpose", "flip", "reshape", "broadcastTo"].map((name) => stored[name].bind(stored));
  methods.push(...["slice", "transpose", "flip"].map((name) => chunks[name].bind(chunks)));
  const allRanges = (...given) => [...ranges(...given)];
  const calls = [
    ...[
      blobStore,
      storedView,
      storedRegion,
      allRanges,
      load,
      save,
      chunkedView,
      blocks,
      reduce,
      minMax,
      histogram,
      gather,
      ...methods,
    ].flatMap((call) => values.flatMap((first) => values.map((second) => () => call(first, second)))),
    ...options.flatMap((given) => [
      () => storedView(store, given),
      () => storedRegion(store, "int8", given),
      () => allRanges(stored, given),
      () => chunkedView({ dtype: "int8", shape: [1], chunkShape: [1], read() {}, ...given }),
      ...[stored, chunks].flatMap((array) => [
        () => load(array, given),
        () => save(new Float32Array(4), array, given),
        () => save(array, array === stored ? chunks : stored, given),
        () => blocks(array, given),
        () => reduce(array, { op: "add", ...given }),
        () => histogram(array, given),
        () => gather(array, [1], given),
      ]),
    ]),
  ];
  const callCount = () => store.log.reads.length + store.log.writes.length + log.reads.length + log.writes.length;
  let refused = 0;
  for (const call of calls) {
    const before = callCount();
    try {
      await call();
    } catch (error) {
      if (!(error instanceof RestrideError)) throw error;
      expect(callCount()).toBe(before);
      refused++;
    }
  }
  expect(refused / calls.length).toBeGreaterThan(0.8);
});
