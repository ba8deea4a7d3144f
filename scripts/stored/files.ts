// `npm run bench:stored [-- WORD]`: `load` from a cached file of 4.25 GiB, beside the best of several hand-written reads.
import { deepStrictEqual } from "node:assert";
import { open } from "node:fs/promises";
import process from "node:process";
import { type View, struct } from "restride";
import { fileStore } from "restride/node";
import { load, storedRegion, storedView } from "restride/stored";
import { duration, line, times } from "../bench/format.js";
import { bestTimes } from "../bench/timing.js";
import { crop, everyNth, middlePlane, outerPlane } from "./by-hand.js";
import { SIDE, withVolume } from "./volume.js";

const PLANES = 1088;
/** The most time that `load` may take, as a multiple of the best hand-written read's. */
const GOAL = 1.3;
const EFFORT = { rounds: 25, batchMs: 20 };
const WIDTHS = [22, 10, 10, 7, 28];

const span = (start: number, length: number) => ({ start, stop: start + length });

async function main(path: string): Promise<void> {
  const file = await open(path);
  const store = await fileStore(file);
  const volume = storedView(store, { dtype: "float32", shape: [PLANES, SIDE, SIDE] });
  const record = struct([
    { type: "float64", count: 3 },
    { type: "float32", name: "mass" },
    { type: "float32", count: 9 },
  ]);
  const field = storedRegion(store, record.field("mass"), { count: store.byteLength / record.extent });
  const jobs = [
    ["a 64³ crop", volume.slice(span(1000, 64), span(300, 64), span(500, 64)), crop([1000, 300, 500], 64)],
    ["a plane on axis 0", volume.slice(1050), outerPlane(1050)],
    ["a plane on axis 1", volume.slice(null, 300), middlePlane(PLANES, 300)],
    ["a plane on axis 2", volume.slice(null, null, 500), everyNth(PLANES, 500, SIDE)],
    ["a field of records", field, everyNth(PLANES, 6, record.extent / 4)],
  ] as const;

  console.log(line(["", "load", "by hand", "time", "the best by hand"], WIDTHS));
  for (const [name, source, readers] of jobs) {
    if (!name.includes(process.argv[2] ?? "")) continue;
    const loaded: View | Uint8Array = await load(source);
    for (const read of Object.values(readers)) deepStrictEqual(await read(file.fd), new Int32Array(loaded.buffer));
    const runs = [() => load(source), ...Object.values(readers).map((read) => () => read(file.fd))];
    const [ms, ...byHand] = await bestTimes(
      runs.map((run) => ({ run, isAsync: true })),
      EFFORT,
    );
    const best = Math.min(...byHand);
    const cells = [name, duration(ms), duration(best), times(ms / best), Object.keys(readers)[byHand.indexOf(best)]];
    console.log(line(cells, WIDTHS) + (ms > GOAL * best ? `  misses ${GOAL}×` : ""));
  }
  await file.close();
}
await withVolume(PLANES, main);
