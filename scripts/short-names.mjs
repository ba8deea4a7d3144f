// A minifier keeps every property's name. These are the library's own and are often written, so the build shortens them.
// None may be public, belong to the host or to another library, or be looked up by a string: test/package checks that.
import { transform } from "esbuild";

export const SHORTENED = `
  backing backings checkAttached checkWritable bigEndian lengths workspace addresses lookup inner outer factors least
  most cost wordBytes operand operands scratchAt swap forced kernels reach tableBytes recipe single nest engine hasGaps
  canRun epoch kernel along footprint wholeSource limitsAt isImmediate inPlace present scaling runBytes constantMasks
  stageListed asList scratch wasm tests spread period cells access params weight swaps placement
  loops halves pairs unaligned doubles canLend shareCount loadList piece moveAll longest retired
  compressed selections pitch argument streams planes isOrdered stagesItself batchLength`
  .trim()
  .split(/\s+/);

const LETTERS = "etnsoiarlcuhfpdbymgvxwkABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** For esbuild. The names are fixed, since a pool and its workers send each other objects. */
export const SHORTENING = {
  mangleProps: new RegExp(`^(${SHORTENED.join("|")})$`),
  mangleCache: Object.fromEntries(SHORTENED.map((name, i) => [name, LETTERS[i] ?? `$${LETTERS[i - LETTERS.length]}`])),
};

/**
 * The worker is a string to the bundler, so it is shortened by itself.
 * @param {string} source
 * @returns {import("esbuild").Plugin}
 */
export function withShortWorker(source) {
  return {
    name: "short-worker",
    setup(bundler) {
      bundler.onLoad({ filter: /worker\.generated\.ts$/ }, async () => {
        const { code } = await transform(source, { ...SHORTENING, minify: true, target: "es2022" });
        return { contents: `export const WORKER_SOURCE = ${JSON.stringify(code)};` };
      });
    },
  };
}
