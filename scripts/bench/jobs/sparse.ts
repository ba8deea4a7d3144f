// Whole jobs on sparse matrices.
import { toDense, toSparse, view } from "restride";
import type { Job } from "../workload.js";
import { type JobGroup, bytes, floats, job } from "./job.js";

interface Compressed {
  indptr: Int32Array;
  indices: Int32Array;
  data: Float32Array;
}

/** A CSC matrix with `each` ascending rows in every column. */
function compressed(height: number, width: number, each: number) {
  const [jitter, step] = [bytes(width * each), Math.floor(height / each)];
  const indices = Int32Array.from(jitter, (x, i) => (i % each) * step + (x % step));
  return {
    format: "csc" as const,
    shape: [height, width] as const,
    indptr: Int32Array.from({ length: width + 1 }, (_, i) => i * each),
    indices,
    data: floats(width * each, 1, 2),
  };
}

function denseColumn(height: number, width: number, each: number): Job {
  const [matrix, target] = [compressed(height, width, each), new Float32Array(height)];
  const loop = ({ indptr, indices, data }: Compressed, target: Float32Array) => {
    target.fill(0);
    for (let at = indptr[77]; at < indptr[78]; at++) target[indices[at]] = data[at];
  };
  return {
    library: () => toDense(matrix, { columns: [77], into: view(target, { shape: [height, 1] }) }),
    loop: () => loop(matrix, target),
    outputs: [target],
  };
}

function denseRow(height: number, width: number, each: number): Job {
  const [matrix, target] = [compressed(height, width, each), new Float32Array(width)];
  const loop = ({ indptr, indices, data }: Compressed, target: Float32Array) => {
    target.fill(0);
    for (let x = 0; x < target.length; x++)
      for (let at = indptr[x]; at < indptr[x + 1]; at++) if (indices[at] === 77) target[x] += data[at];
  };
  return {
    library: () => toDense(matrix, { rows: [77], into: view(target, { shape: [1, width] }) }),
    loop: () => loop(matrix, target),
    outputs: [target],
  };
}

function someColumns(height: number, width: number, each: number): Job {
  const [matrix, columns] = [
    compressed(height, width, each),
    Int32Array.from({ length: width >> 3 }, (_, i) => (i * 7919) % width),
  ];
  const into = {
    indptr: new Int32Array(columns.length + 1),
    indices: new Int32Array(columns.length * each),
    data: new Float32Array(columns.length * each),
  };
  const loop = ({ indptr, indices, data }: Compressed, columns: Int32Array, into: Compressed) => {
    into.indptr[0] = 0;
    for (let k = 0, to = 0; k < columns.length; into.indptr[++k] = to)
      for (let at = indptr[columns[k]], end = indptr[columns[k] + 1]; at < end; at++, to++) {
        into.indices[to] = indices[at];
        into.data[to] = data[at];
      }
  };
  return {
    library: () => toSparse(matrix, { format: "csc", columns, into }),
    loop: () => loop(matrix, columns, into),
    outputs: Object.values(into),
  };
}

function cscToCsr(height: number, width: number, each: number): Job {
  const matrix = compressed(height, width, each);
  const into = {
    indptr: new Int32Array(height + 1),
    indices: new Int32Array(width * each),
    data: new Float32Array(width * each),
  };
  const loop = ({ indptr, indices, data }: Compressed, into: Compressed) => {
    into.indptr.fill(0);
    for (let at = 0; at < indices.length; at++) into.indptr[indices[at] + 1]++;
    for (let y = 1; y < into.indptr.length; y++) into.indptr[y] += into.indptr[y - 1];
    const next = into.indptr.slice();
    for (let x = 0; x + 1 < indptr.length; x++)
      for (let at = indptr[x]; at < indptr[x + 1]; at++) {
        const to = next[indices[at]]++;
        into.indices[to] = x;
        into.data[to] = data[at];
      }
  };
  return {
    library: () => toSparse(matrix, { format: "csr", into }),
    loop: () => loop(matrix, into),
    outputs: Object.values(into),
  };
}

function denseToCsr(height: number, width: number, percent: number): Job {
  const source = floats(height * width, 0, 100).map((x) => (x < percent ? 1 + x : 0));
  const count = source.reduce((sum, x) => sum + Number(x !== 0), 0);
  const into = { indptr: new Int32Array(height + 1), indices: new Int32Array(count), data: new Float32Array(count) };
  const loop = (source: Float32Array, { indptr, indices, data }: Compressed, height: number, width: number) => {
    indptr[0] = 0;
    for (let y = 0, at = 0, to = 0; y < height; indptr[++y] = to)
      for (let x = 0; x < width; x++, at++)
        if (source[at] !== 0) {
          indices[to] = x;
          data[to++] = source[at];
        }
  };
  return {
    library: () => toSparse(view(source, { shape: [height, width] }), { into }),
    loop: () => loop(source, into, height, width),
    outputs: Object.values(into),
  };
}

export const sparse: JobGroup = {
  goal: { mean: 1.5, least: 0.5 },
  jobs: [
    job("one column, dense", denseColumn, 20000, 10000, 600),
    job("one row, dense", denseRow, 20000, 10000, 600),
    job("some columns, sparse", someColumns, 20000, 10000, 600),
    job("CSC to CSR", cscToCsr, 20000, 10000, 600),
    job("dense to CSR", denseToCsr, 2000, 2000, 10),
    job("dense to CSR", denseToCsr, 1000000, 3, 60),
  ],
};
