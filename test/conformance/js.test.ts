import { expect, test } from "vitest";
import * as restride from "restride";
import { cleanReport, readCases, SUITE_NAMES } from "./cases.js";
import { runSuite } from "./run.js";

// This takes the built package: in the sources, the test runner makes each use of an import a call, which slows the loops
// several times. The kernels are compiled on first use, and each test file has its own globals.
WebAssembly.Module = function () {
  throw new WebAssembly.CompileError("compiling WebAssembly is not allowed here");
};

test.for(SUITE_NAMES)("%s, where wasm cannot be compiled", { timeout: 300_000 }, async (suite) => {
  expect(restride.backend()).toBe("js");
  expect(await runSuite(restride, suite, readCases(suite))).toEqual(cleanReport(suite));
});
