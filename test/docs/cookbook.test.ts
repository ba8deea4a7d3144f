import { once } from "node:events";
import { readFileSync } from "node:fs";
import { MessageChannel, Worker } from "node:worker_threads";
import { loadPyodide } from "pyodide";
import { view, viewOf } from "restride";
import { InterleavedBuffer, InterleavedBufferAttribute } from "three";
import { expect, test, vi } from "vitest";
import * as zarr from "zarrita";
import { crc, noise } from "../conformance/bytes.js";
import { counting, range } from "../helpers.js";
import { runInBrowser } from "../runtimes/browser.js";
import { skipWithout } from "../runtimes/programs.js";
import { readPage } from "./blocks.js";
import "./recipes/on-files.js";
import { RECIPES, recipe, tested } from "./recipes/recipe.js";

recipe(
  "Canvas",
  async (_, url, context) => {
    skipWithout("chromium", context);
    const { dims, red, back } = await runInBrowser(url);
    expect([dims, back]).toEqual([
      [1, 3, 20, 30],
      [200, 100, 50, 255],
    ]);
    expect(red).toBeCloseTo((200 / 255 - 0.485) / 0.229, 5);
  },
  `export default function run() {
    const context = new OffscreenCanvas(30, 20).getContext("2d");
    context.fillStyle = "rgb(200 100 50)";
    context.fillRect(7, 3, 1, 1);
    const tensor = toTensor(context.getImageData(0, 0, 30, 20));
    context.putImageData(toImage(tensor), 1, 0);
    return { dims: tensor.dims, red: tensor.data[3 * 30 + 7], back: [...context.getImageData(8, 3, 1, 1).data] };
  }`,
);

/** An answer that `images/write.py` stored. */
const storedImage = (name: string) => readFileSync(new URL(`images/${name}`, import.meta.url));

function expectWithinOneLevel(got: ArrayLike<number>, wanted: Uint8Array) {
  expect(got.length).toBe(wanted.length);
  expect(Math.max(...Array.from(wanted, (level, i) => Math.abs(got[i] - level)))).toBeLessThanOrEqual(1);
}

recipe("A model's input", ({ modelInput }) => {
  const [mean, std] = [
    [0.485, 0.456, 0.406],
    [0.229, 0.224, 0.225],
  ];
  const levels = [
    [97, 61],
    [45, 52],
    [13, 9],
  ].flatMap(([width, height]) => {
    const data = new Uint8ClampedArray(noise(4 * width * height, 1)).map((byte, i) => (i % 4 === 3 ? 255 : byte));
    const planes = modelInput({ width, height, data }, 20, 16);
    return range(256).flatMap((i) => range(3).map((c) => 255 * (planes[256 * c + i] * std[c] + mean[c])));
  });
  expectWithinOneLevel(levels, storedImage("model-inputs.bin"));
  expect(() => modelInput({ width: 1, height: 1, data: new Uint8ClampedArray(4) }, 16, 20)).toThrow("does not fit");
});

recipe("NV12 and I420", ({ fromNv12, fromI420, BT601, BT709 }) => {
  const frame = noise(22 * 18, 2).map((byte) => Math.max(byte, 16));
  const image = { width: 22, height: 12, data: new Uint8ClampedArray(4 * 22 * 12) };
  fromNv12(frame, image, BT601);
  expectWithinOneLevel(image.data, storedImage("nv12.rgba"));
  fromI420(frame, image, BT601);
  expectWithinOneLevel(image.data, storedImage("i420.rgba"));

  // The red, green and blue of BT.709's colour bars, as Y, U and V.
  const bars = [
    [63, 102, 240],
    [173, 42, 26],
    [32, 240, 118],
  ].flatMap(([y, u, v]) => {
    const data = new Uint8ClampedArray(16);
    fromI420(Uint8Array.of(y, y, y, y, u, v), { width: 2, height: 2, data }, BT709);
    return [...data.subarray(12)];
  });
  expectWithinOneLevel(bars, Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255));
  expect(() => fromNv12(new Uint8Array(32 * 18), image, BT601)).toThrow("no padding");
});

