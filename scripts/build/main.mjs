// Writes dist/. The kernels are compiled only if they changed, and with `--no-wasm` not even then.
// `--no-types` makes a build for development: it has no declarations and nothing for workerd, and keeps names for profiles.
import { readFile, rm } from "node:fs/promises";
import { basename } from "node:path";
import process from "node:process";
import { bundle } from "./bundle.mjs";
import { buildLoops } from "./loops/index.mjs";
import { buildTypes } from "./types.mjs";
import { buildWasm } from "./wasm.mjs";
import { buildWorker } from "./worker.mjs";
import { buildForWorkerd } from "./workerd.mjs";

const isRelease = !process.argv.includes("--no-types");

/** @type {{ exports: Record<string, string | { default: string }> }} */
const { exports } = JSON.parse(await readFile("package.json", "utf8"));
/** Each `dist/NAME.js` in package.json's exports is built from `src/NAME.ts`. */
const entries = Object.values(exports).flatMap((to) => (typeof to === "string" ? [] : basename(to.default, ".js")));

if (!process.argv.includes("--no-wasm")) await buildWasm();
await buildLoops();
await buildWorker();

await rm("dist", { recursive: true, force: true });
await bundle(entries, { folder: "dist", isMinified: isRelease });
if (isRelease) {
  await buildTypes(entries);
  await buildForWorkerd(entries);
}
