// Writes the JavaScript kernels' inner loops into src/kernels/.
//
// A loop is quick only if it sees one kind of array and one size of item, and calls nothing. That takes many long loops
// that are nearly alike, so they are spelled out from the templates in this folder.
import { writeFile } from "node:fs/promises";
import { accumulateLoops } from "./accumulate.mjs";
import { bitsLoops } from "./bits.mjs";
import { convertLoops } from "./convert.mjs";
import { copyLoops, indexedLoops } from "./copy.mjs";
import { reduceLoops } from "./reduce.mjs";

/** By the folder of src/kernels/ that gets the loops. */
const GENERATORS = {
  accumulate: accumulateLoops,
  bits: bitsLoops,
  convert: convertLoops,
  "copy/js": copyLoops,
  indexed: indexedLoops,
  reduce: reduceLoops,
};

export async function buildLoops() {
  for (const [folder, generate] of Object.entries(GENERATORS))
    await writeFile(`src/kernels/${folder}/loops.generated.ts`, `// Written by scripts/build/loops/.\n${generate()}`);
}
