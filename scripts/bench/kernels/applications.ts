// The exchange patterns that DDTBench (Schneider, Gerstenberger and Hoefler, 2012) took from production codes.
import { contiguous, indexedBlock, type Layout, region, resized, struct, subarray, vector } from "restride";
import * as loop from "./loops/applications.js";
import { gatherTriples, packTriples, unpackTriples } from "./loops/layouts.js";
import { Random } from "../random.js";
import { type BoxCopy, type RowCopy, box, packBox, product, reversed } from "../task.js";
import { type Alloc, type ElementType, type Numbers, type Workload, input, words } from "../workload.js";

/** One pattern over its two arrays: as a layout, as plain loops, and as the parts that pack it. */
interface Exchange {
  data: Numbers;
  packed: Numbers;
  layout: Layout;
  pack: () => void;
  unpack: () => void;
  parts: (BoxCopy | RowCopy)[];
}
type Arrays = <D extends ElementType>(dtype: D, dataLength: number, packedLength: number) => [Numbers<D>, Numbers<D>];

/** `count` distinct indices below `among`, unsorted. */
function distinctIndices(count: number, among: number): Int32Array {
  const all = new Int32Array(among).map((_, i) => i);
  new Random(among).words(count).forEach((draw, i) => {
    const other = i + (draw % (among - i));
    [all[i], all[other]] = [all[other], all[i]];
  });
  return all.slice(0, count);
}

/** Returns a function that hands out the next `length` elements of `array`. */
function carver(array: Numbers): (length: number) => Numbers {
  let end = 0;
  return (length) => array.subarray(end, (end += length));
}

function nasLu(arrays: Arrays): Exchange {
  const n = 1020;
  const stride = 5 * (n + 2);
  const [data, packed] = arrays("float64", n * stride, 5 * n);
  return {
    data,
    packed,
    layout: vector(contiguous("float64", { count: 5 }), { count: n, stride: n + 2 }),
    pack: () => loop.packFives(data, packed, stride),
    unpack: () => loop.unpackFives(data, packed, stride),
    parts: [packBox(box(data, [n, stride], [n, 5]), packed)],
  };
}

/** The NAS MG grid; `a` is the fastest axis. */
const GRID = { a: 258, b: 130, c: 130 };

function nasMgAcross(arrays: Arrays): Exchange {
  const { a, b, c } = GRID;
  const [data, packed] = arrays("float64", a * b * c, (b - 2) * (c - 2));
  return {
    data,
    packed,
    layout: vector(vector("float64", { count: b - 2, stride: a }), { count: c - 2, byteStride: 8 * a * b }),
    pack: () => loop.packFace(data, packed, b - 2, a, a * b),
    unpack: () => loop.unpackFace(data, packed, b - 2, a, a * b),
    parts: [packBox(box(data, [c, b, a], [c - 2, b - 2, 1]), packed)],
  };
}

function nasMgAlong(arrays: Arrays, count: number, stride: number): Exchange {
  const { a, b, c } = GRID;
  const [data, packed] = arrays("float64", a * b * c, count * (a - 2));
  const [dataWords, packedWords] = [words(data), words(packed)];
  return {
    data,
    packed,
    layout: vector("float64", { count, blockLength: a - 2, stride }),
    pack: () => loop.packRuns(dataWords, packedWords, 2 * (a - 2), 2 * stride),
    unpack: () => loop.unpackRuns(dataWords, packedWords, 2 * (a - 2), 2 * stride),
    parts: [packBox(box(data, [data.length / stride, stride], [count, a - 2]), packed)],
  };
}

function milc(arrays: Arrays): Exchange {
  const n = 16;
  const [blockLength, stride] = [n ** 2 / 2, n ** 3 / 2];
  const [data, packed] = arrays("float32", 6 * n ** 4, 2 * n * 6 * blockLength);
  const [dataWords, packedWords] = [words(data), words(packed)];
  const half = vector(contiguous("float32", { count: 6 }), { count: n, blockLength, stride });
  return {
    data,
    packed,
    layout: vector(half, { count: 2, byteStride: 12 * n ** 4 }),
    pack: () => loop.packRuns(dataWords, packedWords, 6 * blockLength, 6 * stride),
    unpack: () => loop.unpackRuns(dataWords, packedWords, 6 * blockLength, 6 * stride),
    parts: [packBox(box(data, [2 * n, 6 * stride], [2 * n, 6 * blockLength]), packed)],
  };
}

/** Arrays that lie one after another, each with `rows` rows of `width`, of which `indices` are sent. */
function indexedArrays<D extends ElementType>(
  arrays: Arrays,
  dtype: D,
  tables: { rows: number; width: number; indices: Int32Array }[],
) {
  const [data, packed] = arrays(
    dtype,
    tables.reduce((sum, { rows, width }) => sum + rows * width, 0),
    tables.reduce((sum, { indices, width }) => sum + indices.length * width, 0),
  );
  const [nextTable, nextPacked] = [carver(data), carver(packed)];
  const parts = tables.map(({ rows, width, indices }): RowCopy => ({
    kind: "gather",
    table: nextTable(rows * width),
    width,
    indices,
    packed: nextPacked(indices.length * width),
  }));
  const fields = parts.map(({ table, width, indices }) => ({
    type: indexedBlock(dtype, { blockLength: width, displacements: indices.map((index) => index * width) }),
    byteOffset: table.byteOffset - data.byteOffset,
  }));
  return { data, packed, parts, layout: fields.length > 1 ? struct(fields) : fields[0].type };
}

