// Moves whose source counts as read first: where it may overlap the target, it goes through a spare block.
import { freshArray } from "../core/dtypes.js";
import { isPlainRun, run } from "../form/form.js";
import { copyRun } from "../kernels/copy/runs.js";
import { Backing } from "../memory/backing.js";
import { workspaceFor } from "../memory/home.js";
import { scratchOf } from "../memory/scratch.js";
import type { Executor } from "../exec/executor.js";
import { type Piece, WINDOW_BYTES, move, pieceOf } from "./forms.js";
import { type Pieces, overlap } from "./pieces.js";

const LONGEST_BORROWED = 2 * 1024 * 1024;

/** Room for a copy of a source. One that is kept, as by a prepared transfer, allocates only once. */
export class Spare {
  #own: Backing | undefined;

  /** Lends `work` a run of `size` bytes, in the scratch that is `near` those arrays if it fits. It must use `executor.now`. */
  lend(caller: string, near: readonly Backing[], size: number, work: (room: Piece) => void): void {
    const scratch = scratchOf(workspaceFor(near, size));
    if (size <= LONGEST_BORROWED && scratch.canLend(size))
      return scratch.borrow(size, (backing, at) => work(pieceOf(backing, at, run(size))));
    if (this.#own?.length !== size) this.#own = Backing.over(freshArray(caller, "uint8", size));
    work(pieceOf(this.#own, 0, run(size)));
  }
}

export function moveReadFirst(executor: Executor, caller: string, source: Piece, target: Piece, spare?: Spare): void {
  const { size } = source.form;
  if (!overlap(source, target)) move(executor, source, target);
  else if (isPlainRun(source.form) && isPlainRun(target.form))
    copyRun(source.backing, source.at, target.backing, target.at, size);
  else
    (spare ?? new Spare()).lend(caller, [source.backing, target.backing], size, (copy) => {
      move(executor.now, source, copy);
      move(executor.now, copy, target);
    });
}

export function movePiecesReadFirst(
  executor: Executor,
  caller: string,
  source: Pieces,
  target: Pieces,
  spare?: Spare,
): void {
  const [{ size }, [from], [to], { now }] = [source, source.list, target.list, executor];
  if (size === 0) return;
  if (source.list.length === 1 && target.list.length === 1) moveReadFirst(executor, caller, from, to, spare);
  else if (source.overlapsAny(target))
    (spare ?? new Spare()).lend(caller, [from.backing, to.backing], size, ({ backing, at }) => {
      source.moveRange(now, 0, size, backing, at, true);
      target.moveRange(now, 0, size, backing, at, false);
    });
  else if (target.list.length === 1 && isPlainRun(to.form)) source.moveRange(now, 0, size, to.backing, to.at, true);
  else if (source.inOrder && target.inOrder) source.moveTo(now, target);
  else
    scratchOf(workspaceFor([from.backing, to.backing], size)).borrow(WINDOW_BYTES, (window, at) => {
      for (let start = 0; start < size; start += WINDOW_BYTES) {
        const end = Math.min(size, start + WINDOW_BYTES);
        source.moveRange(now, start, end, window, at, true);
        target.moveRange(now, start, end, window, at, false);
      }
    });
}

/** As `Pieces.moveRange`, for packed bytes that may overlap the pieces. */
export function moveRangeReadFirst(
  { now }: Executor,
  caller: string,
  pieces: Pieces,
  start: number,
  end: number,
  packed: Piece,
  packing: boolean,
): void {
  if (!pieces.overlaps(packed, start, end)) pieces.moveRange(now, start, end, packed.backing, packed.at, packing);
  else
    new Spare().lend(caller, [packed.backing], end - start, (copy) => {
      if (!packing) move(now, packed, copy);
      pieces.moveRange(now, start, end, copy.backing, copy.at, packing);
      if (packing) move(now, copy, packed);
    });
}
