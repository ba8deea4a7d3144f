// Whole jobs on the layouts of real formats, and on lists of indices.
import { convert, convertAll, copy, fields, gather, minMax, region, scatter, struct, unpackBits, view } from "restride";
import { Random } from "../random.js";
import type { Job } from "../workload.js";
import { type JobGroup, SMALL_POISON, bytes, doubles, floats, job, shorts } from "./job.js";

/** CT values of 12 bits, in a window 400 wide, to grey levels. */
function dicomWindow(slices: number, side: number): Job {
  const n = slices * side * side;
  const [source, target] = [shorts(n).map((x) => x & 4095), new Uint8ClampedArray(n)];
  const [low, scale] = [864, 255 / 400];
  const loop = (source: Int16Array, target: Uint8ClampedArray, low: number, scale: number) => {
    for (let i = 0; i < source.length; i++) target[i] = (source[i] - low) * scale;
  };
  return {
    library: () => convert(source, target, { subtract: low, scale }),
    loop: () => loop(source, target, low, scale),
    outputs: [target],
    tolerance: { slack: 1 },
  };
}

/** GGUF's blocks of 18 bytes: a float16 scale, then 16 weights in the low halves of bytes and 16 in the high halves. */
function q4Blocks(blocks: number): Job {
  const [source, target] = [bytes(18 * blocks), new Float32Array(32 * blocks)];
  // Each scale is a normal number under 1.
  for (let at = 1; at < source.length; at += 18) source[at] = (source[at] & 0x8f) | 0x20;
  const powers = Float32Array.from({ length: 64 }, (_, top) => (top & 32 ? -1 : 1) * 2 ** ((top & 31) - 25));
  const loop = (source: Uint8Array, target: Float32Array, powers: Float32Array) => {
    for (let at = 0, to = 0; at < source.length; at += 18, to += 32) {
      const half = source[at] | (source[at + 1] << 8);
      const scale = (1024 + (half & 1023)) * powers[half >> 10];
      for (let k = 0; k < 16; k++) {
        const byte = source[at + 2 + k];
        target[to + k] = ((byte & 15) - 8) * scale;
        target[to + 16 + k] = ((byte >> 4) - 8) * scale;
      }
    }
  };
  const library = () =>
    unpackBits(source, view(target, { shape: [blocks, 2, 16] }), {
      bits: 4,
      bitOrder: "little",
      bitOffset: 16,
      bitStrides: [144, 4, 8],
      subtract: 8,
      scale: view(source, { dtype: "float16", shape: [blocks, 1, 1], byteStrides: [18, 0, 0] }),
    });
  return { library, loop: () => loop(source, target, powers), outputs: [target] };
}

/** ONNX's operator, with a zero point and a scale for each row. */
function dequantizeLinear(rows: number, columns: number): Job {
  const [source, target] = [bytes(rows * columns), new Float32Array(rows * columns)];
  const [zeros, scales] = [bytes(rows), floats(rows, 0.001, 0.1)];
  const loop = (source: Uint8Array, target: Float32Array, zeros: Uint8Array, scales: Float32Array, columns: number) => {
    for (let y = 0, i = 0; y < scales.length; y++)
      for (let x = 0, zero = zeros[y], scale = scales[y]; x < columns; x++, i++) target[i] = (source[i] - zero) * scale;
  };
  return {
    library: () =>
      convert(view(source, { shape: [rows, columns] }), target, { subtract: zeros, scale: scales, axis: 0 }),
    loop: () => loop(source, target, zeros, scales, columns),
    outputs: [target],
  };
}

const NO_DATA = -9999;

