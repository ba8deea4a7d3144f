// Sweeps each kernel over every tail and alignment. One side ends where the memory does, so that reading or writing
// past it traps, and the gaps and the bytes around the other side are poisoned.
import { expect, test } from "vitest";
import { Arena, gather, indexed, prepare, region, toDense, view } from "../../src/index.js";
import { BULK_BYTES } from "../../src/kernels/copy/costs.js";
import { noise } from "../conformance/bytes.js";
import { callsOf, onPath } from "../executors.js";
import { same, sameBytes } from "../fuzz/compare.js";
import { REAL_DTYPES, TYPES, byteAddresses, outerSum, progression } from "../fuzz/reference/dtypes.js";
import { expectRefusal, foreignMemory, range } from "../helpers.js";

const { memory, allocator } = foreignMemory({ pages: 160 });
const arena = Arena.attach(memory, allocator);
const ROOM = 1 << 16;
const WIDTHS = ["uint8", "uint16", "uint32", "uint64", "complex128"];
const POISON = noise(2 * ROOM, 1).map((byte) => byte & 0x3f);
const tail = new Uint8Array(memory.buffer, memory.buffer.byteLength - 2 * ROOM);

/** A view that ends with the memory, or else starts `skew` bytes past the alignment, with its elements' places in `tail`. */
function placed({ dtype, shape, strides, byteOrder = "little" }, atEnd: boolean, skew: number) {
  const byteStrides = strides.map((stride) => stride * TYPES[dtype].bytes);
  const offsets = outerSum(
    0,
    shape.map((length, axis) => progression(length, byteStrides[axis])),
  );
  const [low, high] = [Math.min(...offsets), Math.max(...offsets) + TYPES[dtype].bytes];
  const start = atEnd ? tail.length - (high - low) : 64 + skew;
  const made = view(tail.subarray(start, start + high - low), {
    dtype,
    shape,
    byteStrides,
    byteOffset: 0 - low,
    byteOrder,
  });
  return {
    made,
    addresses: byteAddresses(
      offsets.map((offset) => start - low + offset),
      dtype,
      byteOrder === "big",
    ),
  };
}

let turn = 0;

/** `expected` leaves the right bytes in the image that it is given, or without it the JavaScript path does. */
function sweep(source, target, operation, expected?) {
  for (const sourceAtEnd of [true, false]) {
    const [from, to] = [placed(source, sourceAtEnd, turn % 16), placed(target, !sourceAtEnd, turn++ % 16)];
    const wanted = POISON.slice();
    if (expected) expected(wanted, from.addresses, to.addresses);
    else {
      tail.set(POISON);
      operation(from.made, to.made, onPath("js"));
      wanted.set(tail);
    }
    tail.set(POISON);
    operation(from.made, to.made, onPath());
    sameBytes(JSON.stringify([source, target]), tail, wanted);
  }
}

const kernelsSeen = new Set<string>();

function sweepCopy(dtype: string, shape: number[], sourceStrides: number[], targetStrides: number[]) {
  for (const byteOrder of dtype === "uint8" ? ["little"] : ["little", "big"]) {
    const source = { dtype, shape, strides: sourceStrides, byteOrder };
    const target = { dtype, shape, strides: targetStrides };
    sweep(
      source,
      target,
      // A plain `copy` of a few runs would call no kernel.
      (from, to) => prepare(from, to).run(),
      (image, from, to) => to.forEach((address, i) => (image[address] = image[from[i]])),
    );
    const calls = callsOf(
      (library) => library.copy(placed(source, true, 0).made, placed(target, false, 0).made),
      "staged",
    );
    for (const [engine, kernel] of calls.map((call) => call.split(" "))) if (engine === "simd") kernelsSeen.add(kernel);
  }
}

