// Resizing, mixing and palettes. The resizes of pixels are the jobs that image libraries do too.
import { view } from "restride";
import { type Resize, product } from "../task.js";
import {
  type Alloc,
  type Builder,
  type Job,
  type Operations,
  type Workload,
  input,
  words,
  workload,
} from "../workload.js";
import {
  bilinearPlanes,
  downmixFrames,
  greyLevels,
  paintLabels,
  resampleFloats,
  resampleRows,
  tapsOf,
  toUnitPlanes,
} from "./loops/pipelines.js";

const RGB = { stop: 3 };
/** Random 32-bit integers times this lie between 0 and 1. */
const UNIT = 2 ** -32;
/** In levels of 255. The other libraries' filters differ a little from the loop's, and they round between passes. */
const PEER_LEVELS = 4;
const IMAGE_TARGETS = { npm: 1.5, native: 1 };

/**
 * Opaque pixels: a wave in each channel, under a chequer of single pixels. Every antialiasing filter removes the chequer and keeps
 * the waves, so their results are close. One that differs from the loop in whether it antialiases is off by tens of levels.
 */
function picture(alloc: Alloc, height: number, width: number, channels: number): Uint8Array {
  const pixels = alloc("uint8", height * width * channels).fill(255);
  for (let y = 0, at = 0; y < height; y++)
    for (let x = 0; x < width; x++, at += channels) {
      // The chequer fades towards the edges, where each library has a rule of its own.
      const chequer = Math.min(30, x, y, width - 1 - x, height - 1 - y) * ((x + y) & 1 ? 1 : -1);
      for (let c = 0; c < 3; c++) pixels[at + c] = 128 + 80 * Math.sin(x / 70 + 2 * c) * Math.cos(y / 50 + c) + chequer;
    }
  return pixels;
}

/** A loop that resamples down and then across, and returns the pixels as floats. */
function twoPasses({ source, from, to, channels, filter }: Resize): () => Float32Array {
  const [down, across] = [0, 1].map((axis) => tapsOf(from[axis], to[axis], filter, true));
  const [rows, pixels] = [from[1], to[1]].map((width) => new Float32Array(to[0] * width * channels));
  return () => {
    resampleRows(source, rows, down, from[1] * channels);
    resampleFloats(rows, pixels, across, from[1], channels);
    return pixels;
  };
}

const thumbnail =
  (filter: Resize["filter"]): Builder<[number, number, number, number, number]> =>
  (alloc, { resize }, height, width, channels, rows, columns) => {
    const [source, target] = [picture(alloc, height, width, channels), alloc("uint8", rows * columns * channels)];
    const part: Resize = {
      kind: "resize",
      source,
      from: [height, width],
      to: [rows, columns],
      channels,
      filter,
      antialias: true,
      target,
    };
    const [resampled, rounded] = [
      twoPasses(part),
      new Uint8ClampedArray(target.buffer, target.byteOffset, target.length),
    ];
    return {
      library: () =>
        resize(view(source, { shape: [height, width, channels] }), view(target, { shape: [rows, columns, channels] }), {
          filter,
        }),
      loop: () => rounded.set(resampled()),
      outputs: [target],
      tolerance: { slack: 1 },
      task: { parts: [part], tolerance: { slack: PEER_LEVELS } },
    };
  };

const modelInput =
  (antialias: boolean): Builder<[number, number, number]> =>
  (alloc, { resize }, height, width, side) => {
    const [source, target] = [picture(alloc, height, width, 4), alloc("float32", 3 * side * side)];
    const part: Resize = {
      kind: "resize",
      source,
      from: [height, width],
      to: [side, side],
      channels: 4,
      filter: "linear",
      antialias,
      target,
    };
    const [down, across] = [height, width].map((length) => tapsOf(length, side, "linear", false));
    const resampled = twoPasses(part);
    const planes = () =>
      view(source, { shape: [height, width, 4] })
        .slice(null, null, RGB)
        .transpose(2, 0, 1);
    return {
      library: () => resize(planes(), view(target, { shape: [3, side, side] }), { antialias, scale: 1 / 255 }),
      loop: antialias
        ? () => toUnitPlanes(resampled(), target)
        : () => bilinearPlanes(source, target, down, across, 4 * width),
      outputs: [target],
      tolerance: { within: 0.51 / 255 },
      task: { parts: [part], tolerance: { within: PEER_LEVELS / 255 } },
    };
  };

