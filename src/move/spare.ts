// Temporary memory for data on its way from a source to a target.
import { freshArray } from "../core/dtypes.js";
import { Backing } from "../memory/backing.js";
import { workspaceFor } from "../memory/home.js";
import { scratchOf } from "../memory/scratch.js";

/**
 * The longest block that is borrowed from scratch; a longer one gets its own array. Higher leaves too little for the
 * plans that run meanwhile; lower allocates more often. Measure with `npm run bench`.
 */
const LONGEST_BORROWED = 2 * 1024 * 1024;
/**
 * The bytes of a window. Higher overflows the second-level cache; lower takes more calls. Measure with `npm run
 * bench:pieces`.
 */
const WINDOW_BYTES = 128 * 1024;
/** Blocks that share one room each start at a multiple of this, so that their elements are aligned. */
const BLOCK_ALIGNMENT = 16;

/** What a block of `bytes` takes from a room that it shares. */
export function alignedBytes(bytes: number): number {
  return Math.ceil(bytes / BLOCK_ALIGNMENT) * BLOCK_ALIGNMENT;
}

/** Room for a whole copy. One that is kept, as by a prepared transfer, allocates only once. */
export class Spare {
  #own: Backing | undefined;

  /**
   * Lends `work` `size` bytes, from `at` on in `room`. That is the scratch of the workspace of the arrays `near` if
   * they fit there, and else this object's own array. They are gone when `work` returns, so it must use `executor.now`.
   */
  lend(caller: string, near: readonly Backing[], size: number, work: (room: Backing, at: number) => void): void {
    const scratch = scratchOf(workspaceFor(near, size));
    if (size <= LONGEST_BORROWED && scratch.canLend(size)) return scratch.borrow(size, work);
    if (this.#own?.length !== size) this.#own = Backing.over(freshArray(caller, "uint8", size));
    work(this.#own, 0);
  }
}

/**
 * Cuts `size` packed bytes into windows [start, end), and lends `visit` scratch for `copies` of each, one after another from
 * `at` on in `room`. A window holds whole elements. As for `Spare.lend`, it must use `executor.now`.
 */
export function forEachWindow(
  near: readonly Backing[],
  size: number,
  copies: 1 | 2,
  visit: (start: number, end: number, room: Backing, at: number) => void,
): void {
  const length = WINDOW_BYTES / copies;
  scratchOf(workspaceFor(near, size)).borrow(WINDOW_BYTES, (room, at) => {
    for (let start = 0; start < size; start += length) visit(start, Math.min(size, start + length), room, at);
  });
}
