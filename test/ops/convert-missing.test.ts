// `ignore` and `fill`, on the SIMD kernels and on their twins.
import { describe, expect, test } from "vitest";
import { Arena, convert, packBits, prepareConvert, unpackBits, view } from "../../src/index.js";
import { onPath } from "../executors.js";
import { REAL_DTYPES, TYPES } from "../fuzz/reference/dtypes.js";
import { converted, valueOf, wordFor } from "../fuzz/reference/values.js";
import { expectRefusal, range } from "../helpers.js";

const VALUES = [0, 7, -0, 1, NaN, 0.1, -1, Infinity, 255, -Infinity, 448, 2n ** 53n, 2n ** 53n + 1n];
const IGNORED = [0, [NaN, 1], [0.1, -1, Infinity, 2n ** 53n + 1n], [255, 1e9]];

// The kernels are not loaded until a program has moved enough.
convert(new Uint8Array(2 ** 16), "float32", { scale: 2 });

describe.for(["staged", "js"] as const)("on the %s path", (path) => {
  const library = onPath(path);

  test.for(REAL_DTYPES)("%s is matched by its stored values, for every target and tail", (from) => {
    let count = 14;
    for (const to of REAL_DTYPES)
      for (const ignore of IGNORED) {
        count = 14 + ((count - 13) % 37);
        const words = TYPES[from].array.from(range(count), (i: number) => wordFor(from, VALUES[i % VALUES.length]));
        const options = { bias: 2, ignore, fill: to === "bool" ? false : valueOf(to, wordFor(to, 96)) };
        const valuesOf = (results) => Array.from(results, (word: number) => valueOf(to, word));
        const wanted = TYPES[to].array.from(words, (word) => converted(from, to, word, options));
        const got = library.convert(view(words, { dtype: from }), to, options).toTypedArray();
        expect(valuesOf(got), `to ${to}, ignoring ${ignore}`).toEqual(valuesOf(wanted));
      }
  });

  test.for([
    ["float8_e4m3fn", Uint8Array.of(0x7f, 0xff, 0x7e)],
    ["float8_e5m2", Uint8Array.of(0x7d, 0xff, 0x7c)],
    ["float16", Uint16Array.of(0x7c01, 0xffff, 0xfc00)],
    ["bfloat16", Uint16Array.of(0x7f81, 0xffff, 0x7f80)],
    ["float32", Uint32Array.of(0x7f800001, 0xffffffff, 0x7f800000)],
    ["float64", BigUint64Array.of(0x7ff0000000000001n, 2n ** 64n - 1n, 0x7ff0000000000000n)],
  ] as const)("NaN matches the first and the last NaN of %s, and not what comes before them", ([dtype, words]) => {
    const source = view(words.buffer, { dtype }).broadcastTo([20, 3]);
    const got = library.convert(source, "bool", { ignore: NaN, fill: false });
    expect(got.toArray()).toEqual(range(20).map(() => [false, false, true]));
  });

  test("any byte but 0 is a true bool", () => {
    const source = view(Uint8Array.from(range(256)), { dtype: "bool" });
    const got = library.convert(source, "int8", { ignore: 1, fill: -1 });
    expect(got.toArray()).toEqual(range(256).map((i) => (i ? -1 : 0)));
  });

  test("a result that equals an ignored value stays, also in place", () => {
    const arena = new Arena();
    for (const data of [new Float32Array(3000), arena.alloc("float32", 3000)]) {
      data.set(range(3000).map((i) => i % 3));
      library.convert(data, data, { bias: 1, ignore: [1, 3], fill: 3 });
      expect([...data]).toEqual(range(3000).map((i) => [1, 3, 3][i % 3]));
      library.convert(data, data, { bias: 2, ignore: 3, fill: -1 });
      expect([...data]).toEqual(range(3000).map((i) => [3, -1, -1][i % 3]));
    }
    arena.dispose();
  });

  test("it matches a table's index, and not its entry", () => {
    const table = Float32Array.from(range(256), (i: number) => 255 - i);
    const got = library.convert(Uint8Array.from(range(256)), "float32", { table, ignore: 0 });
    expect([...got]).toEqual([NaN, ...table.slice(1)]);
  });
});

test("packed samples have a fill of their own width", () => {
  const options = { bits: 4, bitOrder: "big", signed: true } as const;
  const packed = packBits(Float32Array.of(1, NaN, -3, 99), { ...options, divide: 0.5, ignore: NaN, fill: -8 });
  expect([...packed]).toEqual([0x28, 0xa7]);
  const values = new Float32Array(4);
  unpackBits(packed, values, { ...options, scale: 0.5, ignore: -8 });
  expect([...values]).toEqual([1, NaN, -3, 3.5]);
  const into = Uint8Array.of(9, 9);
  for (const fill of [8, -9, 0.5, 1n, undefined])
    expectRefusal(() => packBits(values, { ...options, ignore: NaN, fill, into }), "INVALID_ARGUMENT", "`fill`");
  expect([...into]).toEqual([9, 9]);
});

test("a prepared conversion copies its list of ignored values", () => {
  const [ignore, target] = [[1], new Float32Array(2)];
  const transfer = prepareConvert(Uint8Array.of(1, 2), target, { ignore });
  ignore[0] = 2;
  transfer.run();
  expect([...target]).toEqual([NaN, 2]);
});

test("quantising with missing values stays in SIMD", () => {
  const arena = new Arena();
  const [source, target] = ["float32", "int8"].map((dtype) => view(arena.alloc(dtype, 30_000), { shape: [10_000, 3] }));
  const options = { divide: [1, 2, 3], zeroPoint: [4, 5, 6], axis: 1, ignore: [NaN, -9999], fill: -128 };
  expect(prepareConvert(source, target, options).explain().path).toBe("resident");
  arena.dispose();
});
