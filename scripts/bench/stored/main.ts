// `npm run bench:stored [-- --only PATTERN] [--planes N]`: chunks beside zarrita, and a cached file beside hand-written reads.
// The file has planes of 4 MiB, by default enough to pass 4 GiB, and at least 120.
import { open } from "node:fs/promises";
import process from "node:process";
import { parseArgs } from "node:util";
import { fileStore } from "restride/node";
import { chunks } from "./chunks.js";
import { type Comparison, HEADING, compare } from "./comparison.js";
import { selections } from "./selections.js";
import { slabs } from "./slabs.js";
import { withVolume } from "./volume.js";

const { values } = parseArgs({
  options: { only: { type: "string", default: "" }, planes: { type: "string", default: "1088" } },
});

async function compareAll(comparisons: Comparison[]): Promise<void> {
  for (const each of comparisons)
    if (new RegExp(values.only).test(each.name) && !(await compare(each))) process.exitCode = 1;
}

console.log(HEADING);
await compareAll(await chunks());
await withVolume(Number(values.planes), async (path) => {
  const file = await open(path);
  const store = await fileStore(file);
  await compareAll([...selections(file.fd, store), ...slabs(file.fd, store)]);
  await file.close();
});
