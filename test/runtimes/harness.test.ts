// The other tests here mean something only if results, errors and headers really get through.
import { expect, test } from "vitest";
import { CROSS_ORIGIN_ISOLATED, runInBrowser } from "./browser.js";
import { runInProcess } from "./process.js";
import { skipWithout } from "./programs.js";

const PROBE = new URL("pages/probe.ts", import.meta.url);

test("a page in Chromium gets its headers, and its errors come back", async (context) => {
  skipWithout("chromium", context);
  expect(await runInBrowser(PROBE, { input: {}, headers: CROSS_ORIGIN_ISOLATED })).toEqual({ isolated: true });
  await expect(runInBrowser(PROBE, { input: { fail: true } })).rejects.toThrow("RestrideError: asked to fail");
});

test.for(["node", "deno"] as const)("an error in %s comes back", async (runtime) => {
  await expect(runInProcess(runtime, PROBE, { input: { fail: true } })).rejects.toThrow("asked to fail");
});
