// The route of every move between arrays, once its arguments are checked. With a mosaic as a side it goes by the mosaic's hook.
import type { AnyRegion } from "../describe/region.js";
import { type MosaicHook, type ShapedMove, hookOf } from "../describe/shaped.js";
import type { Executor } from "../exec/executor.js";
import { elementCount } from "../form/strides.js";
import { type Move, forOneRun } from "../move/move.js";
import type { Operation, Transfer } from "../move/operation.js";
import { Spare } from "../move/spare.js";
import { moveView, moveViews, viewsOperation } from "../move/views.js";
import { PreparedTransfer } from "./transfer.js";

/** All that it reads counts as read first. */
export function runMove(executor: Executor, caller: string, move: ShapedMove): void {
  const hook = hookOf(move.source, move.target);
  if (hook) hook.moveAll(executor, caller, [move]);
  else if (elementCount(move.source.lengths)) moveView(executor, caller, forOneRun(move as Move));
}

/** As `runMove`, for several that are not empty, in one pass. */
export function runMoves(executor: Executor, caller: string, moves: readonly ShapedMove[]): void {
  let hook: MosaicHook | undefined;
  for (const { source, target } of moves) hook ??= hookOf(source, target);
  if (hook) hook.moveAll(executor, caller, moves);
  else moveViews(executor, caller, moves as readonly Move[]);
}

/** As `runMove`, for a transfer. */
export function prepareMove(executor: Executor, move: ShapedMove): Transfer {
  const hook = hookOf(move.source, move.target);
  const spare = new Spare();
  return prepareSides(executor, move.source, move.target, (source, target) =>
    hook
      ? hook.operation([{ ...move, source, target }], spare)
      : viewsOperation(source.lengths.includes(0) ? [] : [move as Move], spare),
  );
}

/** A transfer between two regions. If one is a mosaic, each set of stand-ins gets an operation of its own. */
export function prepareSides<R extends AnyRegion>(
  executor: Executor,
  source: R,
  target: R,
  operationOf: (source: R, target: R) => Operation,
): Transfer {
  const prepare = (from: R, to: R): Transfer => new PreparedTransfer(executor, from, to, operationOf(from, to));
  return hookOf(source, target)?.transfer(source, target, prepare) ?? prepare(source, target);
}
