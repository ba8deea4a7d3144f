// `npm start`: a few whole jobs, each checked against the loop that a user would write, and timed beside it.
import process from "node:process";
import { backend } from "restride";
import { line } from "./bench/format.js";
import { runSuite } from "./bench/suite.js";
import { jobCells } from "./bench/terminal.js";

/** What each job is to a user, and its name in the benchmark. */
const JOBS = {
  "A 1080p image, to a model's input": "normalise RGBA to planes 1080",
  "A 1080p image, turned by 90 degrees": "rotate pixels 1080x1920x4",
  "Ten seconds of stereo, to 16-bit PCM": "stereo to int16",
  "500,000 point records, to columns": "point records to columns",
  "2 million 4-bit weights, to floats": "Q4_0 blocks",
  "The range of 8 million voxels": "range of int16",
};
const EFFORT = { rounds: 10, batchMs: 3 };
const WIDTHS = [38, 12, 9, 8];

console.log(
  `restride, on plain typed arrays and the "${backend()}" backend. Each result is checked against the loop's.\n`,
);
console.log(line(["", "obvious loop", "restride", "speed-up"], WIDTHS));
for (const [title, name] of Object.entries(JOBS))
  await runSuite({ suite: "jobs", filters: [name], effort: EFFORT }, (result) => {
    if (result.failure) process.exitCode = 1;
    console.log(result.failure ? `${title}: FAILED: ${result.failure}` : line([title, ...jobCells(result)], WIDTHS));
  });
console.log(`
The jobs and their loops are in scripts/bench/jobs. \`npm run bench\` times them all, also those that a loop wins,
such as copies of a few bytes. \`npm run playground\` draws layouts over memory.`);
