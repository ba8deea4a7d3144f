// Mosaics that are cut in different ways, as rows and columns are, meet in far more boxes than they have parts.
import { type ShapedMove, isMosaic } from "../describe/shaped.js";

/**
 * Two mosaics move box by box if they meet in at most this many boxes for each part. Higher spends time and memory on
 * many small boxes; lower copies to a dense array needlessly. Measure this and the next with `npm run bench --
 * mosaics`.
 */
const MOST_BOXES_PER_PART = 4;
/**
 * They also do if the boxes have this many bytes on average. Higher makes needless dense copies; lower takes longer to
 * find the boxes than to move them.
 */
const LEAST_BOX_BYTES = 2048;

/** Whether the two sides meet in so many small boxes that the data had better pass through a dense array. */
export function crosses({ source, target }: ShapedMove): boolean {
  if (!isMosaic(source) || !isMosaic(target)) return false;
  const a = source.parts;
  const b = target.parts;
  const most = Math.max(MOST_BOXES_PER_PART * (a.length + b.length), source.byteLength / LEAST_BOX_BYTES);
  if (a.length * b.length <= most) return false;
  // Count the cells of the grid that the cuts of both sides make, which is an upper bound on the boxes.
  let boxes = 1;
  for (let axis = 0; axis < source.lengths.length; axis++) {
    const cuts = new Set<number>();
    for (const parts of [a, b]) for (const { corner } of parts) cuts.add(corner[axis]);
    boxes *= cuts.size;
  }
  return boxes > most;
}
