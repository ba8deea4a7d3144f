import { afterAll, describe, expect, test } from "vitest";
import { splittingPool } from "../executors.js";
import { FAMILIES, openFuzzer } from "./fuzz.js";

const pool = await splittingPool(2);
afterAll(() => pool.close());
const fuzz = openFuzzer(pool);

const CASES = { small: 400, medium: 60, large: 3 };

describe.for(Object.keys(FAMILIES))("%s agree with the reference on every path", (family) => {
  test.for(Object.keys(CASES))("%s cases", { timeout: 300_000 }, async (size) => {
    const cases = CASES[size] * (family === "moves" ? 4 : 1);
    expect(await fuzz({ family, size, seed: 1, cases })).toEqual({ cases, runs: 10 * cases });
  });
});
