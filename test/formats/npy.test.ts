import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { Arena, stack, view } from "../../src/index.js";
import { npyHeader, openNpy, readNpy, writeNpy } from "../../src/formats.js";
import { storedView } from "../../src/stored.js";
import { detach, expectRefusal, range } from "../helpers.js";
import { recordingStore } from "../stored/stores.js";
import { fixture, npyDict, npyFile } from "./helpers.js";

test("the view lies in the data, whatever holds that", () => {
  const file = writeNpy(Int16Array.of(1, 2));
  const shared = new Uint8Array(new SharedArrayBuffer(file.length));
  shared.set(file);
  for (const data of [file, file.buffer, new DataView(file.buffer), new Uint16Array(file.buffer), shared]) {
    const array = readNpy(data);
    expect(array.buffer).toBe(data.buffer ?? data);
    expect([array.byteOffset, array.toArray()]).toEqual([128, [1, 2]]);
  }
  expect([file, file].map(readNpy).map(({ dtype }) => dtype)).toEqual(["int16", "int16"]);
});

test.for([
  ["Python 2's longs", "{'descr': '<i2', 'fortran_order': False, 'shape': (2L, 3L), }"],
  ["Python 2's strings", "{u'descr': u'<i2', u'fortran_order': False, u'shape': (2, 3)}"],
  ["other quotes and order", ' {"shape":(2,3,),\n\t"fortran_order":False,"descr":"=i2"}\r\n'],
  ["no byte order", npyDict("'i2'", "(2, 3)")],
  ["C's letter for the type", npyDict("'<h'", "(2, 3)")],
  ["the type's name", npyDict("'int16'", "(2, 3)")],
])("a header with %s", ([, header]) => {
  expect(readNpy(npyFile(header, 12))).toMatchObject({ dtype: "int16", shape: [2, 3], byteOrder: "little" });
});

test.for([
  ["", "character 0 must be a value, got the end"],
  ["__import__('os')", 'character 0 must be a value, got "__import__'],
  [`${npyDict("'<i2'")} + 1`, "must be the end"],
  ["{'descr': '<i2", "must be an escape or a closing quote"],
  ["{'descr': '\\U00110000'}", "must be an escape or a closing quote"],
  ["{'descr' '<i2'}", 'must be ":"'],
  ["{1: 2}", "a key must be a string, got 1"],
  ["[1]", "it must be a dict with the keys"],
  ["{'descr': '<i2', 'shape': (1,)}", 'got the keys ["descr", "shape"]'],
  [npyDict("'<i2', 'strides': (4,)"), '"strides"'],
  [npyDict("'<i2'").replace("False", "0"), "fortran_order must be True or False, got 0"],
  [npyDict("'<i2'", "(3)"), "a shape must be a tuple of lengths, got 3"],
  [npyDict("'<i2'", "(-1,)"), "a shape must be a tuple of lengths, got (-1)"],
  [npyDict("'<i2'", "(1.5,)"), 'must be "," or ")"'],
  [npyDict("'<i2'", `(${"9".repeat(400)},)`), "a shape must be"],
  [npyDict("'<i2'", "(4294967296, 4294967296)"), "cut short"],
  [npyDict("'<i3'"), 'a type must be one that NumPy writes, such as "<f4", got "<i3"'],
  [npyDict("'constructor'"), 'got "constructor"'],
  [npyDict("None"), "a type must be a string or a list of fields, got null"],
  [npyDict("[('a', '<i2'), ('a', '<i2')]"), 'two fields have the name "a"'],
  [npyDict("[('a',)]"), "a type must be"],
  [npyDict("[(1, '<i2')]"), "a field must be a tuple"],
  [npyDict("[('a', '<i2', (-2,))]"), "a shape must be"],
  [Buffer.of(0x7b, 0xff), "not UTF-8"],
])("the header %s is refused", ([header, words]) => {
  expectRefusal(() => readNpy(npyFile(header, 64)), "INVALID_ARGUMENT", words);
});

