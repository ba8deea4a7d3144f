// `npm start [-- FOLDER]`: writes a .npy volume and makes a picture of it. Each step is checked against the loop that a user
// would write, and timed beside it.
import { mkdir, open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { type View, backend, convert, gather, quantile, reduce, resize, view } from "restride";
import { openNpy, writeNpy } from "restride/formats";
import { fileStore } from "restride/node";
import { load } from "restride/stored";
import { type Tolerance, isClose } from "./bench/compare.js";
import { duration, line, speedUp, times } from "./bench/format.js";
import { bestTimes } from "./bench/timing.js";
import type { Numbers } from "./bench/workload.js";
import * as loops from "./demo/loops.js";
import { encodePng } from "./demo/png.js";
import { makePalette, makeScan } from "./demo/sample.js";

const SHAPE = [128, 384, 384];
const CROP = { start: [8, 32, 32], size: [112, 320, 320] };
const FRACTIONS = [0.02, 0.999];
const SIDE = 800;

const EFFORT = { rounds: 8, batchMs: 3 };
const WIDTHS = [46, 9, 9, 8];

/** Prints the times of one step, and returns the library's result. It throws if that is not the loop's. */
async function step<V extends View>(
  title: string,
  library: () => V | Promise<V>,
  loop: () => Numbers,
  tolerance: Tolerance = {},
): Promise<V> {
  const [result, wanted] = [await library(), loop()];
  if (result.elementCount !== wanted.length || !isClose(wanted, result.asTypedArray() as Numbers, tolerance))
    throw new Error(`${title}: restride and the loop disagree`);
  const [loopMs, ms] = await bestTimes([{ run: loop }, { run: library, isAsync: true }], EFFORT);
  console.log(line([title, duration(loopMs), duration(ms), times(speedUp(ms, loopMs))], WIDTHS));
  return result;
}

const folder = process.argv[2] ?? "demo-output";
const [volumePath, picturePath] = [join(folder, "scan.npy"), join(folder, "scan.png")];
await mkdir(folder, { recursive: true });
await writeFile(volumePath, writeNpy(view(makeScan(SHAPE), { shape: SHAPE })));
console.log(`Wrote ${volumePath}, a made-up scan of ${SHAPE.join(" × ")} int16 voxels.`);
console.log(`Each step runs on the "${backend()}" backend, and is checked against a plain loop.\n`);
console.log(line(["", "loop", "restride", "speed-up"], WIDTHS));

const file = await open(volumePath);
const volume = await openNpy(await fileStore(file), { dtype: "int16" });
const headerBytes = (await file.stat()).size - volume.byteLength;
const box = CROP.start.map((start, axis) => ({ start, stop: start + CROP.size[axis] }));
const crop = await step(
  `Crop ${CROP.size.join(" × ")} voxels from the file`,
  () => load(volume.slice(...box)),
  () => loops.readCrop(file.fd, headerBytes, SHAPE, CROP),
);
await file.close();

const percentiles = await step(
  "Summarise: two percentiles, for the contrast",
  () => view(quantile(crop, FRACTIONS)),
  () => loops.percentiles(crop.asTypedArray(), FRACTIONS),
);
const [low, high] = percentiles.asTypedArray();

const projection = await step(
  "Summarise: the brightest voxel along the depth",
  () => reduce(crop, { op: "max", axis: 0 }),
  () => loops.brightest(crop.asTypedArray(), CROP.size[0]),
);

const enlarged = await step(
  `Resize that to ${SIDE} × ${SIDE}`,
  () => resize(projection, [SIDE, SIDE], { dtype: "float32" }),
  () => loops.enlarge(projection.asTypedArray(), CROP.size[1], SIDE),
  { within: 0.01 },
);

const scale = 255 / (high - low);
const levels = await step(
  "Convert it to 256 levels",
  () => convert(enlarged, "uint8", { subtract: low, scale }),
  () => loops.toLevels(enlarged.asTypedArray(), low, scale),
  { slack: 1 },
);

const palette = makePalette();
const pixels = await step(
  "Colour it by a palette",
  () => gather(view(palette, { shape: [256, 4] }), levels),
  () => loops.paint(palette, levels.asTypedArray()),
);

await writeFile(picturePath, encodePng(pixels));
console.log(`
The crop spends most of its time reading, as its loop does.
Open ${picturePath} to see the result. The code is in scripts/demo.ts.
\`npm run bench\` times many more jobs, also those that a loop wins. \`npm run playground\` serves a page to try things in.`);
