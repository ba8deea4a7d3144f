// Reduces on one thread, a block of the result at a time. A block's totals lie in scratch until they are complete.
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { boxOf, widestView } from "../../describe/shaped.js";
import { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { elementCount } from "../../form/strides.js";
import { findsPlace } from "../../kernels/reduce/folding.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import { forEachBox } from "./boxes.js";
import { foldPart } from "./fold.js";
import { BEST_WINDOW_BYTES } from "./places.js";
import { type Work, writeResults } from "./results.js";
import { partsOfTerms } from "./split-axes.js";
import { APART, PLANE_BYTES, type Tally, Totals, comparedType, tallyFor, termCount } from "./totals.js";

/**
 * Where each total takes at least this many elements, the totals are revisited often, and blocks have
 * SMALL_PLANE_BYTES. Higher lets busy totals leave the first-level cache; lower makes many small blocks for little
 * work. Measure this and the next with `npm run bench -- reductions`.
 */
const MANY_ELEMENTS = 16;
/**
 * Higher overflows the first-level cache; lower makes more blocks, with shorter runs in the source. It is a little under a
 * quarter of the stager's tile, so that four padded rows fit one: the kernel is far slower on two.
 */
const SMALL_PLANE_BYTES = 30 * 1024;
/** A block of "argmin" or "argmax" has room for so many totals. With fewer, planes would be read in short runs. */
const LEAST_PLACES = 512;

export function reduceInto({ now }: Executor, work: Work): void {
  const { source, reduction, results } = work;
  forEachBlock(now, work, tallyFor(source, reduction), results[0], (totals, corner) => {
    const { lengths } = totals.planes[0];
    const isWhole = lengths === results[0].lengths;
    writeResults(now, work, totals, isWhole ? results : results.map((result) => boxOf(result, corner, lengths)));
  });
}

/**
 * Calls `visit` with the finished totals of each block of `result`, their digits carried. `executor` must run each task
 * at once.
 */
export function forEachBlock(
  executor: Executor,
  { caller, source, reduction }: Omit<Work, "results">,
  tally: Tally,
  result: StridedView,
  visit: (totals: Totals, corner: readonly number[]) => void,
): void {
  const { lengths } = result;
  if (elementCount(lengths) === 0) return;
  const count = termCount(source.lengths, reduction);
  const { backing: near, strides: order } =
    source instanceof StridedView ? source : (widestView(partsOfTerms(source)) ?? result);
  const workspace = workspaceFor([near], source.byteLength);
  const scratch = scratchOf(workspace);
  const context = { executor, caller, reduction, tally, terms: count, workspace, scratch };
  const most = mostTotals(source.element, tally, count);
  const isWhole = elementCount(lengths) <= most;

  function foldBlock(corner: readonly number[], block: readonly number[], totals: Totals): void {
    const box = isWhole ? undefined : block.map((length, i) => (reduction.reduced[i] ? source.lengths[i] : length));
    if (source instanceof StridedView)
      return foldPart(
        context,
        box ? boxOf(source, corner, box) : source,
        totals,
        corner.map(() => 0),
      );
    for (const part of (box ? source.box(corner, box) : source).parts)
      foldPart(context, part.view, totals, part.corner);
  }

  scratch.borrow(tally.planes.length * APART, (backing, at) =>
    forEachBox(lengths, order, most, (corner, block) => {
      const totals = new Totals(tally, order, block, backing, at, APART);
      if (count > 0) foldBlock(corner, block, totals);
      totals.carry();
      visit(totals, corner);
    }),
  );
}

/** How many totals a block has, if each takes `terms` elements. */
function mostTotals(element: DTypeInfo, { kind, dtype }: Tally, terms: number): number {
  const most = (terms < MANY_ELEMENTS ? PLANE_BYTES : SMALL_PLANE_BYTES) / DTYPES[dtype].bytes;
  if (!findsPlace(kind)) return most;
  // Each window ends with a merge of the block, so it should have all of a total's elements, or else many.
  const fitting = Math.floor(BEST_WINDOW_BYTES / DTYPES[comparedType(element)].bytes / terms);
  return Math.min(Math.max(fitting, LEAST_PLACES), most);
}