function resizeFloats(alloc: Alloc, { resize }: Operations, from: number[], to: number[]): Job {
  const [source, target] = [input(alloc, "float32", product(from), UNIT), alloc("float32", product(to))];
  const axes = [...from.keys()].filter((axis) => from[axis] !== to[axis]);
  const passes = axes.map((axis) => {
    const inner = product(from.slice(axis + 1));
    const result = axis === axes.at(-1) ? target : new Float32Array(product(to.slice(0, axis + 1)) * inner);
    return { taps: tapsOf(from[axis], to[axis], "linear", true), length: from[axis], inner, result };
  });
  return {
    library: () => resize(view(source, { shape: from }), view(target, { shape: to })),
    loop: () =>
      passes.forEach(({ taps, length, inner, result }, k) =>
        resampleFloats(passes[k - 1]?.result ?? source, result, taps, length, inner),
      ),
    outputs: [target],
    tolerance: {},
  };
}

const planes: Builder<[number, number, number]> = (alloc, operations, count, from, to) =>
  resizeFloats(alloc, operations, [count, from, from], [count, to, to]);

const volume: Builder<[number, number]> = (alloc, operations, from, to) =>
  resizeFloats(alloc, operations, [from, from, from], [to, to, to]);

const grey: Builder<[number, number]> = (alloc, { mix }, height, width) => {
  const [source, target] = [input(alloc, "uint8", 4 * height * width), alloc("uint8", height * width)];
  return {
    library: () =>
      mix(view(source, { shape: [height, width, 4] }).slice(null, null, RGB), target, {
        matrix: [0.299, 0.587, 0.114],
      }),
    loop: () => greyLevels(words(source), target),
    outputs: [target],
    tolerance: { slack: 1 },
  };
};

const downmix: Builder<[number]> = (alloc, { mix }, frames) => {
  const [source, target] = [input(alloc, "float32", 6 * frames, UNIT), alloc("float32", 2 * frames)];
  const matrix = [
    [1, 0, Math.SQRT1_2, 0, Math.SQRT1_2, 0],
    [0, 1, Math.SQRT1_2, 0, 0, Math.SQRT1_2],
  ];
  return {
    library: () => mix(view(source, { shape: [frames, 6] }), target, { matrix }),
    loop: () => downmixFrames(source, target),
    outputs: [target],
    tolerance: {},
  };
};

const palette: Builder<[number, number]> = (alloc, { gather }, height, width) => {
  const [colours, target] = [input(alloc, "uint8", 4 * 256, 1, 2), alloc("uint8", 4 * height * width)];
  const labels = input(alloc, "uint8", height * width);
  return {
    library: () =>
      gather(view(colours, { shape: [256, 4] }), view(labels, { shape: [height, width] }), {
        into: view(target, { shape: [height, width, 4] }),
      }),
    loop: () => paintLabels(words(colours), labels, words(target)),
    outputs: [target],
  };
};

export const pipelines: Workload[] = [
  ...[
    workload("thumbnail", thumbnail("linear"), [1080, 1920, 4, 224, 398]),
    workload("thumbnail", thumbnail("linear"), [768, 1024, 3, 384, 384]),
    workload("Lanczos", thumbnail("lanczos"), [1080, 1920, 4, 224, 398]),
    workload("bilinear input", modelInput(false), [720, 1280, 224]),
    workload("bilinear input", modelInput(false), [480, 640, 640]),
    workload("antialiased input", modelInput(true), [720, 1280, 224]),
  ].map((each) => ({ ...each, rivalTargets: IMAGE_TARGETS })),
  workload("resize f32 planes", planes, [16, 256, 160]),
  workload("resize an f32 volume", volume, [160, 96]),
  workload("RGBA to grey", grey, [1080, 1920]),
  workload("5.1 to stereo", downmix, [480000]),
  workload("palette to RGBA", palette, [1080, 1920]),
];
