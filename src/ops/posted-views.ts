// Views as plain data, for the inputs of a pool's job.
import { DTYPES, type DType } from "../core/dtypes.js";
import { StridedView } from "../describe/view.js";
import type { Executor } from "../exec/executor.js";
import type { Geometry } from "../form/strides.js";
import { Backing } from "../memory/backing.js";

export interface PostedView extends Geometry {
  /** The view's place among the phase's arrays, or else a copy of its array. */
  readonly array: number | Uint8Array;
  readonly dtype: DType;
  readonly bigEndian: boolean;
}

/** A pool copies an array of up to this size for its workers, if they only read it. Copying more would undo the gain. */
export const MOST_SENT_BYTES = 2 * 1024 * 1024;

/** Whether workers can read all these views: the arrays that they do not reach are small enough, together, to be copied. */
export function canSend(executor: Executor, views: readonly StridedView[]): boolean {
  let bytes = 0;
  for (const backing of new Set(views.map((view) => view.backing)))
    if (!reaches(executor, backing)) bytes += backing.length;
  return bytes <= MOST_SENT_BYTES;
}

/** Whether there are workers, and they can use the array where it lies. */
function reaches(executor: Executor, backing: Backing): boolean {
  return executor.shareCount(Infinity, [backing]) > 1;
}

/** Collects the arrays of one phase. */
export class Poster {
  readonly arrays: Backing[] = [];
  readonly #executor: Executor;
  readonly #known = new Map<Backing, PostedView["array"]>();

  constructor(executor: Executor) {
    this.#executor = executor;
  }

  /** A view that not every thread reaches is sent as a copy, so it must be one that is only read. */
  posted({ backing, dtype, bigEndian, at, lengths, strides }: StridedView): PostedView {
    let array = this.#known.get(backing);
    if (array === undefined) {
      const isReached = reaches(this.#executor, backing);
      this.#known.set(backing, (array = isReached ? this.arrays.push(backing) - 1 : backing.bytes.slice()));
    }
    return { array, dtype, bigEndian, at, lengths, strides };
  }
}

/** Undoes `Poster.posted`, given the phase's arrays. */
export function receivedView(
  { array, dtype, bigEndian, at, lengths, strides }: PostedView,
  arrays: readonly Backing[],
): StridedView {
  const backing = typeof array === "number" ? arrays[array] : Backing.over(array);
  return new StridedView({ backing, element: DTYPES[dtype], bigEndian, readOnly: false }, at, lengths, strides);
}
