import { describe, expect, test } from "vitest";
import { Arena, concat, convert, convertAll, packBits, prepareConvert, unpackBits, view } from "../../src/index.js";
import { onPath } from "../executors.js";
import { REAL_DTYPES, TYPES } from "../fuzz/reference/dtypes.js";
import { converted, isInteger, shortFloatValue, wordFor } from "../fuzz/reference/values.js";
import { expectRefusal, range } from "../helpers.js";

const INTEGERS = REAL_DTYPES.filter(isInteger);
/** Around each limit of each integer, and around the numbers that a scale takes there. */
const WHOLE = [0n, 2n ** 7n, 2n ** 15n, 2n ** 31n, 2n ** 32n, 2n ** 53n, 2n ** 63n, 2n ** 64n, 1700000000123n]
  .flatMap((edge) => [edge, edge / 3n, edge / 1000000n])
  .flatMap((edge) => [edge - 1n, edge, edge + 1n, -edge - 1n, -edge, 1n - edge]);

describe.for(["staged", "js"] as const)("on the %s path", (path) => {
  function expectConverts(from: string, to: string, options) {
    const source = TYPES[from].array.from(WHOLE, (value: bigint) => wordFor(from, value));
    const got = onPath(path).convert(view(source, { dtype: from }), to, options);
    const wanted = TYPES[to].array.from(source, (word) => converted(from, to, word, options));
    expect(got.toTypedArray().join(), `${from} to ${to}, ${Object.entries(options).join(" ")}`).toBe(wanted.join());
  }

  test.for(INTEGERS)("whole factors are exact between %s and 64 bits", (dtype) => {
    for (const long of ["int64", "uint64"])
      for (const options of [
        { scale: 1e6 },
        { scale: -3, bias: 2n ** 63n + 1n },
        { scale: 0, bias: 5 },
        { scale: 2 ** 70, subtract: 1 },
        { subtract: 2n ** 64n - 1n, scale: 3n, bias: -(2n ** 63n) + 1n },
        { clamp: [-2.5, 2 ** 60], rounding: "floor" },
      ]) {
        expectConverts(dtype, long, options);
        expectConverts(long, dtype, options);
      }
  });

  test.for(INTEGERS)("whole factors are exact from %s to every width", (from) => {
    for (const to of INTEGERS)
      for (const scale of [3, 1001, 2 ** 24 + 1, 2 ** 40 + 1, 1e39])
        for (const x of [0, 127, 32767, 2 ** 31 - 1]) {
          // The bias takes the product of one x back to nearly 0.
          const bias = scale < 1e39 && x * scale < 2 ** 63 ? 5n - BigInt(x) * BigInt(scale) : 5;
          expectConverts(from, to, { scale, bias });
        }
  });

  test.for(INTEGERS)("the exact quotient is rounded between %s and 64 bits", (dtype) => {
    for (const long of ["int64", "uint64"])
      for (const rounding of ["nearest", "truncate", "floor", "ceil"])
        for (const factors of [
          { divide: 2 },
          { divide: -1000000n, bias: 3, zeroPoint: 1 },
          { subtract: 1, scale: 2n ** 40n + 1n, divide: 2n ** 41n + 2n, clamp: [-20.5, 2 ** 60] },
        ]) {
          expectConverts(dtype, long, { ...factors, rounding });
          expectConverts(long, dtype, { ...factors, rounding });
        }
  });

  test.for(INTEGERS)("a zero point is exact from %s to every width", (from) => {
    for (const to of INTEGERS)
      for (const zeroPoint of [5, 5n - 32767n * 1001n, 5n - (2n ** 31n - 1n) * 1001n, 2n ** 63n + 1n])
        expectConverts(from, to, { scale: 1001, zeroPoint, clamp: [-(2 ** 40), 2 ** 60] });
  });

  test.for(INTEGERS)("a table of %s is as exact as a source of it", (dtype) => {
    const table = TYPES[dtype].array.from(range(256), (i: number) => wordFor(dtype, WHOLE[i % WHOLE.length]));
    const got = onPath(path).convert(Uint8Array.from(range(256)), "int64", { table, scale: -3 });
    expect([...got.toTypedArray()]).toEqual(
      Array.from(table, (word: number) => converted(dtype, "int64", word, { scale: -3 })),
    );
  });

  test.for(INTEGERS)("a whole zero point is taken from %s before any rounding", (from) => {
    for (const to of ["float32", "float64", "bfloat16"])
      for (const subtract of [2 ** 24 + 1, 0.1, 2n ** 53n + 1n, 2n ** 60n + 2n ** 36n, -(2n ** 63n), 2 ** 70])
        expectConverts(from, to, { subtract, scale: 0.25 });
  });
});

