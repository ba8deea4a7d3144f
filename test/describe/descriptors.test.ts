import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { pack, readDescriptor, view, writeDescriptor } from "../../src/index.js";
import { expectRefusal } from "../helpers.js";

const [ADDRESS, DATA_ADDRESS] = [64, 1024];

describe.for(["flang-19", "flang-22", "gfortran-12"])("descriptors from %s", (compiler) => {
  const options = { abi: compiler.replace(/-.*/, ""), pointerBytes: 8 };
  const lines = readFileSync(new URL(`fortran/${compiler}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");

  test.for(lines.map((line) => JSON.parse(line)))("$name", (given) => {
    const memory = Buffer.alloc(2048);
    const length = memory.write(given.descriptor, ADDRESS, "hex");
    memory.write(given.data, DATA_ADDRESS, "hex");
    const { view: array, deallocatable } = readDescriptor(memory, ADDRESS, options);
    expect(deallocatable).toBe(given.deallocatable);
    if (!given.shape) return expect(array).toBeNull();

    const skipped = given.dtype === "opaque" ? 1 : 0;
    expect(array.dtype).toBe(skipped ? "uint8" : given.dtype);
    // gfortran's own `shape` of an empty array may be negative.
    expect(array.shape.slice(skipped)).toEqual(given.shape.map((length) => Math.max(length, 0)));
    // The compilers give an empty axis different lower bounds.
    if (array.byteLength > 0) expect(array.lowerBounds.slice(skipped)).toEqual(given.lowerBounds);
    expect(Buffer.from(pack(array.transpose())).toString("hex").toUpperCase()).toBe(given.elements);

    // Strings and logicals come back as other types, and flang 19 has an older version number.
    if (skipped || array.byteLength === 0 || /logical[248]/.test(given.name) || compiler === "flang-19") return;
    expect(writeDescriptor(memory, 512, array, { ...options, deallocatable })).toBe(length);
    // flang sets its last header byte if an addendum follows, and none is written here.
    const header = (at: number) => memory.toString("hex", at, at + (options.abi === "flang" ? 23 : 24));
    const dimensions = (at: number) => memory.toString("hex", at + 24, at + length);
    expect([header(512), dimensions(512)]).toEqual([header(ADDRESS), dimensions(ADDRESS)]);
  });
});

describe.for(["intel", "gfortran", "flang"].flatMap((abi) => [4, 8].map((pointerBytes) => ({ abi, pointerBytes }))))(
  "$abi with $pointerBytes-byte words",
  (site) => {
    const memory = new WebAssembly.Memory({ initial: 1 });
    const options = { ...site, dtype: "float64" };
    const fields = { dtype: "float64", shape: [3, 2], byteStrides: [-8, 40], byteOffset: 4096, lowerBounds: [-1, 5] };

    test("what is written is read back", () => {
      writeDescriptor(memory, 16, view(memory.buffer, fields), { ...options, deallocatable: true });
      expect(readDescriptor(memory, 16, options)).toMatchObject({ view: fields, deallocatable: true });
      writeDescriptor(memory, 16, null, { ...options, rank: 2 });
      expect(readDescriptor(memory, 16, options)).toEqual({ view: null, deallocatable: false });
    });

    test("an array or a descriptor that leaves the memory is refused", () => {
      writeDescriptor(memory, 16, view(memory.buffer, fields), options);
      expectRefusal(() => readDescriptor(new Uint8Array(memory.buffer, 0, 4100), 16, options), "OUT_OF_BOUNDS", "4144");
      expectRefusal(() => readDescriptor(memory, 65530, options), "OUT_OF_BOUNDS", "65530");
      expectRefusal(
        () => writeDescriptor(memory, 16, view(new Float64Array(2)), options),
        "OUT_OF_BOUNDS",
        "another buffer",
      );
    });
  },
);

test.for(["gfortran", "flang"])("for %s, only a last extent of -1 in a borrowed array is an assumed size", (abi) => {
  const memory = new Int32Array(64);
  const [firstExtent, lastExtent] = [5, 8];
  function shapeWith(word: number, extent: number, deallocatable: boolean) {
    writeDescriptor(memory, 0, view(memory, { shape: [2, 3], order: "F", byteOffset: 128 }), { abi, deallocatable });
    memory[word] = extent;
    return readDescriptor(memory, 0, { abi }).view.shape;
  }
  expect(shapeWith(firstExtent, -1, false)).toEqual([0, 3]);
  expect(shapeWith(lastExtent, -2, false)).toEqual([2, 0]);
  expect(shapeWith(lastExtent, -1, true)).toEqual([2, 0]);
  expectRefusal(() => shapeWith(lastExtent, -1, false), "UNSUPPORTED", "axis 1");
});