test("a file that is cut anywhere says so", async () => {
  for (const file of [fixture("version-2.npy"), fixture("complex-big.npy")])
    for (const cut of range(file.length).map((length) => file.subarray(0, length))) {
      expectRefusal(() => readNpy(cut), "INVALID_ARGUMENT", `readNpy: \`data\` is cut short: it has ${cut.length} b`);
      await expect(openNpy(recordingStore(cut))).rejects.toThrow("openNpy: `store` is cut short");
    }
});

test("another kind of file is named", () => {
  for (const [file, words] of [
    [fixture("arrays.npz"), "must be a .npy file, got a zip file"],
    [gzipSync(fixture("row-major.npy")), "got a gzip file"],
    [Buffer.from("version https://git-lfs.github.com/spec/v1\n"), "got a Git LFS pointer"],
    [Buffer.from("<!DOCTYPE html><title>404</title>"), "got an HTML page"],
    [Buffer.from("1,2,3"), "starts with the bytes 31 2c 32 2c 33"],
    [fixture("row-major.npy").with(6, 4), "version must be 1.0, 2.0 or 3.0, got 4.0"],
  ])
    expectRefusal(() => readNpy(file), "INVALID_ARGUMENT", words);
});

test("nesting, values, strings and axes have limits", () => {
  const nested = (levels: number) => npyFile(npyDict(`${"[('a', ".repeat(levels)}'u1'${")]".repeat(levels)}`), 1);
  expect(readNpy(nested(31), { field: Array(31).fill("a").join(".") }).shape).toEqual([1]);
  expectRefusal(() => readNpy(nested(32)), "LIMIT", "nested at most 64 deep");
  for (const opening of "([{") expectRefusal(() => readNpy(npyFile(opening.repeat(1e6))), "LIMIT", "64 deep");
  for (const header of [`[${"0,".repeat(2 ** 20)}]`, `'${"\\n".repeat(2 ** 20)}'`])
    expectRefusal(() => readNpy(npyFile(header)), "LIMIT", "at most 2^20 values");
  const named = (field: string) => readNpy(npyFile(npyDict(`[('${field}', 'u1')]`), 1), { field });
  expect(named("a".repeat(10_000)).shape).toEqual([1]);
  expectRefusal(() => named("a".repeat(10_001)), "LIMIT", "at most 10000 characters");
  expectRefusal(() => readNpy(npyFile(npyDict("'u1'", `(${"1,".repeat(33)})`), 1)), "LIMIT", "at most 32 axes");
});

test("a header of over 100 MB is not read", async () => {
  const start = npyFile("");
  start.writeUInt32LE(100_000_001, 8);
  const read = vi.fn((_, into) => into.set(start));
  await expect(openNpy({ byteLength: 2 ** 30, read })).rejects.toMatchObject({ code: "LIMIT" });
  await expect(openNpy({ byteLength: 2 ** 20, read })).rejects.toThrow("cut short");
  expect(read.mock.calls.map(([, into]) => into.length)).toEqual([4096, 4096]);
});

test("opening reads the start once, and then the rest of a long header", async () => {
  const fields = range(1000).map((i) => `('column ${i}', '<i2')`);
  const long = npyFile(npyDict(`[${fields}]`, "(50,)"), 100_000);
  const stores = [writeNpy(new Uint8Array(100_000)), long].map(recordingStore);
  await openNpy(stores[0]);
  expect((await openNpy(stores[1], { field: "column 999" })).shape).toEqual([50]);
  expect(stores.flatMap(({ log }) => log.reads.map(String))).toEqual([
    "0,4096",
    "0,4096",
    `4096,${long.length - 104_096}`,
  ]);
});

