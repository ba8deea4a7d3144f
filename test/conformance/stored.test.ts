// The cases that NumPy and MPI answered, through a store.
import { test } from "vitest";
import { layoutFromJSON, pack, region, view } from "../../src/index.js";
import { load, save, storedRegion, storedView } from "../../src/stored.js";
import { same, throws } from "./assertions.js";
import { crc, noise } from "./bytes.js";
import { readCases } from "./cases.js";
import { ITEM_SIZE, follow, product } from "./inputs.js";
import { marksOf, plainRanges, recordingStore } from "../stored/stores.js";

/** Saving takes a call for each run. The random tests save selections of all kinds that are smaller. */
const MOST_SAVED_RUNS = 2000;

/** `stored` and `inMemory` describe one selection, over a store and over an array. */
async function check(line: number, { seed, expect }, length: number, stored, inMemory, source) {
  const limits = { gapBytes: [0, 7, 300][seed % 3], maxBytes: [1000, 65536][seed % 2], concurrency: 1 + (seed % 4) };
  const memory = noise(length, seed);
  const store = recordingStore(memory);
  const marks = marksOf(length, inMemory);
  same(`${line}: load`, crc(pack(await load(stored(store, "little"), limits))), expect.packed);
  same(`${line}: reads`, store.log.reads, plainRanges(marks, limits));
  same(`${line}: concurrency`, store.log.mostRunning <= limits.concurrency, true);
  const big = await load(stored(store, "big"), { gapBytes: Infinity, maxBytes: 9999 });
  same(`${line}: load big-endian`, crc(pack(big)), expect.packedBig);

  const writes = plainRanges(marks, { ...limits, gapBytes: 0 });
  if (expect.unpacked === undefined || writes.length > MOST_SAVED_RUNS) return;
  store.log.reads.length = 0;
  const target = stored(store, "little");
  await save(source(noise(target.byteLength, seed + 1), target), target, limits);
  same(`${line}: save`, crc(memory), expect.unpacked);
  same(`${line}: calls of save`, [store.log.reads, store.log.writes], [[], writes]);
}

test("views", async () => {
  for (const [index, given] of readCases("views").entries()) {
    const { dtype, shape, order, steps, expect } = given;
    const length = product(shape) * ITEM_SIZE[dtype];
    const stored = (store, byteOrder?) => follow(storedView(store, { dtype, shape, order, byteOrder }), steps);
    const inMemory = (data) => follow(view(data, { dtype, shape, order }), steps);
    if (expect.error) throws(`${index + 1}: steps`, expect.error, () => stored({ byteLength: length, read() {} }));
    else await check(index + 1, given, length, stored, inMemory, (data) => view(data, { dtype, shape: expect.shape }));
  }
});

test("layouts", async () => {
  for (const [index, given] of readCases("layouts").entries()) {
    const { count, byteOffset } = given;
    const layout = layoutFromJSON(given.layout);
    const stored = (store, byteOrder) => storedRegion(store, layout, { count, byteOffset, byteOrder });
    const inMemory = (data) => region(data, layout, { count, byteOffset });
    await check(index + 1, given, given.bufferLength, stored, inMemory, (data) => data);
  }
});
