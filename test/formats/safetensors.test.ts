import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { view } from "../../src/index.js";
import { openSafetensors, readSafetensors, writeSafetensors } from "../../src/formats.js";
import { load, urlStore } from "../../src/stored.js";
import { noise } from "../conformance/bytes.js";
import { detach, expectRefusal, range } from "../helpers.js";
import { withQuirkyServer } from "../stored/server.js";
import { recordingStore } from "../stored/stores.js";
import { fixture, safetensorsFile } from "./helpers.js";

const entry = (dtype, shape, ...offsets) => ({ dtype, shape, data_offsets: offsets });

// safetensors 0.8 refuses each of these too.
test.for([
  ['"b" overlaps another: it must start at 2, got 1', { a: entry("U8", [2], 0, 2), b: entry("U8", [3], 1, 4) }],
  ['"b" overlaps another', { a: entry("U8", [4], 0, 4), b: entry("I8", [4], 0, 4) }],
  ['"b" overlaps another', { a: entry("U8", [4], 0, 4), b: entry("U8", [0], 2, 2) }],
  ['"b" follows a gap', { a: entry("U8", [1], 0, 1), b: entry("U8", [2], 2, 4) }],
  ['"a" follows a gap', { a: entry("U8", [3], 1, 4) }],
  ["the last 1 bytes of the file belong to no tensor", { a: entry("U8", [3], 0, 3) }],
  ["cut short", { a: entry("U8", [5], 0, 5) }],
  ["cut short", { a: entry("U8", [2 ** 60], 0, 2 ** 60) }],
  ["must have 8 bytes for the shape [2] of F32, got 4", { a: entry("F32", [2], 0, 4) }],
  ["must have 3.5 bytes for the shape [7] of F4, got 4", { a: entry("F4", [7], 0, 4) }],
  ["must have 18446744073709552000 bytes", { a: entry("U8", [2 ** 32, 2 ** 32], 0, 0), b: entry("U8", [4], 0, 4) }],
  ["a start and an end as its data_offsets, got [4, 0]", { a: entry("U8", [4], 4, 0) }],
  ["data_offsets, got [-4, 0]", { a: entry("U8", [4], -4, 0) }],
  ["data_offsets, got [0, 4, 4]", { a: entry("U8", [4], 0, 4, 4) }],
  ["a list of lengths as its shape, got [-2, -2]", { a: entry("U8", [-2, -2], 0, 4) }],
  ["a list of lengths as its shape, got [0.5, 8]", { a: entry("U8", [0.5, 8], 0, 4) }],
  ["a string as its dtype, got undefined", { a: entry(undefined, [4], 0, 4) }],
  ['"a" must be an object, got null', { a: null }],
  ['the metadata "step" must be a string, got 1', { __metadata__: { step: 1 }, a: entry("U8", [4], 0, 4) }],
  ["__metadata__ must be an object", { __metadata__: [], a: entry("U8", [4], 0, 4) }],
  ["must be a JSON object, got []", "[]"],
  ["not JSON", "{'a': 1}"],
  ["not JSON", ""],
  ["not UTF-8", Buffer.from('{"\xff":1}', "latin1")],
])("refused: %s", async ([words, header]) => {
  const file = safetensorsFile(header, 4);
  expectRefusal(() => readSafetensors(file), "INVALID_ARGUMENT", words);
  await expect(openSafetensors(recordingStore(file))).rejects.toThrow(words);
});

test("entries may come in any order, with spaces, other keys and null metadata", () => {
  const header = { b: { ...entry("I16", [], 1, 3), more: 1 }, e: entry("F64", [0], 1, 1), a: entry("U8", [1], 0, 1) };
  const file = safetensorsFile(` ${JSON.stringify({ ...header, __metadata__: null })} `, 3);
  file.writeInt16LE(-7, file.length - 2);
  const { names, metadata, tensor } = readSafetensors(file);
  expect([names, metadata, tensor("b").get()]).toEqual([["a", "e", "b"], {}, -7]);
  expect(names.map(tensor).map(({ buffer }) => buffer === file.buffer)).toEqual([true, true, true]);
});

test("a tensor that has no dtype does not stop the others", () => {
  const others = { a: entry("F4", [2], 0, 1), b: entry("F8_E8M0", [1], 1, 2), c: entry("toString", [5], 2, 3) };
  const file = safetensorsFile({ ...others, d: entry("U8", Array(33).fill(1), 3, 4), e: entry("U8", [1], 4, 5) }, 5);
  const { tensor } = readSafetensors(file);
  for (const [name, { dtype }] of Object.entries(others)) expectRefusal(() => tensor(name), "UNSUPPORTED", dtype);
  expectRefusal(() => tensor("d"), "LIMIT", "32 axes");
  expect(tensor("e", { dtype: "uint8" }).toArray()).toEqual([0]);
  expectRefusal(() => tensor("e", { dtype: "int8" }), "TYPE_MISMATCH", "the array's uint8, got int8");
  for (const name of ["f", "constructor", "__metadata__", 0])
    expectRefusal(() => tensor(name), "INVALID_ARGUMENT", '`name` must be one of ["a", "b", "c", "d", "e"]');
});

