// The recipes that read files, on files that the real libraries wrote. `files/write.py` makes those and their answers.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import h5wasm from "h5wasm/node";
import { toDense, view } from "restride";
import { BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute, Mesh } from "three";
import { STLExporter } from "three/addons/exporters/STLExporter.js";
import { expect } from "vitest";
import { fixture as fromNumPy } from "../../formats/helpers.js";
import { range } from "../../helpers.js";
import { recipe } from "./recipe.js";

const pathOf = (name: string) => fileURLToPath(new URL(`files/${name}`, import.meta.url));
const fileOf = (name: string) => readFileSync(pathOf(name));
const ANSWERS = JSON.parse(fileOf("answers.json").toString());

/** A file as an ArrayBuffer, and at an odd offset of a Buffer. */
const inBothForms = (bytes: Uint8Array) => [
  new Uint8Array(bytes).buffer,
  Buffer.concat([Buffer.of(0), bytes]).subarray(1),
];

recipe("DICOM", ({ maskFrame, windowed }) => {
  for (const [name, { tags, pixelData, frame, grey }] of Object.entries(ANSWERS.dicom)) {
    // Some parsers give numbers as the text that the file has.
    const texts = Object.keys(tags).filter((key) => /^(Window|Rescale|Number)/.test(key));
    const asText = { ...tags, ...Object.fromEntries(texts.map((key) => [key, [tags[key]].flat().join("\\")])) };
    for (const given of [tags, asText]) {
      const run = () => windowed(Buffer.from(pixelData, "hex"), given, frame).toTypedArray();
      if (name.startsWith("refused")) expect(run).toThrow(name.replace("refused: ", ""));
      else expect(Math.max(...grey.map((level, i) => Math.abs(level - run()[i]))), name).toBeLessThan(0.51);
    }
  }
  const { tags, pixelData } = ANSWERS.dicom.threshold;
  const run = (more, frame?) => [
    ...windowed(Buffer.from(pixelData, "hex"), { ...tags, ...more }, frame).toTypedArray(),
  ];
  expect(run({ RescaleSlope: "", RescaleIntercept: null })).toEqual([0, 0, 255, 255]);
  expect(() => run({ TransferSyntaxUID: "1.2.840.10008.1.2.2" })).toThrow("big-endian");
  expect(() => run({ NumberOfFrames: 2 })).toThrow("compressed or cut short");
  expect(() => run({ ModalityLUTSequence: [{}] })).toThrow("ModalityLUTSequence");
  expect(() => run({ Rows: undefined })).toThrow("Rows and Columns");
  expect(() => run({ WindowWidth: 0 })).toThrow("width 0");
  expect(() => run({}, 1)).toThrow("unpackBits");

  // The unused bits hold other data. The grey levels are from pydicom's `apply_windowing`, and the mask from its `pack_bits`.
  const samples = Uint16Array.from([-2048, 431, 440, 532, 600, 631, 632, 2047], (x, i) => (x & 0xfff) | (i << 13));
  const format = { Rows: 2, Columns: 4, BitsAllocated: 16, BitsStored: 12, HighBit: 11, PixelRepresentation: 1 };
  const scan = { ...format, RescaleSlope: 2, RescaleIntercept: -1024, WindowCenter: 40, WindowWidth: 400 };
  expect([...windowed(samples, scan).toTypedArray()]).toEqual([0, 0, 10, 128, 215, 254, 255, 255]);
  expect(maskFrame(Buffer.from("49922409", "hex"), { Rows: 3, Columns: 5 }, 1).join("")).toBe("100100100100100");
  expect([...maskFrame(Uint8Array.of(1, 2, 3, 255), { Rows: 1, Columns: 2, BitsAllocated: 8 }, 1)]).toEqual([3, 255]);
});

recipe("LAS", ({ columnsOf }) => {
  for (const [name, wanted] of Object.entries(ANSWERS.las))
    for (const file of inBothForms(fileOf(name))) {
      const { xyz, intensity, rgb } = columnsOf(file);
      expect({ xyz: [...xyz], intensity: [...intensity], rgb: rgb && [...rgb] }, name).toEqual(wanted);
    }
  expect(() => columnsOf(fileOf("points.laz"))).toThrow("LAZ");
  expect(() => columnsOf(fileOf("format-6.las").subarray(0, -1))).toThrow("cut short");
  expect(() => columnsOf(fileOf("text.stl"))).toThrow("not a LAS file");
});

recipe("STL", ({ positionsOf }) => {
  const solid = fileOf("binary.stl").fill("solid ", 0, 80);
  for (const file of [...inBothForms(fileOf("binary.stl")), solid]) expect([...positionsOf(file)]).toEqual(ANSWERS.stl);
  for (const text of [fileOf("text.stl"), Buffer.from("\ufeff SOLID a\r\nENDSOLID a")])
    expect(() => positionsOf(text)).toThrow("a text STL file");
  for (const length of [0, 83, 183]) {
    const cut = (length < 84 ? fileOf("binary.stl") : solid).subarray(0, length);
    expect(() => positionsOf(cut)).toThrow("not a whole binary STL file");
  }

  const corners = Float32Array.from(range(27), (i) => (i * i) % 7);
  const position = new InterleavedBufferAttribute(new InterleavedBuffer(corners, 3), 3, 0);
  const mesh = new Mesh(new BufferGeometry().setAttribute("position", position));
  expect(positionsOf(new STLExporter().parse(mesh, { binary: true }))).toEqual(corners);
});

