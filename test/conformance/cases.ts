// Reads the cases, and says what a run of them must report.
import { readFileSync } from "node:fs";
import { PLACEMENTS } from "./placement.js";
import { SUITES } from "./run.js";

export const SUITE_NAMES = Object.keys(SUITES);

export function readCases(suite: string) {
  const text = readFileSync(new URL(`cases/${SUITES[suite].file}.jsonl`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** What `runSuite` reports when all is well. */
export function cleanReport(suite: string) {
  const attempts = readCases(suite).length * Object.keys(PLACEMENTS).length;
  return { passed: attempts + Object.keys(SUITES[suite].rules).length, failures: [] };
}

/** `{ [suite]: make(suite) }` for every suite. */
export const bySuite = (make) => Object.fromEntries(SUITE_NAMES.map((suite) => [suite, make(suite)]));
