// Moves bytes from one form to another of the same size. The two sides do not overlap.
import { cut } from "../plan/cut.js";
import { type Form, isPlainRun, run } from "../plan/form.js";
import { planMove } from "../plan/planner.js";
import { WINDOW_SLOT } from "../plan/scratch.js";
import type { Backing } from "./backing.js";
import { dispatch } from "./dispatch.js";
import { copyRun } from "./host.js";
import { runStep } from "./interpreter.js";
import { workspaceFor } from "./workspace.js";

/** A longer run may be worth a pool's threads. */
const LONGEST_UNPLANNED_RUN = 64 * 1024;

/** A form in memory, with its first byte at `at`. */
export interface Located {
  readonly backing: Backing;
  readonly at: number;
  readonly form: Form;
}

export function located(backing: Backing, at: number, form: Form): Located {
  return { backing, at, form };
}

/** With `last`, nothing more in the operation depends on the result, so a pool may take the move. */
export function move(source: Located, target: Located, last = false): void {
  const { size } = source.form;
  if (size === 0) return;
  if (size <= LONGEST_UNPLANNED_RUN && isPlainRun(source.form) && isPlainRun(target.form)) {
    copyRun(source.backing, source.at, target.backing, target.at, size);
    return;
  }
  const workspace = workspaceFor(source.backing, target.backing, size);
  const plan = planMove(source.form, target.form, workspace.placement(source.backing, target.backing));
  if (plan) (last ? dispatch : runStep)(plan, workspace, source.backing, source.at, target.backing, target.at);
  else moveThroughWindow(source, 0, target, 0, size);
}

/** Moves `size` packed bytes from one position in the source to one in the target, a window at a time. */
export function moveThroughWindow(
  source: Located,
  sourceStart: number,
  target: Located,
  targetStart: number,
  size: number,
): void {
  const { scratch } = workspaceFor(source.backing, target.backing, size);
  for (let start = 0; start < size; start += WINDOW_SLOT.bytes) {
    const end = Math.min(size, start + WINDOW_SLOT.bytes);
    moveRange(source, sourceStart + start, sourceStart + end, scratch, WINDOW_SLOT.at, true);
    moveRange(target, targetStart + start, targetStart + end, scratch, WINDOW_SLOT.at, false);
  }
}

/** Moves packed bytes [start, end) of `spread` to `packed` at `packedAt` if `packing`, and else from there. */
export function moveRange(
  spread: Located,
  start: number,
  end: number,
  packed: Backing,
  packedAt: number,
  packing: boolean,
): void {
  cut(spread.form, spread.at, start, end, (form, at, position) => {
    const piece = located(spread.backing, at, form);
    const flat = located(packed, packedAt + position - start, run(form.size));
    if (packing) move(piece, flat);
    else move(flat, piece);
  });
}
