import { view } from "restride";
import * as loop from "./loops/sparse.js";
import { Random } from "../random.js";
import { type Alloc, type Builder, words, workload } from "../workload.js";

type Sizes = [rows: number, columns: number, percent: number];

/** Entries of working space after the last nonzero. */
const SLACK = 64;

/** Drawn once, since it takes longer than the jobs. */
let draws = new Uint32Array(0);

/** A matrix with `percent` of its elements nonzero, and room for it in a compressed format. */
function thinned(alloc: Alloc, format: "csr" | "csc", ...[rows, columns, percent]: Sizes) {
  const dense = alloc("float32", rows * columns);
  if (draws.length < dense.length) draws = new Random(2).words(dense.length);
  let count = 0;
  for (let i = 0; i < dense.length; i++) if (draws[i] % 100 < percent) dense[i] = 1 + (count++ & 1023);
  const indptr = alloc("int32", (format === "csr" ? rows : columns) + 1);
  const room = { indptr, indices: alloc("int32", count + SLACK), data: alloc("float32", count + SLACK) };
  const shape: [number, number] = [rows, columns];
  const matrix = {
    format,
    shape,
    indptr,
    indices: room.indices.subarray(0, count),
    data: room.data.subarray(0, count),
  };
  return { dense, room, matrix };
}

function sparsifier(format: "csr" | "csc"): Builder<Sizes> {
  return (alloc, { toSparse }, rows, columns, percent) => {
    const { dense, room, matrix } = thinned(alloc, format, rows, columns, percent);
    const tuned = format === "csc" ? loop.csc : percent < 3 ? loop.csrFew : loop.csrMany;
    return {
      library: () => toSparse(view(dense, { shape: [rows, columns] }), { format, into: room }),
      loop: () => tuned(words(dense), room.indptr, room.indices, words(room.data), rows, columns),
      outputs: [matrix.indptr, matrix.indices, matrix.data],
      task: { parts: [{ kind: "toSparse", dense, ...matrix }] },
    };
  };
}

const densifier: Builder<Sizes> = (alloc, { toDense }, rows, columns, percent) => {
  const { dense, room, matrix } = thinned(alloc, "csr", rows, columns, percent);
  loop.csrMany(words(dense), room.indptr, room.indices, words(room.data), rows, columns);
  return {
    library: () => toDense(matrix, { into: view(dense, { shape: [rows, columns] }) }),
    loop: () => loop.densify(matrix.indptr, matrix.indices, words(matrix.data), words(dense), columns),
    outputs: [dense],
    task: { parts: [{ kind: "toDense", dense, ...matrix }] },
  };
};

const OVER_SCIPY = { SciPy: 15 };

export const sparse = [
  workload("dense to CSR", sparsifier("csr"), [4096, 4096, 1], { arena: 4, plain: 2.2 }, OVER_SCIPY),
  workload("dense to CSR", sparsifier("csr"), [4096, 4096, 10], { arena: 5, plain: 3 }, OVER_SCIPY),
  workload("dense to CSR", sparsifier("csr"), [4096, 4096, 50], { arena: 5, plain: 2.8 }, OVER_SCIPY),
  workload("dense to CSC", sparsifier("csc"), [4096, 4096, 10], { arena: 5, plain: 2.5 }),
  workload("CSR to dense", densifier, [4096, 4096, 10], { arena: 1, plain: 0.7 }),
];
