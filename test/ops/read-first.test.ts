// Sources that lie where the result goes, also where that is hard to see.
import { expect, test } from "vitest";
import * as restride from "../../src/index.js";
import { Arena, toDense, toSparse, view } from "../../src/index.js";
import { counting, expectRefusal, foreignMemory } from "../helpers.js";

const DENSE = [1, 0, 2, 0, 3, 0, 4, 5, 6];
const matrix = (format) => toSparse(view(Float32Array.from(DENSE), { shape: [3, 3] }), { format });
const plain = (sparse) => JSON.stringify(sparse, (_, x) => (ArrayBuffer.isView(x) ? [...x] : x));

test.for(["csr", "csc", "coo"])("a %s matrix can be selected from into its own arrays", (format) => {
  for (const selection of [{}, { rows: { start: 1 } }, { rows: [2, 1, 0] }, { columns: [2, 0] }, { rows: [1, 1] }]) {
    const source = matrix(format);
    const wanted = plain(toSparse(matrix(format), { ...selection, format }));
    expect(plain(toSparse(source, { ...selection, format, into: source }))).toBe(wanted);
  }
  const source = matrix("csr");
  expect([...toSparse(source, { rows: { start: 1 }, into: source }).data]).toEqual([3, 4, 5, 6]);
});

test("a matrix that is too small for its own selection is left as it was", () => {
  const source = matrix("csr");
  expectRefusal(() => toSparse(source, { rows: [2, 2, 2], into: source }), "SIZE_MISMATCH", "needs 9");
  expect(plain(source)).toBe(plain(matrix("csr")));
});

test.for(["csr", "csc"])("a dense matrix becomes %s in its own array, and dense again", (format) => {
  for (const field of ["data", "indices", "indptr"]) {
    const array = Int32Array.from(DENSE);
    const into = { data: new Int32Array(9), indices: new Int32Array(9), indptr: new Int32Array(4), [field]: array };
    const sparse = toSparse(view(array, { shape: [3, 3] }), { format, into });
    expect([...toDense(sparse, { into: array }).toTypedArray()]).toEqual(DENSE);
  }
});

test("the arrays of a sparse result must lie apart", () => {
  const array = new Int32Array(9);
  const into = { data: new Float32Array(9), indices: array, indptr: array };
  expectRefusal(() => toSparse(matrix("csr"), { into }), "INVALID_ARGUMENT", "`into.indptr` and `into.indices`");
});

const SIDE = 300;
const square = (array) => view(array, { shape: [SIDE, SIDE] });
const halves = (array) => restride.concat([square(array).slice({ stop: 9 }), square(array).slice({ start: 9 })]);
const reversed = Int32Array.from({ length: SIDE }, (_, i) => SIDE - 1 - i);
const SWAP = [
  [0, 1],
  [1, 0],
];

/** Each reads `a` and writes `b`. */
const MOVES = {
  copy: (a, b) => restride.copy(square(a).transpose(), b),
  "a shifted run": (a, b) => restride.copy(a.subarray(0, -3), b.subarray(3)),
  prepare: (a, b) => restride.prepare(square(a).transpose(), b).run(),
  convert: (a, b) => restride.convert(square(a).transpose(), b, { scale: 2 }),
  "convert in place": (a, b) => restride.convert(a, b, { scale: 2 }),
  "a small convert": (a, b) => restride.convert(a.subarray(0, 8), b.subarray(1, 9), { scale: 2 }),
  "a factor": (a, b) => restride.convert(square(a), b, { bias: square(a).slice(0) }),
  mosaics: (a, b) => restride.copy(halves(a).transpose(), halves(b)),
  iovec: (a, b) => restride.copy(restride.iovec([a.subarray(999), a.subarray(0, 999)]), b),
  pack: (a, b) => restride.pack(halves(a).transpose(), { into: b }),
  gather: (a, b) => restride.gather(square(a), reversed, { into: b }),
  scatter: (a, b) => restride.scatter(square(b), reversed, a),
  window: (a, b) => restride.dynamicSlice(square(a), { start: 7, size: SIDE, ring: true, into: b }),
  accumulate: (a, b) => restride.accumulate(square(a).transpose(), b, { op: "add" }),
  unpackBits: (a, b) => restride.unpackBits(a.subarray(0, a.length / 4), b, { bits: 8, bitOrder: "big" }),
  resize: (a, b) => restride.resize(square(a).slice({ stop: 77 }).transpose(), square(b), { filter: "cubic" }),
  mix: (a, b) => restride.mix(view(a, { shape: [2, -1] }).transpose(), view(b, { shape: [-1, 2] }), { matrix: SWAP }),
  "mix in place": (a, b) => restride.mix(view(a, { shape: [-1, 2] }), b, { matrix: SWAP }),
  reduce: (a, b) => restride.reduce(square(a).transpose(), { op: "max", axis: [], into: b }),
};

/** Two arrays at one place of one shared memory, over two buffer objects. */
const TWINS = {
  "has grown"() {
    const { memory, allocator } = foreignMemory({ pages: 200, shared: true });
    const old = Arena.attach(memory, allocator).alloc("int32", SIDE * SIDE);
    memory.grow(1);
    return [old, new Int32Array(memory.buffer, old.byteOffset, old.length)];
  },
  "was posted"() {
    const first = new Int32Array(new SharedArrayBuffer(4 * SIDE * SIDE));
    return [first, structuredClone(first)];
  },
};

test.for(Object.keys(TWINS))("overlap is seen in shared memory that %s", (name) => {
  const [a, b] = TWINS[name]();
  expect(a.buffer === b.buffer).toBe(false);
  const values = counting(Int32Array, SIDE * SIDE);
  for (const [what, move] of Object.entries(MOVES)) {
    const wanted = values.slice();
    move(values, wanted);
    a.set(values);
    move(a, b);
    expect(
      b.findIndex((x, i) => x !== wanted[i]),
      what,
    ).toBe(-1);
    // Memories that only seem to meet give the same.
    const apart = new Int32Array(new SharedArrayBuffer(a.byteOffset + a.byteLength), a.byteOffset);
    apart.set(values);
    b.set(values);
    move(apart, b);
    expect(
      b.findIndex((x, i) => x !== wanted[i]),
      what,
    ).toBe(-1);
  }
});
