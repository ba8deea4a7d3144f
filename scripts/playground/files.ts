import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buildSync } from "esbuild";
import { PROJECT } from "../../test/runtimes/programs.js";
import { manualFiles } from "./manual.js";

const FOLDER = join(PROJECT, "docs/playground");

/** The playground and the manual by path, with the built package bundled in. Any static server can serve these. */
export function playgroundFiles(): Record<string, string | Uint8Array> {
  const { outputFiles } = buildSync({
    entryPoints: ["main.ts", "worker.ts"].map((name) => join(FOLDER, name)),
    // This one has no paths, so "restride" is the built package.
    tsconfig: join(PROJECT, "tsconfig.json"),
    bundle: true,
    format: "esm",
    outdir: FOLDER,
    write: false,
  });
  const read = (name: string) => readFileSync(join(FOLDER, name));
  return {
    ...manualFiles(),
    "/index.html": read("index.html"),
    "/style.css": read("style.css"),
    ...Object.fromEntries(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents])),
  };
}
