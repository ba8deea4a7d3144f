// RGB out of RGBA, or BGR backwards, is slow to copy pixel by pixel. So the sums read whole pixels, which make whole rows, and
// the channels are picked from the result. The sums of a channel that is not wanted touch no other.
import type { StridedView } from "../../describe/view.js";
import { addressRange } from "../../form/strides.js";
import { memoryOrder } from "../reduce/boxes.js";
import type { WeightedAxis } from "./schedule.js";

/** Where the wanted channels lie among those of a whole pixel. */
export interface Channels {
  readonly axis: number;
  readonly first: number;
  readonly step: 1 | -1;
  readonly count: number;
}

/** A tile has all the channels of a pixel, so they must be few. */
const MOST_CHANNELS = 8;
/** With fewer of a pixel's channels wanted, summing the others costs more than skipping them. */
const LEAST_WANTED = 3 / 4;

/** The source with all the channels of its pixels, in memory's order, if that is worth it and lies inside its array. */
export function wholePixels(
  source: StridedView,
  axes: readonly WeightedAxis[],
): { view: StridedView; channels: Channels } | undefined {
  const { lengths, strides, backing } = source;
  const { bytes } = source.element;
  const [axis, pixelAxis] = memoryOrder(lengths, strides);
  if (pixelAxis === undefined || Math.abs(strides[axis]) !== bytes || axes.some((each) => each.axis === axis))
    return undefined;
  const count = lengths[axis];
  const all = Math.abs(strides[pixelAxis]) / bytes;
  const isReversed = strides[axis] < 0;
  if (!Number.isInteger(all) || all > MOST_CHANNELS || count > all || count < LEAST_WANTED * all) return undefined;
  if (count === all && !isReversed) return undefined;

  // The others follow the wanted channels, as in RGBA, or else come before them, as in ARGB.
  for (const before of [0, all - count]) {
    const first = before + (isReversed ? count - 1 : 0);
    const view = source.withGeometry({
      at: source.at - first * bytes,
      lengths: lengths.with(axis, all),
      strides: strides.with(axis, bytes),
    });
    const [low, high] = addressRange(view, bytes);
    if (low >= 0 && high <= backing.length)
      return { view, channels: { axis, first, step: isReversed ? -1 : 1, count } };
  }
  return undefined;
}

/** The wanted channels of an array that has whole pixels. */
export function wantedChannels(pixels: StridedView, { axis, first, step, count }: Channels): StridedView {
  const { at, lengths, strides } = pixels;
  return pixels.withGeometry({
    at: at + first * strides[axis],
    lengths: lengths.with(axis, count),
    strides: strides.with(axis, step * strides[axis]),
  });
}
