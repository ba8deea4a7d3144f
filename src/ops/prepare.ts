import { checkNoMore } from "../core/checks.js";
import { asArrays } from "../describe/check-array.js";
import { type RegionLike, checkRegion } from "../describe/region.js";
import { CALLING_THREAD, type Executor } from "../exec/executor.js";
import { copyMove } from "../move/move.js";
import type { Transfer } from "../move/operation.js";
import { checkCopy, routeOf } from "./copy.js";
import { prepareMove, prepareSides } from "./run-move.js";

/**
 * A `copy` that is checked and planned now, and fails as `copy` does. No data moves until it is run.
 *
 * @example
 * const target = new Uint8Array(3);
 * const reverse = prepare(view(new Uint8Array(3)).flip(), target);
 * reverse.run(Uint8Array.of(1, 2, 3));
 * console.log(target.join()); // 3,2,1
 */
export function prepare(source: RegionLike, target: RegionLike): Transfer;
export function prepare(source: RegionLike, target: RegionLike, ...more: unknown[]): Transfer {
  return prepareOn(CALLING_THREAD, source, target, ...more);
}

export function prepareOn(executor: Executor, source: RegionLike, target: RegionLike, ...more: unknown[]): Transfer {
  checkNoMore("prepare", "target", more);
  const from = checkRegion("prepare", "source", source);
  const to = checkRegion("prepare", "target", target);
  const order = checkCopy("prepare", from, to);
  const arrays = asArrays(from, to);
  if (arrays) return prepareMove(executor, copyMove(arrays[0], arrays[1]));
  return prepareSides(executor, from, to, (a, b) => routeOf(a, b).operation(a, b, order));
}