recipe("separate bands", ({ fromRgb, fromBands }) => {
  const [rgb, pixels] = [counting(Uint8Array, 600), new Uint8ClampedArray(800)];
  const wanted = Uint8ClampedArray.from(range(800), (i) => (i % 4 === 3 ? 255 : rgb[i - (i >> 2)]));
  fromRgb(rgb, pixels);
  expect(pixels).toEqual(wanted);
  fromBands(...range(3).map((band) => rgb.filter((_, i) => i % 3 === band)), pixels.fill(0));
  expect(pixels).toEqual(wanted);
});

recipe("letterbox", ({ letterbox }) => {
  const boxed = letterbox({ width: 4, height: 1, data: counting(Uint8ClampedArray, 16) }, 4);
  const green = [...boxed.slice(1).toTypedArray()].map((x) => Math.round(255 * x));
  expect([boxed.shape, green]).toEqual([
    [3, 4, 4],
    [114, 114, 114, 114, 1, 5, 9, 13, ...Array(8).fill(114)],
  ]);
  const shrunk = letterbox({ width: 2, height: 4, data: counting(Uint8ClampedArray, 32) }, 2);
  expect([...shrunk.slice(0).toTypedArray()].map((x) => Math.round(255 * x))).toEqual([6, 114, 22, 114]);
});

recipe("zarr", async ({ place, rawChunk }) => {
  const array = await zarr.create(zarr.root(new Map()), { shape: [8, 12], chunkShape: [4, 6], dtype: "int16" });
  await zarr.set(array, null, { data: counting(Int16Array, 96), shape: [8, 12], stride: [12, 1] });
  // The last chunk as a Fortran program on a big-endian machine would store it.
  const stored = Buffer.alloc(48);
  for (const i of range(24)) stored.writeInt16BE(12 * (4 + (i % 4)) + 6 + (i >> 2), 2 * i);

  const selection = view(new Int16Array(20), { shape: [4, 5] });
  for (const [i, j] of [
    [0, 0],
    [0, 1],
    [1, 0],
  ])
    place(viewOf(await array.getChunk([i, j])), [4 * i, 6 * j], selection, [3, 4]);
  place(rawChunk(stored, [4, 6]), [4, 6], selection, [3, 4]);
  expect(selection.toTypedArray()).toEqual((await zarr.get(array, [zarr.slice(3, 7), zarr.slice(4, 9)])).data);
});

recipe("three.js", ({ read, write }) => {
  const buffer = new InterleavedBuffer(counting(Float32Array, 10), 5);
  const [position, uv] = [new InterleavedBufferAttribute(buffer, 3, 0), new InterleavedBufferAttribute(buffer, 2, 3)];
  write(uv, Float32Array.of(-1, -2, -3, -4));
  expect([[...read(position)], uv.getY(1), buffer.version]).toEqual([[0, 1, 2, 5, 6, 7], -4, 1]);
});

recipe("vertex buffer", ({ VERTEX, vertexBuffer }) => {
  const buffer = vertexBuffer(
    counting(Float32Array, 6),
    Float32Array.of(1, 0, 0, 0, -1, 0.25),
    Float32Array.of(0, 0, 1, 0.2),
  );
  const second = [new Float32Array(buffer, 20, 3), new Int8Array(buffer, 32, 4), new Uint16Array(buffer, 36)];
  expect([VERTEX.extent, ...second.flatMap((field) => [...field])]).toEqual([
    20, 3, 4, 5, 0, -127, 32, 0, 65535, 13107,
  ]);
  expect(() => vertexBuffer(new Float32Array(3), new Float32Array(3), Float32Array.of(0, 2))).toThrow("from 0 to 1");
});

recipe("WGSL", ({ uniformOf }) => {
  const lists = { time: [0], camera: range(16, 10), turn: range(9, 31), light: [1, 2, 3], power: [4], size: [5, 6] };
  const state = Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, Float64Array.from(list)]));
  const { bytes, update } = uniformOf(state);
  state.time[0] = 9;
  update.run();
  const turn = [31, 32, 33, 0, 34, 35, 36, 0, 37, 38, 39, 0];
  expect([...new Float32Array(bytes)]).toEqual([9, 0, 0, 0, ...range(16, 10), ...turn, 1, 2, 3, 4, 5, 6, 0, 0]);
});