test.for(WIDTHS)("copies of %s", (dtype) => {
  kernelsSeen.clear();
  for (const n of range(70, 1)) {
    for (const stride of [-2, -1, 0, 1, 2, 3, 5]) sweepCopy(dtype, [n], [stride], [1]);
    for (const count of [1, 4, 7]) sweepCopy(dtype, [count, n], [n + 3, 1], [n + 1, 1]);
    sweepCopy(dtype, [9, n], [n, -1], [n + 1, 1]);
    for (const [channels, pixel] of [
      [2, 2],
      [3, 3],
      [3, 4],
      [4, 4],
    ]) {
      for (const step of [1, -1]) sweepCopy(dtype, [channels, n], [step, pixel], [n + 1, 1]);
      for (const step of [1, -1]) sweepCopy(dtype, [n, channels], [step, n + 1], [pixel, 1]);
      sweepCopy(dtype, [n, channels], [pixel, -1], [channels, 1]);
    }
  }
  for (const rows of range(34, 2))
    for (const columns of [2, 3, 4, 5, 7, 8, 9, 15, 17])
      sweepCopy(dtype, [columns, rows], [1, columns + 1], [rows + 2, 1]);
  const expected = [
    "fill",
    "shuffle",
    "strided",
    "transpose",
    ...(TYPES[dtype].bytes <= 4 ? ["deinterleave", "interleave"] : []),
  ];
  expect([...kernelsSeen].sort()).toEqual(expected.sort());
});

test("pixels of many channels are split by a transpose, and pixels of a few by a swizzle", () => {
  for (const channels of [3, 4, 6, 8, 11, 15]) {
    kernelsSeen.clear();
    sweepCopy("uint8", [channels, 1027], [1, channels], [1029, 1]);
    expect(kernelsSeen.has("transpose"), `${channels} channels`).toBe(channels > 4);
    expect(kernelsSeen.has("deinterleave"), `${channels} channels`).toBe(channels <= 4);
  }
});

test("RGB pixels are turned by a transpose", () => {
  for (const rows of range(10, 4))
    for (const columns of range(10, 4))
      for (const step of [3, -3]) {
        kernelsSeen.clear();
        sweepCopy("uint8", [columns, rows, 3], [step, 3 * columns + 1, 1], [3 * rows + 2, 3, 1]);
        expect(kernelsSeen).toContain("transpose");
      }
});

test("rows of one repeated byte, on both sides of the length from which the engine fills them", () => {
  for (const length of [BULK_BYTES - 1, BULK_BYTES, BULK_BYTES + 1, 5 * BULK_BYTES + 7])
    for (const rows of [1, 3])
      for (const step of [2, -1]) sweepCopy("uint8", [rows, length], [step, 0], [length + 3, 1]);
});

test("items of every length, evenly spaced and listed", () => {
  for (const length of range(200, 1)) {
    const count = 40 + (length % 3);
    sweepCopy("uint8", [2, count, length], [(count + 1) * (length + 17), length + 17, 1], [count * length, length, 1]);
    const indices = range(count).map((i) => (4 + 3 * i) % 7);
    for (const strides of [length, length + 1].map((pitch) => [pitch, 1])) {
      const [table, rows] = [7, count].map((n) => ({ dtype: "uint8", shape: [n, length], strides }));
      sweep(table, rows, (base, into, { gather }) => gather(base, indices, { into }));
      sweep(rows, table, (values, base, { scatter }) => scatter(base, indices, values));
    }
  }
});

test("listed runs of every length, to and from one run", () => {
  // Fewer runs would each get a step of their own.
  const count = 66;
  for (const longest of range(140, 1))
    for (const packing of [true, false]) {
      const blockLengths = range(count).map((i) => (i % 2 ? longest : 1 + ((i * 7) % longest)));
      const displacements = range(count).map((i) => ((i * 7 + 6) % count) * (longest + 1));
      const listed = blockLengths.flatMap((length, i) => range(length, displacements[i]));
      const [spread, packed] = [Math.max(...listed) + 1, listed.length].map((length) => ({
        dtype: "uint8",
        shape: [length],
        strides: [1],
      }));
      const over = (made) =>
        region(
          new Uint8Array(made.buffer, made.byteOffset, made.byteLength),
          indexed("uint8", { blockLengths, displacements }),
        );
      const moved = (from, to) => {
        const calls = callsOf((library) => library.copy(from, to));
        // The shortest runs are listed byte by byte.
        if (longest > 8) expect(calls).toContainEqual(expect.stringContaining("simd ragged"));
      };
      if (packing)
        sweep(
          spread,
          packed,
          (from, to) => moved(over(from), to),
          (image, from, to) => listed.forEach((at, i) => (image[to[i]] = image[from[at]])),
        );
      else
        sweep(
          packed,
          spread,
          (from, to) => moved(from, over(to)),
          (image, from, to) => listed.forEach((at, i) => (image[to[at]] = image[from[i]])),
        );
    }
});

