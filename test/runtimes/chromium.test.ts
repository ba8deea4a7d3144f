import { expect, test } from "vitest";
import { bundled, runInBrowser, STRICT_CSP } from "./browser.js";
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

test("prepared mosaics in an AudioWorklet make no array after the first quantum", async (context) => {
  skipWithout("chromium", context);
  const source = await bundled(
    `import Swap from "./pages/worklet.ts"; registerProcessor("swap", Swap);`,
    import.meta.dirname,
  );
  const quanta = 500;
  const { made, ...rest } = await runInBrowser(new URL("pages/audio.ts", import.meta.url), {
    input: { source, quanta },
  });
  expect(rest).toEqual({ swapped: true, backend: "simd", path: "staged" });
  expect(made[0]).toBeGreaterThan(0);
  expect(made.slice(1)).toEqual(Array(quanta - 1).fill(0));
});
