// Whole jobs that join, split or pad arrays, or move the fields of records.
import {
  type Transfer,
  concat,
  convert,
  convertAll,
  copy,
  fields,
  pad,
  prepareConvert,
  stack,
  struct,
  view,
} from "restride";
import type { Job } from "../workload.js";
import { HD, type JobGroup, RGB, bytes, floats, job, shorts } from "./job.js";

function stereoLoop(left: Float32Array, right: Float32Array, target: Int16Array): void {
  for (let i = 0; i < left.length; i++) {
    target[2 * i] = Math.max(-32768, Math.min(32767, left[i] * 32768));
    target[2 * i + 1] = Math.max(-32768, Math.min(32767, right[i] * 32768));
  }
}

function addAlpha(n: number): Job {
  const [source, target] = [bytes(n * 3), new Uint8Array(n * 4)];
  const loop = (source: Uint8Array, target: Uint8Array) => {
    for (let i = 0, to = 0; i < source.length; i += 3, to += 4) {
      target[to] = source[i];
      target[to + 1] = source[i + 1];
      target[to + 2] = source[i + 2];
      target[to + 3] = 255;
    }
  };
  return {
    library: () => copy(concat([view(source, { shape: [n, 3] }), 255], { axis: 1 }), target),
    loop: () => loop(source, target),
    outputs: [target],
  };
}

function windowToPixels(n: number): Job {
  const [source, target] = [shorts(n), new Uint8ClampedArray(n * 4)];
  const loop = (source: Int16Array, target: Uint8ClampedArray) => {
    for (let i = 0, to = 0; i < source.length; i++, to += 4) {
      target[to] = target[to + 1] = target[to + 2] = source[i] * 0.01 + 100;
      target[to + 3] = 255;
    }
  };
  const library = () => {
    const [grey, pixels] = [view(source, { shape: [n, 1] }).broadcastTo([n, 3]), view(target, { shape: [n, 4] })];
    convertAll([
      [grey, pixels.slice(null, RGB), { scale: 0.01, bias: 100 }],
      [255, pixels.slice(null, 3)],
    ]);
  };
  return { library, loop: () => loop(source, target), outputs: [target], tolerance: { slack: 1 } };
}

function planesToPixels(n: number): Job {
  const [source, target] = [floats(3 * n, -0.1, 1.1), new Uint8ClampedArray(n * 4)];
  const loop = (source: Float32Array, target: Uint8ClampedArray, n: number) => {
    for (let i = 0, to = 0; i < n; i++, to += 4) {
      target[to] = source[i] * 255;
      target[to + 1] = source[n + i] * 255;
      target[to + 2] = source[2 * n + i] * 255;
      target[to + 3] = 255;
    }
  };
  return {
    library: () =>
      convert(concat([view(source, { shape: [3, n] }), 1]).transpose(), view(target, { shape: [n, 4] }), {
        scale: 255,
      }),
    loop: () => loop(source, target, n),
    outputs: [target],
    tolerance: { slack: 1 },
  };
}

function joinBands(n: number): Job {
  const [bands, target] = [[bytes(n), bytes(n), bytes(n)], new Uint8Array(n * 3)];
  const loop = ([r, g, b]: Uint8Array[], target: Uint8Array) => {
    for (let i = 0, to = 0; i < r.length; i++, to += 3) {
      target[to] = r[i];
      target[to + 1] = g[i];
      target[to + 2] = b[i];
    }
  };
  return {
    library: () =>
      copy(
        stack(
          bands.map((band) => view(band)),
          { axis: 1 },
        ),
        target,
      ),
    loop: () => loop(bands, target),
    outputs: [target],
    task: { parts: [{ kind: "join", list: bands, rows: n, target }] },
  };
}

function swapRedAndBlue(n: number): Job {
  const [source, target] = [bytes(n * 4), new Uint8Array(n * 4)];
  const loop = (source: Uint8Array, target: Uint8Array) => {
    for (let i = 0; i < source.length; i += 4) {
      target[i] = source[i + 2];
      target[i + 1] = source[i + 1];
      target[i + 2] = source[i];
      target[i + 3] = source[i + 3];
    }
  };
  const library = () => {
    const pixels = view(source, { shape: [n, 4] });
    copy(concat([pixels.slice(null, RGB).flip(1), pixels.slice(null, { start: 3 })], { axis: 1 }), target);
  };
  return { library, loop: () => loop(source, target), outputs: [target] };
}

function joinStereo(n: number): Job {
  const [left, right, target] = [floats(n, -1.1, 1.1), floats(n), new Int16Array(2 * n)];
  return {
    library: () =>
      convert(stack([view(left), view(right)], { axis: 1 }), view(target, { shape: [n, 2] }), { scale: 32768 }),
    loop: () => stereoLoop(left, right, target),
    outputs: [target],
    tolerance: { slack: 1 },
  };
}

