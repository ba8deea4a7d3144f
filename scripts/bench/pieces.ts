// `npm run bench:pieces`: what it costs to move a region in pieces, in memory and in time.
import process from "node:process";
import { type Region, type View, cursor, indexedBlock, packStream, region, view } from "restride";
import { duration, figure, line, times } from "./format.js";
import { Random } from "./random.js";
import { FULL_EFFORT, bestTimes, timeCalls } from "./timing.js";

const MiB = 2 ** 20;
const PIECE_BYTES = 64 * 1024;
const WIDTHS = [32, 10, 14, 6];

function floats(...shape: number[]): View {
  return view(new Float32Array(shape.reduce((a, b) => a * b)).fill(1), { shape });
}

// This comes first, since the memory that later work frees would hide what the stream takes.
{
  const source = floats(2 ** 26, 5).slice(null, { stop: 4 });
  const before = process.memoryUsage.rss();
  let bytes = 0;
  let peak = before;
  const sink = new WritableStream({
    write(chunk) {
      if ((bytes += chunk.length) % MiB < chunk.length) peak = Math.max(peak, process.memoryUsage.rss());
    },
  });
  const seconds = (await timeCalls({ run: () => packStream(source).pipeTo(sink), isAsync: true }, 1)) / 1000;
  console.log(
    `Streamed a strided ${bytes / MiB} MiB at ${figure(bytes / seconds / 1e9)} GB/s, with ${figure((peak - before) / MiB)} MiB of extra memory.\n`,
  );
}

const REGIONS: Record<string, () => Region> = {
  "every other float": () => floats(2 ** 22, 2).slice(null, 0),
  "a vertex field": () => floats(2 ** 20, 8).slice(null, { stop: 3 }),
  "a crop of a volume": () => floats(200, 200, 200).slice(null, { stop: 150 }, { stop: 100 }),
  "listed blocks": () =>
    region(
      new Float32Array(2 ** 20 + 2),
      indexedBlock("float32", { blockLength: 3, displacements: new Random(1).indices(2 ** 20, 2 ** 20) }),
    ),
  "a transposed matrix": () => floats(2000, 2000).transpose(),
  "pixels as planes": () => floats(2 ** 20, 4).transpose(),
};

console.log(line(["cursor.read", "whole", "64 KiB pieces", "time"], WIDTHS));
for (const [name, make] of Object.entries(REGIONS)) {
  const source = make();
  const readInto = (into: Uint8Array) => ({
    run() {
      for (const position = cursor(source); position.remaining > 0;) position.read(into);
    },
  });
  const [whole, pieces] = await bestTimes(
    [source.byteLength, PIECE_BYTES].map((bytes) => readInto(new Uint8Array(bytes))),
    FULL_EFFORT,
  );
  console.log(line([name, duration(whole), duration(pieces), times(pieces / whole)], WIDTHS));
}
