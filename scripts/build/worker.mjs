// Bundles the pool's worker and writes it into src/ as a string, so that users' bundlers have no file to find.
import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

/**
 * Leaves the inlined binaries out of a build that is given compiled modules, as a pool's workers are.
 * @type {import("esbuild").Plugin}
 */
export const withoutBinary = {
  name: "without-binary",
  setup(bundler) {
    bundler.onLoad({ filter: /wasm\.generated\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/^bytes: .*$/m, ""),
      loader: "ts",
    }));
  },
};

export async function buildWorker() {
  const { outputFiles } = await build({
    entryPoints: ["src/parallel/worker.ts"],
    bundle: true,
    format: "iife",
    target: "es2022",
    minify: true,
    plugins: [withoutBinary],
    write: false,
  });
  const line = `export const WORKER_SOURCE: string = ${JSON.stringify(outputFiles[0].text)};\n`;
  await writeFile("src/parallel/worker.generated.ts", `// Written by scripts/build/worker.mjs.\n${line}`);
}
