// Every width, order, sign and bit offset, on the SIMD kernels and on their twins, against a bit-by-bit reference.
import { Buffer } from "node:buffer";
import { expect, test } from "vitest";
import { view } from "../../src/index.js";
import { noise } from "../conformance/bytes.js";
import { onPath } from "../executors.js";
import { readSample, sampleDType, writeSample } from "../fuzz/reference/bits.js";
import { TYPES, outerSum, progression } from "../fuzz/reference/dtypes.js";
import { range } from "../helpers.js";

const PATHS = { staged: onPath("staged"), js: onPath("js") };
const NOISE = noise(2 ** 16, 1);
const bytesOf = (array) => new Uint8Array(array.buffer);

// The kernels are not loaded until a program has moved enough.
PATHS.staged.packBits(NOISE, { bits: 1, bitOrder: "big" });

let turn = 0;

function check(options, shape: number[]) {
  const { bits, bitOffset, bitStrides } = options;
  const starts = outerSum(
    bitOffset,
    shape.map((length, axis) => progression(length, bitStrides[axis])),
  );
  const { array: Words, bytes } = TYPES[sampleDType(options)];
  const some = (length: number) => NOISE.slice(++turn % 999, (turn % 999) + length);
  const packed = some(Math.ceil((Math.max(...starts) + bits) / 8) + (turn % 2) * 40);
  const samples = Words.from(starts, (start) => readSample(packed, start, options));
  // One in four is likely to saturate.
  const values = new Words(some(starts.length * bytes).buffer).map((x, i) => (i % 4 ? samples.at(-i) : x));
  const repacked = packed.slice();
  starts.forEach((start, i) => writeSample(repacked, start, options, values[i]));

  for (const [path, { packBits, unpackBits }] of Object.entries(PATHS)) {
    const [unpacked, into] = [samples.map((x) => ~x), packed.slice()];
    unpackBits(packed, view(unpacked, { shape }), options);
    packBits(view(values, { shape }), { ...options, into });
    if (Buffer.compare(bytesOf(unpacked), bytesOf(samples)) === 0 && Buffer.compare(into, repacked) === 0) continue;
    expect({ unpacked, into }, JSON.stringify({ path, shape, ...options })).toEqual({
      unpacked: samples,
      into: repacked,
    });
  }
}

test.for(range(32, 1))("samples of %i bits", (bits) => {
  // Strides within a word, wider than one, and too wide for four samples to a vector.
  const strides = [bits, bits + 1, 8 * Math.ceil(bits / 8), bits + 9, 2 * bits + 34];
  for (const bitOrder of ["little", "big"])
    for (const signed of [false, true])
      for (const stride of new Set(strides)) {
        const [format, count] = [{ bits, bitOrder, signed }, 33 + (turn % 17)];
        if (stride === bits)
          for (const bitOffset of range(8)) check({ ...format, bitOffset, bitStrides: [bits] }, [count]);
        // At an odd pitch, eight rows start at each bit of a byte.
        check({ ...format, bitOffset: turn % 8, bitStrides: [(count * stride + 1 + (turn % 23)) | 1, stride] }, [
          9,
          count,
        ]);
      }
});

test.for([1, 3, 12, 24, 31])("every length of row up to two steps, at %i bits", (bits) => {
  for (const bitOrder of ["little", "big"])
    for (const count of range(34, 1)) {
      check({ bits, bitOrder, bitOffset: 0, bitStrides: [bits] }, [count]);
      check({ bits, bitOrder, bitOffset: 5, bitStrides: [count * bits + 11, bits] }, [10, count]);
    }
});

test.for([1, 7, 9, 16, 17, 25, 26, 32])("every stride, at %i bits", (bits) => {
  for (const bitOrder of ["little", "big"])
    for (const stride of range(44, bits))
      for (const bitOffset of [0, 7]) check({ bits, bitOrder, signed: true, bitOffset, bitStrides: [stride] }, [35]);
});

test.for([1, 2, 4, 10, 12, 24])("rows of several turns of the dense loops, at %i bits", (bits) => {
  for (const bitOrder of ["little", "big"])
    for (const signed of [false, true])
      for (const count of [31, 32, 64, 67, 96, 200]) {
        check({ bits, bitOrder, signed, bitOffset: 0, bitStrides: [bits] }, [count]);
        check({ bits, bitOrder, signed, bitOffset: 8, bitStrides: [count * bits + 4, bits] }, [3, count]);
      }
});

test.for([1, 2, 4, 10, 12, 24])("signed values saturate to unsigned samples of %i bits", (bits) => {
  const Values = bits <= 8 ? Int8Array : bits <= 16 ? Int16Array : Int32Array;
  const values = new Values(NOISE.buffer, 0, 256).map((x, i) => x >> (i % (8 * Values.BYTES_PER_ELEMENT)));
  const options = { bits, bitOrder: "little", signed: false } as const;
  const expected = new Uint8Array(32 * bits);
  values.forEach((x, i) => writeSample(expected, i * bits, options, Math.max(0, Math.min(2 ** bits - 1, x))));
  for (const { packBits } of Object.values(PATHS)) expect(packBits(values, options)).toEqual(expected);
});
