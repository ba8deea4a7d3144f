// `npm start`: real applications' layouts, and one job of each other kind, each checked against a plain loop.
import process from "node:process";
import { backend } from "restride";
import { line } from "./bench/format.js";
import { LIBRARY, PLAIN_COPY, TUNED, msOf } from "./bench/measure.js";
import { runSuite } from "./bench/suite.js";

const JOBS = [
  "applications",
  "transpose f32 2048",
  "RGBA to f32",
  "small buffers",
  "embedding rows",
  "dense to CSR 4096x4096x10",
];
const WIDTHS = [34, 11, 13, 11, 12, 11];

console.log(`restride, on the "${backend()}" backend. GB/s of output; every result is checked against the loop's.\n`);
console.log(line(["", "plain loop", "plain arrays", "in an arena", "two threads", "plain copy"], WIDTHS));
await runSuite({ filters: JOBS, effort: { rounds: 4, batchMs: 6 } }, (result) => {
  if (result.failure) {
    process.exitCode = 1;
    return console.log(`${result.workload}: FAILED: ${result.failure}`);
  }
  const library = (["plain", "arena", "threads"] as const).map((kind) => msOf(result, LIBRARY, kind));
  const speeds = [msOf(result, TUNED.plain), ...library, msOf(result, PLAIN_COPY)].map((ms) =>
    ms ? (result.bytes / ms / 1e6).toFixed(2) : "",
  );
  console.log(line([result.workload, ...speeds], WIDTHS));
});
console.log("\n`npm run bench` measures more, and more carefully; `npm run playground` draws layouts over memory.");
