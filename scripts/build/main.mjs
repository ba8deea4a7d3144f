// Writes dist/. The kernels are compiled only if they changed, and with `--no-wasm` not even then.
// `--no-types` makes a build for development: it has no declarations, and keeps names for profiles.
import { readFile, readdir, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import process from "node:process";
import { build } from "esbuild";
import { buildLoops } from "./loops/index.mjs";
import { minifyAsPure } from "./mark-pure.mjs";
import { buildTypes } from "./types.mjs";
import { buildWasm } from "./wasm.mjs";
import { buildWorker } from "./worker.mjs";

const isRelease = !process.argv.includes("--no-types");

/** @type {{ exports: Record<string, string | { default: string }> }} */
const { exports } = JSON.parse(await readFile("package.json", "utf8"));
/** Each `dist/NAME.js` in package.json's exports is built from `src/NAME.ts`. */
const entries = Object.values(exports).flatMap((to) => (typeof to === "string" ? [] : basename(to.default, ".js")));

if (!process.argv.includes("--no-wasm")) await buildWasm();
await buildLoops();
await buildWorker();

/**
 * These long generated files go at the start of the output. gzip finds repeats only within 32 KiB, so in the middle they
 * would keep it from matching the code before them with the code after.
 */
const generated = ["sparse/wasm", "convert/wasm", "copy/wasm", "copy/js/loops", "convert/loops"].map(
  (name) => `src/kernels/${name}.generated.ts`,
);

await rm("dist", { recursive: true, force: true });
// The entry points share one chunk, and so one set of classes and arenas. Node would load many small files slowly.
await build({
  entryPoints: entries.map((name) => `src/${name}.ts`),
  logOverride: { "ignored-bare-import": "silent" },
  chunkNames: "engine-[hash]",
  inject: generated,
  // This replaces a constant by its value, also in other modules.
  minifySyntax: true,
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  external: ["node:*"],
  sourcemap: isRelease && "inline",
});

for (const name of await readdir("dist")) {
  const path = `dist/${name}`;
  const { code, map } = await minifyAsPure(await readFile(path, "utf8"), {
    format: "esm",
    target: "es2022",
    minifyWhitespace: true,
    minifySyntax: true,
    minifyIdentifiers: isRelease,
    sourcemap: isRelease,
    // Node prints the whole line on which an uncaught error was thrown, so lines must be short.
    lineLimit: 500,
  });
  await writeFile(path, isRelease ? `${code}//# sourceMappingURL=${name}.map\n` : code);
  if (isRelease) await writeFile(`${path}.map`, map);
}

if (isRelease) await buildTypes(entries);
