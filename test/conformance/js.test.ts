import { expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { cleanReport, readCases, SUITE_NAMES } from "./cases.js";
import { runSuite } from "./run.js";

// The kernels are compiled on first use, and each test file has its own globals.
WebAssembly.Module = function () {
  throw new WebAssembly.CompileError("compiling WebAssembly is not allowed here");
};

test.for(SUITE_NAMES)("%s, where wasm cannot be compiled", { timeout: 300_000 }, async (suite) => {
  expect(restride.backend()).toBe("js");
  expect(await runSuite(restride, suite, readCases(suite))).toEqual(cleanReport(suite));
});
