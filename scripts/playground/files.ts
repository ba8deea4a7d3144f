import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { PROJECT } from "../../test/runtimes/programs.js";
import { manualFiles } from "./manual.js";

const FOLDER = join(PROJECT, "docs/playground");

/** The playground and the manual by path, with the built package bundled in. Any static server can serve these. */
export function playgroundFiles(): Record<string, string | Uint8Array> {
  const alias = { restride: join(PROJECT, "dist/index.js") };
  const { outputFiles } = buildSync({
    entryPoints: [join(FOLDER, "main.ts")],
    bundle: true,
    format: "esm",
    alias,
    write: false,
  });
  const read = (name: string) => readFileSync(join(FOLDER, name));
  return {
    ...manualFiles(),
    "/index.html": read("index.html"),
    "/style.css": read("style.css"),
    "/main.js": outputFiles[0].contents,
  };
}
