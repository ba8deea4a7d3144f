// Turns a plane into pixels. code.ts writes these same calls for the user, and a test checks that they agree.
import {
  type ResizeOptions,
  type View,
  concat,
  convert,
  copy,
  gather,
  histogram,
  quantile,
  resize,
  view,
} from "restride";

export const BINS = 64;
/** A very long and thin plane is drawn at least this many pixels across. */
const LEAST_SIDE = 16;

/** Six colours each, evenly spaced from the lowest value to the highest. */
export const PALETTES: Record<string, number[][]> = {
  "Blue to yellow": [
    [40, 20, 90],
    [50, 75, 150],
    [30, 135, 160],
    [50, 180, 125],
    [160, 215, 70],
    [255, 240, 90],
  ],
  Grey: [0, 51, 102, 153, 204, 255].map((level) => [level, level, level]),
  Heat: [
    [0, 0, 0],
    [90, 10, 60],
    [185, 35, 40],
    [240, 115, 15],
    [255, 200, 60],
    [255, 255, 235],
  ],
};

export interface Look {
  /** The quantiles that get the first colour and the last. */
  stretch: number[];
  /** One of PALETTES. A plane that has a third axis is red, green and blue, and needs none. */
  palette: number[][];
  /** The values that are missing. */
  ignore: number[];
  /** The picture's height and width. */
  size: number[];
  filter: ResizeOptions["filter"];
}

export interface Painting {
  pixels: View<"uint8">;
  low: number;
  high: number;
  counts: Float64Array;
  edges: Float64Array;
}

/** With the proportions of `sides`. */
export const sizeFor = (sides: number[], longest: number) =>
  sides.map((side) => Math.max(Math.round((side * longest) / Math.max(...sides)), LEAST_SIDE));

/** 256 rows of RGB. Each stop is resized to 51 rows and lies in the middle one, so the outer 25 are cut off. */
export const rampOf = (palette: number[][]) =>
  resize(view(Uint8Array.from(palette.flat()), { shape: [6, 3] }), [306, 3]).slice("25:-25");

export function paint(plane: View, { stretch, palette, ignore, size, filter }: Look): Painting {
  const { counts, edges } = histogram(plane, { bins: BINS, ignore });
  // Where every value is missing, the quantiles are NaN.
  const [low, high] = quantile(plane, stretch, { ignore }).map((value) => value || 0);
  const toLevels = { subtract: low, divide: (high - low) / 255 || 1, clamp: [0, 255] as const, ignore };

  let rgba;
  if (plane.shape.length === 3) {
    rgba = concat([convert(plane, "uint8", { ...toLevels, fill: 0 }), 255], { axis: 2 });
  } else {
    // The 257th colour stays clear, for missing values.
    const colours = view(new Uint8Array(257 * 4), { shape: [257, 4] });
    copy(concat([rampOf(palette), 255], { axis: 1 }), colours.slice(":256"));
    rgba = gather(colours, convert(plane, "uint16", { ...toLevels, fill: 256 }));
  }
  return { pixels: resize(rgba, [...size, 4], { filter }), low, high, counts, edges };
}
