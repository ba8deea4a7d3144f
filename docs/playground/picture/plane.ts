// Which elements of an array make the picture. Nothing here touches the page.
import { type StoredView, ranges } from "restride/stored";

/** A 4K frame is read whole. Of a larger plane, about THINNED_LENGTH rows and columns are read. */
const MOST_PIXELS = 2 ** 23;
const THINNED_LENGTH = 1024;
/** A plane that takes more reading than this does not appear at once, so PREVIEW_LENGTH rows and columns come first. */
const QUICK_BYTES = 2 ** 26;
const PREVIEW_LENGTH = 48;
/** Axes up to this long are taken for channels, and not for a picture's sides. */
const MOST_CHANNELS = 4;

export interface Plane {
  /** The axes that run down and across. */
  rows: number;
  columns: number;
  /** The axis whose first three entries are red, green and blue, if there is one. */
  channels?: number;
  /** An index for every axis. Those of the axes above are kept for when the user changes the axes. */
  indices: number[];
  isPreview?: boolean;
}

/** The arguments of `slice`, and then of `transpose` if the axes are not in order. */
export interface Selection {
  slice: (number | string)[];
  transpose?: number[];
}

export const mayHoldRgb = (length: number) => length === 3 || length === MOST_CHANNELS;

/** From one row that is read to the next, and from one column to the next. */
export function stepsOf(shape: readonly number[], { rows, columns, isPreview }: Plane): number[] {
  const most = isPreview ? PREVIEW_LENGTH : THINNED_LENGTH;
  const isWhole = !isPreview && shape[rows] * shape[columns] <= MOST_PIXELS;
  return [rows, columns].map((axis) => (isWhole ? 1 : Math.ceil(shape[axis] / most)));
}

export function selectionOf(shape: readonly number[], plane: Plane): Selection {
  const { rows, columns, channels, indices } = plane;
  const slice: Selection["slice"] = [...indices];
  [slice[rows], slice[columns]] = stepsOf(shape, plane).map((step) => (step > 1 ? `::${step}` : ":"));
  if (channels !== undefined) slice[channels] = ":3";
  const kept = channels === undefined ? [rows, columns] : [rows, columns, channels];
  const transpose = kept.map((axis) => kept.filter((other) => other < axis).length);
  return transpose.every((axis, i) => axis === i) ? { slice } : { slice, transpose };
}

export function selected(array: StoredView, { slice, transpose }: Selection): StoredView {
  const sliced = array.slice(...slice);
  return transpose ? sliced.transpose(...transpose) : sliced;
}

function isQuickToRead(array: StoredView, plane: Plane): boolean {
  let total = 0;
  for (const { byteLength } of ranges(selected(array, selectionOf(array.shape, plane))))
    if ((total += byteLength) > QUICK_BYTES) return false;
  return true;
}

/** The plane, after a preview of it if it is slow to read. */
export const withPreview = (array: StoredView, plane: Plane): Plane[] =>
  isQuickToRead(array, plane) ? [plane] : [{ ...plane, isPreview: true }, plane];

/**
 * The plane to open with, through the array's middle. Its sides are the last two long axes, or the first two if only those
 * are quick to read, as in a large file in Fortran's order. It throws if the array has no plane.
 */
export function firstPlaneOf(array: StoredView): Plane {
  const { shape, dtype } = array;
  const ofShape = `its shape is [${shape.join(", ")}]`;
  if (shape.length < 2) throw new Error(`A picture needs two axes or more, and ${ofShape}.`);
  if (shape.includes(0)) throw new Error(`The array is empty: ${ofShape}.`);
  if (dtype.startsWith("complex"))
    throw new Error(`A picture needs real numbers, and these are ${dtype}. Save their magnitudes, with np.abs.`);

  const longerThan = (least: number) => [...shape.keys()].filter((axis) => shape[axis] > least);
  const sides = [MOST_CHANNELS, 1].map(longerThan).find((axes) => axes.length >= 2) ?? [...shape.keys()];
  const last = shape.length - 1;
  const channels = !sides.includes(last) && mayHoldRgb(shape[last]) ? last : undefined;
  const indices = shape.map((length) => Math.floor(length / 2));
  const planes = [sides.slice(-2), sides].map(([rows, columns]) => ({ rows, columns, channels, indices }));
  return planes.find((plane) => isQuickToRead(array, plane)) ?? planes[0];
}

/** Gives an axis to one side. If the other side had it, the two change places. */
export function withSide(plane: Plane, side: "rows" | "columns", axis: number): Plane {
  const other = side === "rows" ? "columns" : "rows";
  return {
    ...plane,
    [side]: axis,
    [other]: plane[other] === axis ? plane[side] : plane[other],
    channels: plane.channels === axis ? undefined : plane.channels,
  };
}
