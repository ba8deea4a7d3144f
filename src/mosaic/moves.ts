// Moves whose sides may be mosaics. They are cut into moves between views, and those that share records are grouped.
import { type AnyShaped, type ShapedMove, boxOf, partsOf } from "../describe/shaped.js";
import { StridedView, denseLike } from "../describe/view.js";
import { boundTask } from "../exec/bound-calls.js";
import type { Executor } from "../exec/executor.js";
import { type Keeper, ranKept } from "../move/kept-calls.js";
import { type Move, copyMove, copyTask, forOneRun, moveOf } from "../move/move.js";
import { type Operation, TRANSFER_RUN } from "../move/operation.js";
import { areApart } from "../move/read-first.js";
import { Spare, alignedBytes } from "../move/spare.js";
import { moveViews, viewsOperation } from "../move/views.js";
import { GROUPING, MoveBatch } from "./batch.js";
import { crosses } from "./crossing.js";

/** Does the moves in one pass. All that any of them reads counts as read first. */
export function moveAll(executor: Executor, caller: string, given: readonly ShapedMove[], spare?: Spare): void {
  const moves = given.map(forOneRun);
  if (moves.some(crosses)) moveCrossing(executor, caller, moves, spare ?? new Spare());
  else if (ranKept(executor, moves, KEEPER)) return;
  else if (arePartsApart(moves)) moveApart(executor, moves);
  else moveViews(executor, caller, cutIntoViews(moves), spare, GROUPING);
}

/** A group's plan has many steps, so it is flattened, as a transfer's is. */
const KEEPER: Keeper<ShapedMove> = {
  tasks: (moves, inBlocks) => GROUPING.tasks(cutIntoViews(moves).map(inBlocks)),
  runner: boundTask,
};

/** As `moveAll`, for a transfer. It takes no stand-ins of its own. */
export function mosaicOperation(moves: readonly ShapedMove[], spare = new Spare()): Operation {
  const crossing = moves.find(crosses);
  if (!crossing) return viewsOperation(cutIntoViews(moves), spare, GROUPING);
  return {
    run(executor) {
      for (const { factors } of moves) for (const factor of factors) factor.checkAttached(TRANSFER_RUN, "options");
      moveAll(executor, TRANSFER_RUN, moves, spare);
    },
    tasks: () => undefined,
    detour() {
      const [{ view }] = partsOf(crossing.source);
      return {
        note: "The two sides are cut in different ways, so the source is copied first. Its first part goes like this:",
        task: copyTask(view, denseLike(view, view.backing, 0)),
      };
    },
  };
}

/** The sources of the moves that cross are first copied to dense arrays. */
function moveCrossing({ now }: Executor, caller: string, moves: readonly ShapedMove[], spare: Spare): void {
  const sources = new Set(moves.filter(crosses).map(({ source }) => source));
  const size = [...sources].reduce((sum, { byteLength }) => sum + alignedBytes(byteLength), 0);
  const near = [...sources].map((source) => partsOf(source)[0].view.backing);
  spare.lend(caller, near, size, (room, at) => {
    const copies = new Map<AnyShaped, StridedView>();
    for (const source of sources) {
      const copy = denseLike({ element: source.element, bigEndian: false, lengths: source.lengths }, room, at);
      moveApart(now, [copyMove(source, copy)]);
      copies.set(source, copy);
      at += alignedBytes(source.byteLength);
    }
    moveAll(
      now,
      caller,
      moves.map((move) => ({ ...move, source: copies.get(move.source) ?? move.source })),
    );
  });
}

/**
 * Whether no part or factor that is read overlaps a part that is written. Then the boxes that they are cut into cannot
 * overlap either, and need not be kept and compared.
 */
function arePartsApart(moves: readonly ShapedMove[]): boolean {
  const inputs: StridedView[] = [];
  const targets: StridedView[] = [];
  for (const { source, target, factors } of moves) {
    for (const { view } of partsOf(source)) inputs.push(view);
    for (const factor of factors) inputs.push(factor);
    for (const { view } of partsOf(target)) targets.push(view);
  }
  return areApart(inputs, targets);
}

/** For moves of which none writes what any reads, and none crosses. */
export function moveApart(executor: Executor, moves: readonly ShapedMove[]): void {
  const batch = new MoveBatch(executor);
  forEachCut(moves, (move) => batch.add(move));
  batch.run();
}

function cutIntoViews(moves: readonly ShapedMove[]): Move[] {
  const cuts: Move[] = [];
  forEachCut(moves, (move) => cuts.push(move));
  return cuts;
}

/** Visits each box in which a move is between two views. None is empty. */
function forEachCut(moves: readonly ShapedMove[], visit: (move: Move) => void): void {
  for (const move of moves) {
    const { source, target, factors, action } = move;
    if (source instanceof StridedView && target instanceof StridedView) {
      if (!source.lengths.includes(0)) visit(move as Move);
    } else
      forEachPair(source, target, (from, to, corner) => {
        const own = factors.length ? factors.map((factor) => boxOf(factor, corner, from.lengths)) : factors;
        visit(moveOf(from, to, action, own));
      });
  }
}

/** Cuts two arrays of one shape into boxes in which each is one view. `corner` has a box's first indices. */
function forEachPair(
  a: AnyShaped,
  b: AnyShaped,
  visit: (a: StridedView, b: StridedView, corner: readonly number[]) => void,
): void {
  if (b instanceof StridedView)
    for (const { view, corner } of partsOf(a)) visit(view, boxOf(b, corner, view.lengths), corner);
  else if (a instanceof StridedView)
    for (const { view, corner } of b.parts) visit(boxOf(a, corner, view.lengths), view, corner);
  else
    for (const outer of a.parts)
      for (const inner of b.box(outer.corner, outer.view.lengths).parts) {
        const corner = outer.corner.map((index, axis) => index + inner.corner[axis]);
        visit(boxOf(outer.view, inner.corner, inner.view.lengths), inner.view, corner);
      }
}