// The bytes and the sum of the weights are from `quantize` and `dequantize` in gguf 0.19.0.
recipe("Q4_0", ({ dequantize }) => {
  const bytes = Buffer.from("0030680f2f99f2f0861d1f7be4f0a43b0f5d80c3e4f0a43b0f5dc6f0c2590f3fa8f1e177", "hex");
  expect(crc(dequantize(bytes))).toBe(1025207914);
});

// Each answer is the operator's formula, (x - zero point) * scale, worked by hand.
recipe("DequantizeLinear", ({ dequantizeLinear }) => {
  const run = (...args) => [...dequantizeLinear(...args).toTypedArray()];
  const [bytes, floats] = [Uint8Array, Float32Array].map(
    (Type) =>
      (shape, ...values) =>
        view(Type.from(values), { shape }),
  );
  expect(run(bytes([4], 0, 3, 128, 255), floats([], 2), bytes([], 128))).toEqual([-256, -250, 0, 254]);
  const x = bytes([2, 4], 3, 89, 34, 200, 74, 59, 5, 24);
  expect(run(x, floats([2], 2, 4), bytes([2], 84, 24), { axis: 0 })).toEqual([-162, 10, -100, 232, 200, 140, -76, 0]);
  const blocks = [floats([2, 2], 1, 2, 3, 4), bytes([2, 2], 3, 0, 59, 4), { blockSize: 2 }];
  expect(run(x, ...blocks)).toEqual([0, 86, 68, 400, 45, 0, 4, 80]);
  const float8 = view(Uint8Array.of(0x00, 0x30, 0x38, 0x7e, 0xed), { dtype: "float8_e4m3fn" });
  expect(run(float8, floats([], 2))).toEqual([0, 1, 2, 896, -208]);
});

// The examples in ONNX's description of the operator.
recipe("'s QuantizeLinear", ({ quantizeLinear }) => {
  const run = (...args) => [...quantizeLinear(...args).toTypedArray()];
  const scalar = (array) => view(array, { shape: [] });
  const x = view(Float32Array.of(0, 2, 3, 1000, -254, -1000));
  expect(run(x, scalar(Float32Array.of(2)), scalar(Uint8Array.of(128)))).toEqual([128, 129, 130, 255, 1, 0]);
  expect(run(x, scalar(Float32Array.of(2)))).toEqual([0, 1, 2, 255, 0, 0]);
  const channels = Float32Array.of(-162, 10, -100, 232, -76, 0, 0, 252, 245, -485, -960, -270);
  const factors = [Float32Array.of(2, 4, 5), Uint8Array.of(84, 24, 196)].map((array) => view(array));
  expect(run(view(channels, { shape: [1, 3, 2, 2] }), ...factors)).toEqual([
    3, 89, 34, 200, 5, 24, 24, 87, 245, 99, 4, 142,
  ]);
});

recipe("WebGPU", ({ pixelsOf }) => {
  expect([...pixelsOf(Uint8Array.from(range(256 + 8), (i) => i % 251).buffer, 2, 2)]).toEqual([
    ...range(8),
    ...range(8, 5),
  ]);
});

recipe("KV cache", ({ createCache }) => {
  const cache = createCache(2, 4, 1);
  expect(cache.latest(3).shape).toEqual([2, 0, 1]);
  for (const first of [0, 10]) cache.append(view(Float32Array.from(range(6, first)), { shape: [2, 3, 1] }));
  expect([...cache.latest(4).toTypedArray()]).toEqual([2, 10, 11, 12, 5, 13, 14, 15]);
  expect(cache.latest(9).toArray()).toEqual(cache.latest(4).toArray());
});

