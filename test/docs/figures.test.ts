// How `npm run bench:docs` turns times into the manual's tables and chart. The times here are made up, and nothing is timed.
import process from "node:process";
import { expect, test } from "vitest";
import { chartOf } from "../../scripts/bench/docs/chart.js";
import type { Figures } from "../../scripts/bench/docs/figures.js";
import { performanceSections, readmeSections } from "../../scripts/bench/docs/sections.js";
import { BUNDLES, CHARTED, FIRST_CALLS, GROUPS, KERNELS, SMALL_CALL } from "../../scripts/bench/docs/selection.js";
import { selectKernels } from "../../scripts/bench/kernels/index.js";
import { LIBRARY, OBVIOUS, type Result } from "../../scripts/bench/measure.js";
import { withSections } from "../../scripts/bench/page.js";
import { TITLES, titleOf } from "../../scripts/bench/titles.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { PROJECT } from "../runtimes/programs.js";
import { readPage } from "./blocks.js";

const JOBS = GROUPS.flatMap(({ names }) => names);

/** The loop takes `gain` ms. The library takes 1 ms on plain arrays, and half and a quarter of that elsewhere. */
function resultOf(workload: string, gain: number): Result {
  const library = (["plain", "arena", "threads"] as const).map((kind, k) => ({
    contender: LIBRARY,
    kind,
    ms: 2 ** -k,
  }));
  const rows = [{ contender: OBVIOUS, kind: "baseline" as const, ms: gain }, ...library];
  return { workload, bytes: 0, rows: rows.map((row) => ({ ...row, workload })) };
}

/** Node's gains are given by name. Deno's are half of them, and those without wasm a quarter. */
function figuresOf(gains: Record<string, number>): Figures {
  const jobs = (share: number) => Object.entries(gains).map(([name, gain]) => resultOf(name, gain * share));
  const engine = (version: string, share: number) => ({
    version,
    jobs: jobs(share),
    kernels: KERNELS.map((name) => resultOf(name, 6 * share)),
    firstCalls: FIRST_CALLS.map((name) => resultOf(name, 0.4 * share)),
    importMs: { package: 20 * share, bundle: 8 * share },
  });
  return {
    machine: "a machine",
    node: engine("Node 24.1.0", 1),
    deno: engine("Deno 2.1.0", 1 / 2),
    withoutWasm: jobs(1 / 4),
    bundles: Object.fromEntries(Object.keys(BUNDLES).map((imports) => [imports, 30_400])),
  };
}

const FEW = figuresOf({ "range of int16 8000000": 16, "bounding box 1000000": 1.1, [SMALL_CALL]: 0.5 });
const ALL = figuresOf(Object.fromEntries(JOBS.map((name) => [name, 3])));

test("every title, and every name that the manual picks, is a workload's", () => {
  const names = [...JOBS, ...selectKernels([]).map(({ name }) => name)];
  expect([...Object.keys(TITLES), ...KERNELS].filter((name) => !names.includes(name))).toEqual([]);
  expect([...CHARTED, ...FIRST_CALLS, SMALL_CALL].filter((name) => !JOBS.includes(name))).toEqual([]);
});

test("each figure lands in its own row and column", () => {
  const page = withSections(readPage("docs/performance.md"), performanceSections(FEW));
  expect(page).toContain("| Job | Node 24 | Deno 2 | No wasm |");
  expect(page).toContain("| **Reductions** | **4.2×** | **2.1×** | **1.05×** |");
  expect(page).toContain("| Minimum and maximum of 8 million int16 | 16× (1.00 ms) | 8.0× (1.00 ms) | 4.0× |");
  expect(page).toContain("| Gather 20,000 rows of 64 | 6.0× | 12× | 24× | 3.0× | 6.0× | 12× |");
  expect(page).toContain("| Import the package | 20.0 ms | 10.0 ms |");
});

test("the README counts wins and losses, and shows the losses", () => {
  const page = withSections(readPage("README.md"), readmeSections(FEW));
  expect(page).toContain("**2.1× the speed of the loop**");
  expect(page).toContain("It is faster on 1, level on 1 and slower on 1.");
  expect(page).toMatch(/A small call.* \| 0\.50× .*\n.*A first call.* \| 0\.40× .*\n.*No WebAssembly.* \| 0\.52× /);
});

test("a whole run lists every job, and a part of one says that it is a part", () => {
  const { setting, jobs } = performanceSections(ALL);
  expect(setting).toEqual(["Measured on a machine, in Node 24.1.0 and Deno 2.1.0."]);
  expect(JOBS.filter((name) => !jobs[0].includes(`| ${titleOf(name)} | 3.0×`))).toEqual([]);
  expect(performanceSections(FEW).setting[0]).toContain(`only 3 of the ${JOBS.length} jobs`);
});

test("writing a page again leaves nothing of the earlier figures", () => {
  const write = (page: string, figures: Figures) => withSections(page, readmeSections(figures));
  expect(write(write(readPage("README.md"), ALL), FEW)).toBe(write(readPage("README.md"), FEW));
  expect(() => write("# No markers", FEW)).toThrow('no section marked "headline"');
});

test("the chart's bars are as long as the gains' logarithms, and a loss points left", () => {
  const chart = chartOf(FEW);
  const bars = [...chart.matchAll(/<rect x="(\d+)" y="\d+" width="(\d+)"/g)]
    .slice(2)
    .map(([, x, width]) => [+x, +width]);
  const [par, octave] = [bars[0][0], bars[0][1] / 4];
  expect(bars).toEqual([
    [par, 4 * octave],
    [par, 3 * octave],
    [par - octave, octave],
    [par - 2 * octave, 2 * octave],
  ]);
});

test.runIf(parseInt(process.versions.node) < 24)("a Node before 24 is refused", async () => {
  const command = [...COMMANDS.node(), "scripts/run.mjs", "scripts/bench/docs/main.ts"];
  await expect(execute(PROJECT, command)).rejects.toThrow(
    `Node 24 or later, and this is Node ${process.versions.node}`,
  );
});
