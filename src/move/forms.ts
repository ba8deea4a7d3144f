// Moves bytes from one form to another of the same size. The two sides do not overlap.
import { cut } from "../form/cut.js";
import { type Form, isPlainRun, run } from "../form/form.js";
import { copyRun } from "../kernels/copy/runs.js";
import type { Backing } from "../memory/backing.js";
import { workspaceFor } from "../memory/home.js";
import { scratchOf } from "../memory/scratch.js";
import { nestBetween } from "./align.js";
import type { Executor, Task } from "../exec/executor.js";

/** A longer run may be worth a pool's threads. */
export const LONGEST_UNPLANNED_RUN = 64 * 1024;
/** A window stays in the second-level cache. */
export const WINDOW_BYTES = 128 * 1024;

/** A form in memory, with its first byte at `at`. */
export interface Piece {
  readonly backing: Backing;
  readonly at: number;
  readonly form: Form;
}

export function pieceOf(backing: Backing, at: number, form: Form): Piece {
  return { backing, at, form };
}

/** The one task that moves a piece that is not empty, if the two forms line up. */
export function moveTask(source: Piece, target: Piece): Task | undefined {
  const nest = nestBetween(source.form, target.form);
  return nest && { nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] };
}

export function move(executor: Executor, source: Piece, target: Piece): void {
  const { size } = source.form;
  if (size === 0) return;
  if (size <= LONGEST_UNPLANNED_RUN && isPlainRun(source.form) && isPlainRun(target.form)) {
    copyRun(source.backing, source.at, target.backing, target.at, size);
    return;
  }
  const task = moveTask(source, target);
  if (task) executor.run(task);
  else moveThroughWindow(executor, source, 0, target, 0, size);
}

/** Moves `size` packed bytes from one position in the source to one in the target, a window at a time. */
export function moveThroughWindow(
  { now }: Executor,
  source: Piece,
  sourceStart: number,
  target: Piece,
  targetStart: number,
  size: number,
): void {
  scratchOf(workspaceFor([source.backing, target.backing], size)).borrow(WINDOW_BYTES, (window, at) => {
    for (let start = 0; start < size; start += WINDOW_BYTES) {
      const end = Math.min(size, start + WINDOW_BYTES);
      moveRange(now, source, sourceStart + start, sourceStart + end, window, at, true);
      moveRange(now, target, targetStart + start, targetStart + end, window, at, false);
    }
  });
}

/** Moves packed bytes [start, end) of `spread` to `packed` at `packedAt` if `packing`, and else from there. */
export function moveRange(
  executor: Executor,
  spread: Piece,
  start: number,
  end: number,
  packed: Backing,
  packedAt: number,
  packing: boolean,
): void {
  cut(spread.form, spread.at, start, end, (form, at, position) => {
    const piece = pieceOf(spread.backing, at, form);
    const flat = pieceOf(packed, packedAt + position - start, run(form.size));
    if (packing) move(executor, piece, flat);
    else move(executor, flat, piece);
  });
}
