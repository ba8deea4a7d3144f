// Finds the parts that meet a box, without making a view for each as a window of a mosaic does.
import type { Part } from "../shaped.js";

export interface Box {
  readonly corner: readonly number[];
  readonly lengths: readonly number[];
}

/** So many parts are searched one by one. */
const MOST_LEAF_PARTS = 16;

/** Halves a mosaic's list of parts again and again. Neighbours in the list lie near each other, so their hull is tight. */
export class PartTree {
  readonly #parts: readonly Part[] = [];
  readonly #halves: readonly PartTree[] = [];
  /** On each axis, its parts lie in [lows[axis], highs[axis]). */
  readonly #lows: number[];
  readonly #highs: number[];

  /** `parts` is not empty. */
  constructor(parts: readonly Part[]) {
    const axes = [...parts[0].corner.keys()];
    if (parts.length <= MOST_LEAF_PARTS) {
      this.#parts = parts;
      this.#lows = axes.map((axis) => Math.min(...parts.map(({ corner }) => corner[axis])));
      this.#highs = axes.map((axis) => Math.max(...parts.map(({ corner, view }) => corner[axis] + view.lengths[axis])));
    } else {
      const middle = parts.length >> 1;
      const [a, b] = (this.#halves = [new PartTree(parts.slice(0, middle)), new PartTree(parts.slice(middle))]);
      this.#lows = axes.map((axis) => Math.min(a.#lows[axis], b.#lows[axis]));
      this.#highs = axes.map((axis) => Math.max(a.#highs[axis], b.#highs[axis]));
    }
  }

  /** Adds the parts that meet `box` to `found`, and returns that. */
  meeting(box: Box, found: Part[] = []): Part[] {
    const { corner, lengths } = box;
    for (let axis = 0; axis < corner.length; axis++)
      if (this.#highs[axis] <= corner[axis] || this.#lows[axis] >= corner[axis] + lengths[axis]) return found;
    for (const half of this.#halves) half.meeting(box, found);
    for (const part of this.#parts) if (meets(part, box)) found.push(part);
    return found;
  }
}

function meets({ corner: first, view }: Part, { corner, lengths }: Box): boolean {
  for (let axis = 0; axis < corner.length; axis++)
    if (first[axis] + view.lengths[axis] <= corner[axis] || first[axis] >= corner[axis] + lengths[axis]) return false;
  return true;
}
