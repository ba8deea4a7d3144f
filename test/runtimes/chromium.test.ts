import { expect, test } from "vitest";
import { runInBrowser, STRICT_CSP } from "./browser.js";
import { testConformance } from "./conformance.js";
import { skipWithout } from "./programs.js";

testConformance("Chromium", { needs: "chromium", backend: "simd" }, (page, input) => runInBrowser(page, { input }));

testConformance("Chromium, under a CSP that forbids wasm", { needs: "chromium", backend: "js" }, (page, input) =>
  runInBrowser(page, { input, headers: STRICT_CSP }),
);

test("ImageData and CompressionStream in Chromium", async (context) => {
  skipWithout("chromium", context);
  const result = await runInBrowser(new URL("pages/web.ts", import.meta.url));
  expect(result).toEqual({ shape: [2, 3, 4], lastPixel: [10, 20, 30, 255], unzipped: true });
});
