// The cases that NumPy and MPI answered, through a store.
import { test } from "vitest";
import { layoutFromJSON, pack, region, view } from "../../src/index.js";
import { load, ranges, save, storedRegion, storedView } from "../../src/stored.js";
import { same, throws } from "./assertions.js";
import { crc, noise } from "./bytes.js";
import { readCases } from "./cases.js";
import { ITEM_SIZE, follow, product } from "./inputs.js";
import { marksOf, plainRanges, recordingStore } from "../stored/stores.js";

/** Longer stores are read in few calls, and not compared with the reference, which goes byte by byte. */
const LONGEST_COMPARED = 30_000;
/** Saving takes a call for each run. */
const MOST_SAVED_RUNS = 2000;

/** `stored` and `inMemory` describe one selection, over a store and over an array. */
async function check(line: number, { seed, expect }, length: number, stored, inMemory, source) {
  const marks = length <= LONGEST_COMPARED ? marksOf(length, inMemory) : undefined;
  const gapBytes = marks ? [0, 7, 300][seed % 3] : 300;
  const limits = { gapBytes, maxBytes: [1000, 65536][seed % 2], concurrency: 1 + (seed % 4) };
  const memory = noise(length, seed);
  const store = recordingStore(memory);
  const target = stored(store, "little");
  same(`${line}: load`, crc(pack(await load(target, limits))), expect.packed);
  if (marks) same(`${line}: reads`, store.log.reads, plainRanges(marks, limits));
  same(`${line}: concurrency`, store.log.mostRunning <= limits.concurrency, true);
  const big = await load(stored(store, "big"), { gapBytes: Infinity, maxBytes: 9999 });
  same(`${line}: load big-endian`, crc(pack(big)), expect.packedBig);

  if (expect.unpacked === undefined || hasManyRuns(target)) return;
  store.log.reads.length = 0;
  await save(source(noise(target.byteLength, seed + 1)), target, limits);
  same(`${line}: save`, crc(memory), expect.unpacked);
  same(`${line}: reads of save`, store.log.reads, []);
  if (marks) same(`${line}: writes`, store.log.writes, plainRanges(marks, { ...limits, gapBytes: 0 }));
}

function hasManyRuns(selection) {
  const runs = ranges(selection, { gapBytes: 0 })[Symbol.iterator]();
  for (let count = 0; count < MOST_SAVED_RUNS; count++) if (runs.next().done) return false;
  return true;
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
