// Accumulates between any two regions: in one nest where their forms line up, and else through scratch.
import { DTYPES, type DType, type DTypeInfo } from "../../core/dtypes.js";
import { denseLike } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { type Form, isPlainRun } from "../../form/form.js";
import { accumulateNest } from "../../kernels/accumulate/family.js";
import type { CopyOp } from "../../kernels/copy/family.js";
import { withLongestField } from "../../kernels/copy/fields.js";
import { accumulateTask } from "../../move/accumulating.js";
import { nestBetween } from "../../move/align.js";
import type { PackedRange } from "../../move/regions.js";
import { Spare, forEachWindow } from "../../move/spare.js";
import { SOURCE, axis, isListed } from "../../nest/axis.js";
import type { Nest } from "../../nest/nest.js";
import { cachedBetween } from "../../plan/form-cache.js";

/**
 * A source of up to this many bytes is packed whole, after which it may line up with the target. Higher no longer fits
 * scratch, and allocates; lower goes window by window more often. Measure with `npm run bench`.
 */
const LONGEST_PACKED = 2 * 1024 * 1024;

/** The two are whole regions of one size, which is not 0. They do not overlap, and give little-endian elements. */
export function accumulateRegions(
  executor: Executor,
  caller: string,
  source: PackedRange,
  target: PackedRange,
  element: DTypeInfo,
  combination: number,
): void {
  const { now } = executor;
  const from = source.solePiece;
  const to = target.solePiece;
  const backings = [source.backing, target.backing];
  if (from && to) {
    const nest = cachedBetween(formsAccumulateNest, { dtype: element.name, combination }, from.form, to.form);
    if (nest) return executor.run({ nest, backings, addresses: [from.at, to.at] });
    if (!isPlainRun(from.form) && source.size <= LONGEST_PACKED)
      return new Spare().lend(caller, backings, source.size, (room, at) =>
        accumulateRegions(now, caller, source.copiedTo(now, room, at), target, element, combination),
      );
  }

  forEachWindow(backings, source.size, 2, (start, end, room, at) => {
    const like = { element, bigEndian: false, lengths: [(end - start) / element.bytes] };
    const values = denseLike(like, room, at);
    const places = denseLike(like, room, at + end - start);
    source.pieces.moveRange(now, start, end, room, values.at, true);
    target.pieces.moveRange(now, start, end, room, places.at, true);
    now.run(accumulateTask(values, places, combination));
    target.pieces.moveRange(now, start, end, room, places.at, false);
  });
}

/** The loops of the copy between the forms, if it moves runs of whole elements and has no lookup in the source. */
function formsAccumulateNest(
  source: Form,
  target: Form,
  { dtype, combination }: { dtype: DType; combination: number },
): Nest | undefined {
  const copy = source.swaps || target.swaps ? undefined : nestBetween(source, target);
  const fields = (copy?.op as Partial<CopyOp> | undefined)?.fields;
  if (!copy || fields?.length !== 1 || copy.axes.some((each) => isListed(each, SOURCE))) return undefined;
  const { axes, fields: runs } = withLongestField({ axes: copy.axes, fields }, Infinity);
  const element = DTYPES[dtype];
  const count = runs[0].bytes / element.bytes;
  if (!Number.isInteger(count)) return undefined;
  return accumulateNest([...axes, axis(count, element.bytes, element.bytes)], combination, element, false, false);
}
