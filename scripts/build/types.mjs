// Writes one declaration file for each entry into dist/. What entries share, such as `View`, is declared once in a file
// that they import, since two copies of a class with private members would be two types.
import { execFileSync } from "node:child_process";
import { rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename } from "node:path";
import process from "node:process";

/** Holds a declaration file for each source file, until they are bundled. */
const UNBUNDLED = "dist/unbundled";

const DISPOSABLE = '/// <reference lib="esnext.disposable" />\n';

const WEB_TYPES = `
// Empty, so that they merge with the real ones, and stand in for them in a project without the DOM's types.
declare global {
    interface AbortSignal {}
    interface Blob {}
    interface URL {}
    interface ReadableStream<R = any> {}
    interface WritableStream<W = any> {}
    namespace WebAssembly {
        interface Memory {}
        interface Module {}
    }
}
`;

/**
 * The comment by which Deno finds the types of a module that it loads by URL, where there is no package.json to ask.
 * @param {string} name
 */
export const pointerToTypes = (name) => `// @ts-self-types="./${name}.d.ts"`;

/** @param {string[]} entries Names of files in src/, without the extension. */
export async function buildTypes(entries) {
  // These are slow to load, and a build for development does without them.
  const [{ rollup }, { dts }] = await Promise.all([import("rollup"), import("rollup-plugin-dts")]);
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--outDir", UNBUNDLED], { stdio: "inherit" });

  const bundle = await rollup({
    input: Object.fromEntries(entries.map((name) => [name, `${UNBUNDLED}/${name}.d.ts`])),
    external: /^node:/,
    plugins: [dts()],
  });
  const { output } = await bundle.generate({
    entryFileNames: "[name].d.ts",
    chunkFileNames: "shared-[hash].d.ts",
    minifyInternalExports: false,
  });
  await bundle.close();
  await rm(UNBUNDLED, { recursive: true });

  for (const { fileName, code, isEntry } of output.filter((file) => file.type === "chunk")) {
    // Each entry brings the global types that it needs, so that it compiles whatever `lib` a user's project has.
    await writeFile(`dist/${fileName}`, isEntry ? DISPOSABLE + code + WEB_TYPES : code);
    // Entries import shared declarations by a name that ends in ".js", and Deno fetches exactly that.
    const name = basename(fileName, ".d.ts");
    if (!isEntry) await writeFile(`dist/${name}.js`, `${pointerToTypes(name)}\nexport {};\n`);
  }
}
