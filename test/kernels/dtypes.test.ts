// AssemblyScript cannot import the table of dtypes, so assembly/dtypes.ts repeats its codes.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DTYPES } from "../../src/core/dtypes.js";
import { codeOf } from "../../src/kernels/convert/conversion.js";

const REAL_DTYPES = Object.values(DTYPES).filter(({ kind }) => kind !== "complex");

test("the kernels give each type the code that TypeScript gives it", () => {
  const members = readFileSync("assembly/dtypes.ts", "utf8").matchAll(/^ {2}(\w+) = (\d+),$/gm);
  const inKernels = Object.fromEntries(Array.from(members, ([, name, code]) => [name.toLowerCase(), Number(code)]));
  // The kernels spell "float8_e4m3fn" as Float8E4M3.
  const inTable = Object.fromEntries(REAL_DTYPES.map(({ name, code }) => [name.replace(/_|fn$/g, ""), code]));
  expect(inKernels).toEqual({
    ...inTable,
    oddfloat32: codeOf("odd"),
    channel: codeOf("channel"),
    wideint32: codeOf("wideInt32"),
  });
});

test("the low two bits of a real dtype's code are the logarithm of its width", () => {
  for (const { name, code, bytes } of REAL_DTYPES) expect(1 << (code & 3), name).toBe(bytes);
});
