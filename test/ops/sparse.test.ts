import { expect, test } from "vitest";
import { Arena, countNonzeros, toDense, toSparse, view } from "../../src/index.js";
import { sameBytes } from "../fuzz/compare.js";
import { Random } from "../fuzz/random.js";
import { expectRefusal, range } from "../helpers.js";

const CSR = { format: "csr", shape: [3, 4], indptr: [0, 2, 2, 3], indices: [3, 0, 1], data: Int16Array.of(1, 2, 3) };
const COO = { format: "coo", shape: [3, 4], row: [0, 0, 2], col: [3, 0, 1], data: CSR.data };

test.for([
  [{ ...CSR, indptr: [0, 2, 1, 3] }, "INVALID_ARGUMENT", /indptr\[2\]` .* 2 before it, got 1/],
  [{ ...CSR, indptr: [1, 2, 2, 3] }, "INVALID_ARGUMENT", /indptr\[0\]`/],
  [{ ...CSR, indptr: BigInt64Array.of(0n, 2n, 2n, 2n ** 32n + 3n) }, "SIZE_MISMATCH", /indptr\[3\]` must be 3/],
  [{ ...CSR, indptr: [0, 3] }, "SIZE_MISMATCH", /indptr` must have 4 entries, got 2/],
  [{ ...CSR, indices: Int32Array.of(3, 4, 1) }, "OUT_OF_BOUNDS", /indices\[1\]` must lie from 0 to 3, got 4/],
  [{ ...CSR, indices: Float32Array.of(3, 0.5, 1) }, "INVALID_ARGUMENT", /indices\[1\]` must be an integer/],
  [{ ...CSR, data: new Int16Array(2) }, "SIZE_MISMATCH", /data` must have 3 entries/],
  [{ ...CSR, dtype: "float32" }, "TYPE_MISMATCH", /data` must be an array for float32/],
  [{ ...COO, indexBase: 1 }, "OUT_OF_BOUNDS", /row\[0\]` must lie from 1 to 3, got 0/],
  [{ ...COO, col: BigInt64Array.of(3n, 2n ** 32n, 1n) }, "OUT_OF_BOUNDS", /col\[1\]`/],
])("bad input %# names its position, and nothing is written", ([matrix, code, message]) => {
  const dense = new Int16Array(12).fill(9);
  expectRefusal(
    () => toDense(matrix, { into: matrix.dtype ? undefined : view(dense, { shape: [3, 4] }) }),
    code,
    message,
  );
  expectRefusal(() => toSparse(matrix, { format: "csc" }), code, message);
  expect([...dense]).toEqual(Array(12).fill(9));
});

test("an `into` that is too short says how much is needed, and an earlier result serves as one", () => {
  const dense = toDense(CSR);
  const first = toSparse(dense);
  expectRefusal(
    () => toSparse(dense, { into: { ...first, data: new Int16Array(2) } }),
    "SIZE_MISMATCH",
    "`into.data` needs 3",
  );
  expectRefusal(() => toSparse(dense, { into: first, indexType: "int64" }), "TYPE_MISMATCH", "`into.indptr`");
  dense.set([2, 1], 7);
  expect(toSparse(dense, { into: first }).data.buffer).toBe(first.data.buffer);
  expect([...first.data]).toEqual([2, 1, 7]);
});

test("indices past 2^31 need int64, and then work", () => {
  const far = { format: "coo", shape: [2, 2 ** 40], row: [1, 0], col: [2 ** 39, 5], data: Float64Array.of(1, 2) };
  expectRefusal(() => toSparse(far), "LIMIT", "int64");
  expect([...toSparse(far, { indexType: "int64" }).indices]).toEqual([5n, 2n ** 39n]);
  expect([...toDense(far, { columns: [2 ** 39, 5, 2 ** 39] }).toTypedArray()]).toEqual([0, 2, 0, 1, 0, 1]);
});

