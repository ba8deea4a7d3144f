// `npm run bench:limits [-- --only TEXT]`: the measurements behind each store's default limits.
import { open } from "node:fs/promises";
import { parseArgs } from "node:util";
import { fileStore } from "restride/node";
import { runInBrowser } from "../../../test/runtimes/browser.js";
import { runInProcess } from "../../../test/runtimes/process.js";
import { withSlowServer } from "./slow-server.js";
import { varyLimits } from "./vary-limits.js";
import { withVolume } from "./volume.js";

const PAGE = new URL("vary-limits.ts", import.meta.url);
const FILE = { gapsKiB: [2, 4, 8, 16, 32, 64], rows: 4000, scanMiB: 256, rounds: 15 };
const BLOB = { gapsKiB: [16, 64, 128, 256, 512, 1024], rows: 128, scanMiB: 128, rounds: 3 };
const HTTP = { gapsKiB: [16, 32, 64, 128, 256, 512], rows: 48, scanMiB: 16, rounds: 1 };
const FAST_HTTP = { gapsKiB: [64, 128, 256, 512, 1024], rows: 48, scanMiB: 64, rounds: 2 };

async function measureFile(path: string): Promise<unknown> {
  const file = await open(path);
  return varyLimits(await fileStore(file), FILE).finally(() => file.close());
}

const STORES = {
  "a cached file, in Node": () => withVolume(64, measureFile),
  "a picked file, in Chromium": () => withVolume(64, (pick) => runInBrowser(PAGE, { input: BLOB, pick })),
  "HTTP at 100 Mbit/s, in Node": () =>
    withSlowServer(100, (url) => runInProcess("node", PAGE, { input: { ...HTTP, url } })),
  "HTTP at 1000 Mbit/s, in Node": () =>
    withSlowServer(1000, (url) => runInProcess("node", PAGE, { input: { ...FAST_HTTP, url } })),
  "HTTP at 1000 Mbit/s, in Chromium": () =>
    withSlowServer(1000, (url) => runInBrowser(PAGE, { input: { ...FAST_HTTP, url } })),
};

const { only = "" } = parseArgs({ options: { only: { type: "string" } } }).values;
for (const [name, measure] of Object.entries(STORES))
  if (name.includes(only)) console.log([name, ...((await measure()) as string[])].join("\n  "));
