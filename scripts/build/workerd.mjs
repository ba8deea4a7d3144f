// Writes dist/workerd/: the same entries for Cloudflare's workerd, which compiles no bytes but imports .wasm files.
import { mkdir, writeFile } from "node:fs/promises";
import process from "node:process";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";
import { FAMILIES } from "./wasm.mjs";
import { withoutBinary } from "./worker.mjs";

const FOLDER = "dist/workerd";

/**
 * Every module that the main build may compile, with the bytes that it would use.
 * @returns {Promise<{ name: string, plain: Uint8Array, shared: Uint8Array }[]>}
 */
async function readModules() {
  const contents = `
    import { bytesOfModule } from "./src/memory/compile.js";
    import { SIMD_PROBE } from "./src/memory/wasm.js";
    ${FAMILIES.map((family, i) => `import * as family${i} from "./src/kernels/${family}/wasm.generated.js";`).join("")}
    export default [SIMD_PROBE, ...[${FAMILIES.map((_, i) => `family${i}`).join()}].flatMap(Object.values)].map(
      (binary) => ({ name: binary.name, plain: bytesOfModule(binary, false), shared: bytesOfModule(binary, true) }),
    );`;
  const stdin = { contents, resolveDir: process.cwd() };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  return (await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)).default;
}

/**
 * Replaces src/memory/compile.ts by a look-up among imported modules.
 * @param {string[]} names
 * @returns {import("esbuild").Plugin}
 */
function importedModules(names) {
  const contents = `
    ${names.map((name, i) => `import plain${i} from "./${name}.wasm"; import shared${i} from "./${name}.shared.wasm";`).join("")}
    const MODULES = { ${names.map((name, i) => `"${name}": { plain: plain${i}, shared: shared${i} }`).join()} };
    export const compile = ({ name }, shared) => MODULES[name][shared ? "shared" : "plain"];`;
  return {
    name: "imported-modules",
    setup: (bundler) => bundler.onLoad({ filter: /memory[\\/]compile\.ts$/ }, () => ({ contents })),
  };
}

/** @param {string[]} entries Names of files in src/, without the extension. */
export async function buildForWorkerd(entries) {
  const modules = await readModules();
  await mkdir(FOLDER);
  for (const { name, plain, shared } of modules) {
    await writeFile(`${FOLDER}/${name}.wasm`, plain);
    await writeFile(`${FOLDER}/${name}.shared.wasm`, shared);
  }
  // A Worker is always bundled, so its own build minifies it.
  const plugins = [withoutBinary, importedModules(modules.map(({ name }) => name))];
  await bundle(entries, { folder: FOLDER, isMinified: false, plugins, globals: ["scripts/build/weak-ref.mjs"] });
}
