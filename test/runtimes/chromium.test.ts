import { runInBrowser, STRICT_CSP } from "./browser.js";
import { testConformance } from "./conformance.js";

testConformance("Chromium", { needs: "chromium", backend: "simd" }, (page, input) => runInBrowser(page, { input }));

testConformance("Chromium, under a CSP that forbids wasm", { needs: "chromium", backend: "js" }, (page, input) =>
  runInBrowser(page, { input, headers: STRICT_CSP }),
);
