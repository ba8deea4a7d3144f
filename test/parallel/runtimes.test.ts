import { expect, test } from "vitest";
import { CROSS_ORIGIN_ISOLATED, STRICT_CSP, runInBrowser } from "../runtimes/browser.js";
import { runInProcess } from "../runtimes/process.js";
import { skipWithout } from "../runtimes/programs.js";

const PAGE = new URL("../runtimes/pages/pool.ts", import.meta.url);
const ANSWER = { isRight: true, total: 2 ** 22 - 1 };

test.for(["node", "deno"] as const)("a pool works in %s, and does not keep the process alive", async (runtime) => {
  expect(await runInProcess(runtime, PAGE)).toEqual({ threads: 2, ...ANSWER });
});

test.for([
  { page: "an isolated page", headers: CROSS_ORIGIN_ISOLATED, threads: 2 },
  { page: "a page that is not isolated", headers: {}, threads: 1 },
  { page: "an isolated page that forbids wasm", headers: { ...CROSS_ORIGIN_ISOLATED, ...STRICT_CSP }, threads: 1 },
  {
    page: "an isolated page that forbids workers",
    headers: { ...CROSS_ORIGIN_ISOLATED, "Content-Security-Policy": "worker-src 'none'" },
    threads: 1,
  },
])("a pool works in Chromium, on $page", async ({ headers, threads }, context) => {
  skipWithout("chromium", context);
  expect(await runInBrowser(PAGE, { headers })).toEqual({ threads, ...ANSWER });
});

test("an idle pool does not spin", async () => {
  const program = new URL("../runtimes/pages/idle.ts", import.meta.url);
  expect(await runInProcess("node", program)).toBeLessThan(0.5);
});
