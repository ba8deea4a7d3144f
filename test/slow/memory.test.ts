import { expect, test } from "vitest";
import { runInProcess } from "../runtimes/process.js";

const MiB = 2 ** 20;
const PROGRAM = new URL("../runtimes/pages/memory.ts", import.meta.url);
const measure = (name: string, count?: number) =>
  runInProcess("node", PROGRAM, { input: { name, count }, flags: ["--expose-gc", "--max-old-space-size=256"] });

test("a million mixed calls leave memory flat", async () => {
  expect(await measure("growth")).toBeLessThan(2 * MiB);
});

test("no cache keeps a user's buffer or list alive", async () => {
  expect(await measure("kept")).toBeLessThan(2 * MiB);
});

test("a layout does not keep alive those that it was copied to", async () => {
  expect(await measure("chainedLayouts", 100_000)).toBeLessThan(4 * MiB);
});

test("300 conversions with scale lists of 200,000 hold no memory afterwards", async () => {
  expect(await measure("scaleLists", 200_000)).toBeLessThan(4 * MiB);
});

test("gathers with ever longer lists leave memory flat", async () => {
  expect(await measure("growingLists", 16_000)).toBeLessThan(96 * MiB);
});

test("a layout of ten million indices takes ten times the memory of one of a million", async () => {
  const [small, large] = [await measure("layout", 1e6), await measure("layout", 1e7)];
  expect(large).toBeGreaterThan(4e7);
  expect(large).toBeLessThan(10.5 * small);
});

test("streams need no memory in proportion to their length", async () => {
  expect(await measure("stream")).toBeLessThan(64 * MiB);
});

test("the percentiles of 100 million floats are found without a copy of them", async () => {
  expect(await measure("quantiles", 1e8)).toBeLessThan(24 * MiB);
});
