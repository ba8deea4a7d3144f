// Files that NumPy and safetensors wrote, and what those libraries read from ours. `files/write.py` makes both.
import { view } from "restride";
import { openNpy, openSafetensors, readNpy, readSafetensors, writeSafetensors } from "restride/formats";
import { load } from "restride/stored";
import { expect, test } from "vitest";
import { crc } from "../conformance/bytes.js";
import { recordingStore } from "../stored/stores.js";
import { ARRAYS, FILES, METADATA, TENSORS } from "./files/written.mjs";
import { fixture, jsonFixture, summary } from "./helpers.js";

const { "model.safetensors": MODEL, ...ANSWERS } = jsonFixture("answers.json");
const OPENED = jsonFixture("opened.json");

const READERS = [
  async (bytes, options) => readNpy(bytes, options),
  async (bytes, options) => load(await openNpy(recordingStore(bytes), options)),
];
const unsupported = (words: string) => ({ code: "UNSUPPORTED", message: expect.stringContaining(words) });

test.for(Object.keys(ANSWERS))("%s reads as in NumPy, in memory and from a store", async (name) => {
  const [bytes, { fields }] = [fixture(name), ANSWERS[name]];
  for (const read of READERS) {
    if (fields) await expect(read(bytes)).rejects.toMatchObject(unsupported(JSON.stringify(fields.at(-1)[0])));
    for (const [field, { isTime, unsupported: type, ...wanted }] of fields ?? [[undefined, ANSWERS[name]]]) {
      if (isTime) await expect(read(bytes, { field })).rejects.toMatchObject(unsupported('`dtype: "int64"`'));
      if (type) await expect(read(bytes, { field })).rejects.toMatchObject(unsupported(type.slice(1)));
      else expect(summary(await read(bytes, { field, dtype: wanted.dtype }))).toEqual(wanted);
    }
  }
});

test("a safetensors file reads as in its library, in memory and from a store", async () => {
  const bytes = fixture("model.safetensors");
  const [read, opened] = [readSafetensors(bytes), await openSafetensors(recordingStore(bytes))];
  for (const { names, metadata } of [read, opened])
    expect([names, metadata]).toEqual([MODEL.tensors.map(([name]) => name), MODEL.metadata]);
  for (const [name, wanted] of MODEL.tensors)
    expect([read.tensor(name), await load(opened.tensor(name))].map(summary)).toEqual([wanted, wanted]);
});

test("a safetensors file is written back byte for byte", () => {
  const bytes = fixture("model.safetensors");
  const { names, metadata, tensor } = readSafetensors(bytes);
  const tensors = Object.fromEntries(names.toReversed().map((name) => [name, tensor(name)]));
  expect(Buffer.from(writeSafetensors(tensors, { metadata }))).toEqual(bytes);
});

test("the files that Python opened are those that are written today", () => {
  const sums = (files, sumOf) => Object.fromEntries(Object.keys(files).map((name) => [name, sumOf(files[name])]));
  expect(sums(FILES, crc)).toEqual(sums(OPENED, ({ file }) => file));
});

test("NumPy and safetensors read the arrays that were written", () => {
  const given = (array) => summary(ArrayBuffer.isView(array) ? view(array) : array);
  for (const [name, array] of Object.entries(ARRAYS)) expect(OPENED[`${name}.npy`].read).toEqual(given(array));
  const { metadata, tensors } = OPENED["all.safetensors"].read;
  expect(metadata).toEqual(METADATA);
  expect(new Map(tensors)).toEqual(new Map(Object.entries(TENSORS).map(([name, array]) => [name, given(array)])));
  expect(OPENED["none.safetensors"].read).toEqual({ metadata: {}, tensors: [] });
});