function lammps(arrays: Arrays): Exchange {
  const atoms = 3534;
  const indices = distinctIndices(3062, atoms);
  const all = indexedArrays(
    arrays,
    "float64",
    [3, 1, 1, 1, 1, 1].map((width) => ({ rows: atoms, width, indices })),
  );
  return {
    ...all,
    pack: () => loop.packAtoms(all.data, all.packed, indices, atoms),
    unpack: () => loop.unpackAtoms(all.data, all.packed, indices, atoms),
  };
}

function specfemOuterCore(arrays: Arrays): Exchange {
  const rows = 88881;
  const indices = distinctIndices(3225, rows);
  const all = indexedArrays(arrays, "float32", [{ rows, width: 1, indices }]);
  const [data, packed] = [words(all.data), words(all.packed)];
  return {
    ...all,
    pack: () => loop.gatherWords(data, packed, indices),
    unpack: () => loop.scatterWords(data, packed, indices),
  };
}

function specfemCrustMantle(arrays: Arrays): Exchange {
  const table = (count: number, rows: number) => ({ rows, width: 3, indices: distinctIndices(count, rows) });
  const all = indexedArrays(arrays, "float32", [table(11797, 834917), table(3009, 51153)]);
  const calls = all.parts.map(
    ({ table, packed, indices }) => [words(table), words(packed), indices.map((index) => 3 * index)] as const,
  );
  return {
    ...all,
    pack: () => calls.forEach((call) => gatherTriples(...call)),
    unpack: () => calls.forEach((call) => loop.scatterTriples(...call)),
  };
}

function specfemTranspose(arrays: Arrays): Exchange {
  const n = 7600;
  const [data, packed] = arrays("float32", 6 * n, 3 * n);
  const [dataWords, packedWords] = [words(data), words(packed)];
  return {
    data,
    packed,
    layout: vector(contiguous("float32", { count: 3 }), { count: n, stride: 2 }),
    pack: () => packTriples(dataWords, packedWords, 6),
    unpack: () => unpackTriples(packedWords, dataWords, 6),
    parts: [packBox(box(data, [n, 6], [n, 3]), packed)],
  };
}

function fft(arrays: Arrays): Exchange {
  const [n, q] = [1024, 512];
  const [data, packed] = arrays("float64", 2 * q * n, 2 * q * q);
  return {
    data,
    packed,
    layout: contiguous(resized(vector("complex128", { count: q, stride: n }), { extent: 16 }), { count: q }),
    pack: () => loop.transposeComplex(data, n, packed, q, q),
    unpack: () => loop.transposeComplex(packed, q, data, n, q),
    parts: [packBox(box(data, [q, n, 2], [q, q, 2]), packed, [1, 0, 2])],
  };
}

function wrf(arrays: Arrays): Exchange {
  const levels = [1, 1, 1, 1, 65, 65, 65, 65, 65];
  const allLevels = levels.reduce((a, b) => a + b);
  const [data, packed] = arrays("float32", 52 * allLevels * 32, 3 * allLevels * 23);
  const [nextField, nextPacked] = [carver(data), carver(packed)];
  const parts = levels.map((count) => {
    const [shape, size] = [
      [52, count, 32],
      [3, count, 23],
    ];
    return packBox(box(nextField(product(shape)), shape, size, [7, 0, 5]), nextPacked(product(size)));
  });
  const fields = parts.map(({ from: { array, ...place } }) => ({
    type: subarray("float32", place),
    byteOffset: array.byteOffset - data.byteOffset,
  }));
  const calls = parts.map(({ from, to }) => [words(from.array), words(to.array), from] as const);
  return {
    data,
    packed,
    parts,
    layout: struct(fields),
    pack: () => calls.forEach((call) => loop.packBlock(...call)),
    unpack: () => calls.forEach((call) => loop.unpackBlock(...call)),
  };
}

const EXCHANGES: Record<string, (arrays: Arrays) => Exchange> = {
  "NAS LU y": nasLu,
  "NAS MG x": nasMgAcross,
  "NAS MG y": (arrays) => nasMgAlong(arrays, GRID.c - 2, GRID.a * GRID.b),
  "NAS MG z": (arrays) => nasMgAlong(arrays, GRID.b - 2, GRID.a),
  "MILC su3": milc,
  "LAMMPS full": lammps,
  "SPECFEM3D oc": specfemOuterCore,
  "SPECFEM3D cm": specfemCrustMantle,
  "SPECFEM3D mt": specfemTranspose,
  FFT: fft,
  "WRF y": wrf,
};

const filledBy =
  (alloc: Alloc): Arrays =>
  (dtype, dataLength, packedLength) => [input(alloc, dtype, dataLength), input(alloc, dtype, packedLength)];

export const applications = Object.entries(EXCHANGES).flatMap(([name, exchange]): Workload[] => [
  {
    name: `${name} pack`,
    build(alloc, { pack }) {
      const { data, packed, layout, parts, ...loops } = exchange(filledBy(alloc));
      return {
        library: () => pack(region(data, layout), { into: packed }),
        loop: loops.pack,
        outputs: [packed],
        task: { parts, mpi: { direction: "pack", layout, data, packed } },
      };
    },
  },
  {
    name: `${name} unpack`,
    build(alloc, { unpack }) {
      const { data, packed, layout, parts, ...loops } = exchange(filledBy(alloc));
      return {
        library: () => unpack(packed, region(data, layout)),
        loop: loops.unpack,
        outputs: [data],
        task: { parts: parts.map(reversed), mpi: { direction: "unpack", layout, data, packed } },
      };
    },
  },
]);
