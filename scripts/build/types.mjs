// Writes the declarations into dist/.
import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import process from "node:process";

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

/** @param {string[]} entries Names of files in src/, without the extension. */
export async function buildTypes(entries) {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc], { stdio: "inherit" });
  // Each entry brings the global types that it needs, so that it compiles whatever `lib` a user's project has.
  for (const entry of entries) {
    const file = `dist/${entry}.d.ts`;
    await writeFile(file, DISPOSABLE + (await readFile(file, "utf8")) + WEB_TYPES);
  }
}
