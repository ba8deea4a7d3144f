// A mosaic's parts in flat lists. A range of packed bytes may hold one element each of 20,000 columns, and then making
// a view for each, or even reading each part's own objects, costs many times what moving it does. Measure the
// thresholds with `npm run bench:pieces`.
import type { Part } from "../describe/shaped.js";
import type { Executor } from "../exec/executor.js";
import { copyApart } from "../move/move.js";
import { MOST_LOOPED_BYTES } from "../move/small.js";
import type { Strided } from "../move/tasks.js";
import { LineBatch } from "./line-batch.js";

export interface Box {
  readonly corner: readonly number[];
  readonly lengths: readonly number[];
}

/** A box, and the parts that meet it. */
export interface MetBox extends Box {
  /** Pairs of [first, end) in the mosaic's list of parts, ascending. */
  readonly ranges: readonly number[];
  readonly partCount: number;
}

/**
 * A node of a search tree: the bounds of parts [first, end) of the list. Neighbours in the list lie near each other in
 * the mosaic, so the bounds are tight.
 */
interface Hull {
  readonly first: number;
  readonly end: number;
  /** Undefined for a leaf. */
  readonly halves: readonly [Hull, Hull] | undefined;
  /** On each axis, each part starts from `leastStarts` to `mostStarts`, and ends from `leastEnds` to `mostEnds`. */
  readonly leastStarts: readonly number[];
  readonly mostStarts: readonly number[];
  readonly leastEnds: readonly number[];
  readonly mostEnds: readonly number[];
}

/** The most parts in a leaf, which is searched one by one. Higher tests more parts; lower makes a larger tree. */
const MOST_LEAF_PARTS = 32;
export class PartTable {
  readonly #parts: readonly Part[];
  readonly #rank: number;
  // Part i has the entries from i × rank on. It has the indices [start, end) of the mosaic on each axis.
  readonly #starts: Float64Array;
  readonly #ends: Float64Array;
  readonly #strides: Float64Array;
  // Part i has entry i.
  readonly #addresses: Float64Array;
  readonly #lines: LineBatch;
  readonly #root: Hull;

  /** `parts` is not empty. */
  constructor(parts: readonly Part[]) {
    const rank = parts[0].corner.length;
    this.#parts = parts;
    this.#rank = rank;
    this.#starts = new Float64Array(parts.length * rank);
    this.#ends = new Float64Array(parts.length * rank);
    this.#strides = new Float64Array(parts.length * rank);
    this.#addresses = new Float64Array(parts.length);
    this.#lines = new LineBatch(parts.map(({ view }) => view));
    parts.forEach(({ corner, view }, i) => {
      for (let axis = 0; axis < rank; axis++) {
        this.#starts[i * rank + axis] = corner[axis];
        this.#ends[i * rank + axis] = corner[axis] + view.lengths[axis];
        this.#strides[i * rank + axis] = view.strides[axis];
      }
      this.#addresses[i] = view.at;
    });
    this.#root = this.#hullOf(0, parts.length);
  }

