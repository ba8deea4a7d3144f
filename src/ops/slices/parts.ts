// A part is the view that a window, or the rows of an index list, are read into or written from.
import type { DType } from "../../core/dtypes.js";
import { elementCount } from "../../form/strides.js";
import { type StridedView, checkLike, denseLike, freshView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { moveView } from "../../move/views.js";
import { Spare } from "../../move/read-first.js";

/** The view that `into` names, or else a fresh one. */
export function checkInto<D extends DType>(
  caller: string,
  into: unknown,
  base: StridedView<D>,
  lengths: readonly number[],
): StridedView<D> {
  if (into === undefined) return freshView(caller, base.dtype, lengths);
  const part = checkLike(caller, "into", into, base, lengths) as StridedView<D>;
  part.checkWritable(caller, "into");
  return part;
}

/** Lends `work` a dense view like `part`, for its elements on their way to or from the base. See `Spare.lend`. */
export function withSpare(
  caller: string,
  part: StridedView,
  base: StridedView,
  lengths: readonly number[],
  work: (spare: StridedView) => void,
): void {
  const { element, bigEndian } = part;
  new Spare().lend(caller, [part.backing, base.backing], elementCount(lengths) * element.bytes, ({ backing, at }) =>
    work(denseLike({ element, bigEndian, lengths }, backing, at)),
  );
}

/** Between a part and its spare. */
export function copyPart({ now }: Executor, source: StridedView, target: StridedView): void {
  moveView(now, source, target);
}
