// Spreads a reduction over a pool. A share is a box of the source. It writes its part of the result where all threads
// reach that, and else hands its totals back to be combined.
import { DTYPES, type DType } from "../../core/dtypes.js";
import { type AnyShaped, type Part, boxOf, partsOf } from "../../describe/shaped.js";
import { type Geometry, elementCount } from "../../describe/strides.js";
import { StridedView, denseLike, freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Job, type Phases, phase } from "../../exec/jobs.js";
import type { NativeDType } from "../../kernels/accumulate/js.js";
import { fillTotals } from "../../kernels/reduce/js.js";
import { Backing } from "../../memory/backing.js";
import { accumulateView } from "./accumulate-view.js";
import { memoryOrder } from "./boxes.js";
import type { Reduction } from "./checks.js";
import { convertView } from "./fold.js";
import { kindsOf, reduceInto, startOf, totalElement } from "./totals.js";

/** A view in one of a phase's arrays. */
interface Placed extends Geometry {
  readonly array: number;
  readonly dtype: DType;
  readonly bigEndian: boolean;
}

interface Share {
  readonly caller: string;
  readonly reduction: Reduction;
  readonly source: Placed;
  /** Where the result goes, or else the dtype in which to return its bytes. */
  readonly result: Placed | DType;
}

export const REDUCE_SHARE: Job<Share, Uint8Array[]> = {
  name: "reduce",
  run({ caller, reduction, source, result }, arrays) {
    const viewAt = ({ array, dtype, bigEndian, at, lengths, strides }: Placed): StridedView =>
      new StridedView(
        { backing: arrays[array], element: DTYPES[dtype], bigEndian, readOnly: false },
        at,
        lengths,
        strides,
      );
    const isFresh = typeof result === "string";
    const results = kindsOf(reduction).map(() =>
      isFresh ? freshView(caller, result, keptLengths(source.lengths, reduction)) : viewAt(result),
    );
    reduceInto(CALLING_THREAD, caller, viewAt(source), reduction, results);
    return isFresh ? results.map(({ backing }) => backing.bytes) : [];
  },
};

/** In nanoseconds, for one thread. */
const BYTE_COST = 1 / 16;
/** Totals that are handed back must be few, or few beside the source's elements. */
const FEW_TOTALS = 4096;
const LEAST_ELEMENTS_PER_TOTAL = 64;
const MOST_SHARES = 256;

/** As `reduceInto`, on the executor's threads. It returns false, having done nothing, if they would not help. */
export function* reduceInShares(
  executor: Executor,
  caller: string,
  source: AnyShaped,
  reduction: Reduction,
  results: readonly StridedView[],
): Phases<boolean> {
  const cost = BYTE_COST * source.byteLength;
  if (executor.shareCount(cost, []) === 1 || source.byteLength === 0) return false;
  const [result] = results;
  const reaches = ({ backing }: StridedView): boolean => executor.shareCount(cost, [backing]) > 1;
  const arrays: Backing[] = [];
  function placed({ backing, dtype, bigEndian, at, lengths, strides }: StridedView): Placed {
    if (!arrays.includes(backing)) arrays.push(backing);
    return { array: arrays.indexOf(backing), dtype, bigEndian, at, lengths, strides };
  }
  const count = executor.shareCount(cost, []);
  const [elements, totals] = [elementCount(source.lengths), elementCount(result.lengths)];
  const mostReturned = Math.max(FEW_TOTALS, elements / LEAST_ELEMENTS_PER_TOTAL);
  const cutsAny = count * totals <= mostReturned;
  const cut = (part: Part): Part[] =>
    cutPart(
      part,
      Math.ceil((count * part.view.byteLength) / source.byteLength),
      (axis) => cutsAny || !reduction.reduced[axis],
    );

  const parts = partsOf(source);
  if (!cutsAny && parts.length === 1 && reaches(parts[0].view) && reaches(result)) {
    const inputs = cut(parts[0]).map(({ corner, view }) => {
      const own = boxOf(result, corner, keptLengths(view.lengths, reduction));
      return { caller, reduction, source: placed(view), result: placed(own) };
    });
    yield* phase(REDUCE_SHARE, arrays, inputs);
    return true;
  }

  const shares = parts.filter(({ view }) => reaches(view)).flatMap(cut);
  const returned = shares.reduce((sum, { view }) => sum + elementCount(keptLengths(view.lengths, reduction)), 0);
  if (shares.length < 2 || shares.length > MOST_SHARES || returned > mostReturned) return false;
  const element = totalElement(reduction.kind, source.element, elements / totals);
  const kinds = kindsOf(reduction);
  const sums = kinds.map((kind) => {
    const made = freshView(caller, element.name, result.lengths);
    fillTotals(made.backing, 0, totals, element.name as NativeDType, startOf(kind, source.element, element));
    return made;
  });
  function combine({ corner, view }: Part, outputs: readonly Uint8Array[]): void {
    const lengths = keptLengths(view.lengths, reduction);
    const own = corner.map((index, axis) => (reduction.reduced[axis] ? 0 : index));
    outputs.forEach((bytes, i) => {
      const partial = denseLike({ element, bigEndian: false, lengths }, Backing.over(bytes), 0);
      accumulateView(executor.now, partial, boxOf(sums[i], own, lengths), kinds[i]);
    });
  }
  const inputOf = ({ view }: Part): Share => ({ caller, reduction, source: placed(view), result: element.name });
  // Parts that only this thread reaches go first, since their buffers may detach during a phase.
  for (const part of parts)
    if (!reaches(part.view)) {
      combine(part, REDUCE_SHARE.run(inputOf(part), arrays));
      arrays.length = 0;
    }
  const inputs = shares.map(inputOf);
  (yield* phase(REDUCE_SHARE, arrays, inputs)).forEach((outputs, i) => combine(shares[i], outputs));
  result.checkAttached(caller, "into");
  sums.forEach((sum, i) => convertView(executor.now, caller, sum, results[i]));
  return true;
}

/** The shape of the result, with 1 on the reduced axes. */
export function keptLengths(lengths: readonly number[], { reduced }: Reduction): number[] {
  return lengths.map((length, axis) => (reduced[axis] ? 1 : length));
}

/** Cuts the outermost axis in memory that may be cut and is long enough, or else the longest that may. */
function cutPart({ corner, view, slot }: Part, count: number, mayCut: (axis: number) => boolean): Part[] {
  const { lengths } = view;
  const axes = memoryOrder(lengths, view.strides).filter(mayCut);
  const axis = axes.findLast((each) => lengths[each] >= count) ?? axes.sort((a, b) => lengths[a] - lengths[b]).at(-1);
  if (axis === undefined) return [{ corner, view, slot }];
  const step = Math.ceil(lengths[axis] / count);
  return Array.from({ length: Math.ceil(lengths[axis] / step) }, (_, i) => {
    const offset = corner.map((_index, each) => (each === axis ? i * step : 0));
    const own = boxOf(view, offset, lengths.with(axis, Math.min(step, lengths[axis] - i * step)));
    return { corner: corner.with(axis, corner[axis] + i * step), view: own, slot };
  });
}
