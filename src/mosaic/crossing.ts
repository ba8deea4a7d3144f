// Mosaics that are cut in different ways, as rows and columns are, meet in far more boxes than they have parts.
import { type ShapedMove, isMosaic } from "../describe/shaped.js";

/** Up to so many boxes for each part cost about as much as the parts do. */
const MOST_BOXES_PER_PART = 4;
/** A box with so many bytes takes longer to move than to find, and more memory to copy than to describe. */
const LEAST_BOX_BYTES = 2048;

/** Whether the two sides meet in so many small boxes that the data had better pass through a dense array. */
export function crosses({ source, target }: ShapedMove): boolean {
  if (!isMosaic(source) || !isMosaic(target)) return false;
  const [a, b] = [source.parts, target.parts];
  const most = Math.max(MOST_BOXES_PER_PART * (a.length + b.length), source.byteLength / LEAST_BOX_BYTES);
  if (a.length * b.length <= most) return false;
  // The grid of all the cuts of both has at least as many boxes.
  let boxes = 1;
  for (let axis = 0; axis < source.lengths.length; axis++) {
    const cuts = new Set<number>();
    for (const parts of [a, b]) for (const { corner } of parts) cuts.add(corner[axis]);
    boxes *= cuts.size;
  }
  return boxes > most;
}