test("a file that is cut anywhere says so", () => {
  const file = writeSafetensors({ a: Int16Array.of(1, 2) });
  for (const length of range(file.length))
    expectRefusal(() => readSafetensors(file.subarray(0, length)), "INVALID_ARGUMENT", "cut short");
});

test("another kind of file is named, but a header's length may spell its signature", () => {
  for (const [file, words] of [
    [fixture("arrays.npz"), "must be a safetensors file, got a zip file"],
    // Its first 8 bytes are a length that fits the file.
    [gzipSync(noise(600_000, 1)), "got a gzip file"],
    [fixture("row-major.npy"), "got a .npy file"],
    [Buffer.from("version https://git-lfs.github.com/spec/v1\n"), "got a Git LFS pointer"],
    [Buffer.from("GGUF\x03\0\0\0\x23\x01\0\0", "latin1"), "starts with the bytes 47 47 55 46"],
    [Buffer.from('{"metadata": {}, "weight_map": {}}'), "starts with the bytes 7b 22"],
  ])
    expectRefusal(() => readSafetensors(file), "INVALID_ARGUMENT", words);
  expect(readSafetensors(safetensorsFile("{}".padEnd(0x088b1f))).names).toEqual([]);
});

test("a header of over 100 MB is not read", async () => {
  const read = vi.fn((_, into) => new DataView(into.buffer, into.byteOffset).setUint32(0, 100_000_001, true));
  await expect(openSafetensors({ byteLength: 2 ** 30, read })).rejects.toMatchObject({ code: "LIMIT" });
  expect(read.mock.calls.map(([, into]) => into.length)).toEqual([4096]);
});

test("over HTTP, the length, the header and one tensor take a request each", () =>
  withQuirkyServer(
    async (url, log) => {
      const { tensor } = await openSafetensors(await urlStore(`${url}/a/plain`));
      expect((await load(tensor("bias"))).toArray()).toEqual([3, -2]);
      expect(log["/a/plain"].count).toBe(3);
    },
    writeSafetensors({ weight: new Float64Array(10_000), bias: Float32Array.of(3, -2) }),
  ));

test("every tensor that is written is aligned for its typed array", () => {
  const tensors = { a: Uint8Array.of(1), b: Int16Array.of(2), c: Float32Array.of(3), d: Float64Array.of(4) };
  for (const length of range(8)) {
    const { tensor } = readSafetensors(writeSafetensors(tensors, { metadata: { note: "x".repeat(length) } }));
    for (const [name, array] of Object.entries(tensors)) expect(tensor(name).asTypedArray()).toEqual(array);
  }
});

test("what the format cannot hold is refused", () => {
  const a = Uint8Array.of(1);
  for (const [tensors, options, words] of [
    [new Map([["a", a]]), undefined, "`tensors` must be a plain object of arrays, got a Map"],
    [[a], undefined, "`tensors` must be a plain object"],
    [{ a: [1] }, undefined, '`tensors["a"]` must be a view'],
    [{ __metadata__: a }, undefined, "reserves the name"],
    [{ "\ud800": a }, undefined, "whole characters"],
    [{ a }, { metadata: { step: 1 } }, '`metadata["step"]` must be a string'],
    [{ a }, { metadata: new Map() }, "`metadata` must be a plain object"],
    [{ a }, { format: "pt" }, 'unknown key "format"'],
  ])
    expectRefusal(() => writeSafetensors(tensors, options), "INVALID_ARGUMENT", words);
  const complex = view(new Float64Array(2), { dtype: "complex128" });
  expectRefusal(() => writeSafetensors({ complex }), "UNSUPPORTED", "complex128");
});

test("lost memory is DETACHED, also if a getter loses it", () => {
  const file = writeSafetensors({ a: Uint8Array.of(1) });
  const { tensor } = readSafetensors(file);
  const tensors = {
    a: tensor("a"),
    get b() {
      detach(file);
      return Uint8Array.of(2);
    },
  };
  expectRefusal(() => writeSafetensors(tensors), "DETACHED", 'tensors["a"]');
  expectRefusal(() => tensor("a"), "DETACHED");
});
