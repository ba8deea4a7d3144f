// What a user's bundler makes of the built package.
import process from "node:process";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";

/**
 * The most gzipped bytes that a page may ship for these imports. Each limit has room to spare: it is there to catch a
 * feature that leaks into a bundle that does not use it.
 */
export const BUNDLE_LIMITS: Readonly<Record<string, number>> = {
  "vector, struct": 9000,
  "view, copy": 32_000,
  "view, prepare": 36_000,
  "view, convert": 44_000,
  "view, prepareConvert": 48_000,
  "view, toSparse": 46_000,
};

/** The minified bundle of a module in the project's root. */
export function bundled(contents: string, options?: BuildOptions): string {
  const stdin = { contents, resolveDir: process.cwd() };
  return buildSync({ stdin, bundle: true, minify: true, format: "esm", ...options, write: false }).outputFiles[0].text;
}

/** The bytes of that bundle, gzipped. */
export const gzippedBundle = (contents: string) => gzipSync(bundled(contents)).length;

export const gzippedBytes = (names: string) => gzippedBundle(`export { ${names} } from "restride";`);
