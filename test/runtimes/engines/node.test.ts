import { testConformance } from "../conformance.js";
import { runInProcess } from "../process.js";

testConformance("Node 24", { needs: "node-24", backend: "simd" }, (page, input) =>
  runInProcess("node-24", page, { input }),
);
