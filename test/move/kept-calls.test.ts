// A small call that keeps coming up runs by plans that are kept under one key. The JavaScript path never keeps a call.
import { beforeAll, expect, test } from "vitest";
import { Arena, concat, copy, stack, view } from "../../src/index.js";
import { onPath, plansOf } from "../executors.js";
import { Random } from "../fuzz/random.js";
import { detach, expectRefusal, range } from "../helpers.js";

// Calls are kept only once the SIMD kernels are loaded.
beforeAll(() => copy(view(new Uint8Array(2 ** 16), { shape: [256, 256] }).transpose(), new Uint8Array(2 ** 16)));

const ROWS = 600;
const rows = (bytes: Uint8Array, columns: number, options = {}) =>
  view(bytes, { dtype: "int16", shape: [ROWS, columns], byteOffset: 0, ...options });
const floats = (bytes: Uint8Array, columns: number) => rows(bytes, columns, { dtype: "float32" });
const joined = (...parts) => concat(parts, { axis: 1 });
const column = (bytes: Uint8Array, byteOffset = 0) => rows(bytes, 1, { byteOffset });

/** Each gets the library and three arrays. Neighbours differ in one thing, which the key must hold. */
const CALLS = {
  "a flip": ({ copy }, a, b) => copy(rows(a, 3).flip(0), rows(b, 3)),
  "a flip of the other axis": ({ copy }, a, b) => copy(rows(a, 3).flip(1), rows(b, 3)),
  "a flip of the target": ({ copy }, a, b) => copy(rows(a, 3), rows(b, 3).flip(1)),
  "a flip in place": ({ copy }, a) => copy(rows(a, 3).flip(1), rows(a, 3)),
  "a flip onto shifted rows": ({ copy }, a) => copy(rows(a, 3).flip(1), rows(a, 3, { byteOffset: 3 })),
  "a flip that swaps": ({ copy }, a, b) => copy(rows(a, 3, { byteOrder: "big" }).flip(1), rows(b, 3)),
  "a conversion": ({ convert }, a, b) => convert(rows(a, 2), floats(b, 2)),
  "from another dtype": ({ convert }, a, b) => convert(rows(a, 2, { dtype: "uint16" }), floats(b, 2)),
  "with a scale": ({ convert }, a, b) => convert(rows(a, 2), floats(b, 2), { scale: a[0] + 0.5 }),
  "with a bias": ({ convert }, a, b) => convert(rows(a, 2), floats(b, 2), { bias: a[0] + 0.5 }),
  "with a list": ({ convert }, a, b) => convert(rows(a, 2), floats(b, 2), { bias: [a[0], a[1]], axis: 1 }),
  "with a view": ({ convert }, a, b, c) => convert(rows(a, 2), floats(b, 2), { bias: column(c) }),
  "with a view in the target": ({ convert }, a, b) => convert(rows(a, 2), floats(b, 2), { bias: column(b) }),
  "that ignores a value": ({ convert }, a, b) => convert(rows(a, 2), floats(b, 2), { ignore: 257, fill: 1 }),
  "that ignores another": ({ convert }, a, b) => convert(rows(a, 2), floats(b, 2), { ignore: 1, fill: 1 }),
  "two arrays": ({ copy }, a, b, c) => copy(joined(column(a), column(c)), rows(b, 2)),
  "one array twice": ({ copy }, a, b) => copy(joined(column(a), column(a)), rows(b, 2)),
  "two places in one": ({ copy }, a, b) => copy(joined(column(a), column(a, 6)), rows(b, 2)),
  "those in the other order": ({ copy }, a, b) => copy(joined(column(a, 6), column(a)), rows(b, 2)),
  "parts that are flipped": ({ copy }, a, b, c) => copy(joined(column(a), column(c)).flip(1), rows(b, 2)),
  "parts that are stacked": ({ copy }, a, b, c) =>
    copy(concat([column(a), column(c)]).flip(0), rows(b, 2).reshape([-1, 1])),
  "a constant": ({ copy }, a, b) => copy(joined(column(a), a[0]), rows(b, 2)),
  "a mosaic as the target": ({ copy }, a, b, c) => copy(rows(a, 2), joined(column(b), column(c))),
  "fields of one record": ({ convertAll }, a, b) =>
    convertAll([
      [column(a), rows(b, 2).slice(null, ":1"), { scale: 0.5 }],
      [a[0], rows(b, 2).slice(null, "1:")],
    ]),
};

