// `npm run faults` is too slow for every change, so this notices when an edit leaves a fault with nowhere to go.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FAULTS } from "../../scripts/faults/faults.js";

test.for(FAULTS)("the code for the fault $name occurs once in its file", ({ file, right }) => {
  const source = readFileSync(new URL(`../../${file}`, import.meta.url), "utf8");
  expect(source.split(right).length - 1, `"${right}" in ${file}`).toBe(1);
});