recipe("WAV", ({ decode, encode }) => {
  for (const [name, { sampleRate, channels }] of Object.entries(ANSWERS.wav))
    for (const file of inBothForms(fileOf(name)))
      expect(decode(file), name).toEqual({ sampleRate, channels: channels.map((each) => Float32Array.from(each)) });
  expect(() => decode(fileOf("refused-ulaw.wav"))).toThrow("compressed, in the format 7");
  expect(() => decode(fileOf("refused-rf64.wav"))).toThrow("got RF64");

  const file = fileOf("scipy-int16.wav");
  const withOddChunk = Buffer.concat([file.subarray(0, 36), Buffer.from("LIST\x01\0\0\0x\0"), file.subarray(36)]);
  expect(decode(withOddChunk)).toEqual(decode(file));
  expect(decode(file.subarray(0, -1)).channels).toEqual(decode(file).channels.map((each) => each.slice(0, -1)));
  expect(() => decode(file.subarray(0, 40))).toThrow('no "data" chunk');

  const wide = fileOf("pcm_24-extensible.wav");
  const start = wide.indexOf("data") + 8;
  expect(Buffer.from(encode(decode(wide).channels))).toEqual(wide.subarray(start, start + 45));
  expect(Buffer.from(encode([Float32Array.of(1, -1)])).toString("hex")).toBe("ffff7f000080");
});

recipe("NetCDF", ({ decode, encode }) => {
  for (const { attributes, bytes, values } of ANSWERS.netcdf) {
    const wanted = values.map((value) => value ?? NaN);
    expect(decode(Buffer.from(bytes, "hex"), attributes).toArray()).toEqual(wanted);
    expect(Buffer.from(encode(Float32Array.from(wanted), attributes)).toString("hex")).toBe(bytes);
  }
  const attributes = { scale_factor: 0.125, add_offset: 273, _FillValue: -32767 };
  const bytes = encode(Float32Array.of(273.3, NaN, 241, -1e9), attributes);
  expect(decode(bytes, attributes).toArray()).toEqual([273.25, NaN, 241, 273 - 32766 / 8]);
  expect(() => decode(bytes, { _Unsigned: "true" })).toThrow("_Unsigned");
});

recipe(".npz", ({ readNpz, writeNpz }) => {
  for (const file of ["arrays.npz", "compressed.npz"].map(fromNumPy).flatMap(inBothForms)) {
    const volume = readNpz(file, "volume", { dtype: "int16" });
    expect([volume.shape, [...volume.asTypedArray()]]).toEqual([[2, 3, 4], range(24)]);
    expect(readNpz(file, "group/é").get()).toBe(0.5);
    expect(() => readNpz(file, "names")).toThrow("holds text");
    expect(() => readNpz(file, "arr_0")).toThrow("no arr_0.npy, only volume.npy, names.npy");
  }
  const written = writeNpz({ a: Int8Array.of(1), b: view(Float32Array.of(1, 2), { shape: [1, 2] }).transpose() });
  expect(readNpz(written, "b").toArray()).toEqual([[1], [2]]);
});

recipe("save_npz", ({ readSparse, column }) => {
  const dense = [1, 0, 2, 0, 0, 0, 3, 0, 4, 5, 0, 6];
  for (const name of ["csr_matrix", "csc_array", "coo_matrix", "coo_array"])
    for (const matrix of inBothForms(fromNumPy(`${name}.npz`)).map(readSparse))
      expect([[...toDense(matrix).asTypedArray()], [...column(matrix, 2)]]).toEqual([dense, [2, 3, 0]]);
  expect([...column(readSparse(fromNumPy("csr_complex.npz")), 0)]).toEqual([0, 1, 0, 0, 0, 4]);
  for (const format of ["bsr", "dia"])
    expect(() => readSparse(fromNumPy(`${format}_matrix.npz`))).toThrow(`This is ${format} with the shape 3,4`);
  expect(() => readSparse(fromNumPy("arrays.npz"))).toThrow("not from scipy.sparse.save_npz");
});

recipe("AnnData", async ({ genes }) => {
  await h5wasm.ready;
  const file = new h5wasm.File(pathOf("cells.h5ad"), "r");
  const valuesOf = (entries) => Object.fromEntries(entries.map(([name, { value }]) => [name, value]));
  const [rows, columns, dense] = ["X", "layers/csc", "layers/dense"].map((path) => {
    const node = file.get(path);
    const arrays = (node.keys?.() ?? []).map((name) => [name, node.get(name)]);
    const index = file.get("var/_index");
    return [valuesOf(arrays), valuesOf(Object.entries(node.attrs)), index.value ?? index.get("values").value];
  });
  file.close();
  const arrays = ({ indptr, indices, data }) => [indptr, indices, data].map((each) => each.join(" "));
  for (const given of [rows, columns]) {
    expect(arrays(genes(...given, ["MS4A1", "CD4"]))).toEqual(["0 3 5", "0 1 2 0 2", "2 3 6 1 4"]);
    expect(arrays(genes(...given, ["CD4"], [2, 1]))).toEqual(["0 1", "0", "4"]);
    expect(() => genes(...given, ["CD3"])).toThrow("There is no gene CD3");
  }
  expect(() => genes(...dense, ["CD4"])).toThrow("got array");
});
