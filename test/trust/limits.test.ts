import { expect, test } from "vitest";
import { runInProcess } from "../runtimes/process.js";

// A limit that was checked too late would run out of heap, or run for hours.
test("each limit refuses in a process with a heap of 256 MiB", async () => {
  const program = new URL("../runtimes/pages/limits.ts", import.meta.url);
  const outcomes = await runInProcess("node", program, { flags: ["--max-old-space-size=256"] });
  expect(outcomes.length).toBeGreaterThan(15);
  expect(outcomes.filter(({ code }) => code !== "LIMIT")).toEqual([]);
});
