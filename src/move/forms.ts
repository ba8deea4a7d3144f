// Moves bytes from one form to another of the same size. The two sides do not overlap.
import type { Executor, Task } from "../exec/executor.js";
import { cut } from "../form/cut.js";
import { run } from "../form/form.js";
import type { Backing } from "../memory/backing.js";
import { nestBetween } from "./align.js";
import { type Piece, pieceOf } from "./piece.js";
import { copiedSmallPiece } from "./small.js";
import { forEachWindow } from "./spare.js";

/** The one task that moves a piece that is not empty, if the two forms line up. */
export function pieceTask(source: Piece, target: Piece): Task | undefined {
  const nest = nestBetween(source.form, target.form);
  return nest && { nest, backings: [source.backing, target.backing], addresses: [source.at, target.at] };
}

export function movePiece(executor: Executor, source: Piece, target: Piece): void {
  const { size } = source.form;
  if (size === 0 || copiedSmallPiece(source, target)) return;
  const task = pieceTask(source, target);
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
  forEachWindow([source.backing, target.backing], size, 1, (start, end, room, at) => {
    moveRange(now, source, sourceStart + start, sourceStart + end, room, at, true);
    moveRange(now, target, targetStart + start, targetStart + end, room, at, false);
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
    if (packing) movePiece(executor, piece, flat);
    else movePiece(executor, flat, piece);
  });
}
