// A page pays only for what it imports.
import { readFileSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { BUNDLE_LIMITS, bundled, gzippedBytes } from "../../scripts/bench/bundles.js";
import { WEIGHTS_WASM } from "../../src/kernels/weights/wasm.generated.js";
import { BINARIES } from "../../src/parallel/jobs.js";

const FILES = readdirSync("dist").filter((name) => name.endsWith(".js"));

test.for(Object.keys(BUNDLE_LIMITS))("a bundle of %s keeps to its size", (names) => {
  expect(gzippedBytes(names)).toBeLessThanOrEqual(BUNDLE_LIMITS[names]);
});

test("resize and mix stay out of the bundles that do not name them", () => {
  const kernels = new RegExp(`\\(${WEIGHTS_WASM.bytes().length},["']`);
  const marks = (names: string) => {
    const code = bundled(`export { ${names} } from "restride";`);
    return [kernels.test(code), code.includes("lanczos"), code.includes("antialias"), code.includes("a flat `matrix`")];
  };
  expect(marks("resize, mix")).toEqual([true, true, true, true]);
  expect(marks("view, convert, prepareConvert, convertAll, gather, reduce")).toEqual([false, false, false, false]);
});

test("only histogram and quantile bring their kernels", () => {
  const hasKernels = (names: string) => bundled(`export { ${names} } from "restride";`).includes("countDigits");
  expect(["convert, reduce, minMax", "histogram", "quantile"].map(hasKernels)).toEqual([false, true, true]);
});

test("a bundle of RestrideError holds that class alone", () => {
  expect(gzippedBytes("RestrideError")).toBeLessThan(300);
});

test.for(FILES)("nothing is left of %s when none of its exports is used", (name) => {
  // Its text stands in for the file, so that package.json's "sideEffects" has no say.
  const code = readFileSync(`dist/${name}`, "utf8").replace(/export\s*\{[^}]*\}/, "");
  expect(
    bundled(code, { external: ["./*", "node:*"] })
      .replace(/import\s*(\{[^}]*\}from)?"[^"]+";/g, "")
      .trim(),
  ).toBe("");
});

test("a bundle is ASCII even if its minifier writes other characters as they are", () => {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const entries = Object.keys(exports).filter((path) => exports[path].default);
  const program = entries.map((path) => `export * from "restride${path.slice(1)}";`).join("");
  expect(bundled(program, { charset: "utf8", platform: "node" }).match(/[^\t\n -~]/g)).toBeNull();
});

test("a bundle with the pool holds each wasm module once", () => {
  const code = bundled(`export * from "restride"; export * from "restride/parallel";`);
  // Each module's text comes after its length.
  for (const { name, bytes } of BINARIES)
    expect(code.match(new RegExp(`\\(${bytes().length},["']`, "g")), name).toHaveLength(1);
});
