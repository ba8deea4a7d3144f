// Bundles the entry points into a folder.
import { readFile, readdir, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { minifyAsPure } from "./mark-pure.mjs";
import { pointerToTypes } from "./types.mjs";

/**
 * These long generated files go at the start of the output. gzip finds repeats only within 32 KiB, so in the middle they
 * would keep it from matching the code before them with the code after.
 */
const generated = ["sparse/wasm", "convert/wasm", "copy/wasm", "copy/js/loops", "convert/loops"].map(
  (name) => `src/kernels/${name}.generated.ts`,
);

/**
 * @param {string[]} entries Names of files in src/, without the extension.
 * @param {object} options
 * @param {string} options.folder It must hold no other JavaScript.
 * @param {boolean} options.isMinified Whether names are shortened, with source maps and declarations to make up for it.
 * @param {import("esbuild").Plugin[]} [options.plugins]
 * @param {string[]} [options.globals] Files whose exports replace the globals of those names.
 */
export async function bundle(entries, { folder, isMinified, plugins, globals = [] }) {
  // The entry points share one chunk, and so one set of classes and arenas. Node would load many small files slowly.
  await build({
    entryPoints: entries.map((name) => `src/${name}.ts`),
    logOverride: { "ignored-bare-import": "silent" },
    chunkNames: "engine-[hash]",
    inject: [...generated, ...globals],
    // This replaces a constant by its value, also in other modules.
    minifySyntax: true,
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    external: ["node:*", "*.wasm"],
    sourcemap: isMinified && "inline",
    plugins,
  });

  for (const name of (await readdir(folder)).filter((name) => name.endsWith(".js"))) {
    const path = `${folder}/${name}`;
    const entry = entries.find((entry) => name === `${entry}.js`);
    const { code, map } = await minifyAsPure(await readFile(path, "utf8"), {
      format: "esm",
      target: "es2022",
      banner: isMinified && entry ? pointerToTypes(entry) : "",
      minifyWhitespace: true,
      minifySyntax: true,
      minifyIdentifiers: isMinified,
      sourcemap: isMinified,
      // Node prints the whole line on which an uncaught error was thrown, so lines must be short.
      lineLimit: 500,
    });
    await writeFile(path, isMinified ? `${code}//# sourceMappingURL=${name}.map\n` : code);
    if (isMinified) await writeFile(`${path}.map`, map);
  }
}
