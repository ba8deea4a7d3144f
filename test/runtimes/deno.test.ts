import { testConformance } from "./conformance.js";
import { runInProcess } from "./process.js";

testConformance("Deno, with no permissions", { backend: "simd" }, (page, input) =>
  runInProcess("deno", page, { input }),
);
