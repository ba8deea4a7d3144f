// Compiles assembly/ and writes it into src/ as text.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";

const OUTPUT = "src/run/wasm-binary.ts";
const IMPORT_SECTION = 2;
const PREAMBLE_BYTES = 8;
/** Added to each byte, it makes the commonest ones printable. */
const SHIFT = 35;

/** A sum of all that the output depends on. */
function fingerprint() {
  const sources = readdirSync("assembly", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  const tools = ["asconfig.json", "scripts/build-wasm.mjs", "node_modules/assemblyscript/package.json"];
  const hash = createHash("sha256");
  for (const file of [...sources.sort().map((name) => `assembly/${name}`), ...tools])
    hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/** @returns {Promise<Uint8Array>} */
async function compile() {
  const { default: asc } = await import("assemblyscript/asc");
  let binary = new Uint8Array();
  const { error, stderr } = await asc.main(["--config", "asconfig.json", "--outFile", "kernels.wasm"], {
    writeFile(_name, contents) {
      if (typeof contents !== "string") binary = new Uint8Array(contents);
    },
  });
  if (error) throw new Error(`${error.message}\n${stderr.toString()}`);
  // The import section is rewritten below, which would hide any other import and renumber the functions.
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(binary)).map(({ name }) => name);
  if (imports.join() !== "memory") throw new Error(`the kernels may import only their memory: ${imports.join(", ")}`);
  return binary;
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
 * An import section with `env.memory` alone. Its least size is one page: an engine that checks bounds in code, as Deno's
 * does, then need not check each constant offset too.
 * @param {number[]} limits
 */
function memoryImport(limits) {
  const body = [1, 3, ...Buffer.from("env"), 6, ...Buffer.from("memory"), 2, ...limits];
  return Uint8Array.of(IMPORT_SECTION, body.length, ...body);
}

/**
 * One character a byte, which gzip shrinks to two thirds of what it leaves of base64.
 * @param {Uint8Array} bytes
 */
function asText(bytes) {
  return Array.from(bytes, (byte) => String.fromCharCode((byte + SHIFT) & 255)).join("");
}

/** The plain and the shared module differ in their memory import only, so the rest is stored once. */
export async function buildWasm() {
  const heading = `// Written by scripts/build-wasm.mjs from sources ${fingerprint()}.\n`;
  if (existsSync(OUTPUT) && readFileSync(OUTPUT, "utf8").startsWith(heading)) return;

  const binary = await compile();
  const [start, end] = findImports(binary);
  const parts = {
    HEAD: binary.subarray(0, start),
    PLAIN_IMPORT: memoryImport([0, 1]), // any size from one page
    SHARED_IMPORT: memoryImport([3, 1, 0x80, 0x80, 4]), // shared, up to 65,536 pages
    BODY: binary.subarray(end),
  };
  const lines = Object.entries(parts).map(
    ([name, bytes]) => `export const ${name}: string = ${JSON.stringify(asText(bytes))};\n`,
  );
  await mkdir("src/run", { recursive: true });
  await writeFile(OUTPUT, `${heading}export const SHIFT = ${SHIFT};\n${lines.join("")}`);
}
