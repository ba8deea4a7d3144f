// Writes dist/. `--no-types` skips the declarations, and `--no-wasm` reuses the last compiled kernels.
import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { createRequire } from "node:module";
import process from "node:process";
import { build } from "esbuild";

if (!process.argv.includes("--no-wasm")) await (await import("./build-wasm.mjs")).buildWasm();

await rm("dist", { recursive: true, force: true });
// The entry points share chunks, so that they share one set of classes and arenas.
await build({
  entryPoints: ["src/index.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  external: ["node:*"],
});

if (!process.argv.includes("--no-types")) {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc], { stdio: "inherit" });
}
