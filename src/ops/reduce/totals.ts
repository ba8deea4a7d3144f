// Reduces on one thread, a block of the result at a time. A block's totals lie in scratch until they are complete.
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { type AnyShaped, boxOf, partsOf } from "../../describe/shaped.js";
import { elementCount } from "../../describe/strides.js";
import { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import type { NativeDType } from "../../kernels/accumulate/js.js";
import { MAX, MIN, RANGE, SUM, identityOf, totalType } from "../../kernels/reduce/folding.js";
import { fillTotals } from "../../kernels/reduce/js.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import { denseAs, forEachBox } from "./boxes.js";
import type { Reduction } from "./options.js";
import { APART, TOTALS_BYTES, convertView, foldPart, mostSummed, readType } from "./fold.js";

/** A reduction whose arguments are in order. */
export interface Work {
  readonly caller: string;
  readonly source: AnyShaped;
  readonly reduction: Reduction;
  /**
   * One for each of `kindsOf`. They have the source's shape with 1 on the reduced axes and any real dtype, and do not
   * overlap the source.
   */
  readonly results: readonly StridedView[];
}

/** Where each total takes at least so many elements, a block is small enough for the first-level cache. */
const MANY_ELEMENTS = 16;
const SMALL_TOTALS_BYTES = 32 * 1024;

/** What each of a reduction's results is. */
export function kindsOf({ kind }: Reduction): number[] {
  return kind === RANGE ? [MIN, MAX] : [kind];
}

export function sumElement({ kind }: DTypeInfo): DTypeInfo {
  return kind === "float" ? DTYPES.float64 : kind === "unsigned" ? DTYPES.uint64 : DTYPES.int64;
}

/** The dtype of totals that each take `count` elements. It holds each value of the result's dtype that can come of them. */
export function totalElement(kind: number, element: DTypeInfo, count: number): DTypeInfo {
  return kind === SUM && count > mostSummed(element) ? sumElement(element) : DTYPES[totalType(kind, readType(element))];
}

/** The total of no elements. Two dtypes end sooner than those in which they are read. */
export function startOf(kind: number, element: DTypeInfo, total: DTypeInfo): number | bigint {
  if (kind === MIN && element === DTYPES.bool) return 1;
  if (kind !== SUM && element === DTYPES.float8_e4m3fn) return kind === MIN ? 448 : -448;
  return identityOf(kind, total.name as NativeDType);
}

export function reduceInto({ now: executor }: Executor, { caller, source, reduction, results }: Work): void {
  const { kind, reduced } = reduction;
  const { lengths } = results[0];
  if (elementCount(lengths) === 0) return;
  const kinds = kindsOf(reduction);
  const count = elementCount(source.lengths) / elementCount(lengths);
  const element = totalElement(kind, source.element, count);
  const { backing: near, strides: order } =
    source instanceof StridedView ? source : (largestPart(source) ?? results[0]);
  const scratch = scratchOf(workspaceFor([near], source.byteLength));
  const context = { executor, caller, reduction, scratch };

  function foldBlock(corner: readonly number[], totals: StridedView, isWhole: boolean): void {
    const box = isWhole
      ? undefined
      : totals.lengths.map((length, axis) => (reduced[axis] ? source.lengths[axis] : length));
    if (source instanceof StridedView) return foldPart(context, box ? boxOf(source, corner, box) : source, totals);
    for (const { corner: offset, view } of (box ? source.box(corner, box) : source).parts)
      foldPart(context, view, boxOf(totals, offset, view.lengths));
  }

  const most = (count < MANY_ELEMENTS ? TOTALS_BYTES : SMALL_TOTALS_BYTES) / element.bytes;
  const isWhole = elementCount(lengths) <= most;
  scratch.borrow(kinds.length * APART, (backing, at) =>
    forEachBox(lengths, order, most, (corner, block) => {
      const totals = denseAs(order, block, element, backing, at);
      for (let i = 0; i < kinds.length; i++) {
        const start = startOf(kinds[i], source.element, element);
        fillTotals(backing, at + i * APART, elementCount(block), element.name as NativeDType, start);
      }
      if (count > 0) foldBlock(corner, totals, isWhole);
      for (let i = 0; i < kinds.length; i++) {
        const own = i ? totals.part({ at: totals.at + APART, lengths: block, strides: totals.strides }) : totals;
        convertView(executor, caller, own, isWhole ? results[i] : boxOf(results[i], corner, block));
      }
    }),
  );
}

/** Of those that are not constants. */
function largestPart(source: AnyShaped): StridedView | undefined {
  let largest: StridedView | undefined;
  for (const { view, slot } of partsOf(source))
    if (slot >= 0 && view.byteLength > (largest?.byteLength ?? 0)) largest = view;
  return largest;
}