test.for(["float8_e4m3fn", "float8_e5m2"])("a view gets and sets all 256 values of %s", (dtype) => {
  const all = view(Uint8Array.from(range(256)), { dtype });
  const values = range(256).map((bits) => shortFloatValue(dtype, bits));
  expect(range(256).map((i) => all.get(i))).toEqual(values);
  for (const [i, value] of values.entries()) all.set([255 - i], value);
  expect(range(256).map((i) => all.get(255 - i))).toEqual(values);
});

describe("59941 × 1001 - 6e7 is 941, which float32 would miss", () => {
  const count = 2000;
  const source = view(new Uint16Array(count).fill(59941), { shape: [count / 2, 2] });
  const expectExact = (got) => expect(new Set(got)).toEqual(new Set([941]));

  test.for([
    ["numbers", (x: number) => x],
    ["lists", (x: number) => [x, x]],
    ["typed lists", (x: number) => Float32Array.of(x, x)],
    ["views of floats", (x: number) => view(Float32Array.of(x, x))],
    ["views of integers", (x: number) => view(Int32Array.of(x, x))],
  ] as const)("with %s", ([, factor]) => {
    const options = { scale: factor(1001), bias: factor(-6e7), axis: 1 };
    const mosaic = concat([source.slice({ stop: 7 }), source.slice({ start: 7 })]);
    const samples = { ...options, bits: 16, bitOrder: "little" } as const;
    for (const write of [
      (target) => convert(source, target, options),
      (target) => convert(mosaic, target, options),
      (target) => convertAll([[source, target, options]]),
      (target) => prepareConvert(source, target, options).run(),
      (target) => prepareConvert(mosaic, target, options).run(),
      (target) => unpackBits(source.buffer, target, samples),
      (target) => packBits(source, { ...samples, into: target.buffer }),
    ]) {
      const data = new Uint16Array(count);
      write(view(data, { shape: source.shape }));
      expectExact(data);
    }
  });

  test("also where a view gets those values after it was prepared", () => {
    const [scale, bias, target] = [Float32Array.of(1), Float32Array.of(0), new Uint16Array(count)];
    const transfer = prepareConvert(source, target, { scale: view(scale), bias: view(bias) });
    transfer.run();
    [scale[0], bias[0]] = [1001, -6e7];
    transfer.run();
    expectExact(target);
  });
});

test.for([
  { scale: 257 },
  { scale: 1001, bias: -6e7 },
  { scale: 2 ** 50 + 1, bias: -(2 ** 60) },
  { scale: [1001, 3], bias: [-6e7, 0], axis: 0 },
  { scale: view(Float32Array.of(0.5, 2)), bias: 10, axis: 0 },
  { scale: view(Float32Array.of(0.5, 2)), bias: view(Float32Array.of(0.5, -100)), axis: 0 },
])("whole factors leave a conversion in SIMD (case %#)", (options) => {
  const arena = new Arena();
  const [source, target] = [0, 1].map(() => view(arena.alloc("uint16", 40_000), { shape: [2, 20_000] }));
  expect(prepareConvert(source, target, options).explain().path).toBe("resident");
  arena.dispose();
});

