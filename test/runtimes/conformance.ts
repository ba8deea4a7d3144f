import { expect, test } from "vitest";
import { bySuite, cleanReport, readCases } from "../conformance/cases.js";
import { type Program, skipWithout } from "./programs.js";

const PAGE = new URL("pages/conformance.ts", import.meta.url);

/** Declares a test of every suite against the built package. `run` takes the module to run, and its input. */
export function testConformance(where: string, { needs, backend }: { needs?: Program; backend: string }, run) {
  test(`conformance in ${where}`, { timeout: 600_000 }, async (context) => {
    if (needs) skipWithout(needs, context);
    expect(await run(PAGE, bySuite(readCases))).toEqual({ backend, ...bySuite(cleanReport) });
  });
}