function splitStereo(n: number): Job {
  const [source, left, right] = [shorts(2 * n), new Float32Array(n), new Float32Array(n)];
  const loop = (source: Int16Array, left: Float32Array, right: Float32Array) => {
    for (let i = 0; i < left.length; i++) {
      left[i] = source[2 * i] / 32768;
      right[i] = source[2 * i + 1] / 32768;
    }
  };
  return {
    library: () =>
      convert(view(source, { shape: [n, 2] }), stack([view(left), view(right)], { axis: 1 }), { scale: 1 / 32768 }),
    loop: () => loop(source, left, right),
    outputs: [left, right],
  };
}

function audioQuantum(n: number): Job {
  const [left, right, target] = [floats(n), floats(n), new Int16Array(2 * n)];
  let transfer: Transfer | undefined;
  const library = () => {
    transfer ??= prepareConvert(stack([view(left), view(right)], { axis: 1 }), view(target, { shape: [n, 2] }), {
      scale: 32768,
    });
    transfer.run();
  };
  return { library, loop: () => stereoLoop(left, right, target), outputs: [target], tolerance: { slack: 1 } };
}

function interleaveVertices(n: number): Job {
  const [position, normal, uv, target] = [floats(3 * n), floats(3 * n), floats(2 * n), new Float32Array(8 * n)];
  const loop = (position: Float32Array, normal: Float32Array, uv: Float32Array, target: Float32Array, n: number) => {
    for (let i = 0, to = 0; i < n; i++, to += 8) {
      target[to] = position[3 * i];
      target[to + 1] = position[3 * i + 1];
      target[to + 2] = position[3 * i + 2];
      target[to + 3] = normal[3 * i];
      target[to + 4] = normal[3 * i + 1];
      target[to + 5] = normal[3 * i + 2];
      target[to + 6] = uv[2 * i];
      target[to + 7] = uv[2 * i + 1];
    }
  };
  return {
    library: () =>
      copy(
        concat(
          [position, normal, uv].map((a) => view(a, { shape: [n, a.length / n] })),
          { axis: 1 },
        ),
        target,
      ),
    loop: () => loop(position, normal, uv, target, n),
    outputs: [target],
    task: { parts: [{ kind: "join", list: [position, normal, uv], rows: n, target }] },
  };
}

function quantiseVertices(n: number): Job {
  const [position, normal, uv, target] = [floats(3 * n), floats(4 * n), floats(2 * n, 0, 1), new Uint8Array(20 * n)];
  const loop = (position: Float32Array, normal: Float32Array, uv: Float32Array, target: DataView, n: number) => {
    for (let i = 0, to = 0; i < n; i++, to += 20) {
      for (let k = 0; k < 3; k++) target.setFloat32(to + 4 * k, position[3 * i + k], true);
      for (let k = 0; k < 4; k++) target.setInt8(to + 12 + k, Math.round(normal[4 * i + k] * 127));
      for (let k = 0; k < 2; k++) target.setUint16(to + 16 + 2 * k, Math.round(uv[2 * i + k] * 65535), true);
    }
  };
  const library = () => {
    const vertex = struct([
      { name: "position", type: "float32", count: 3 },
      { name: "normal", type: "int8", count: 4 },
      { name: "uv", type: "uint16", count: 2 },
    ]);
    const to = fields(target, vertex);
    convertAll([
      [view(position, { shape: [n, 3] }), to.position],
      [view(normal, { shape: [n, 4] }), to.normal, { scale: 127 }],
      [view(uv, { shape: [n, 2] }), to.uv, { scale: 65535 }],
    ]);
  };
  // Ties round differently, so bytes are compared as a share.
  return {
    library,
    loop: () => loop(position, normal, uv, new DataView(target.buffer), n),
    outputs: [target],
    tolerance: { share: 0.001 },
  };
}

function pointsToColumns(n: number): Job {
  const [source, xyz, intensity, rgb] = [
    bytes(26 * n),
    new Float32Array(3 * n),
    new Uint16Array(n),
    new Uint8Array(3 * n),
  ];
  const loop = (source: DataView, xyz: Float32Array, intensity: Uint16Array, rgb: Uint8Array, n: number) => {
    for (let i = 0, at = 0; i < n; i++, at += 26) {
      for (let k = 0; k < 3; k++) xyz[3 * i + k] = source.getInt32(at + 4 * k, true) * 0.001;
      intensity[i] = source.getUint16(at + 12, true);
      for (let k = 0; k < 3; k++) rgb[3 * i + k] = source.getUint16(at + 20 + 2 * k, true) / 257;
    }
  };
  const library = () => {
    const point = struct(
      [
        { name: "xyz", type: "int32", count: 3 },
        { name: "intensity", type: "uint16" },
        { name: "rgb", type: "uint16", count: 3, byteOffset: 20 },
      ],
      { packed: true },
    );
    const from = fields(source, point);
    convertAll([
      [from.xyz, view(xyz, { shape: [n, 3] }), { scale: 0.001 }],
      [from.intensity, view(intensity)],
      [from.rgb, view(rgb, { shape: [n, 3] }), { scale: 1 / 257 }],
    ]);
  };
  return {
    library,
    loop: () => loop(new DataView(source.buffer), xyz, intensity, rgb, n),
    outputs: [xyz, intensity, rgb],
    tolerance: { slack: 1 },
  };
}

