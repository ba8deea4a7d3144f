import { describe, expect, test } from "vitest";
import { Arena, convert, prepareConvert, view } from "../../src/index.js";
import { callsOf, onPath } from "../executors.js";
import { bytesOf, sameBytes } from "../fuzz/compare.js";
import { EDGES, forgiveNaNs } from "../fuzz/generate/numbers.js";
import { REAL_DTYPES, TYPES } from "../fuzz/reference/dtypes.js";
import { converted, isShortFloat, shortFloatValue, wordFor } from "../fuzz/reference/values.js";
import { expectRefusal, range } from "../helpers.js";

const arena = new Arena();

function expectConverts(
  path,
  from: string,
  to: string,
  words,
  { scale, bias }: { scale?: number; bias?: number } = {},
) {
  arena.scope(() => {
    const [source, target] = [arena.alloc(from, words.length), arena.alloc(to, words.length)];
    source.set(words);
    onPath(path).convert(view(source, { dtype: from }), view(target, { dtype: to }), { scale, bias });
    const wanted = TYPES[to].array.from(source, (word) => converted(from, to, word, { scale, bias }));
    sameBytes(`${from} to ${to} × ${scale} + ${bias}`, forgiveNaNs(to, bytesOf(target.slice()), wanted), wanted);
  });
}

describe.for([
  { engine: "SIMD", path: "staged" },
  { engine: "JavaScript", path: "js" },
  { engine: "TypedArray.set, where it widens", path: "runs" },
])("in $engine", ({ path }) => {
  test.for(REAL_DTYPES)("edge values go from %s to every dtype", (from) => {
    const longs = [2n ** 53n + 1n, 2n ** 63n - 1n, 2n ** 60n + 2n ** 36n + 1n, -(2n ** 53n) - 1n, 2n ** 64n - 1025n];
    const words = [...EDGES, ...(from.endsWith("int64") ? longs : [])].map((value) => wordFor(from, value));
    for (const to of REAL_DTYPES)
      for (const factors of [{}, { scale: 0.1 }, { bias: -0.5 }, { scale: -3, bias: 2 ** 31 }])
        expectConverts(path, from, to, words, factors);
  });

  test.for(REAL_DTYPES.filter(isShortFloat))("all values of %s, and the numbers around each halfway point", (dtype) => {
    for (const to of REAL_DTYPES) expectConverts(path, dtype, to, range(256 ** TYPES[dtype].bytes));
    const values = range(256 ** TYPES[dtype].bytes).map((bits) => shortFloatValue(dtype, bits));
    const halfway = values.slice(1).map((value, i) => (value + values[i]) / 2);
    for (const [from, nudge] of [
      ["float32", 2 ** -23],
      ["float64", 2 ** -45],
    ] as const)
      for (const numbers of [
        values,
        halfway,
        ...[1 - nudge, 1 + nudge].map((factor) => halfway.map((x) => x * factor)),
      ])
        expectConverts(path, from, dtype, numbers);
  });
});

test("a channel of RGBA pixels is read where it lies, and nothing past its last byte", () => {
  const memory = new WebAssembly.Memory({ initial: 160 });
  const attached = Arena.attach(memory, { malloc: () => 4096, free() {} });
  for (const count of [16, 17, 31, 32, 100]) {
    // A load past the last element would trap.
    const bytes = new Uint8Array(memory.buffer, memory.buffer.byteLength - 4 * count + 3);
    bytes.set(range(bytes.length).map((i) => 7 * i + 130));
    const target = new Float32Array(memory.buffer, 0, count);
    const channel = view(bytes).slice({ step: 4 });
    const options = { scale: 0.5, bias: 1 };
    onPath("staged").prepareConvert(channel, view(target), options).run();
    expect([...target]).toEqual(range(count).map((i) => bytes[4 * i] / 2 + 1));
    const calls = callsOf((library) => library.convert(channel, view(target), options), "staged");
    expect(calls).toContainEqual(expect.stringContaining("conversion of channel"));
  }
  attached.dispose();
});

test("words that are each repeated are read to the last one, and no further", () => {
  const memory = new WebAssembly.Memory({ initial: 160 });
  const attached = Arena.attach(memory, { malloc: () => 4096, free() {} });
  const words = new Uint16Array(memory.buffer, memory.buffer.byteLength - 26);
  words.set(range(13));
  const target = new Float32Array(memory.buffer, 0, 16);
  onPath("staged").convert(view(words, { shape: [4, 4], strides: [4, 0] }), target);
  expect([...target]).toEqual(range(16).map((i) => i - (i % 4)));
  attached.dispose();
});

test("a prepared conversion keeps its own copy of the factors, and takes stand-ins", () => {
  const [scale, target] = [[1, 10], new Float32Array(2)];
  const transfer = prepareConvert(view(Uint8Array.of(1, 2)), view(target), { scale, axis: 0 });
  scale[1] = 0;
  transfer.run(Uint8Array.of(3, 4));
  expect([...target]).toEqual([3, 40]);
  expectRefusal(() => transfer.run(new Uint8Array(3)), "SIZE_MISMATCH", "`sourceData`");
});

test("a list needs its axis and that axis's length, and complex is refused", () => {
  const [pair, floats] = [view(new Uint8Array(2)), view(new Float32Array(2))];
  expectRefusal(() => convert(pair, floats, { scale: [1, 2] }), "INVALID_ARGUMENT", "`axis`");
  expectRefusal(() => convert(pair, floats, { bias: [1], axis: 0 }), "SIZE_MISMATCH", "`bias`");
  expectRefusal(() => convert(pair, view(new Float32Array(4), { dtype: "complex64" })), "UNSUPPORTED", "complex64");
});