test("a factor may be the target itself, and is read first", () => {
  const data = Float32Array.from(range(1000, 1));
  const matrix = view(data, { shape: [250, 4] });
  convert(matrix, matrix, { subtract: matrix.slice(null, { stop: 1 }), scale: data.subarray(0, 4), axis: 1 });
  expect([...data]).toEqual(range(1000).map((i) => (i % 4) * ((i % 4) + 1)));
});

test("a prepared conversion copies its table, reads a view at each run, and notices when that is gone", () => {
  const [table, scale, target] = [Float32Array.from(range(256, 1)), Float32Array.of(2), new Float32Array(2)];
  const transfer = prepareConvert(Uint8Array.of(0, 9), target, { table, scale: view(scale) });
  table.fill(0);
  scale[0] = 3;
  transfer.run();
  expect([...target]).toEqual([3, 30]);
  structuredClone(scale.buffer, { transfer: [scale.buffer] });
  expectRefusal(() => transfer.run(), "DETACHED", "`options`");
  expectRefusal(() => transfer.run(new Uint8Array(2)), "DETACHED", "`options`");
});

test("a list that a later one's getter detaches is refused", () => {
  const scale = Float32Array.of(2);
  const bias = Object.defineProperty({ length: 1 }, 0, {
    get: () => structuredClone(scale.buffer, { transfer: [scale.buffer] }).byteLength,
  });
  expectRefusal(() => convert(new Uint8Array(1), "float32", { scale, bias, axis: 0 }), "DETACHED", "`options`");
});

test("lists and tables leave an arena's arrays on the resident path", () => {
  const arena = new Arena();
  const [source, target] = ["uint8", "float32"].map((dtype) => view(arena.alloc(dtype, 3000), { shape: [1000, 3] }));
  const options = { table: new Float32Array(256), scale: [1, 2, 3], axis: 1 };
  expect(prepareConvert(source, target, options).explain().path).toBe("resident");
  arena.dispose();
});

