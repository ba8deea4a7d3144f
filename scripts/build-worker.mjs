// Bundles the pool's worker and writes it into src/ as a string, so that users' bundlers have no file to find.
import { writeFile } from "node:fs/promises";
import { build } from "esbuild";

/**
 * Workers are sent the compiled kernels, and need no copy of the binary.
 * @type {import("esbuild").Plugin}
 */
const withoutBinary = {
  name: "without-binary",
  setup(bundler) {
    const contents = 'export const HEAD = "", PLAIN_IMPORT = "", SHARED_IMPORT = "", BODY = "", SHIFT = 0;';
    bundler.onLoad({ filter: /wasm-binary\.ts$/ }, () => ({ contents }));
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
  await writeFile("src/parallel/worker-source.ts", `// Written by scripts/build-worker.mjs.\n${line}`);
}
