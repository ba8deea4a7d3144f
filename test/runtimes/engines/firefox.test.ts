import { runInBrowser } from "../browser.js";
import { testConformance } from "../conformance.js";

testConformance("Firefox", { needs: "firefox", backend: "simd" }, (page, input) =>
  runInBrowser(page, { input, browser: "firefox" }),
);