  meeting({ corner, lengths }: Box): MetBox {
    const ranges: number[] = [];
    let partCount = 0;
    const add = (first: number, end: number): void => {
      if (ranges.at(-1) === first) ranges[ranges.length - 1] = end;
      else ranges.push(first, end);
      partCount += end - first;
    };
    const reaches = (starts: ArrayLike<number>, ends: ArrayLike<number>, at: number): boolean => {
      for (let axis = 0; axis < corner.length; axis++)
        if (ends[at + axis] <= corner[axis] || starts[at + axis] >= corner[axis] + lengths[axis]) return false;
      return true;
    };
    const search = (hull: Hull): void => {
      const mayMeetAny = reaches(hull.leastStarts, hull.mostEnds, 0);
      if (!mayMeetAny) return;
      const meetsAll = reaches(hull.mostStarts, hull.leastEnds, 0);
      if (meetsAll) add(hull.first, hull.end);
      else if (hull.halves) hull.halves.forEach(search);
      else
        for (let i = hull.first; i < hull.end; i++)
          if (reaches(this.#starts, this.#ends, i * this.#rank)) add(i, i + 1);
    };
    search(this.#root);
    return { corner, lengths, ranges, partCount };
  }

  /**
   * Moves the elements of a box, part by part: to `flat`, which has the box's shape, if `packing`, and else from there.
   */
  moveBox(executor: Executor, box: MetBox, flat: Strided, packing: boolean): void {
    const { corner, ranges } = box;
    const boxEnds = corner.map((first, axis) => first + box.lengths[axis]);
    const { at: flatStart, strides: flatStrides } = flat;
    const mostLineCount = MOST_LOOPED_BYTES / flat.element.bytes;
    const rank = this.#rank;
    const starts = this.#starts;
    const ends = this.#ends;
    const strides = this.#strides;
    const lines = this.#lines;
    for (let range = 0; range < ranges.length; range += 2)
      for (let i = ranges[range], last = ranges[range + 1]; i < last; i++) {
        let ownAt = this.#addresses[i];
        let flatAt = flatStart;
        let count = 1;
        let longAxis = 0;
        let longAxes = 0;
        for (let axis = 0, entry = i * rank; axis < rank; axis++, entry++) {
          // Math.max and Math.min of doubles are slower than comparing.
          const first = starts[entry] > corner[axis] ? starts[entry] : corner[axis];
          const end = ends[entry] < boxEnds[axis] ? ends[entry] : boxEnds[axis];
          ownAt += (first - starts[entry]) * strides[entry];
          flatAt += (first - corner[axis]) * flatStrides[axis];
          if (end - first > 1) {
            count = end - first;
            longAxis = axis;
            longAxes++;
          }
        }
        if (longAxes <= 1 && count <= mostLineCount) {
          lines.add(i, count, ownAt, strides[i * rank + longAxis], flatAt, flatStrides[longAxis]);
          if (lines.isFull) lines.move(flat, packing);
        } else {
          const lengths = this.#sharedLengths(i, corner, boxEnds);
          const own = viewAt(this.#parts[i].view, ownAt, lengths);
          const packed = viewAt(flat, flatAt, lengths);
          if (packing) copyApart(executor, own, packed);
          else copyApart(executor, packed, own);
        }
      }
    lines.move(flat, packing);
  }

  /** The lengths of what a part has in common with the box from `corner` to `boxEnds`. */
  #sharedLengths(part: number, corner: readonly number[], boxEnds: readonly number[]): number[] {
    const at = part * this.#rank;
    return corner.map(
      (first, axis) => Math.min(this.#ends[at + axis], boxEnds[axis]) - Math.max(this.#starts[at + axis], first),
    );
  }

  #hullOf(first: number, end: number): Hull {
    const middle = (first + end) >> 1;
    const isLeaf = end - first <= MOST_LEAF_PARTS;
    const halves = isLeaf ? undefined : ([this.#hullOf(first, middle), this.#hullOf(middle, end)] as const);
    const bound = (name: Bound, entries: Float64Array, choose: (a: number, b: number) => number): number[] =>
      this.#parts[first].corner.map((_, axis) => {
        if (halves) return choose(halves[0][name][axis], halves[1][name][axis]);
        let chosen = entries[first * this.#rank + axis];
        for (let i = first + 1; i < end; i++) chosen = choose(chosen, entries[i * this.#rank + axis]);
        return chosen;
      });
    return {
      first,
      end,
      halves,
      leastStarts: bound("leastStarts", this.#starts, Math.min),
      mostStarts: bound("mostStarts", this.#starts, Math.max),
      leastEnds: bound("leastEnds", this.#ends, Math.min),
      mostEnds: bound("mostEnds", this.#ends, Math.max),
    };
  }
}

type Bound = "leastStarts" | "mostStarts" | "leastEnds" | "mostEnds";

function viewAt({ backing, element, bigEndian, strides }: Strided, at: number, lengths: readonly number[]): Strided {
  return { backing, element, bigEndian, at, lengths, strides };
}