test.for(["int8", "uint16", "int32", "uint64", "float32", "float64"])("gathers and scatters of %s", (dtype) => {
  for (const length of range(36, 1))
    for (const count of [1, 37, 38, 39, 40]) {
      const indices = range(count).map((i) => (4 + 3 * i) % 5);
      const [table, rows] = [5, count].map((n) => ({ dtype, shape: [n, length], strides: [length, 1] }));
      sweep(table, rows, (base, into, { gather }) => gather(base, indices, { into }));
      sweep(rows, table, (values, base, { scatter }) =>
        scatter(base, indices, values, { op: ["replace", "add", "min", "max"][(length + count) % 4] }),
      );
    }
});

test("the check of an index list sees every place", () => {
  const base = view(new Uint8Array(5));
  for (const length of range(9, 256)) {
    const indices = new Int32Array(tail.buffer, tail.buffer.byteLength - 4 * length).fill(2);
    for (const place of range(length))
      for (const index of [-6, 5]) {
        indices[place] = index;
        expectRefusal(() => gather(base, indices), "OUT_OF_BOUNDS", `indices[${place}]`);
        indices[place] = 2;
      }
  }
});

test.for(REAL_DTYPES)("conversions from %s", (from) => {
  for (const to of REAL_DTYPES)
    for (const n of range(19, 15)) {
      const [source, target] = [from, to].map((dtype) => ({ dtype, shape: [4, n], strides: [n + (n % 2), 1] }));
      const options = [{}, { scale: 0.5 }, { bias: range(4), axis: 0 }, { scale: range(n), axis: 1 }][
        (n + to.length) % 4
      ];
      sweep(source, target, (a, b, { convert }) => convert(a, b, options));
    }
});

test.for(WIDTHS)("sparse scans of %s", (dtype) => {
  const { bytes } = TYPES[dtype];
  for (const share of [0.05, 0.7]) {
    tail.set(POISON.map((byte, i) => (POISON[i - (i % bytes)] < 64 * share ? byte : 0)));
    for (const length of range(135, 1)) {
      const { made } = placed({ dtype, shape: [3, length], strides: [length, 1] }, true, 0);
      const tolerance = bytes < 16 && length % 3 === 0 ? 1 : 0;
      const results = ["js", undefined].map((path) => {
        const { countNonzeros, toSparse } = onPath(path);
        return [
          toSparse(made, { tolerance }),
          toSparse(made, { format: "csc", tolerance }),
          countNonzeros(made, { per: "column", tolerance }),
        ];
      });
      same(`the scans of ${length}`, results[1], results[0]);
    }
  }
  expect(arena.used).toBe(0);
});

test.for(["int32", "float64"])("sparse entries of %s, sorted or not, go into any range of columns", (dtype) =>
  arena.scope(() => {
    const [indices, data] = [arena.alloc("int32", 12), arena.alloc(dtype, 12)];
    indices.set([0, 1, 1, 3, 4, 2, 4, 0, 1, 2, 3, 4]);
    data.set(range(12, 1));
    const matrix = { format: "csr", shape: [2, 5], indptr: [0, 7, 12], indices, data };
    const dense = [
      [1, 5, 6, 4, 12],
      [8, 9, 10, 11, 12],
    ];
    for (const start of range(5))
      for (const stop of range(5 - start, start + 1)) {
        const { made: into } = placed({ dtype, shape: [2, stop - start], strides: [stop - start, 1] }, true, 0);
        toDense(matrix, { columns: { start, stop }, into });
        expect([...into.toTypedArray()]).toEqual(dense.flatMap((row) => row.slice(start, stop)));
      }
  }),
);
