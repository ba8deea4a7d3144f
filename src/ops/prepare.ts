import { checkNoMore } from "../core/checks.js";
import { mosaicCopy } from "../mosaic/mosaic.js";
import { type AnyRegion, type RegionLike, checkRegion, piecesOf } from "../describe/region.js";
import { isMosaic } from "../describe/shaped.js";
import { CALLING_THREAD, type Executor } from "../exec/executor.js";
import { type Piece, moveTask, pieceOf } from "../move/forms.js";
import { Pieces, overlap } from "../move/pieces.js";
import { Spare, movePiecesReadFirst, moveReadFirst } from "../move/read-first.js";
import { run } from "../form/form.js";
import type { Backing } from "../memory/backing.js";
import { checkCopy } from "./copy.js";
import { MosaicTransfer, prepareMove } from "../mosaic/stand-ins.js";
import { type Operation, PreparedTransfer, type Transfer } from "./transfer.js";

/** A `copy` that is checked and planned now, and fails as `copy` does. No data moves until it is run. */
export function prepare(source: RegionLike, target: RegionLike): Transfer;
export function prepare(source: RegionLike, target: RegionLike, ...more: unknown[]): Transfer {
  return prepareOn(CALLING_THREAD, source, target, ...more);
}

export function prepareOn(executor: Executor, source: RegionLike, target: RegionLike, ...more: unknown[]): Transfer {
  checkNoMore("prepare", "target", more);
  const from = checkRegion("prepare", "source", source);
  const to = checkRegion("prepare", "target", target);
  const order = checkCopy("prepare", from, to);
  const byPieces = (a: AnyRegion, b: AnyRegion): PreparedTransfer =>
    new PreparedTransfer(executor, a, b, copying(piecesOf(a, order), piecesOf(b, order)));
  if (!isMosaic(from) && !isMosaic(to)) return byPieces(from, to);
  const move = mosaicCopy(from, to);
  return move ? prepareMove(executor, move) : new MosaicTransfer(from, to, byPieces);
}

function copying(source: Pieces, target: Pieces): Operation {
  const spare = new Spare();
  const [[from], [to]] = [source.list, target.list];
  const single = source.list.length === 1 && target.list.length === 1;
  const over = (piece: Piece, backing: Backing | undefined): Piece =>
    backing ? pieceOf(backing, piece.at, piece.form) : piece;

  return {
    run(executor, sourceData, targetData) {
      if (single) moveReadFirst(executor, "Transfer.run", over(from, sourceData), over(to, targetData), spare);
      else {
        const sources = sourceData ? new Pieces([over(from, sourceData)]) : source;
        movePiecesReadFirst(
          executor,
          "Transfer.run",
          sources,
          targetData ? new Pieces([over(to, targetData)]) : target,
          spare,
        );
      }
    },

    tasks() {
      const task = single && source.size > 0 && !overlap(from, to) ? moveTask(from, to) : undefined;
      return task && [task];
    },

    detour() {
      if (source.size === 0) return { note: "There is nothing to move.", task: undefined };
      const pieces = `The source has ${source.list.length} pieces and the target ${target.list.length}`;
      const why = source.overlapsAny(target)
        ? "The two sides may overlap, so the source is read first"
        : single
          ? "The loops do not line up, so the bytes pass through a window"
          : pieces;
      const [largest] = source.list.toSorted((a, b) => b.form.size - a.form.size);
      return {
        note: `${why}. The largest piece of the source is packed like this:`,
        task: moveTask(largest, pieceOf(to.backing, 0, run(largest.form.size))),
      };
    },
  };
}
