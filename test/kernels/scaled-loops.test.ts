// The JavaScript loops that convert in one pass, in each of their forms, against the SIMD kernels and plain arithmetic.
import { expect, test } from "vitest";
import { cellCount } from "../../src/nest/axis.js";
import { type Step, forEachCall } from "../../src/nest/steps.js";
import { convert, view } from "../../src/index.js";
import { noise } from "../conformance/bytes.js";
import { onPath, plansOf } from "../executors.js";

const [js, staged] = [onPath("js"), onPath("staged")];
// The kernels are not loaded until a program has moved enough.
convert(noise(2 ** 16, 1), new Float32Array(2 ** 16));

/** More rows than a call takes factors for at once. */
const [ROWS, COLUMNS] = [1100, 3];
const shape = [ROWS, COLUMNS];
const ofRows = (seed: number) => Float64Array.from(noise(ROWS, seed), (x) => (x - 100) / 7);

const FACTORS = [
  {},
  { scale: 0.1 },
  { scale: -1e-42, bias: 0 },
  { scale: 0.1, bias: 0.3 },
  { subtract: 8, scale: 0.1 },
  { subtract: 127.3, scale: 0.1 },
  { subtract: -70000, scale: 0.1, bias: 3 },
  { subtract: 8, scale: ofRows(2), axis: 0 },
  { scale: 0.1, bias: ofRows(3), axis: 0 },
  { subtract: ofRows(4), scale: Float32Array.from(ofRows(5)), bias: ofRows(6), axis: 0 },
];
const SOURCES = [
  "int8",
  "uint8",
  "int16",
  "uint16",
  "int32",
  "float8_e4m3fn",
  "float16",
  "bfloat16",
  "float32",
] as const;

test.for(SOURCES)("%s gives what the SIMD kernels give, in either byte order and at any address", (dtype) => {
  const bytes = noise(4 * ROWS * COLUMNS + 1, 7);
  for (const byteOrder of ["little", "big"] as const)
    for (const Target of [Float32Array, Uint8Array, Int16Array])
      for (const options of FACTORS) {
        const source = view(bytes, { dtype, shape, byteOrder, byteOffset: 1 });
        const [actual, expected] = [js, staged].map((library) => {
          const target = new Target(ROWS * COLUMNS);
          library.convert(source, view(target, { shape }), options);
          return target;
        });
        const wrong = actual.findIndex((x, i) => !Object.is(x, expected[i]));
        expect(wrong, `${byteOrder} to ${Target.name} with ${Object.keys(options).join()}`).toBe(-1);
      }
});

test.for([Uint8Array, Uint16Array])("entries of a table are scaled row by row, in float32", (Indices) => {
  const indices = new Indices(noise(2 * ROWS * COLUMNS, 8).buffer, 0, ROWS * COLUMNS);
  const table = Float32Array.from({ length: 256 ** Indices.BYTES_PER_ELEMENT }, (_, i) => Math.sqrt(i));
  const scale = Float32Array.from(ofRows(9));
  const expected = Float32Array.from(indices, (x, i) => table[x] * scale[Math.floor(i / COLUMNS)]);
  for (const library of [js, staged]) {
    const target = new Float32Array(ROWS * COLUMNS);
    library.convert(view(indices, { shape }), view(target, { shape }), { table, scale, axis: 0 });
    expect(target).toEqual(expected);
  }
});

test("a table is staged once, however many tiles there are", () => {
  const table = Float64Array.from({ length: 65536 }, (_, i) => i / 3);
  const indices = new Uint16Array(noise(2 ** 19, 10).buffer);
  const target = new Float64Array(indices.length);
  const [plan] = plansOf((library) => library.convert(indices, target, { table }), "staged");

  function copiesOfTable(step: Step): number {
    if (step.kind === "call") return Number(step.label.includes(`${table.byteLength}-byte`));
    if (step.kind === "repeat") return step.along.count * copiesOfTable(step.body);
    return step.steps.reduce((sum, each) => sum + copiesOfTable(each.step), 0);
  }
  expect(copiesOfTable(plan)).toBe(1);
  expect(target.every((x, i) => x === table[indices[i]])).toBe(true);
});

test("a broadcast value is converted once, and reaches every place, in either byte order", () => {
  const grey = Int16Array.from({ length: ROWS }, (_, i) => 7 * i - 999);
  const source = view(grey, { shape: [ROWS, 1] }).broadcastTo(shape);
  for (const byteOrder of ["little", "big"] as const) {
    const target = view(new Uint8Array(4 * ROWS * COLUMNS), { dtype: "float32", shape, byteOrder });
    const [plan] = plansOf((library) => library.convert(source, target, { scale: 0.5 }), "js");
    expect(target.toTypedArray()).toEqual(
      Float32Array.from({ length: ROWS * COLUMNS }, (_, i) => grey[Math.floor(i / COLUMNS)] / 2),
    );
    forEachCall(plan, ({ label, loops }) => label.startsWith("conversion") && expect(cellCount(loops)).toBe(ROWS));
  }
});
