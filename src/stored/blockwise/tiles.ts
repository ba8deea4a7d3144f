// Chooses the boxes for work that pulls two ways, as when one stored array is saved to another in a different order.
import { elementCount } from "../../form/strides.js";

/**
 * The bytes of one box of a save, in the buffers of both sides together. Two are open at a time. Higher holds more memory;
 * lower gives a transpose shorter runs, and reads a source's chunks more often. Measure with `npm run bench:stored`.
 */
const TILE_BYTES = 16 * 1024 * 1024;
/** A box that grows for the sake of its source's chunks stops here, well below the limit of a fresh array. */
const MOST_TILE_BYTES = 1024 * 1024 * 1024;

/**
 * The most elements of a box of a save, if each takes `bytes` in the buffers. A chunk of the source is read whole for each box
 * that meets it, so a box may be as large as one: else a chunk of 160 MiB would be decoded ten times or more.
 */
export function tileElements(bytes: number, chunkElements: number): number {
  return Math.min(Math.max(TILE_BYTES / bytes, chunkElements), MOST_TILE_BYTES / bytes);
}

/**
 * The lengths of a box of an array of `lengths`. From `least` on, it doubles the axis that lowers `cost` the most, until
 * none does or the box would have over `mostElements`. So a transposed matrix goes in squares.
 */
export function chooseSteps(
  lengths: readonly number[],
  least: readonly number[],
  mostElements: number,
  cost: (steps: readonly number[]) => number,
): readonly number[] {
  for (let steps = least; ;) {
    let best = steps;
    for (const [axis, length] of lengths.entries()) {
      const longer = steps.with(axis, Math.min(2 * steps[axis], length));
      if (elementCount(longer) <= mostElements && cost(longer) < cost(best)) best = longer;
    }
    if (best === steps) return steps;
    steps = best;
  }
}