test("without `into`, memory follows the stored values", () => {
  const dense = view(new Float32Array(4096 * 4096).fill(1, 0, 100), { shape: [4096, 4096] });
  countNonzeros(dense);
  for (const format of ["csr", "csc", "coo"]) {
    const before = process.memoryUsage().arrayBuffers;
    expect(toSparse(dense, { format }).data.length).toBe(100);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(3e6);
  }
});

test.for(["float32", "float64"])("long %s rows in an arena add duplicates, and keep to their columns", (dtype) => {
  using arena = new Arena();
  const resident = (type, items) => Object.assign(arena.alloc(type, items.length), items);
  // The first row repeats an index, and the second has the first one past the selection.
  const rows = [
    [0, 1, 2, 3, 5, 5, 8, 13, 21, 299],
    [1, 2, 4, 8, 16, 32, 64, 128, 256, 300],
  ];
  const [indptr, indices] = [resident("int32", [0, 10, 20]), resident("int32", rows.flat())];
  const data = resident(
    dtype,
    range(20).map((i) => i + 1),
  );
  const padded = arena.alloc(dtype, 2 * 301).fill(-1);
  const into = view(padded, { shape: [2, 301] }).slice(null, { stop: 300 });
  toDense({ format: "csr", shape: [2, 400], indptr, indices, data }, { columns: { stop: 300 }, into });

  const wanted = range(602).map((cell) => (cell % 301 === 300 ? -1 : 0));
  rows.flat().forEach((column, k) => column < 300 && (wanted[301 * Math.floor(k / 10) + column] += k + 1));
  expect([...padded]).toEqual(wanted);
});

test.for([Float32Array, Float64Array])(
  "a long plain row adds a duplicate in any place, in any range of columns",
  (Data) => {
    for (const twin of range(17, 1))
      for (const [start, stop] of [
        [0, 40],
        [1, 40],
        [0, 2 * twin],
        [0, 7],
      ]) {
        const columns = range(18).map((k) => 2 * (k === twin ? k - 1 : k));
        const indices = twin % 2 ? Int32Array.from(columns) : BigInt64Array.from(columns, BigInt);
        const matrix = {
          format: "csr",
          shape: [1, 40],
          indptr: Int32Array.of(0, 18),
          indices,
          data: Data.from(range(18, 1)),
        };
        const padded = new Data(42).fill(-1);
        const into = view(padded.subarray(1, 1 + stop - start), { shape: [1, stop - start] });
        toDense(matrix, { columns: { start, stop }, into });

        const wanted = range(42).map((cell) => (cell >= 1 && cell <= stop - start ? 0 : -1));
        columns.forEach((column, k) => column >= start && column < stop && (wanted[1 + column - start] += k + 1));
        expect([...padded]).toEqual(wanted);
      }
  },
);

