// `npm run bench:stored [-- --only TEXT]`: `load` from a cached file of 4.25 GiB, beside several hand-written reads.
// All fill one array that exists already, since the first touch of a new one would hide the differences.
import { ok } from "node:assert";
import { Buffer } from "node:buffer";
import { open } from "node:fs/promises";
import process from "node:process";
import { parseArgs } from "node:util";
import { struct } from "restride";
import { fileStore } from "restride/node";
import { type Store, type StoredRegion, load, storedRegion, storedView } from "restride/stored";
import { duration, line, times } from "../format.js";
import { bestTimes } from "../timing.js";
import { type Reader, crop, everyNth, middlePlane, outerPlane } from "./by-hand.js";
import { SIDE, withVolume } from "./volume.js";

const PLANES = 1088;
/** The most time that `load` may take, as a multiple of the best hand-written read's. */
const GOAL = 1.3;
const EFFORT = { rounds: 200, batchMs: 1 };
const WIDTHS = [22, 10, 10, 7, 28];

function jobsOf(store: Store): [name: string, source: StoredRegion, readers: Record<string, Reader>][] {
  const volume = storedView(store, { dtype: "float32", shape: [PLANES, SIDE, SIDE] });
  const corner = [1000, 300, 500];
  const record = struct([
    { type: "float64", count: 3 },
    { type: "float32", name: "mass" },
    { type: "float32", count: 9 },
  ]);
  const field = storedRegion(store, record.field("mass"), { count: store.byteLength / record.extent });
  return [
    ["a 64³ crop", volume.slice(...corner.map((start) => ({ start, stop: start + 64 }))), crop(corner, 64)],
    ["a plane on axis 0", volume.slice(1050), outerPlane(1050)],
    ["a plane on axis 1", volume.slice(null, 300), middlePlane(PLANES, 300)],
    ["a plane on axis 2", volume.slice(null, null, 500), everyNth(PLANES, 500, SIDE)],
    ["a field of records", field, everyNth(PLANES, 6, record.extent / 4)],
  ];
}

async function compare(fd: number, name: string, source: StoredRegion, readers: Record<string, Reader>): Promise<void> {
  const into = new Uint8Array(source.byteLength);
  const result = new Int32Array(into.buffer);
  const loaded = Buffer.from(await load(source, { into }));
  for (const [how, read] of Object.entries(readers)) {
    await read(fd, result.fill(-1));
    ok(loaded.equals(into), `${name} differs by ${how}`);
  }
  const runs = [() => load(source, { into }), ...Object.values(readers).map((read) => () => read(fd, result))];
  const timed = runs.map((run) => ({ run, isAsync: true }));
  const [ms, ...byHand] = await bestTimes(timed, EFFORT);
  const best = Math.min(...byHand);
  const cells = [name, duration(ms), duration(best), times(ms / best), Object.keys(readers)[byHand.indexOf(best)]];
  console.log(line(cells, WIDTHS) + (ms > GOAL * best ? `  misses ${GOAL}×` : ""));
  if (ms > GOAL * best) process.exitCode = 1;
}

const { only = "" } = parseArgs({ options: { only: { type: "string" } } }).values;
await withVolume(PLANES, async (path) => {
  const file = await open(path);
  console.log(line(["", "load", "by hand", "time", "the best by hand"], WIDTHS));
  for (const job of jobsOf(await fileStore(file))) if (job[0].includes(only)) await compare(file.fd, ...job);
  await file.close();
});
