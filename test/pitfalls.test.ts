// Kinds of fault that users of other libraries reported. Those that need files or gigabytes are in node/ and slow/.
import { describe, expect, test } from "vitest";
import {
  Arena,
  contiguous,
  convert,
  copy,
  cursor,
  indexed,
  iovec,
  pack,
  packBits,
  prepare,
  region,
  resized,
  struct,
  toDense,
  toSparse,
  unpackBits,
  vector,
  view,
} from "../src/index.js";
import { counting, expectRefusal, foreignMemory, numbers, range } from "./helpers.js";

const packed = (layout, options?) => numbers(Int32Array, pack(region(counting(Int32Array, 8), layout, options)));

describe("layouts", () => {
  test("one block of length 0 has no bounds", () => {
    expect(indexed("int32", { blockLengths: [0], displacements: [5] })).toMatchObject({ lb: 0, extent: 0 });
  });

  test("a stride of 0 inside a struct repeats an element", () => {
    const repeated = vector("int32", { count: 3, stride: 0 });
    expect(
      packed(
        struct([
          { type: repeated, byteOffset: 0 },
          { type: "int32", byteOffset: 12 },
        ]),
      ),
    ).toEqual([0, 0, 0, 3]);
  });

  test("copies of a negative extent", () => {
    const copies = contiguous(resized(contiguous("uint8", { count: 4 }), { lb: 6, extent: -9 }), { count: 3 });
    expect(copies).toMatchObject({ lb: -12, extent: 9, trueLb: -18, trueExtent: 22 });
  });

  test("a negative stride", () => {
    expect(packed(vector("int32", { count: 4, stride: -1 }), { byteOffset: 12 })).toEqual([3, 2, 1, 0]);
  });

  test("a size that equals the extent does not make a layout contiguous", () => {
    const layout = indexed("int32", { blockLengths: [2, 1, 1], displacements: [0, 1, 3] });
    expect([packed(layout), layout.size === layout.extent, layout.isContiguous]).toEqual([[0, 1, 1, 3], true, false]);
  });

  test("a complex number aligns as its component", () => {
    expect(
      struct([
        { type: "int8", byteOffset: 0 },
        { type: "complex128", byteOffset: 8 },
      ]).extent,
    ).toBe(24);
  });

  test.for(range(4))("packed records of 50 bytes are read at alignment %i", (skew) => {
    const facet = struct([{ type: "float32", count: 12, name: "floats" }, { type: "uint16" }], { packed: true });
    const file = new DataView(new ArrayBuffer(150 + skew), skew);
    for (const i of range(36)) file.setFloat32(50 * Math.floor(i / 12) + 4 * (i % 12), i, true);
    expect(facet.extent).toBe(50);
    expect(numbers(Float32Array, pack(region(file, facet.field("floats"), { count: 3 })))).toEqual(range(36));
  });
});

describe("views", () => {
  test("a permutation that is not its own inverse", () => {
    const cube = view(counting(Int32Array, 8), { shape: [2, 2, 2] });
    expect([...cube.transpose(2, 0, 1).toTypedArray()]).toEqual([0, 2, 4, 6, 1, 3, 5, 7]);
  });

  test("axes of length 1 lose nothing", () => {
    const padded = view(counting(Int32Array, 4), { shape: [2, 2, 1, 1] });
    expect([...padded.transpose(0, 2, 3, 1).toTypedArray()]).toEqual([0, 1, 2, 3]);
  });

  test("a big-endian source is never swapped in place", () => {
    const one = view(Uint8Array.of(0x3f, 0x80, 0, 0), { dtype: "float32", byteOrder: "big" });
    expect([...one.toTypedArray(), ...one.toTypedArray(), one.get(0)]).toEqual([1, 1, 1]);
  });

  test("the last row needs no padding", () => {
    const pixels = view(new Uint8Array(784).fill(7, 768), { shape: [4, 4, 4], byteStrides: [256, 4, 1] });
    expect([...pixels.toTypedArray().subarray(47)]).toEqual([0, ...Array(16).fill(7)]);
    const pairs = view(counting(Float32Array, 46), { shape: [5, 2], byteStrides: [44, 4] });
    expect([...pairs.toTypedArray()]).toEqual([0, 1, 11, 12, 22, 23, 33, 34, 44, 45]);
  });

  test("an array's own offset counts", () => {
    expect([...view(Int32Array.of(1, 2, 3).subarray(1)).toTypedArray()]).toEqual([2, 3]);
    const pooled = [Buffer.from([1]), Buffer.from([2, 3])][1];
    expect([pooled.byteOffset > 0, ...pack(pooled)]).toEqual([true, 2, 3]);
  });

  test("RGBA converts to three planes", () => {
    const planes = new Float32Array(6);
    const pixels = view(Uint8Array.from(range(8, 1)), { shape: [2, 4] });
    convert(pixels.slice(null, { stop: 3 }).transpose(), view(planes, { shape: [3, 2] }));
    expect([...planes]).toEqual([1, 5, 2, 6, 3, 7]);
  });

  test("milliseconds become nanoseconds exactly", () => {
    expect(convert(BigInt64Array.of(1700000000123n), "int64", { scale: 1e6 }).get(0)).toBe(1700000000123000000n);
  });

  test("a normalised attribute stops at -1", () => {
    const floats = convert(Int8Array.of(-128, -127, 127), "float32", { scale: 1 / 127, clamp: [-1, 1] });
    expect([...floats.toTypedArray()]).toEqual([-1, -1, 1]);
  });

  test("a cast truncates", () => {
    expect([...convert(Float32Array.of(-1.7, 2.9), "int8", { rounding: "truncate" }).toTypedArray()]).toEqual([-1, 2]);
  });

  test("e8m0 goes through a table", () => {
    const table = Float32Array.from(range(256), (x) => (x < 255 ? 2 ** (x - 127) : NaN));
    const floats = convert(Uint8Array.of(0x00, 0x7e, 0x7f, 0x82, 0xff), "float32", { table });
    expect([...floats.toTypedArray()]).toEqual([2 ** -127, 0.5, 1, 8, NaN]);
  });
});

