// What a user's bundler makes of the built package.
import process from "node:process";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";

/** The goals for the gzipped bytes that a page ships for these imports. */
export const BUNDLE_LIMITS: Readonly<Record<string, number>> = {
  "vector, struct": 8000,
  "view, copy": 28_000,
  "view, convert": 36_000,
  "view, toSparse": 36_000,
};

/** The minified bundle of a module in the project's root. */
export function bundled(contents: string, options?: BuildOptions): string {
  const stdin = { contents, resolveDir: process.cwd() };
  return buildSync({ stdin, bundle: true, minify: true, format: "esm", ...options, write: false }).outputFiles[0].text;
}

export function gzippedBytes(names: string): number {
  return gzipSync(bundled(`export { ${names} } from "restride";`)).length;
}
