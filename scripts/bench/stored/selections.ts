// `load` of selections of a cached file, beside hand-written reads. All fill one array that exists already, since the first
// touch of a new one would hide the differences.
import { struct } from "restride";
import { type Store, type StoredRegion, load, storedRegion, storedView } from "restride/stored";
import { type Reader, crop, everyNth, middlePlane, outerPlane, series, thumbnail } from "./by-hand.js";
import type { Comparison } from "./comparison.js";
import { PLANE_BYTES, SIDE } from "./volume.js";

const GOAL = 0.8;

export function selections(fd: number, store: Store): Comparison[] {
  const planes = store.byteLength / PLANE_BYTES;
  const floats = (shape: number[]) => storedView(store, { dtype: "float32", shape, byteOffset: 0 });
  const volume = floats([planes, SIDE, SIDE]);
  const corner = [planes - 88, 300, 500];
  const record = struct([
    { type: "float64", count: 3 },
    { type: "float32", name: "mass" },
    { type: "float32", count: 9 },
  ]);
  const field = storedRegion(store, record.field("mass"), { count: store.byteLength / record.extent });

  function job(name: string, source: StoredRegion, readers: Record<string, Reader>): Comparison {
    const result = new Int32Array(source.byteLength / 4);
    const into = new Uint8Array(result.buffer);
    const others = Object.entries(readers).map(
      ([how, read]) => [how, async () => (await read(fd, result), result)] as const,
    );
    return { name, own: () => load(source, { into }), others: Object.fromEntries(others), goal: GOAL };
  }
  return [
    job("a 64³ crop", volume.slice(...corner.map((start) => ({ start, stop: start + 64 }))), crop(corner, 64)),
    job("a plane on axis 0", volume.slice(planes - 38), outerPlane(planes - 38)),
    job("a plane on axis 1", volume.slice(null, 300), middlePlane(planes, 300)),
    job("a plane on axis 2", volume.slice(null, null, 500), everyNth(planes, 500, SIDE)),
    job("a plane on the last axis of 256³", floats([256, 256, 256]).slice(null, null, 50), everyNth(16, 50, 256)),
    job("a field of records", field, everyNth(planes, 6, record.extent / 4)),
    job("a thumbnail of 1024², step 8", floats([SIDE, SIDE]).slice("::8", "::8"), thumbnail(SIDE, 8)),
    job("a thumbnail of 256², step 8", floats([256, 256]).slice("::8", "::8"), thumbnail(256, 8)),
    job("a series of 120 points", volume.slice(":120", 300, 500), series(120, 300, 500)),
  ];
}
