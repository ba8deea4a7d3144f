// Selections of chunks that are decoded already, beside `zarrita.get` on the same chunks. Each makes a new array.
import { viewOf } from "restride";
import { chunkedView, load } from "restride/stored";
import * as zarr from "zarrita";
import type { Comparison } from "./comparison.js";

/** An index, or a start and a stop, or null for all of the axis. */
type Pick = number | [start: number, stop: number] | null;

async function jobsOn(
  dtype: "uint8" | "uint16" | "float32",
  shape: number[],
  chunkShape: number[],
  jobs: [name: string, picks: Pick[], goal: number][],
): Promise<Comparison[]> {
  const array = await zarr.create(zarr.root(), { dtype, shape, chunkShape });
  const decoded = new Map<string, zarr.Chunk<typeof dtype>>();
  const getEmptyChunk = array.getChunk.bind(array);
  array.getChunk = async (index) => {
    const key = index.join();
    const known = decoded.get(key);
    if (known) return known;
    const chunk = await getEmptyChunk(index);
    for (let i = 0; i < chunk.data.length; i++) chunk.data[i] = i + decoded.size;
    decoded.set(key, chunk);
    return chunk;
  };
  const read = async (index: number[]) => viewOf(await array.getChunk(index), { dtype });
  const chunks = chunkedView({ dtype, shape, chunkShape, read, cacheBytes: 2 ** 29 });
  return jobs.map(([name, picks, goal]) => {
    const own = (): Promise<ArrayBufferView> =>
      load(chunks.slice(...picks.map((pick) => (Array.isArray(pick) ? { start: pick[0], stop: pick[1] } : pick)))).then(
        (loaded) => loaded.asTypedArray(),
      );
    const get = (): Promise<ArrayBufferView> =>
      zarr
        .get(
          array,
          picks.map((pick) => (Array.isArray(pick) ? zarr.slice(...pick) : pick)),
        )
        .then((loaded) => (loaded as zarr.Chunk<typeof dtype>).data);
    return { name, own, others: { "zarrita.get": get }, goal };
  });
}

export async function chunks(): Promise<Comparison[]> {
  const middle: Pick = [70, 170];
  const volume = await jobsOn(
    "uint16",
    [256, 512, 512],
    [64, 64, 64],
    [
      ["64³ chunks: a box of 100³", [middle, middle, middle], 2],
      [
        "64³ chunks: a box of 16³",
        [
          [56, 72],
          [56, 72],
          [56, 72],
        ],
        2,
      ],
      ["64³ chunks: a plane on axis 0", [100, null, null], 2],
      ["64³ chunks: a plane on axis 1", [null, 100, null], 2],
      ["64³ chunks: a plane on axis 2", [null, null, 100], 2],
      ["64³ chunks: a row", [100, 100, null], 1],
    ],
  );
  const image = await jobsOn(
    "float32",
    [4096, 4096],
    [256, 256],
    [
      [
        "256² chunks: a box of 1000²",
        [
          [100, 1100],
          [100, 1100],
        ],
        2,
      ],
      ["256² chunks: a row", [100, null], 1],
      ["256² chunks: a row in one chunk", [100, [10, 200]], 1],
    ],
  );
  return [...volume, ...image];
}
