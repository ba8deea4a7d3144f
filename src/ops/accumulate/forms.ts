// Accumulates between any two regions: in one nest where their forms line up, and else through scratch.
import type { DTypeInfo } from "../../core/dtypes.js";
import { denseLike } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { Pieces } from "../../move/pieces.js";
import { Spare } from "../../move/read-first.js";
import { type Form, isPlainRun } from "../../form/form.js";
import { accumulateNest } from "../../kernels/accumulate/family.js";
import type { CopyOp } from "../../kernels/copy/family.js";
import { withLongestField } from "../../kernels/copy/fields.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import { SOURCE, axis, isListed } from "../../nest/axis.js";
import type { Nest } from "../../nest/nest.js";
import { nestBetween } from "../../move/align.js";
import { KEYS } from "../../plan/cache.js";
import { cachedBetween } from "../../plan/form-cache.js";
import { accumulateView } from "../../move/accumulating.js";

/** Both sides of a window stay in the second-level cache. */
const WINDOW_BYTES = 64 * 1024;
/** A source up to this size is packed whole, which needs no plan for each window, and may line up with the target. */
const LONGEST_PACKED = 2 * 1024 * 1024;

/** The pieces have one size, which is not 0, and give little-endian elements. The source counts as read first. */
export function accumulatePieces(
  executor: Executor,
  caller: string,
  source: Pieces,
  target: Pieces,
  element: DTypeInfo,
  combination: number,
): void {
  const [{ size }, [from], [to], { now }] = [source, source.list, target.list, executor];
  const backings = [from.backing, to.backing];
  const isPair = source.list.length === 1 && target.list.length === 1;
  const nest = isPair && nestFor(from.form, to.form, element, combination);
  const isWorthPacking = isPair && !nest && !isPlainRun(from.form) && size <= LONGEST_PACKED;
  if (isWorthPacking || source.overlapsAny(target))
    return new Spare().lend(caller, backings, size, (copy) => {
      source.moveRange(now, 0, size, copy.backing, copy.at, true);
      accumulatePieces(now, caller, new Pieces([copy]), target, element, combination);
    });
  if (nest) return executor.run({ nest, backings, addresses: [from.at, to.at] });

  scratchOf(workspaceFor(backings, size)).borrow(2 * WINDOW_BYTES, (scratch, at) => {
    for (let start = 0; start < size; start += WINDOW_BYTES) {
      const end = Math.min(size, start + WINDOW_BYTES);
      const like = { element, bigEndian: false, lengths: [(end - start) / element.bytes] };
      const [values, places] = [denseLike(like, scratch, at), denseLike(like, scratch, at + WINDOW_BYTES)];
      source.moveRange(now, start, end, scratch, values.at, true);
      target.moveRange(now, start, end, scratch, places.at, true);
      accumulateView(now, values, places, combination);
      target.moveRange(now, start, end, scratch, places.at, false);
    }
  });
}

/** The loops of the copy between the forms, if it moves runs of whole elements and has no lookup in the source. */
function nestFor(source: Form, target: Form, element: DTypeInfo, combination: number): Nest | undefined {
  return cachedBetween([KEYS.accumulateForms, combination, element.code], source, target, () => {
    const copy = source.swaps || target.swaps ? undefined : nestBetween(source, target);
    const fields = (copy?.op as Partial<CopyOp> | undefined)?.fields;
    if (!copy || fields?.length !== 1 || copy.axes.some((each) => isListed(each, SOURCE))) return undefined;
    const { axes, fields: runs } = withLongestField({ axes: copy.axes, fields }, Infinity);
    const { bytes } = element;
    const count = runs[0].bytes / bytes;
    return Number.isInteger(count)
      ? accumulateNest([...axes, axis(count, bytes, bytes)], combination, element, false, false)
      : undefined;
  });
}
