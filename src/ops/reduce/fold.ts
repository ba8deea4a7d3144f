// Adds one view to the running totals of a reduction. The totals have stride 0 on the reduced axes.
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { boxOf } from "../../describe/shaped.js";
import { elementCount } from "../../describe/strides.js";
import type { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { moveView } from "../../exec/move-view.js";
import { canAccumulate } from "../../kernels/accumulate/family.js";
import type { NativeDType } from "../../kernels/accumulate/js.js";
import { reduceNest } from "../../kernels/reduce/family.js";
import { SUM, identityOf, totalType } from "../../kernels/reduce/folding.js";
import { fillTotals } from "../../kernels/reduce/js.js";
import type { Scratch } from "../../memory/scratch.js";
import { axis } from "../../nest/axis.js";
import { KEYS, cached } from "../../plan/cache.js";
import { checkRecipe } from "../convert/options.js";
import { runConversion } from "../convert/task.js";
import { accumulateView } from "./accumulate-view.js";
import { denseAs, forEachBox } from "./boxes.js";
import type { Reduction } from "./options.js";

/** What all the steps of one reduction share. The executor runs each task at once. */
export interface FoldContext {
  readonly executor: Executor;
  readonly caller: string;
  readonly reduction: Reduction;
  readonly scratch: Scratch;
}

/** The most bytes of totals that are held at once. They stay in the second-level cache. */
export const TOTALS_BYTES = 128 * 1024;
/** In a range, each maximum lies this far past its minimum. It is no multiple of a page, so that they share no cache set. */
export const APART = 128 * 1024 + 320;
/** A view that the kernels cannot read is converted so many elements at a time. */
const WINDOW = 32 * 1024;
/** A smaller view is read in full, also where it is broadcast. */
const MOST_REPEATED = 16 * 1024;

/** The dtype in which the kernels read an element. It holds each value exactly. */
export function readType(element: DTypeInfo): NativeDType {
  return canAccumulate(element) ? (element.name as NativeDType) : element.kind === "bool" ? "uint8" : "float32";
}

/** How many elements the kernels can sum in float64: all, but for integers whose sum could be rounded. */
export function mostSummed({ kind, bytes }: DTypeInfo): number {
  return kind === "float" || bytes === 8 ? Infinity : bytes === 4 ? 2 ** 21 : 2 ** 37;
}

/** The two have one shape, and do not overlap. */
export function convertView(executor: Executor, caller: string, source: StridedView, target: StridedView): void {
  if (source.element === target.element) moveView(executor, source, target);
  else
    runConversion(executor, caller, {
      source,
      target,
      recipe: checkRecipe(caller, {}, source.lengths, source, target),
    });
}

/** The totals have the kernels' type for the view, or for a sum of more than `mostSummed` elements 64-bit integers. */
export function foldPart(context: FoldContext, view: StridedView, totals: StridedView): void {
  const { kind } = context.reduction;
  const count = elementCount(view.lengths);
  if (count > MOST_REPEATED && view.strides.includes(0)) {
    const lengths = view.lengths.map((length, i) => (view.strides[i] || totals.strides[i] ? length : 1));
    view = view.part({ at: view.at, lengths, strides: view.strides });
  }
  const times = count / elementCount(view.lengths);
  const total = totalType(kind, readType(view.element));
  if (kind !== SUM || (times === 1 && total === totals.dtype)) return foldView(context, view, totals);

  forEachBox(view.lengths, view.strides, mostSummed(view.element), (corner, lengths) => {
    const kept = lengths.map((length, i) => (totals.strides[i] ? length : 1));
    context.scratch.borrow(2 * TOTALS_BYTES, (backing, at) => {
      const sums = denseAs(totals.strides, kept, DTYPES[total], backing, at);
      const widened = denseAs(totals.strides, kept, totals.element, backing, at + TOTALS_BYTES);
      fillTotals(backing, at, elementCount(kept), total, identityOf(SUM, total));
      foldView(context, boxOf(view, corner, lengths), sums);
      convertView(context.executor, context.caller, sums, widened);
      addMultiple(context.executor, widened, times, boxOf(totals, corner, kept));
    });
  });
}

/** It doubles `sums` in place, so integers wrap as they would if they were added one by one. */
function addMultiple(executor: Executor, sums: StridedView, times: number, totals: StridedView): void {
  for (; times >= 1; times = Math.floor(times / 2)) {
    if (times % 2) accumulateView(executor, sums, totals, SUM);
    accumulateView(executor, sums, sums, SUM);
  }
}

function foldView(context: FoldContext, view: StridedView, totals: StridedView): void {
  const { executor, caller, scratch } = context;
  const element = DTYPES[readType(view.element)];
  if (element === view.element && isAlignedLittle(view)) return runFold(context, view, totals);
  scratch.borrow(WINDOW * element.bytes, (backing, at) =>
    forEachBox(view.lengths, view.strides, WINDOW, (corner, lengths) => {
      const window = denseAs(view.strides, lengths, element, backing, at);
      convertView(executor, caller, boxOf(view, corner, lengths), window);
      runFold(context, window, boxOf(totals, corner, lengths));
    }),
  );
}

function isAlignedLittle({ element, bigEndian, byteOffset, lengths, strides }: StridedView): boolean {
  let bits = bigEndian ? 1 : byteOffset;
  for (let i = 0; i < lengths.length; i++) if (lengths[i] > 1) bits |= strides[i];
  return (bits & (element.bytes - 1)) === 0;
}

function runFold({ executor, reduction }: FoldContext, view: StridedView, totals: StridedView): void {
  const { kind, filter } = reduction;
  const { element, lengths, strides } = view;
  const filters = filter !== undefined;
  const key = [KEYS.reduce, kind, element.code, Number(filters)];
  for (let i = 0; i < lengths.length; i++) key.push(lengths[i], strides[i], totals.strides[i]);
  const nest = cached(key, () =>
    reduceNest(
      lengths.map((count, i) => axis(count, strides[i], totals.strides[i])),
      { kind, dtype: element.name as NativeDType, filters, apart: APART },
    ),
  );
  executor.run({ nest, backings: [view.backing, totals.backing], addresses: [view.at, totals.at], argument: filter });
}
