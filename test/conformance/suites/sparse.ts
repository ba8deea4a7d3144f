import { holds, same, throws } from "../assertions.js";
import { crc, noise } from "../bytes.js";
import { filled, ITEM_SIZE, product } from "../inputs.js";

/**
 * Random bits, thinned to `density`/256. Some float zeros are -0, and some values have one byte only.
 * As `dense_memory` in oracle/sparse.py.
 */
function thinnedNoise({ dtype, seed, density, stored }) {
  const [count, size, isFloat] = [product(stored), ITEM_SIZE[dtype], !dtype.includes("int")];
  const [values, keep, roll] = [noise(count * size, seed), noise(count, seed + 1), noise(count, seed + 2)];
  const bytes = new Uint8Array(count * size);
  for (let i = 0; i < count; i++) {
    const first = i * size;
    if (keep[i] >= density) {
      if (isFloat && roll[i] < 32) bytes[first + size - 1] = 0x80;
    } else if (roll[i] >= 192) {
      const only = first + (roll[i] % size);
      bytes[only] = roll[i] >= 224 ? 0x80 : values[only];
    } else {
      for (let at = first; at < first + size; at++) bytes[at] = values[at];
    }
  }
  return bytes;
}

/** Indices as SciPy has them. */
function fromZero(indices, indexBase: number) {
  const result = new Int32Array(indices.length);
  for (let i = 0; i < result.length; i++) result[i] = Number(indices[i]) - indexBase;
  return result;
}

const CONVERSIONS = [
  { format: "csr", per: "row", other: "csc" },
  { format: "csc", per: "column", other: "csr" },
  { format: "coo", per: "row", other: "csc" },
];

async function check(trial) {
  const { api, given, place } = trial;
  const { expect, dtype, tolerance } = given;
  const padded = api.view(place(thinnedNoise(given)), { dtype, shape: given.stored, order: given.order });
  const dense = padded.slice(...given.shape.map((stop) => ({ stop })));
  const [indexBase, indexType] = [given.seed & 1, given.seed & 2 ? "int64" : "int32"];

  function verify(what: string, matrix, format: string) {
    const { data, ...structure } = expect[format];
    same(`${what} data`, crc(matrix.data), data);
    for (const [part, wanted] of Object.entries(structure)) {
      same(`${what} ${part} width`, matrix[part].BYTES_PER_ELEMENT, ITEM_SIZE[indexType]);
      same(`${what} ${part}`, crc(fromZero(matrix[part], indexBase)), wanted);
    }
  }

  for (const { format, per, other } of CONVERSIONS) {
    const options = { format, indexBase, indexType };
    const { total, counts } = await api.countNonzeros(dense, { per, tolerance });
    same(`nnz per ${per}`, total, expect.nnz);
    verify(`${format} from counts`, await api.toSparse(dense, { ...options, tolerance, counts }), format);
    const matrix = await api.toSparse(dense, { ...options, tolerance });
    verify(format, matrix, format);
    verify(`${format} to ${other}`, await api.toSparse(matrix, { ...options, format: other }), other);
    const target = filled(trial, given.shape, 3);
    await api.toDense(matrix, { into: target.view });
    same(`${format} to dense`, crc(target.memory), expect.dense);
  }
}

const rules = {
  "duplicates add in dense, and stay in sparse"({ toDense, toSparse }) {
    const entries = { row: [2, 1, 2], col: [2, 2, 2], data: Float32Array.of(1, 0, 2) };
    const matrix = { format: "coo", shape: [2, 2], indexBase: 1, ...entries };
    holds(toDense(matrix).toTypedArray(), [0, 0, 0, 3]);
    holds(toDense(matrix, { columns: [1], rows: { step: -1 } }).toTypedArray(), [3, 0]);
    throws("columns", "OUT_OF_BOUNDS", () => toDense(matrix, { columns: [-1] }));
    const { indptr, indices, data } = toSparse(matrix, { indptrType: "int64" });
    holds([indptr.BYTES_PER_ELEMENT, indices.BYTES_PER_ELEMENT, ...indptr, ...data], [8, 4, 0, 1, 3, 0, 1, 2]);
  },
};

export const sparse = { file: "sparse", check, rules };

/** Selecting from a sparse matrix gives what selecting from the dense one does, whatever the two formats. */
async function checkSelections({ api, given: { shape, seed, density }, place }) {
  const [height, width] = shape;
  if (height * width === 0) return;
  const keep = noise(height * width, seed + 1);
  const values = noise(height * width, seed).map((x, i) => (keep[i] < density ? x | 1 : 0));
  const dense = api.view(place(values), { shape });
  const listed = (length, from) => Array.from(noise(1 + (from % 9), from), (x) => Math.floor((x * length) / 256));
  const pick = (matrix, given, axis) =>
    Array.isArray(given) ? api.gather(matrix, given, { axis }) : matrix.slice(...(axis ? [null, given] : [given]));
  const choices = [
    { rows: listed(height, seed), columns: {} },
    { rows: {}, columns: listed(width, seed) },
    { rows: { start: 1, step: 2 }, columns: listed(width, 5) },
    { rows: {}, columns: { step: -3 } },
  ];
  for (const [k, { format }] of CONVERSIONS.entries()) {
    const matrix = await api.toSparse(dense, { format, indexBase: seed & 1 });
    for (const choice of choices) {
      const wanted = (await pick(await pick(dense, choice.rows, 0), choice.columns, 1)).toTypedArray();
      const chosen = await api.toSparse(matrix, { ...choice, format: CONVERSIONS[(k + seed) % 3].format });
      same(`${format} values`, chosen.data.length, wanted.filter(Boolean).length);
      same(`${format} to sparse`, crc((await api.toDense(chosen)).toTypedArray()), crc(wanted));
      same(`${format} to dense`, crc((await api.toDense(matrix, choice)).toTypedArray()), crc(wanted));
    }
  }
}

export const selections = { file: "sparse", check: checkSelections, rules: {} };