/** Elevations, of which the first fifth of each row is missing. */
function rasterRange(side: number): Job {
  const [source, target] = [floats(side * side, -400, 8000), new Float32Array(2)];
  for (let at = 0; at < source.length; at += side) source.fill(NO_DATA, at, at + side / 5);
  const loop = (source: Float32Array, target: Float32Array) => {
    let [low, high] = [Infinity, -Infinity];
    for (let i = 0; i < source.length; i++) {
      const value = source[i];
      if (value === NO_DATA) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    target.set([low, high]);
  };
  const library = () => {
    const { min, max } = minMax(view(source), { ignore: NO_DATA });
    target.set([min.get(), max.get()]);
  };
  return { library, loop: () => loop(source, target), outputs: [target] };
}

/** Vertices of 16 bytes with normalised integers, as KHR_mesh_quantization has them. */
function gltfAttributes(n: number): Job {
  const [source, outputs] = [bytes(16 * n), [3, 3, 2].map((count) => new Float32Array(count * n))];
  const loop = (source: DataView, [position, normal, uv]: Float32Array[], n: number) => {
    for (let i = 0, at = 0; i < n; i++, at += 16) {
      for (let k = 0; k < 3; k++) {
        position[3 * i + k] = source.getUint16(at + 2 * k, true) / 65535;
        normal[3 * i + k] = Math.max(source.getInt8(at + 8 + k) / 127, -1);
      }
      for (let k = 0; k < 2; k++) uv[2 * i + k] = source.getUint16(at + 12 + 2 * k, true) / 65535;
    }
  };
  const library = () => {
    const vertex = struct([
      { name: "position", type: "uint16", count: 3 },
      { name: "normal", type: "int8", count: 3, byteOffset: 8 },
      { name: "uv", type: "uint16", count: 2, byteOffset: 12 },
    ]);
    const { position, normal, uv } = fields(source, vertex);
    convertAll([
      [position, outputs[0], { scale: 1 / 65535 }],
      [normal, outputs[1], { scale: 1 / 127, clamp: [-1, 1] }],
      [uv, outputs[2], { scale: 1 / 65535 }],
    ]);
  };
  return { library, loop: () => loop(new DataView(source.buffer), outputs, n), outputs, tolerance: {} };
}

/** Facets of 50 bytes after a header of 84. */
function stlCorners(count: number): Job {
  const [source, target] = [bytes(84 + 50 * count).map((x) => x & 0x5f), new Float32Array(9 * count)];
  const loop = (source: DataView, target: Float32Array) => {
    for (let at = 84, to = 0; to < target.length; at += 50)
      for (let k = 0; k < 9; k++) target[to++] = source.getFloat32(at + 12 + 4 * k, true);
  };
  const library = () => {
    const facet = struct(
      [{ type: "float32", count: 3 }, { name: "corners", type: "float32", count: 9 }, { type: "uint16" }],
      { packed: true },
    );
    copy(region(source, facet.field("corners"), { count, byteOffset: 84 }), target);
  };
  return { library, loop: () => loop(new DataView(source.buffer), target), outputs: [target] };
}

/** The first `width` columns of one table, in other units, into a wider one. */
function scaleColumns(rows: number, width: number): Job {
  const [source, target] = [doubles(rows * (width + 1)), new Float64Array(rows * (width + 2))];
  const loop = (source: Float64Array, target: Float64Array, rows: number, width: number) => {
    for (let y = 0; y < rows; y++)
      for (let x = 0; x < width; x++) target[y * (width + 2) + x] = source[y * (width + 1) + x] * 0.3048;
  };
  const columnsOf = (table: Float64Array) => view(table, { shape: [rows, -1] }).slice(null, { stop: width });
  return {
    library: () => convert(columnsOf(source), columnsOf(target), { scale: 0.3048 }),
    loop: () => loop(source, target, rows, width),
    outputs: [target],
  };
}

function gatherByArray(count: number, among: number): Job {
  const [source, target] = [floats(among), new Float32Array(count)];
  const indices = Array.from(new Random(2).indices(count, among));
  const loop = (source: Float32Array, indices: number[], target: Float32Array) => {
    for (let i = 0; i < indices.length; i++) target[i] = source[indices[i]];
  };
  return {
    library: () => gather(view(source), indices, { into: view(target) }),
    loop: () => loop(source, indices, target),
    outputs: [target],
  };
}

/** Adds rows of two values to two columns of a table. */
function addToColumns(rows: number, width: number): Job {
  const [source, target, indices] = [floats(2 * rows), new Float32Array(rows * width), Int32Array.of(width - 1, 0)];
  const loop = (source: Float32Array, indices: Int32Array, target: Float32Array, rows: number, width: number) => {
    for (let y = 0; y < rows; y++) for (let k = 0; k < 2; k++) target[y * width + indices[k]] += source[2 * y + k];
  };
  return {
    library: () =>
      scatter(view(target, { shape: [rows, width] }), indices, view(source, { shape: [rows, 2] }), {
        axis: 1,
        op: "add",
      }),
    loop: () => loop(source, indices, target, rows, width),
    outputs: [target],
    poison: SMALL_POISON,
  };
}

export const recipes: JobGroup = {
  goal: { mean: 2, least: 0.7 },
  jobs: [
    job("DICOM window", dicomWindow, 8, 512),
    job("Q4_0 blocks", q4Blocks, 65536),
    job("DequantizeLinear", dequantizeLinear, 768, 3072),
    job("range of a raster with nodata", rasterRange, 2000),
    job("glTF attributes", gltfAttributes, 300000),
    job("STL corners", stlCorners, 200000),
    job("scale some columns", scaleColumns, 200000, 5),
    job("gather by an Array", gatherByArray, 500000, 100000),
    job("scatter-add on axis 1", addToColumns, 500000, 2),
  ],
};
