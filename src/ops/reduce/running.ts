// Reduces a source that arrives box by box. Totals are kept only for the boxes of the result that have had some of their
// elements but not all, so memory follows the order of the boxes and not the size of the result.
import { constantView } from "../../describe/constant.js";
import { boxOf } from "../../describe/shaped.js";
import type { StridedView } from "../../describe/view.js";
import { CALLING_THREAD } from "../../exec/executor.js";
import { forEachBlock, reduceInto } from "./blocks.js";
import { placeOf } from "./options.js";
import type { ReduceCall } from "./requests.js";
import { type Work, writeResults } from "./results.js";
import { blockWorksAt } from "./split-axes.js";
import { Totals, keptLengths, tallyFor, termCount } from "./totals.js";

/** The totals of a box of the result, each of which waits for `missing` more elements. */
interface Unfinished {
  /** The reduction of all their elements. Its source has only their shape and dtype. */
  readonly whole: Work;
  readonly totals: Totals;
  missing: number;
}

/**
 * The boxes must be the cells of one grid, so that two which share an element of the result share all of them. The
 * results are complete once each box has been added. Of the call's source it uses only the shape.
 */
export class RunningReduction {
  readonly #call: ReduceCall;
  /** By the indices of their first element in the result. */
  readonly #unfinished = new Map<string, Unfinished>();

  constructor(call: ReduceCall) {
    this.#call = call;
  }

  /** `view` is not empty, and lies in the source from `corner` on. */
  add(view: StridedView, corner: readonly number[]): void {
    const { caller, source, checked, results } = this.#call;
    const { reduction, block } = checked;
    results[0].checkAttached(caller, "into");
    if (block) {
      for (const { work, firstBlock } of blockWorksAt(caller, view, corner, block, reduction, results)) {
        const blockLength = (axis: number): number =>
          Math.min(block[axis], source.lengths[axis] - firstBlock[axis] * block[axis]);
        this.#addWork(
          work,
          firstBlock,
          block.flatMap((_, axis) => [work.source.lengths[2 * axis], blockLength(axis)]),
        );
      }
      return;
    }
    const first = corner.map((index, axis) => (reduction.reduced[axis] ? 0 : index));
    const work = {
      caller,
      source: view,
      reduction: { ...reduction, firstPlace: placeOf(reduction, corner) },
      results: results.map((result) => boxOf(result, first, keptLengths(view.lengths, reduction))),
    };
    this.#addWork(
      work,
      first,
      view.lengths.map((length, axis) => (reduction.reduced[axis] ? source.lengths[axis] : length)),
    );
  }

  /** The results of `work` start at `first`, and take elements of the shape `wholeLengths` in all. */
  #addWork(work: Work, first: readonly number[], wholeLengths: readonly number[]): void {
    const { caller, source, reduction, results } = work;
    const terms = termCount(source.lengths, reduction);
    if (terms === termCount(wholeLengths, reduction)) return reduceInto(CALLING_THREAD, work);

    const key = first.join();
    let unfinished = this.#unfinished.get(key);
    if (!unfinished) {
      const whole = { ...work, source: constantView(caller, "source", undefined, source.element, wholeLengths, true) };
      const { strides } = source as StridedView;
      const totals = Totals.fresh(caller, tallyFor(whole.source, reduction), strides, results[0].lengths);
      this.#unfinished.set(key, (unfinished = { whole, totals, missing: termCount(wholeLengths, reduction) }));
    }
    const { whole, totals } = unfinished;
    forEachBlock(CALLING_THREAD, work, totals.tally, results[0], ({ planes }, corner) =>
      totals.merge(CALLING_THREAD, planes, corner),
    );
    unfinished.missing -= terms;
    if (unfinished.missing > 0) return;
    this.#unfinished.delete(key);
    writeResults(CALLING_THREAD, whole, totals, results);
  }
}
