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
 * A sum of all that a family's module depends on.
 * @param {string} family
 */
function fingerprint(family) {
  const sources = [...withImports(`assembly/${family}/index.ts`)];
  const tools = ["asconfig.json", "scripts/build-wasm.mjs", "node_modules/assemblyscript/package.json"];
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
  // The import section is replaced, which would hide any other import and renumber the functions.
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
 * The arguments of `decode` in src/memory/wasm.ts. This text gzips to three fifths of the size of base64, since equal
 * instructions stay equal text.
 * @param {number[]} bytes
 */
function encode(bytes) {
  /** @type {number[]} */
  const counts = [];
  for (const byte of bytes) counts[byte] = (counts[byte] ?? 0) + 1;
  const alphabet = [...new Set(bytes)].sort((a, b) => counts[b] - counts[a]);
  const digits = bytes.flatMap((byte) => {
    const place = alphabet.indexOf(byte);
    return place < 89 ? [place] : [88 + Math.floor(place / 89), place % 89];
  });
  return [bytes.length, alphabet, Buffer.from(digits.map((digit) => 35 + digit)).toString()];
}

/** The plain and the shared module differ only in their memory's limits, which src/memory/wasm.ts fills in. */
export async function buildWasm() {
  for (const family of readdirSync("assembly").filter((name) => existsSync(`assembly/${name}/index.ts`))) {
    const output = `src/kernels/${family}/wasm.generated.ts`;
    const heading = `// Written by scripts/build-wasm.mjs from sources ${fingerprint(family)}.\n`;
    if (existsSync(output) && readFileSync(output, "utf8").startsWith(heading)) continue;

    const { binary, names } = await compile(family);
    const [start, end] = findImports(binary);
    const bytes = [...binary.subarray(0, start), ...IMPORT, ...new Uint8Array(LIMITS_BYTES), ...binary.subarray(end)];
    const text = `import { type Binary, decode } from "../../memory/wasm.js";
export const ${family.toUpperCase()}_WASM: Binary<${names.join(" | ")}> = {
name: "${family}",
limitsAt: ${start + IMPORT.length},
bytes: () => decode(${JSON.stringify(encode(bytes)).slice(1, -1)}),
};\n`;
    await writeFile(output, heading + text);
  }
}