describe("iovecs", () => {
  test("an empty entry is never touched", () => {
    const list = iovec([counting(Uint8Array, 32), new Uint8Array(0)]);
    expect([[...pack(list)], cursor(list).segments().length]).toEqual([range(32), 1]);
  });

  test("a write that took 3 bytes of AB and CD resumes at D", () => {
    const position = cursor(iovec([Buffer.from("AB"), Buffer.from("CD")]));
    position.seek(3);
    expect(Buffer.concat(position.segments()).toString()).toBe("D");
  });
});

describe("memory", () => {
  test("an attached memory may grow between calls, and inside malloc", () => {
    const { memory, allocator } = foreignMemory();
    using arena = Arena.attach(memory, allocator);
    for (const grow of [() => memory.grow(1), () => arena.alloc("uint8", 1 << 20)]) {
      const old = arena.alloc("int32", 4);
      old.set([1, 2, 3, 4]);
      const [address, oldView] = [old.byteOffset, view(old)];
      grow();
      expectRefusal(() => pack(old), "DETACHED");
      expectRefusal(() => pack(oldView), "DETACHED");
      const again = new Int32Array(memory.buffer, address, 4);
      const transfer = prepare(view(again.subarray(0, 2)).flip(0), again.subarray(2));
      transfer.run();
      expect([transfer.explain().path, ...again]).toEqual(["resident", 1, 2, 2, 1]);
    }
  });

  test("an allocator's -2147483648 is address 2^31", () => {
    const { memory, allocator } = foreignMemory({ start: 2 ** 31, maximum: 40_000 });
    using arena = Arena.attach(memory, allocator);
    const both = arena.alloc("int32", 128);
    both.set(range(64));
    copy(view(both.subarray(0, 64), { shape: [8, 8] }).transpose(), both.subarray(64));
    expect([both.byteOffset > 2 ** 31, ...both.subarray(64, 67)]).toEqual([true, 0, 8, 16]);
  });
});

describe("packed samples", () => {
  test("the second frame of a DICOM mask starts inside a byte", () => {
    const [packed, frames, second] = [Uint8Array.of(0x11, 0x9d, 0x01), new Uint8Array(18), new Uint8Array(9)];
    unpackBits(packed, view(frames, { shape: [2, 3, 3] }), { bits: 1, bitOrder: "little" });
    unpackBits(packed, second, { bits: 1, bitOrder: "little", bitOffset: 9 });
    expect([frames.join(""), second.join("")]).toEqual(["100010001011100110", "011100110"]);
    expect(packBits(frames, { bits: 1, bitOrder: "little" })).toEqual(packed);
  });

  test.for([
    { bits: 4, bytes: [0x78, 0x0f, 0x03], values: [-8, 7, -1, 0, 3] },
    { bits: 24, bytes: [0xff, 0xff, 0xff, 0x00, 0x00, 0x80], values: [-1, -8388608] },
  ])("signed samples of $bits bits keep their sign", ({ bits, bytes, values }) => {
    const [samples, options] = [new Int32Array(values.length), { bits, bitOrder: "little", signed: true }];
    unpackBits(Uint8Array.from(bytes), samples, options);
    expect([[...samples], [...packBits(samples, options)]]).toEqual([values, bytes]);
  });
});

describe("sparse matrices", () => {
  test("empty ones have pointers too", () => {
    const pointers = (shape) => [...toSparse(view(new Float32Array(), { shape }), { indexBase: 1 }).indptr];
    expect([pointers([0, 0]), pointers([3, 0])]).toEqual([[1], [1, 1, 1, 1]]);
  });

  test("-0 goes and NaN stays", () => {
    const dense = view(Float32Array.of(0, 5, -0, 7, 0, NaN), { shape: [2, 3] });
    const { indptr, indices, data } = toSparse(dense, { indexBase: 1 });
    expect([[...indptr], [...indices], [...data]]).toEqual([
      [1, 2, 4],
      [2, 1, 3],
      [5, 7, NaN],
    ]);
  });

  test("one column of a matrix that would take 400 GB", () => {
    const indptr = new BigInt64Array(2_000_001).fill(2n, 8).fill(3n, 2_000_000);
    const matrix = {
      format: "csr",
      shape: [2_000_000, 56_000],
      indptr,
      indices: [5, 55_999, 55_999],
      data: Float32Array.of(1, 2, 3),
    };
    const before = process.memoryUsage().arrayBuffers;
    const column = toDense(matrix, { columns: [55_999] });
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(1.1 * column.byteLength);
    expect([column.shape, column.get(7, 0), column.get(8, 0), column.get(1_999_999, 0)]).toEqual([
      [2_000_000, 1],
      2,
      0,
      3,
    ]);
    expectRefusal(() => toDense(matrix), "LIMIT");
  });

  test("more stored values than int32 can count", () => {
    const ones = view(Uint8Array.of(1)).broadcastTo([50_000, 50_000]);
    for (const format of ["csr", "csc", "coo"]) expectRefusal(() => toSparse(ones, { format }), "LIMIT", "2500000000");
  });
});