function wideRecords(n: number, width: number): Job {
  const spans = [
    [0, 3],
    [6, 3],
    [width - 8, 1],
    [width - 7, 3],
    [width - 4, 4],
  ];
  const [source, outputs] = [floats(n * width), spans.map(([, count]) => new Float32Array(n * count))];
  const loop = (
    source: Float32Array,
    [position, colour, opacity, scale, rotation]: Float32Array[],
    n: number,
    width: number,
  ) => {
    for (let i = 0, at = 0; i < n; i++, at += width) {
      for (let k = 0; k < 3; k++) {
        position[3 * i + k] = source[at + k];
        colour[3 * i + k] = source[at + 6 + k];
        scale[3 * i + k] = source[at + width - 7 + k];
      }
      opacity[i] = source[at + width - 8];
      for (let k = 0; k < 4; k++) rotation[4 * i + k] = source[at + width - 4 + k];
    }
  };
  const library = () =>
    convertAll(
      spans.map(([start, count], k) => [
        view(source, { shape: [n, width] }).slice(null, { start, stop: start + count }),
        outputs[k],
      ]),
    );
  return { library, loop: () => loop(source, outputs, n, width), outputs };
}

function letterbox(height: number, side: number): Job {
  const [source, target, top] = [bytes(height * side * 4), new Float32Array(3 * side * side), (side - height) >> 1];
  const loop = (source: Uint8Array, target: Float32Array, pixels: number, n: number, start: number) => {
    target.fill(114 / 255);
    for (let i = 0, to = start; i < pixels; i++, to++) {
      target[to] = source[4 * i] / 255;
      target[n + to] = source[4 * i + 1] / 255;
      target[2 * n + to] = source[4 * i + 2] / 255;
    }
  };
  const library = () => {
    const boxed = pad(
      view(source, { shape: [height, side, 4] }).slice(null, null, RGB),
      [[top, side - height - top], null, null],
      { value: 114 },
    );
    convert(boxed.transpose(2, 0, 1), view(target, { shape: [3, side, side] }), { scale: 1 / 255 });
  };
  return {
    library,
    loop: () => loop(source, target, height * side, side * side, top * side),
    outputs: [target],
    tolerance: {},
  };
}

function reflectBorder(side: number, border: number): Job {
  const [source, target] = [floats(side * side), new Float32Array((side + 2 * border) ** 2)];
  const loop = (source: Float32Array, target: Float32Array, side: number, border: number) => {
    const mirror = (i: number) => (i < 0 ? -i : i >= side ? 2 * side - 2 - i : i);
    for (let y = -border, to = 0; y < side + border; y++)
      for (let x = -border, row = mirror(y) * side; x < side + border; x++) target[to++] = source[row + mirror(x)];
  };
  return {
    library: () => copy(pad(view(source, { shape: [side, side] }), border, { mode: "reflect" }), target),
    loop: () => loop(source, target, side, border),
    outputs: [target],
    task: { parts: [{ kind: "reflect", source, side, border, target }] },
  };
}

function joinChunks(grid: number, side: number): Job {
  const [chunks, target] = [
    Array.from({ length: grid * grid }, () => shorts(side * side)),
    new Int16Array((grid * side) ** 2),
  ];
  const loop = (chunks: Int16Array[], target: Int16Array, grid: number, side: number) => {
    chunks.forEach((chunk, k) => {
      const corner = Math.floor(k / grid) * side * grid * side + (k % grid) * side;
      for (let y = 0; y < side; y++) target.set(chunk.subarray(y * side, (y + 1) * side), corner + y * grid * side);
    });
  };
  const row = (y: number) =>
    concat(
      chunks.slice(y * grid, (y + 1) * grid).map((chunk) => view(chunk, { shape: [side, side] })),
      { axis: 1 },
    );
  return {
    library: () => copy(concat(Array.from({ length: grid }, (_, y) => row(y))), target),
    loop: () => loop(chunks, target, grid, side),
    outputs: [target],
  };
}

export const mosaics: JobGroup = {
  goal: { mean: 2, least: 0.7 },
  jobs: [
    job("RGB to RGBA", addAlpha, HD),
    job("window int16 to RGBA", windowToPixels, 512 * 512),
    job("float planes to RGBA", planesToPixels, 1024 * 1024),
    job("three bands to RGB", joinBands, HD),
    job("BGRA to RGBA", swapRedAndBlue, HD),
    job("stereo to int16", joinStereo, 480000),
    job("int16 to stereo", splitStereo, 480000),
    job("audio quantum, prepared", audioQuantum, 128),
    job("interleave vertices", interleaveVertices, 300000),
    job("quantise vertices", quantiseVertices, 300000),
    job("point records to columns", pointsToColumns, 500000),
    job("five attributes of wide records", wideRecords, 200000, 62),
    job("letterbox", letterbox, 360, 640),
    job("reflect a border", reflectBorder, 512, 8),
    job("join chunks", joinChunks, 16, 64),
  ],
};
