// Compiles each folder of assembly/ to a module of its own, and writes that into the same folder of src/kernels/ as text.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { posix } from "node:path";

const IMPORT_SECTION = 2;
const PREAMBLE_BYTES = 8;
/** An import section for `env.memory`, up to the memory's limits. */
const IMPORT = [IMPORT_SECTION, 18, 1, 3, ...Buffer.from("env"), 6, ...Buffer.from("memory"), 2];
const LIMITS_BYTES = 5;

/**
 * Adds a file and all that it imports to `found`.
 * @param {string} file
 * @param {Set<string>} found
 */
function withImports(file, found = new Set()) {
  if (found.has(file)) return found;
  found.add(file);
  for (const [, path] of readFileSync(file, "utf8").matchAll(/from "(\.[^"]+)"/g))
    withImports(posix.join(file, "..", `${path}.ts`), found);
  return found;
}

/**
 * A hash of all that a family's module is compiled from. The module is compiled again when this changes.
 * @param {string} family
 */
function fingerprint(family) {
  const sources = [...withImports(`assembly/${family}/index.ts`)];
  const tools = ["asconfig.json", "scripts/build/wasm.mjs", "node_modules/assemblyscript/package.json"];
  const hash = createHash("sha256");
  for (const file of [...sources.sort(), ...tools]) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/** @param {string} family */
async function compile(family) {
  const { default: asc } = await import("assemblyscript/asc");
  let binary = new Uint8Array();
  const options = [`assembly/${family}/index.ts`, "--config", "asconfig.json", "--outFile", "kernels.wasm"];
  const { error, stderr } = await asc.main(options, {
    writeFile(_name, contents) {
      if (typeof contents !== "string") binary = new Uint8Array(contents);
    },
  });
  if (error) throw new Error(`${error.message}\n${stderr.toString()}`);
  // `buildWasm` replaces the import section by one with the memory alone. Any other import would be lost in that.
  const module = new WebAssembly.Module(binary);
  const imports = WebAssembly.Module.imports(module).map(({ name }) => name);
  if (imports.join() !== "memory") throw new Error(`the kernels may import only their memory: ${imports.join(", ")}`);
  return { binary, names: WebAssembly.Module.exports(module).map(({ name }) => JSON.stringify(name)) };
}

/**
 * Where the import section starts and ends.
 * @param {Uint8Array} binary
 */
function findImports(binary) {
  for (let start = PREAMBLE_BYTES; start < binary.length;) {
    let [at, size, shift] = [start + 1, 0, 0];
    do {
      size |= (binary[at] & 127) << shift;
      shift += 7;
    } while (binary[at++] & 128);
    if (binary[start] === IMPORT_SECTION) return [start, at + size];
    start = at + size;
  }
  throw new Error("the module imports no memory");
}

/**
 * The commonest bytes in the kernels, and the commonest characters in minified JavaScript, both by falling frequency. Each
 * byte is written as the character of the same rank, so that gzip's short codes suit both the wasm and the code around it.
 * Stale lists only compress worse. They must be equally long, and the characters must lie from "#" to "z".
 */
// prettier-ignore
const COMMON_BYTES = [
  32, 253, 0, 1, 65, 11, 106, 33, 34, 2, 4, 12, 3, 10, 16, 5, 14, 15, 13, 17, 18, 107, 8, 9, 6, 127, 64, 20, 7, 23, 116,
  19, 27, 108, 21, 71, 123, 70, 255, 22, 31, 101, 73, 24, 128, 75, 48, 28, 26, 78, 96, 25, 224, 114, 81, 29, 182, 40, 30,
  80, 56, 118, 111, 41, 47, 59, 126, 67, 115, 82, 113, 55, 45, 124, 69, 240, 60, 105, 117, 112, 54, 79, 177, 199, 97,
];
const COMMON_CHARACTERS = ",)e=(tsnr:o.]ia&c?0+d[lp;1huf>$y-2m*<gb4wx6AkI83`M5vOT/SNLUERFCjBzHP_#KJWGZVq9Y7QXD%^";

/**
 * The text that `decode` in src/memory/wasm.ts reads: one character for a common byte, and two for any other. It gzips to
 * half the size of base64, in which the same instruction has three spellings, depending on its offset.
 * @param {number[]} bytes
 */
function encode(bytes) {
  const spelled = (/** @type {number} */ byte) => String.fromCharCode(123 + (byte >> 6), 48 + (byte & 63));
  return bytes.map((byte) => COMMON_CHARACTERS[COMMON_BYTES.indexOf(byte)] ?? spelled(byte)).join("");
}

/** Writes the table by which `decode` turns a character back into a common byte. */
async function writeAlphabet() {
  const characters = Array.from({ length: 88 }, (_, i) => String.fromCharCode(35 + i));
  const bytes = characters.map((character) => COMMON_BYTES[COMMON_CHARACTERS.indexOf(character)] ?? 0);
  const text = `// Written by scripts/build/wasm.mjs.\nexport const ALPHABET = [${bytes.join()}];\n`;
  await writeFile("src/memory/alphabet.generated.ts", text);
}

/** The folders of assembly/ that are compiled. */
export const FAMILIES = readdirSync("assembly").filter((name) => existsSync(`assembly/${name}/index.ts`));

/** The plain and the shared module differ only in their memory's limits, which src/memory/compile.ts fills in. */
export async function buildWasm() {
  await writeAlphabet();
  for (const family of FAMILIES) {
    const output = `src/kernels/${family}/wasm.generated.ts`;
    const heading = `// Written by scripts/build/wasm.mjs from sources ${fingerprint(family)}.\n`;
    if (existsSync(output) && readFileSync(output, "utf8").startsWith(heading)) continue;

    const { binary, names } = await compile(family);
    const [start, end] = findImports(binary);
    const bytes = [...binary.subarray(0, start), ...IMPORT, ...new Uint8Array(LIMITS_BYTES), ...binary.subarray(end)];
    const text = `import { type Binary, decode } from "../../memory/wasm.js";
export const ${family.toUpperCase()}_WASM: Binary<${names.join(" | ")}> = {
name: "${family}",
limitsAt: ${start + IMPORT.length},
bytes: () => decode(${bytes.length}, ${JSON.stringify(encode(bytes))}),
};\n`;
    await writeFile(output, heading + text);
  }
}
