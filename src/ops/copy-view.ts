// Copies between views that may overlap.
import type { DType } from "../core/dtypes.js";
import { type StridedView, denseLike } from "../describe/view.js";
import type { Executor } from "../exec/executor.js";
import { areRuns, moveView } from "../move/views.js";
import { overlap } from "../move/pieces.js";
import { Spare } from "../move/read-first.js";
import { copyRun } from "../kernels/copy/runs.js";

export function mayShareBytes(a: StridedView, b: StridedView): boolean {
  return a.backing.memory === b.backing.memory && overlap(a.piece("little"), b.piece("little"));
}

/** The views have one shape and dtype. The source counts as read first. */
export function copyView(
  executor: Executor,
  caller: string,
  source: StridedView,
  target: StridedView,
  spare?: Spare,
): void {
  if (!mayShareBytes(source, target)) moveView(executor, source, target);
  else if (areRuns(source, target)) copyRun(source.backing, source.at, target.backing, target.at, source.byteLength);
  else withCopy(executor, caller, source, target, spare, (copy) => moveView(executor.now, copy, target));
}

/** Lends `work` a copy of a source that overlaps `target`. It must use `executor.now`. */
export function withCopy<D extends DType>(
  { now }: Executor,
  caller: string,
  source: StridedView<D>,
  target: StridedView,
  spare: Spare | undefined,
  work: (copy: StridedView<D>) => void,
): void {
  (spare ?? new Spare()).lend(caller, [source.backing, target.backing], source.byteLength, ({ backing, at }) => {
    const copy = denseLike<D>(source, backing, at);
    moveView(now, source, copy);
    work(copy);
  });
}
