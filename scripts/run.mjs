// usage: node scripts/run.mjs SCRIPT.ts [ARGUMENT...]
// Runs a TypeScript script on any Node. "restride" is the built package in dist/, as its users get it.
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const script = resolve(process.argv[2]);
// Beside the script, so that its packages and `import.meta.url` resolve as they would for the script itself.
const outfile = script.replace(/(\.ts)?$/, `.${process.pid}.run.mjs`);
await build({
  entryPoints: [script],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  packages: "external",
  external: ["restride"],
});
process.on("exit", () => rmSync(outfile, { force: true }));

process.argv.splice(1, 2, outfile);
await import(pathToFileURL(outfile).href);
