// What the package costs before it has moved anything.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { BUNDLE_LIMITS, gzippedBytes } from "./bundles.js";
import { DIST } from "./runtimes.js";

export interface Footprint {
  /** Importing the main entry and making a first call, in a new process. */
  startMs: number;
  bundles: (readonly [imports: string, gzippedBytes: number])[];
}

const ENTRY = join(DIST, "index.js");
const STARTS = 9;

/** The call is large enough to compile the kernels. */
const FIRST_CALL = `
  const [source, target] = [new Float32Array(128 * 128), new Float32Array(128 * 128)];
  const start = performance.now();
  const { copy, view } = await import(${JSON.stringify(pathToFileURL(ENTRY))});
  copy(view(source, { shape: [128, 128] }).transpose(), target);
  const ms = performance.now() - start;
  process.stdout.write(String(ms));`;

export function measureFootprint(): Footprint {
  const start = () =>
    Number(execFileSync(process.execPath, ["--input-type=module", "--eval", FIRST_CALL], { encoding: "utf8" }));
  const times = Array.from({ length: STARTS }, start).sort((a, b) => a - b);
  const bundles = Object.keys(BUNDLE_LIMITS).map((names) => [names, gzippedBytes(names)] as const);
  return { startMs: times[STARTS >> 1], bundles };
}