/** These write only some bytes of their span, read more than their views, or have too many, and so are never kept. */
const UNKEPT_CALLS = {
  "a target with gaps": ({ copy }, a, b) => copy(rows(a, 2), rows(b, 3).slice(null, ":2")),
  "fields that overlap by as much as they leave out": ({ convertAll }, a, b) => {
    const records = rows(b, 3);
    convertAll([0, 0, 2].map((field) => [column(a).slice(null, 0), records.slice(null, field)]));
  },
  "a table": ({ convert }, a, b, c) =>
    convert(rows(a, 2, { dtype: "uint8" }), floats(b, 2), { table: c.subarray(0, 256) }),
  "a hundred moves": ({ convertAll }, a, b) =>
    convertAll(
      range(100).map((i) => [
        column(a).slice(`${i}:${i + 1}`),
        floats(b, 1).slice(`${i}:${i + 1}`),
        { subtract: column(a, 2).slice(":1") },
      ]),
    ),
  "a sum": ({ accumulate }, a, b) => accumulate(rows(a, 2).flip(0), rows(b, 2), { op: "add" }),
};

/** An array this long always has one backing, however often it is described. */
const ARRAY_BYTES = 20_000;

/** Makes the call on new numbers, compares all bytes with the JavaScript path's, and returns how many tasks it needed. */
function checkedTaskCount(call, random: Random, arrayOf: (bytes: Uint8Array) => Uint8Array) {
  const wanted = range(3).map(() => new Uint8Array(ARRAY_BYTES));
  for (const bytes of wanted) for (let i = 0; i < 8 * ROWS; i++) bytes[i] = random.below(3);
  const got = wanted.map(arrayOf);
  call(onPath("js"), ...wanted);
  const { length } = plansOf((library) => call(library, ...got));
  got.forEach((bytes, i) => expect(Buffer.compare(bytes, wanted[i])).toBe(0));
  return length;
}

test("calls that take turns are each kept, and are right on any arrays", () => {
  const random = new Random(1, false);
  using arena = new Arena({ capacity: 2 ** 24 });
  const homes = [
    () => new Uint8Array(ARRAY_BYTES),
    () => new Uint8Array(ARRAY_BYTES + 1).subarray(1),
    () => new Uint8Array(new SharedArrayBuffer(ARRAY_BYTES)),
    () => arena.alloc("uint8", ARRAY_BYTES),
  ];
  function arrayOf(bytes: Uint8Array) {
    const array = random.pick(homes)();
    array.set(bytes);
    return array;
  }
  const calls = Object.entries({ ...CALLS, ...UNKEPT_CALLS });
  const rounds = range(24).map(() =>
    calls.filter(([, call]) => checkedTaskCount(call, random, arrayOf) > 0).map(([name]) => name),
  );
  expect(rounds[0]).toEqual(calls.map(([name]) => name));
  expect(rounds.at(-1)).toEqual(Object.keys(UNKEPT_CALLS));
});

test("a kept call still refuses a detached array, and writes nothing", () => {
  const [left, right, target] = [new Int16Array(ROWS), new Int16Array(ROWS), new Int16Array(2 * ROWS)];
  const pairs = stack([left, right], { axis: 1 });
  for (let round = 0; round < 40; round++) copy(pairs, target);
  left.fill(1);
  detach(right);
  expectRefusal(() => copy(pairs, target), "DETACHED", "source[1]");
  expect(target.includes(1)).toBe(false);
});