// These sizes cross tiles, strips of lines and bands of entries, which the fuzzer's seldom do.
test.for([
  [3000, 700, 0.2, 0.2],
  [700, 3000, 0.2, 0.2],
  [40_000, 20, 0.1, 0.1],
  [3, 100_000, 0.6, 0.6],
  [900, 900, 0.9, 0.9],
  [1100, 1300, 0.01, 0.01],
  [3, 100_000, 0.02, 0.02],
  [200_000, 3, 0.6, 0.6],
  [300_000, 1, 0.5, 0.5],
  // The density of the start is wrong for the rest.
  [3000, 900, 0.02, 0.4],
  [1500, 1500, 0.5, 0],
])("%i × %i, with a share kept from %f to %f, matches a plain loop", ([rows, columns, firstShare, lastShare]) => {
  using arena = new Arena();
  const random = new Random(rows, false);
  const shareAt = (i) => firstShare + ((lastShare - firstShare) * i) / (rows * columns);
  const values = Float32Array.from({ length: rows * columns }, (_, i) => (random.chance(shareAt(i)) ? i + 1 : 0));
  const resident = arena.alloc("float32", values.length);
  resident.set(values);
  for (const [format, lines, length, pitch, stride] of [
    ["csr", rows, columns, columns, 1],
    ["csc", columns, rows, 1, columns],
  ] as const) {
    const wanted = { indptr: [0], indices: [], data: [] };
    for (let line = 0; line < lines; line++, wanted.indptr.push(wanted.data.length))
      for (let i = 0; i < length; i++)
        if (values[line * pitch + i * stride])
          wanted.indices[wanted.data.push(values[line * pitch + i * stride]) - 1] = i;
    const room = wanted.data.length;
    const into = {
      indptr: arena.alloc("int32", lines + 1),
      indices: arena.alloc("int32", room),
      data: arena.alloc("float32", room),
    };
    for (const [data, options] of [
      [values, { format }],
      [resident, { format, into }],
      [
        values,
        { format, into: Object.fromEntries(Object.entries(into).map(([name, each]) => [name, each.map(() => 0)])) },
      ],
    ]) {
      const matrix = toSparse(view(data, { shape: [rows, columns] }), options);
      for (const name in wanted)
        sameBytes(`${format} ${name}`, matrix[name], new matrix[name].constructor(wanted[name]));
      sameBytes("the dense matrix", toDense(matrix).toTypedArray(), values);
    }
  }
});

test("a strip of columns with gaps, which is read in parts of rows, matches its packed copy", () => {
  const values = Uint8Array.from({ length: 4 * 3000 * 90 }, (_, i) => (i % 7 < 3 ? i : 0));
  const spaced = view(values, { shape: [4, 3000], strides: [3000 * 90, 90] });
  const packed = view(spaced.toTypedArray(), { shape: [4, 3000] });
  for (const format of ["csr", "csc"]) expect(toSparse(spaced, { format })).toEqual(toSparse(packed, { format }));
});

test("wrong counts of long columns are refused, and lead nowhere outside `into`", () => {
  const dense = view(new Uint8Array(2000 * 400).fill(1), { shape: [2000, 400] });
  for (const line of [0, 399]) {
    const counts = Array(400).fill(2000).with(line, 5);
    const [total, indptr] = [399 * 2000 + 5, new Int32Array(401)];
    const [indices, data] = [new BigInt64Array(total + 9), new Uint8Array(total + 9)];
    const options = { format: "csc", indexType: "int64", indptrType: "int32", counts, into: { indptr, indices, data } };
    expectRefusal(() => toSparse(dense, options), "INVALID_ARGUMENT", `counts[${line}]`);
    expect([...data.subarray(total), ...indices.subarray(total)].some(Boolean)).toBe(false);
  }
});

test.for(["float8_e4m3fn", "float8_e5m2", "float16", "bfloat16"])("every %s is held against a tolerance", (dtype) => {
  const Bits = dtype.includes("8") ? Uint8Array : Uint16Array;
  const bits = Bits.from(range(256 ** Bits.BYTES_PER_ELEMENT));
  const all = view(bits, { dtype, shape: [1, bits.length] });
  const magnitudes = range(bits.length).map((i) => Math.abs(all.get(0, i)));
  for (const tolerance of [0, 1e-9, 2 ** -9, 1, 1.1, 448, 450, 1e6, Infinity])
    sameBytes(
      `over ${tolerance}`,
      toSparse(all, { tolerance }).data,
      bits.filter((i) => !(magnitudes[i] <= tolerance)),
    );
});

test("elements that share bytes are read up to the end of a memory, and no further", () => {
  const memory = new WebAssembly.Memory({ initial: 200 });
  using arena = Arena.attach(memory, { malloc: () => 64, free() {} });
  const bytes = new Uint8Array(memory.buffer, memory.buffer.byteLength - 23).fill(1);
  const dense = view(bytes, { dtype: "uint16", shape: [6, 2], byteStrides: [4, -1], byteOffset: 1 });
  expect([countNonzeros(dense).total, arena.used]).toEqual([12, 0]);
});
