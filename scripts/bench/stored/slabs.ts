// Work on all of a cached file, beside loops that read it slab by slab and do the same to each slab in memory.
import { read, readSync } from "node:fs";
import { promisify } from "node:util";
import { type View, accumulate, convert, histogram, reduce, view } from "restride";
import * as stored from "restride/stored";
import type { Comparison } from "./comparison.js";
import { SIDE } from "./volume.js";

const GOAL = 1 / 1.3;
const PLANES = 64;
const PLANE = SIDE * SIDE;
const readAsync = promisify(read);

/** `slab` has the elements from number `first` on. */
type SlabWork = (slab: Int32Array, first: number) => void;

/** Each reads the first PLANES planes as int32, in slabs of `sizes` elements. */
function loopsOver(fd: number, sizes: number[]): Record<string, (work: SlabWork) => Promise<void> | void> {
  const loops = sizes.flatMap((size) => {
    const slabs = [new Int32Array(size), new Int32Array(size)];
    function blocking(work: SlabWork): void {
      for (let first = 0; first < PLANES * PLANE; first += size) {
        readSync(fd, slabs[0], 0, 4 * size, 4 * first);
        work(slabs[0], first);
      }
    }
    async function readingAhead(work: SlabWork): Promise<void> {
      const start = (i: number): unknown =>
        i * size < PLANES * PLANE && readAsync(fd, slabs[i % 2], 0, 4 * size, 4 * i * size);
      for (let i = 0, reading = start(0); i * size < PLANES * PLANE; i++) {
        await reading;
        reading = start(i + 1);
        work(slabs[i % 2], i * size);
      }
    }
    return [
      [`${size / 256} KiB, blocking`, blocking],
      [`${size / 256} KiB, one read ahead`, readingAhead],
    ] as const;
  });
  return Object.fromEntries(loops);
}

export function slabs(fd: number, store: stored.Store): Comparison[] {
  const volume = stored.storedView(store, { dtype: "int32", shape: [PLANES, SIDE, SIDE], byteOffset: 0 });
  const loops = Object.entries(loopsOver(fd, [PLANE / 16, PLANE / 4, PLANE]));

  /** Each way by hand starts with `result` full of `start`. */
  function job(
    name: string,
    own: () => Promise<View>,
    result: Int32Array | Float32Array | Float64Array,
    start: number | undefined,
    work: SlabWork,
  ): Comparison {
    const others = loops.map(
      ([how, loop]) =>
        [how, async () => (start === undefined || result.fill(start), await loop(work), result)] as const,
    );
    return { name, own: async () => (await own()).asTypedArray(), others: Object.fromEntries(others), goal: GOAL };
  }
  const [most, plane, rows] = [new Int32Array(1), new Int32Array(PLANE), new Float64Array(PLANES * SIDE)];
  const [floats, counts] = [new Float32Array(PLANES * PLANE), new Float64Array(256)];
  const [scaling, bins] = [{ scale: 0.5, bias: 1 }, { range: [0, PLANES * PLANE] as const }];
  return [
    job(
      "the maximum of 256 MiB",
      () => stored.reduce(volume, { op: "max" }),
      most,
      0,
      (slab) => {
        most[0] = Math.max(most[0], reduce(slab, { op: "max" }).get());
      },
    ),
    job(
      "its projection on axis 0",
      () => stored.reduce(volume, { op: "max", axis: 0, into: plane }),
      plane,
      0,
      (slab, first) => accumulate(slab, plane.subarray(first % PLANE, (first % PLANE) + slab.length), { op: "max" }),
    ),
    job(
      "the means of its rows",
      () => stored.reduce(volume, { op: "mean", axis: 2, into: rows }),
      rows,
      undefined,
      (slab, first) => {
        const into = rows.subarray(first / SIDE, (first + slab.length) / SIDE);
        reduce(view(slab, { shape: [-1, SIDE] }), { op: "mean", axis: 1, into });
      },
    ),
    job(
      "its histogram",
      async () => view((await stored.histogram(volume, bins)).counts),
      counts,
      0,
      (slab) => accumulate(histogram(slab, bins).counts, counts, { op: "add" }),
    ),
    job(
      "a load of it as scaled float32",
      async () => view(await stored.load(volume, { into: floats, convert: scaling })),
      floats,
      undefined,
      (slab, first) => convert(slab, floats.subarray(first, first + slab.length), scaling),
    ),
  ];
}
