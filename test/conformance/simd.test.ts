import { expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { cleanReport, readCases, SUITE_NAMES } from "./cases.js";
import { runSuite } from "./run.js";

test.for(SUITE_NAMES)("%s, with the SIMD kernels", { timeout: 300_000 }, async (suite) => {
  expect(restride.backend()).toBe("simd");
  expect(await runSuite(restride, suite, readCases(suite))).toEqual(cleanReport(suite));
});
