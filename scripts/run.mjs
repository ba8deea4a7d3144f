// usage: node scripts/run.mjs SCRIPT.ts [ARGUMENT...]
// Runs a TypeScript script on any Node. "restride" is the built package in dist/, as its users get it.
// `process.argv[1]` is the compiled script, which a child process or a worker can run again.
import { readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

/** @type {import("esbuild").Plugin} */
const keepModuleUrls = {
  name: "keep-module-urls",
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
      loader: "ts",
    }));
  },
};

const script = resolve(process.argv[2]);
// Inside this package, which is how Node finds "restride".
const outfile = resolve(import.meta.dirname, `${process.pid}.run.mjs`);
await build({
  entryPoints: [script],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  packages: "external",
  external: ["restride"],
  logOverride: { "ignored-bare-import": "silent" },
  plugins: [keepModuleUrls],
});
process.on("exit", () => rmSync(outfile, { force: true }));

process.argv.splice(1, 2, outfile);
await import(pathToFileURL(outfile).href);