recipe(
  "halo",
  async (_, url) => {
    const { port1, port2 } = new MessageChannel();
    const workers = [port1, port2].map(
      (port, i) => new Worker(url, { workerData: { port, first: 10 * i }, transferList: [port] }),
    );
    const grids = await Promise.all(workers.map(async (worker) => (await once(worker, "message"))[0]));
    await Promise.all(workers.map((worker) => worker.terminate()));
    expect(grids).toEqual([
      [0, 301, 311, 3, 304, 314],
      [301, 311, 12, 304, 314, 15],
    ]);
  },
  `import { parentPort, workerData } from "node:worker_threads";
  import { view } from "restride";
  if (workerData?.port && "first" in workerData) {
    const cells = Float64Array.from({ length: 6 }, (_, i) => workerData.first + i);
    const exchange = createExchange(workerData.port, workerData.first === 0);
    for (let step = 0; step < 3; step++) {
      // The right worker dawdles, so that the left one's next message comes before it is asked for.
      if (workerData.first > 0) await new Promise((resolve) => setTimeout(resolve, 20));
      for (const i of [1, 4]) cells[i] += 100;
      await exchange(view(cells, { shape: [2, 3] }));
    }
    parentPort.postMessage([...cells]);
  }`,
);

recipe("raster with nodata", ({ stretch }) => {
  const samples = Int16Array.from([100, -32768, 610, 202].flatMap((height) => [9999, height]));
  expect([...stretch(samples, [2, 2, 2], 1, -32768)]).toEqual([0, 0, 255, 51]);
  const run = (cells, nodata?) => [...stretch(cells, [1, cells.length, 1], 0, nodata)];
  expect(run(Uint16Array.of(100, 610, 202))).toEqual([0, 255, 51]);
  expect(run(Float32Array.of(0.1, 0.14, 0.3, NaN, Infinity), null)).toEqual([0, 51, 255, 0, 0]);
  expect(run(Float32Array.of(-3.4028235e38, 0.1, 0.3), -3.4028235e38)).toEqual([0, 0, 255]);
  expect(run(BigInt64Array.of(-5n, 0n, 20n))).toEqual([0, 51, 255]);
  for (const flat of [Int16Array.of(7, 7), Int16Array.of(-1, -1), Float32Array.of(NaN, NaN)])
    expect(run(flat, -1)).toEqual([0, 0]);
});

recipe("percentile stretch", ({ percentileStretch }) => {
  // Of these 101 values, the 2nd percentile is 10 and the 98th is 520.
  const cells = Float32Array.of(-9999, NaN, -5000, 0, 10, 110, ...new Array(94).fill(310), 520, 600, 1e9);
  const grey = [...percentileStretch(view(cells), -9999).toTypedArray()];
  expect(grey).toEqual([0, 0, 0, 0, 0, 50, ...new Array(94).fill(150), 255, 255, 255]);
  expect(percentileStretch(view(Int16Array.of(-1, -1)), -1).toArray()).toEqual([0, 0]);
  const sparse = Float32Array.of(0.3, 0.14, Infinity, ...new Array(200).fill(0.1));
  expect(percentileStretch(view(sparse)).slice(":4").toArray()).toEqual([255, 51, 0, 0]);
});

recipe("colour map", ({ paint }) => {
  const colours = range(255).flatMap((level) => [level, 0, 254 - level, 255]);
  const cells = view(Float32Array.of(100, -9999, 354, NaN, 1e9, -5), { shape: [2, 3] });
  const [first, middle, last, clear] = [
    [0, 0, 254, 255],
    [127, 0, 127, 255],
    [254, 0, 0, 255],
    [0, 0, 0, 0],
  ];
  expect(paint(cells, colours, [100, 608], -9999)).toEqual(
    Uint8ClampedArray.from([first, clear, middle, clear, last, first].flat()),
  );
  const greys = range(256).flatMap((level) => [level, level, level, 255]);
  expect([...paint(view(Float32Array.of(0.3, NaN)), greys, [0.1, 0.3])]).toEqual([255, 255, 255, 255, ...clear]);
  expect([...paint(view(Int16Array.of(5)), colours, [5, 5])]).toEqual(first);
});