test.for([
  ["INVALID_ARGUMENT", "`target`", "float8", {}],
  ["UNSUPPORTED", "`target`", "complex64", {}],
  ["INVALID_ARGUMENT", "`rounding`", "float32", { rounding: "floor" }],
  ["INVALID_ARGUMENT", "`rounding`", "int8", { rounding: "round" }],
  ["INVALID_ARGUMENT", "`precision`", "int8", { precision: "float32" }],
  ["INVALID_ARGUMENT", "`clamp`", "int8", { clamp: [1, 0] }],
  ["INVALID_ARGUMENT", "`clamp`", "int8", { clamp: [0, NaN] }],
  ["INVALID_ARGUMENT", "`clamp`", "int8", { clamp: [0, 1, 2] }],
  ["INVALID_ARGUMENT", "`table`", "int8", { table: range(256) }],
  ["INVALID_ARGUMENT", "`table`", "int8", { table: new Float32Array(256) }],
  ["INVALID_ARGUMENT", "`subtract`", "int8", { subtract: "1" }],
  ["INVALID_ARGUMENT", "`scale` must be finite", "uint8", { scale: NaN }],
  ["INVALID_ARGUMENT", "`subtract` must be finite", "float32", { subtract: -Infinity }],
  ["INVALID_ARGUMENT", "`bias[1]` must be finite", "float32", { bias: [0, Infinity], axis: 0 }],
  ["INVALID_ARGUMENT", "`scale[1]` must be finite", "float32", { scale: Float32Array.of(1, NaN), axis: 0 }],
  ["INVALID_ARGUMENT", "`divide` must be other than 0", "float32", { divide: -0 }],
  ["INVALID_ARGUMENT", "`divide` must be other than 0", "int64", { divide: 0n }],
  ["INVALID_ARGUMENT", "`divide[1]` must be other than 0", "int8", { divide: [1, 0], axis: 0 }],
  ["INVALID_ARGUMENT", "`divide[1]` must be other than 0", "int8", { divide: Int8Array.of(1, 0), axis: 0 }],
  ["INVALID_ARGUMENT", "`divide` must be finite", "int8", { divide: Infinity }],
  ["INVALID_ARGUMENT", "`zeroPoint` must be absent", "float32", { zeroPoint: 1 }],
  ["INVALID_ARGUMENT", "`zeroPoint` must be absent", "bool", { zeroPoint: 1 }],
  ["INVALID_ARGUMENT", "`zeroPoint` must be whole", "int8", { zeroPoint: 0.5 }],
  ["INVALID_ARGUMENT", "`zeroPoint[1]` must be whole", "int8", { zeroPoint: Float32Array.of(1, 0.5), axis: 0 }],
  ["INVALID_ARGUMENT", "`ignore`", "float32", { ignore: "0" }],
  ["INVALID_ARGUMENT", "`ignore`", "float32", { ignore: [1, null] }],
  ["INVALID_ARGUMENT", "`ignore`", "float32", { ignore: [1, 2, 3, 4, 5] }],
  ["INVALID_ARGUMENT", "`fill` must be absent", "float32", { fill: 0 }],
  ["INVALID_ARGUMENT", "`fill` must be given", "int8", { ignore: 0 }],
  ["INVALID_ARGUMENT", "`fill` must be given", "bool", { ignore: [] }],
  ["INVALID_ARGUMENT", "`fill`", "uint8", { ignore: 0, fill: 256 }],
  ["INVALID_ARGUMENT", "`fill`", "uint8", { ignore: 1e9, fill: NaN }],
  ["INVALID_ARGUMENT", "`fill`", "int64", { ignore: 0, fill: 1 }],
  ["INVALID_ARGUMENT", "`fill`", "bool", { ignore: 0, fill: 1 }],
  ["LIMIT", "`bias`", "int64", { bias: 2n ** 64n + 1n }],
  ["SIZE_MISMATCH", "`scale`", "int8", { scale: view(new Float32Array(3)) }],
  ["UNSUPPORTED", "`scale`", "int8", { scale: view(new Float32Array(2), { dtype: "complex64" }) }],
] as const)("%s names %s (case %#)", ([code, name, target, options]) => {
  expectRefusal(() => convert(new Int8Array(2), target, options), code, name);
});

test.for([Float32Array, Float64Array])("a long list is refused for a NaN or an infinity anywhere (%#)", (Floats) => {
  const source = new Uint8Array(21).fill(1);
  for (const at of range(21))
    for (const bad of [NaN, Infinity, -Infinity]) {
      const [scale, target] = [new Floats(21).fill(2).with(at, bad), new Floats(21)];
      expectRefusal(() => convert(source, target, { scale, axis: 0 }), "INVALID_ARGUMENT", `\`scale[${at}]\``);
      expect(target).toEqual(new Floats(21));
    }
});

test("a list of finite numbers may have a sum that is not", () => {
  const scale = new Float64Array(21).fill(Number.MAX_VALUE);
  expect(convert(new Uint8Array(21).fill(1), "float64", { scale, axis: 0 }).toTypedArray()).toEqual(scale);
});

test("a huge whole number is subtracted exactly, and the difference is rounded once", () => {
  const greatest = 2 ** 128 - 2 ** 104;
  // Each is halfway between two float32s, so the source alone decides which way the difference is rounded.
  for (const [subtract, results] of [
    [2 ** 128 - 2 ** 103, [-Infinity, -Infinity, -greatest]],
    [2 ** 90 + 2 ** 66, [-(2 ** 90 + 2 ** 67), -(2 ** 90), -(2 ** 90)]],
  ])
    expect(convert(Int8Array.of(-1, 0, 1), "float32", { subtract }).toArray()).toEqual(results);
});