test("`field` and `dtype` must fit the file", () => {
  const [records, floats] = [fixture("records.npy"), fixture("row-major.npy")];
  const paths = '["id", "xyz", "pose.turn", "pose.ok"]';
  for (const field of ["x", "", "pose.", "id.x", "constructor"])
    expectRefusal(() => readNpy(records, { field }), "INVALID_ARGUMENT", `\`field\` must be one of ${paths}`);
  expectRefusal(() => readNpy(records, { field: "pose" }), "UNSUPPORTED", '["pose.turn", "pose.ok"]');
  expectRefusal(() => readNpy(floats, { field: "x" }), "INVALID_ARGUMENT", '"<f4" has no fields');
  expectRefusal(() => readNpy(floats, { dtype: "int32" }), "TYPE_MISMATCH", "the array's float32, got int32");
  expectRefusal(() => readNpy(fixture("dates.npy"), { dtype: "float64" }), "UNSUPPORTED", "dates");
  // The other fields of a pickled array are not where the header says.
  expectRefusal(() => readNpy(fixture("records-objects.npy"), { field: "a" }), "UNSUPPORTED", "Python objects");
});

test("bad arguments", async () => {
  const file = fixture("row-major.npy");
  for (const [call, words] of [
    [() => readNpy("a.npy"), "`data` must be a typed array"],
    [() => readNpy(file, { field: 0 }), "`field` must be a string"],
    [() => readNpy(file, { dtype: "<f4" }), "`dtype` must be a dtype"],
    [() => readNpy(file, { shape: [60] }), 'unknown key "shape"'],
    [() => writeNpy([1, 2]), "`source` must be a view"],
    [() => writeNpy(file, { shape: [4, -1] }), "`source` must be the last argument"],
    [() => npyHeader(), "`dtype` must be a dtype"],
    [() => npyHeader({ dtype: "int8", shape: [-1] }), "`shape[0]`"],
    [() => npyHeader({ dtype: "int16", shape: [1], byteOrder: "big" }), 'unknown key "byteOrder"'],
  ])
    expectRefusal(call, "INVALID_ARGUMENT", words);
  expectRefusal(() => npyHeader({ dtype: "int16", shape: [2 ** 26, 2 ** 26] }), "LIMIT");
  expectRefusal(() => writeNpy(view(Uint8Array.of(1)).broadcastTo([2 ** 32])), "LIMIT", "4 GiB");
  for (const dtype of ["bfloat16", "float8_e4m3fn", "float8_e5m2"]) {
    expectRefusal(() => writeNpy(view(new Uint8Array(2), { dtype })), "UNSUPPORTED", dtype);
    expectRefusal(() => npyHeader({ dtype, shape: [] }), "UNSUPPORTED", dtype);
  }
  await expect(openNpy(new Blob([file]))).rejects.toThrow("openNpy: `store` must be an object with `byteLength`");
  await expect(openNpy(recordingStore(file), { signal: 1 })).rejects.toThrow("openNpy: `signal`");
  await expect(openNpy(recordingStore(file), { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
});

test("lost memory is DETACHED", () => {
  const file = writeNpy(Int8Array.of(1));
  const array = readNpy(file);
  const mosaic = stack([array, array]);
  detach(file);
  for (const call of [() => readNpy(file), () => writeNpy(array), () => writeNpy(mosaic)])
    expectRefusal(call, "DETACHED");

  using arena = new Arena({ capacity: 2 ** 16 });
  const block = arena.alloc("uint8", 129);
  block.set(writeNpy(Int8Array.of(1)));
  const leased = readNpy(block);
  arena.free(block);
  expectRefusal(() => leased.get(0), "DETACHED");
});

test("a view, a mosaic or a stored view gives its header", () => {
  const array = view(new Int16Array(6), { shape: [2, 3] });
  const stored = storedView(recordingStore(new Uint8Array(12)), { dtype: "int16", shape: [2, 3] });
  for (const each of [array, stack([...array]), stored, { dtype: "int16", shape: BigInt64Array.of(2n, 3n) }])
    expect(npyHeader(each)).toEqual(writeNpy(array).subarray(0, 128));
});