recipe("pyramid", ({ pyramid }) => {
  const gap = -9999;
  const cells = [1, 3, gap, gap, 10, 5, 7, gap, gap, gap, 20, gap, 8, 12, gap];
  for (const Type of [Int16Array, Float32Array])
    expect(
      pyramid(Type.from(cells), [3, 5], gap, 1)
        .slice(1)
        .map((level) => level.toArray()),
    ).toEqual([
      [
        [4, gap, 10],
        [20, 10, gap],
      ],
      [[Type === Int16Array ? 11 : Math.fround(34 / 3), 10]],
      [[Type === Int16Array ? 10 : Math.fround((Math.fround(34 / 3) + 10) / 2)]],
    ]);
  const top = (row, nodata?) => pyramid(row, [1, 2], nodata, 1)[1].get(0, 0);
  expect([top(Uint8Array.of(0, 4)), top(Float32Array.of(NaN, 4)), top(Float32Array.of(NaN, 4), gap)]).toEqual([
    2, 4, 4,
  ]);
});

recipe("class map", ({ classMap }) => {
  const scores = Float32Array.of(9, 0, 0, 1, 0, 9, 0, 1, 0, 0, 9, 1);
  expect([...classMap(scores, [1, 3, 2, 2], [2, 4])]).toEqual([0, 0, 1, 1, 2, 2, 0, 0]);
  expect(() => classMap(scores, [1, 1, 3, 4], [2, 4])).toThrow("several classes");
});

recipe("projection", ({ project }) => {
  expect(project(counting(Int16Array, 12), [2, 2, 3], 1)).toEqual({
    shape: [2, 3],
    brightest: Int16Array.of(3, 4, 5, 9, 10, 11),
    mean: Float32Array.of(1.5, 2.5, 3.5, 7.5, 8.5, 9.5),
  });
  for (const axis of range(3))
    expect(project(counting(Int16Array, 24), [2, 3, 4], axis - 3)).toEqual(
      project(counting(Int16Array, 24), [2, 3, 4], axis),
    );
});

recipe("Pyodide", async ({ attach, transpose }) => {
  const pyodide = await loadPyodide();
  using arena = attach(pyodide);
  const matrix = (bytes: string, shape: string) =>
    pyodide.runPython(`memoryview(bytearray(${bytes})).cast("B", ${shape})`);
  const target = matrix("6", "(3, 2)");
  transpose(matrix("range(6)", "(2, 3)"), target);
  expect([arena.capacity, target.tolist().toJs()]).toEqual([
    Infinity,
    [
      [0, 3],
      [1, 4],
      [2, 5],
    ],
  ]);
});

recipe("video", ({ createPreprocessor }) => {
  const preprocess = createPreprocessor(64, 48);
  const frames = range(3).map((i) => new Uint8ClampedArray(4 * 64 * 48).fill(51 * i, 0, 1));
  preprocess(frames[0]);
  const allocations = vi.spyOn(globalThis, "ArrayBuffer");
  const before = process.memoryUsage().arrayBuffers;
  const corners = range(300).map((i) => preprocess(frames[i % 3])[63]);
  const [grown, calls] = [process.memoryUsage().arrayBuffers - before, allocations.mock.calls.length];
  allocations.mockRestore();
  expect([corners.slice(0, 3).map((x) => x.toFixed(3)), calls, grown <= 0]).toEqual([
    ["0.000", "0.200", "0.400"],
    0,
    true,
  ]);
});

recipe("MPI", ({ everyOther }) => {
  const fixture = (name: string) => readFileSync(new URL(`mpi/${name}`, import.meta.url));
  const values = range(5).map((i) => [100 + i, i + 0.5, -i - 1, 1000 * i]);
  const particles = new Float64Array(values.flat());
  values.forEach(([id], i) => (new Int32Array(particles.buffer)[8 * i] = id));
  expect(Buffer.from(everyOther(particles, 3))).toEqual(fixture("particles.bin"));
  expect(JSON.parse(fixture("unpacked.json").toString())).toEqual(
    values.map((particle, i) => (i % 2 ? [0, 0, 0, 0] : particle)),
  );
});

test("every recipe is tested", () => expect(tested).toEqual(new Set(RECIPES.map(({ heading }) => heading))));

test("the index links to every field and recipe, in order", () => {
  const page = readPage("docs/cookbook.md");
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const links = [...page.matchAll(/^##+ (.*)/gm)].map(([, heading]) => `[${heading}](#${anchorOf(heading)})`);
  expect(page.match(/\[.*\]\(#.*\)/g)).toEqual(links);
});
