// Writes dist/. `--no-types` skips the declarations, and `--no-wasm` reuses the last compiled kernels.
import { readFile, rm } from "node:fs/promises";
import { basename } from "node:path";
import process from "node:process";
import { build } from "esbuild";
import { buildTypes } from "./build-types.mjs";

/** @type {{ exports: Record<string, string | { default: string }> }} */
const { exports } = JSON.parse(await readFile("package.json", "utf8"));
/** Each `dist/NAME.js` in package.json's exports is built from `src/NAME.ts`. */
const entries = Object.values(exports).flatMap((to) => (typeof to === "string" ? [] : basename(to.default, ".js")));

if (!process.argv.includes("--no-wasm")) await (await import("./build-wasm.mjs")).buildWasm();

await rm("dist", { recursive: true, force: true });
// The entry points share chunks, so that they share one set of classes and arenas.
await build({
  entryPoints: entries.map((name) => `src/${name}.ts`),
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  external: ["node:*"],
  // Names stay, and lines stay short, for the sake of stack traces and profiles.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 120,
});

if (!process.argv.includes("--no-types")) await buildTypes(entries);
