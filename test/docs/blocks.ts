// The manual's code, as modules.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PROJECT } from "../runtimes/programs.js";

export const readPage = (page: string) => readFileSync(join(PROJECT, page), "utf8");

/** Each block of JavaScript on a page, with the heading above it. */
export function blocksOf(page: string) {
  return readPage(page)
    .split(/^#+ /m)
    .flatMap((section) =>
      [...section.matchAll(/^```js\n([^]*?)^```/gm)].map(([, code]) => ({ heading: section.split("\n")[0], code })),
    );
}

/** Inside this package, where "restride" is the built one and the other libraries are installed. Git ignores it. */
export function moduleOf(name: string, code: string) {
  const folder = join(PROJECT, "test/docs/written");
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${name.replace(/\W+/g, "-")}.run.mjs`);
  writeFileSync(file, code);
  return pathToFileURL(file);
}
