import { testConformance } from "../conformance.js";
import { runInProcess } from "../process.js";

testConformance("Bun", { needs: "bun", backend: "simd" }, (page, input) => runInProcess("bun", page, { input }));
