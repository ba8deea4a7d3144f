// Moves whose source counts as read first: where it may overlap the target, it goes through a spare block.
import { freshArray } from "../core/dtypes.js";
import { isPlainRun, run } from "../plan/form.js";
import { WORK_SLOT } from "../plan/scratch.js";
import { Backing } from "./backing.js";
import { copyRun } from "./host.js";
import { type Located, located, move } from "./move.js";
import { type Pieces, overlap } from "./pieces.js";
import { workspaceFor } from "./workspace.js";

/** Room for a copy of a source. One that is kept, as by a prepared transfer, allocates only once. */
export class Spare {
  #own: Backing | undefined;

  /** A run of `size` bytes: in the work slot if it fits, and so good only until the next use of that. */
  near(caller: string, source: Backing, target: Backing, size: number): Located {
    if (size > WORK_SLOT.bytes) return this.apart(caller, size);
    return located(workspaceFor(source, target, size).scratch, WORK_SLOT.at, run(size));
  }

  /** A run of `size` bytes outside scratch. */
  apart(caller: string, size: number): Located {
    if (this.#own?.length !== size) this.#own = Backing.over(freshArray(caller, "uint8", size));
    return located(this.#own, 0, run(size));
  }
}

/** It must be the last move of its operation: see `dispatch`. */
export function moveReadFirst(caller: string, source: Located, target: Located, spare?: Spare): void {
  if (!overlap(source, target)) move(source, target, true);
  else if (isPlainRun(source.form) && isPlainRun(target.form))
    copyRun(source.backing, source.at, target.backing, target.at, source.form.size);
  else {
    const copy = (spare ?? new Spare()).near(caller, source.backing, target.backing, source.form.size);
    move(source, copy);
    move(copy, target);
  }
}

export function movePiecesReadFirst(caller: string, source: Pieces, target: Pieces, spare?: Spare): void {
  const [{ size }, [from], [to]] = [source, source.list, target.list];
  if (size === 0) return;
  if (source.list.length === 1 && target.list.length === 1) moveReadFirst(caller, from, to, spare);
  else if (source.overlapsAny(target)) {
    const { backing, at } = (spare ?? new Spare()).near(caller, from.backing, to.backing, size);
    source.moveRange(0, size, backing, at, true);
    target.moveRange(0, size, backing, at, false);
  } else if (target.list.length === 1 && isPlainRun(to.form)) source.moveRange(0, size, to.backing, to.at, true);
  else source.moveTo(target);
}

/** As `Pieces.moveRange`, for packed bytes that may overlap the pieces. */
export function moveRangeReadFirst(
  caller: string,
  pieces: Pieces,
  start: number,
  end: number,
  packed: Located,
  packing: boolean,
): void {
  if (!pieces.overlaps(packed, start, end)) {
    pieces.moveRange(start, end, packed.backing, packed.at, packing);
    return;
  }
  const copy = new Spare().near(caller, packed.backing, packed.backing, end - start);
  if (!packing) move(packed, copy);
  pieces.moveRange(start, end, copy.backing, copy.at, packing);
  if (packing) move(copy, packed);
}
