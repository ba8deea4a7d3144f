// Moves between regions that are not both views or mosaics, now or prepared. They go by their packed bytes.
import type { Executor } from "../exec/executor.js";
import { isPlainRun, run } from "../form/form.js";
import { copyRun } from "../kernels/copy/runs.js";
import type { Backing } from "../memory/backing.js";
import { movePiece, pieceTask } from "./forms.js";
import { type Operation, TRANSFER_RUN } from "./operation.js";
import { type Piece, pieceOf } from "./piece.js";
import { Pieces } from "./pieces.js";
import { type PackedBytes, areApart, findOverlap, readPackedFirst } from "./read-first.js";
import { Spare, forEachWindow } from "./spare.js";

/** Packed bytes [start, end) of a region. */
export class PackedRange implements PackedBytes {
  readonly pieces: Pieces;
  readonly start: number;
  readonly size: number;

  constructor(pieces: Pieces, start = 0, end = pieces.size) {
    this.pieces = pieces;
    this.start = start;
    this.size = end - start;
  }

  /** The `size` bytes from `at` on in an array. */
  static ofRun(backing: Backing, at: number, size: number): PackedRange {
    return new PackedRange(new Pieces([pieceOf(backing, at, run(size))]));
  }

  get backing(): Backing {
    return this.pieces.list[0].backing;
  }

  get soleMemory(): object | undefined {
    return this.pieces.list.length === 1 ? this.backing.memory : undefined;
  }

  /** Its piece, if it is all of a region that has only one. */
  get solePiece(): Piece | undefined {
    const { list, size } = this.pieces;
    return list.length === 1 && size === this.size ? list[0] : undefined;
  }

  piecesIn(memory: object | undefined): readonly Piece[] {
    return this.pieces.holding(this.start, this.start + this.size, memory);
  }

  /** Moves it to `packed` at `at` if `packing`, and else from there. */
  move(executor: Executor, packed: Backing, at: number, packing: boolean): void {
    this.pieces.moveRange(executor, this.start, this.start + this.size, packed, at, packing);
  }

  copiedTo(executor: Executor, room: Backing, at: number): this {
    this.move(executor, room, at, true);
    return PackedRange.ofRun(room, at, this.size) as this;
  }
}

/** The two have one size. Unless one of them is a run, each is all of its region. The source counts as read first. */
export function moveRegions(
  executor: Executor,
  caller: string,
  source: PackedRange,
  target: PackedRange,
  spare?: Spare,
): void {
  if (source.size === 0) return;
  const from = runOf(source);
  const to = runOf(target);
  // Two runs that overlap are one native copy.
  if (from && to && !areApart([from], [to])) copyRun(from.backing, from.at, to.backing, to.at, source.size);
  else
    readPackedFirst(
      executor,
      caller,
      source,
      target,
      (safeExecutor, safe) => moveRegionsApart(safeExecutor, safe, target),
      spare,
    );
}

/** Its piece, if it is one run that swaps nothing. */
function runOf({ solePiece }: PackedRange): Piece | undefined {
  return solePiece && isPlainRun(solePiece.form) ? solePiece : undefined;
}

function moveRegionsApart(executor: Executor, source: PackedRange, target: PackedRange): void {
  const { now } = executor;
  const from = source.solePiece;
  const to = target.solePiece;
  if (from && to) movePiece(executor, from, to);
  else if (to && isPlainRun(to.form)) source.move(now, to.backing, to.at, true);
  else if (from && isPlainRun(from.form)) target.move(now, from.backing, from.at, false);
  else if (source.pieces.inOrder && target.pieces.inOrder) source.pieces.moveTo(now, target.pieces);
  else
    forEachWindow([source.backing, target.backing], source.size, 1, (start, end, room, at) => {
      source.pieces.moveRange(now, start, end, room, at, true);
      target.pieces.moveRange(now, start, end, room, at, false);
    });
}

/** As `moveRegions`, for a transfer. Only a side with one piece is ever given a stand-in. */
export function regionsOperation(sourcePieces: Pieces, targetPieces: Pieces): Operation {
  const source = new PackedRange(sourcePieces);
  const target = new PackedRange(targetPieces);
  const spare = new Spare();
  const from = source.solePiece;
  const to = target.solePiece;
  const overlaps = (): boolean => source.size > 0 && findOverlap([source], [target]) !== undefined;

  return {
    run(executor, sourceData, targetData) {
      moveRegions(executor, TRANSFER_RUN, rangeOver(source, sourceData), rangeOver(target, targetData), spare);
    },

    tasks() {
      if (source.size === 0) return [];
      const task = from && to && !overlaps() ? pieceTask(from, to) : undefined;
      return task && [task];
    },

    detour() {
      const why = overlaps()
        ? "The two sides may overlap, so the source is read first"
        : from && to
          ? "The loops do not line up, so the bytes pass through a window"
          : `The source has ${sourcePieces.list.length} pieces and the target ${targetPieces.list.length}`;
      const [largest] = sourcePieces.list.toSorted((a, b) => b.form.size - a.form.size);
      return {
        note: `${why}. The largest piece of the source is packed like this:`,
        task: pieceTask(largest, pieceOf(target.backing, 0, run(largest.form.size))),
      };
    },
  };
}

/** The same bytes of a stand-in, if there is one. */
function rangeOver(range: PackedRange, standIn: Backing | undefined): PackedRange {
  if (!standIn) return range;
  const [{ at, form }] = range.pieces.list;
  return new PackedRange(new Pieces([pieceOf(standIn, at, form)]));
}
