import { afterAll, expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { splittingPool } from "../executors.js";
import { cleanReport, readCases } from "../conformance/cases.js";
import { runSuite } from "../conformance/run.js";
import { POOL_SUITES } from "./suites.js";

const pool = await splittingPool(3);
afterAll(() => pool.close());

test.for(POOL_SUITES)("%s, split over three threads", { timeout: 300_000 }, async (suite) => {
  expect(pool.threads).toBe(3);
  expect(await runSuite(restride, suite, readCases(suite), pool)).toEqual(cleanReport(suite));
});
