import { expect, test } from "vitest";
import { Arena, toDense, toSparse, view } from "../../src/index.js";
import { onPath } from "../executors.js";
import { sameBytes } from "../fuzz/compare.js";
import { Random } from "../fuzz/random.js";
import { expectRefusal, range } from "../helpers.js";

const listOf = (List, items) => List.from(items, List.name.startsWith("Big") ? BigInt : Number);

/** The bytes of the buffers that `work` allocates. */
function allocated(work: () => void) {
  const before = process.memoryUsage().arrayBuffers;
  work();
  return process.memoryUsage().arrayBuffers - before;
}

test.for([1e8, 2 ** 50])("coordinates on axes of %d are sorted at the cost of their entries", (length) => {
  const last = length - 1;
  const matrix = { format: "coo", shape: [length, length], row: [last, 5, last], col: [7, last, 3] };
  const sorted = (options?) => {
    const given = { ...matrix, data: Int8Array.of(1, 2, 3) };
    const { row, col, data } = toSparse(given, { format: "coo", indexType: "int64", ...options });
    return [row, col, data].map((each) => Array.from(each, Number));
  };
  expect(allocated(sorted)).toBeLessThan(1e5);
  expect(sorted()).toEqual([
    [5, last, last],
    [last, 7, 3],
    [2, 1, 3],
  ]);
  expect(sorted({ rows: { step: -1 }, indexBase: 1 })).toEqual([
    [1, 1, length - 5],
    [8, 4, length],
    [1, 3, 2],
  ]);
});

test("so are a few columns of very many rows", () => {
  const [indptr, indices] = [Int32Array.of(0, 2, 3), Int32Array.of(2e9, 4, 2e9)];
  const matrix = { format: "csc", shape: [2e9 + 1, 2], indptr, indices, data: Float32Array.of(1, 2, 3) };
  const { row, col, data } = toSparse(matrix, { format: "coo" });
  expect([...row, ...col, ...data]).toEqual([4, 2e9, 2e9, 0, 0, 1, 2, 1, 3]);
});

test.for([Int32Array, BigInt64Array, Float64Array])(
  "of compressed lines, only those selected are read and checked",
  (List) => {
    // Column 0 has an index outside, and the pointer after column 3 falls.
    const [indptr, indices] = [listOf(List, [0, 1, 3, 4, 2, 5]), listOf(List, [9, 2, 0, 1, 1])];
    const matrix = { format: "csc", shape: [3, 5], indptr, indices, data: Float32Array.of(1, 2, 3, 4, 5) };
    const into = new Float32Array(3).fill(9);
    toDense(matrix, { columns: [1], into });
    expect([...into]).toEqual([3, 0, 2]);
    for (const format of ["csr", "csc", "coo"])
      expect([...toDense(toSparse(matrix, { format, columns: [2, 1] })).toTypedArray()]).toEqual([0, 3, 4, 0, 0, 2]);
    for (const [columns, code, message] of [
      [[0], "OUT_OF_BOUNDS", "indices[0]` must lie from 0 to 2, got 9"],
      [[3], "INVALID_ARGUMENT", "indptr[4]` must be an integer of at least the 4 before it, got 2"],
      [[5], "OUT_OF_BOUNDS", "`columns[0]` must lie from 0 to 4, got 5"],
    ]) {
      expectRefusal(() => toDense(matrix, { columns, into }), code, message);
      expectRefusal(() => toSparse(matrix, { columns }), code, message);
    }
    expect([...into]).toEqual([3, 0, 2]);
  },
);

test("a dense source takes no selection", () => {
  const dense = view(new Uint8Array(4), { shape: [2, 2] });
  expectRefusal(() => toSparse(dense, { rows: [0] }), "INVALID_ARGUMENT", "`rows` must be absent for a dense source");
});

test("memory follows what is selected", () => {
  const count = 2_000_000;
  const indices = new Int32Array(count).map((_, k) => k % 1000);
  const indptr = Int32Array.from(range(2001), (line) => 1000 * line);
  const matrix = { format: "csr", shape: [2000, 1000], indptr, indices, data: new Float32Array(count) };
  toSparse(matrix, { columns: [0] });
  for (const format of ["csr", "csc", "coo"])
    for (const choice of [{ rows: [7, 1500] }, { columns: [3] }])
      expect(allocated(() => expect(toSparse(matrix, { format, ...choice }).data.length).toBe(2000))).toBeLessThan(2e5);
});

test.for([Int32Array, Uint32Array, BigInt64Array])(
  "the search of long lists finds every place, and every fault",
  (List) => {
    using arena = new Arena();
    const length = 200_000;
    const wide = List === BigInt64Array;
    const choices = [
      [70_000],
      [70_000, 5, 70_000],
      range(20).map((i) => 7000 * i),
      { start: 69_990, stop: 70_020 },
      { start: 70_000, step: -10_000 },
    ];
    for (const count of [64, 65, 79, 80, 8192 + 63, 8192 + 64])
      for (const k of [0, 15, 16, count - 17, count - 16, count - 1]) {
        // The others have the low 16 bits of the one to find.
        const items = Array(count).fill(70_001 + 65_536);
        const matrixWith = (index: number) => {
          const own = listOf(List, items.with(k, index));
          const indices = k % 2 ? own : arena.alloc(List.name.replace(/Big|Array/g, "").toLowerCase(), count);
          indices.set(own);
          return {
            format: "csr",
            shape: [1, length],
            indexBase: 1,
            indptr: Int32Array.of(1, count + 1),
            indices,
            data,
          };
        };
        const data = Int32Array.from(range(count, 1));
        const matrix = matrixWith(70_001);
        for (const columns of choices) {
          const found = toSparse(matrix, { columns });
          expect([...new Set(found.data)]).toEqual([k + 1]);
          expect(found).toEqual(onPath("js").toSparse(matrix, { columns }));
        }
        for (const fault of [0, length + 1, wide ? 2 ** 32 + 5 : 2 ** 31 - 1])
          for (const columns of [undefined, [3]])
            for (const select of [toSparse, onPath("js").toSparse])
              expectRefusal(() => select(matrixWith(fault), { columns }), "OUT_OF_BOUNDS", `indices[${k}]`);
      }
  },
);

test.for([true, false])("long columns become rows in their stored order (ascending: %s)", (ascends) => {
  const [height, width, each] = [9000, 6, 1500];
  const random = new Random(1, false);
  const columns = range(width).map(() => random.list(each, () => random.below(height)).sort((a, b) => a - b));
  if (!ascends) columns[2].reverse();
  const indices = Int32Array.from(columns.flat());
  const indptr = Int32Array.from(range(width + 1), (column) => column * each);
  const data = Float64Array.from(range(width * each));
  const rows = toSparse({ format: "csc", shape: [height, width], indptr, indices, data });
  const order = data.toSorted((a, b) => indices[a] - indices[b] || a - b);
  sameBytes("data", rows.data, order);
  sameBytes(
    "indices",
    rows.indices,
    Int32Array.from(order, (k) => k / each),
  );
});
