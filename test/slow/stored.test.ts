import { expect, test } from "vitest";
import { runInProcess } from "../runtimes/process.js";
import { withFolder } from "../runtimes/programs.js";

const PROGRAM = new URL("../stored/pages/larger-than-memory.ts", import.meta.url);

test.for([
  { job: "a file of 4 GiB", wanted: [10, 2 ** 30 - 1024 + 7, 2 ** 30 - 3, 3] },
  { job: "4 GiB of chunks", wanted: [String(2 ** 26 * ((31 * 32) / 2)), 1, 31] },
  { job: "a transpose of 2 GiB", wanted: [0, 20_000 * 26_844 - 1, 5 * 26_844 + 2] },
])("work on $job takes under 200 MB", ({ job, wanted }) =>
  withFolder(async (folder) => {
    const { found, peakBytes } = await runInProcess("node", PROGRAM, { input: { job, folder } });
    expect(found).toEqual(wanted);
    expect(peakBytes).toBeLessThan(200e6);
  }),
);
