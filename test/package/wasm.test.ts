// The kernels run in other modules' memory, so they may own nothing in it and do nothing when they are loaded.
import { describe, expect, test } from "vitest";
import { bytesOfModule } from "../../src/memory/compile.js";
import { BINARIES } from "../../src/parallel/jobs.js";

/** By id, as in the WebAssembly specification. */
const SECTIONS = "custom type import function table memory global export start element code data dataCount".split(" ");
const PREAMBLE_BYTES = 8;

function sectionsOf(binary: Uint8Array) {
  const names = [];
  for (let at = PREAMBLE_BYTES; at < binary.length;) {
    names.push(SECTIONS[binary[at++]]);
    let size = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      size |= (binary[at] & 127) << shift;
      more = binary[at++] > 127;
    }
    at += size;
  }
  return names;
}

const MODULES = BINARIES.flatMap((family) => ["plain", "shared"].map((kind) => ({ family, kind })));

describe.for(MODULES)("the $kind module of $family.name", ({ family, kind }) => {
  const shared = kind === "shared";
  const binary = bytesOfModule(family, shared);
  const module = new WebAssembly.Module(binary);

  test("imports only its memory", () => {
    expect(WebAssembly.Module.imports(module)).toMatchObject([{ module: "env", name: "memory", kind: "memory" }]);
  });

  test("has no data segment, global, table or start function", () => {
    const sections = sectionsOf(binary).filter((name) => name !== "custom");
    expect(sections).toEqual(["type", "import", "function", "export", "code"]);
  });

  test("loads into a memory of one page", () => {
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared });
    const { exports } = new WebAssembly.Instance(module, { env: { memory } });
    expect(new Set(Object.values(exports).map((value) => typeof value))).toEqual(new Set(["function"]));
  });
});
