// Spreads a reduction over a pool. A share is a box of the source. If the result lies in the pool's arena, a share can
// write its own box of that; otherwise it hands its totals back to be combined. Measure the thresholds with `npm run
// bench -- reductions`.
import { DTYPES } from "../../core/dtypes.js";
import { type Part, boxOf } from "../../describe/shaped.js";
import { type StridedView, denseLike, freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Job, type Phases, phase } from "../../exec/jobs.js";
import { elementCount } from "../../form/strides.js";
import { Backing } from "../../memory/backing.js";
import { copyApart } from "../../move/move.js";
import { type PostedView, Poster, receivedView } from "../posted-views.js";
import { forEachBlock, reduceInto } from "./blocks.js";
import { memoryOrder } from "./boxes.js";
import { type Reduction, placeOf } from "./options.js";
import type { ReduceRequest } from "./requests.js";
import { type Work, writeResults } from "./results.js";
import { partsOfTerms } from "./split-axes.js";
import { type Tally, Totals, keptLengths, tallyFor } from "./totals.js";

interface ShareInput {
  readonly caller: string;
  readonly reduction: Reduction;
  readonly source: PostedView;
  /** Where the result goes, or else which totals to return: the bytes of each plane, in row-major order. */
  readonly result: PostedView | Tally;
}

export const REDUCE_SHARE: Job<ShareInput, Uint8Array[]> = {
  name: "reduce",
  run({ caller, reduction, source, result }, arrays) {
    const work = { caller, source: receivedView(source, arrays), reduction };
    if (!("array" in result)) return totalsOf(work, result);
    reduceInto(CALLING_THREAD, { ...work, results: [receivedView(result, arrays)] });
    return [];
  },
};

/** The bytes of each plane of totals, in row-major order. */
function totalsOf(work: Omit<Work, "results">, tally: Tally): Uint8Array[] {
  const planes = tally.planes.map(() =>
    freshView(work.caller, tally.dtype, keptLengths(work.source.lengths, work.reduction)),
  );
  forEachBlock(CALLING_THREAD, work, tally, planes[0], (totals, corner) =>
    totals.planes.forEach((plane, i) => copyApart(CALLING_THREAD, plane, boxOf(planes[i], corner, plane.lengths))),
  );
  return planes.map(({ backing }) => backing.bytes);
}

/** One thread's nanoseconds for each byte. Higher splits work too small to gain; lower leaves threads idle. */
const BYTE_COST = 1 / 16;
/**
 * Shares may hand back this many totals, or one for each LEAST_ELEMENTS_PER_TOTAL elements if that is more. Allowing
 * more spends the gain on copying and combining them; allowing fewer leaves more work on one thread.
 */
const FEW_TOTALS = 4096;
const LEAST_ELEMENTS_PER_TOTAL = 64;
/** With more shares than this, one thread does all. Higher pays for more messages; lower leaves threads idle. */
const MOST_SHARES = 256;

/** Does a request on the executor's threads where they help, and else on this one. */
export function* reduceInShares<Result>(executor: Executor, request: ReduceRequest<Result>): Phases<Result> {
  for (const work of request.works) yield* workInShares(executor, work);
  return request.finish(executor);
}

function* workInShares(executor: Executor, work: Work): Phases<void> {
  const { caller, source, reduction, results } = work;
  // An earlier work of the request has given other code a turn.
  for (const { view } of partsOfTerms(source)) view.checkAttached(caller, "source");
  results[0].checkAttached(caller, "into");
  const cost = BYTE_COST * source.byteLength;
  const count = cost && executor.shareCount(cost, []);
  const isReached = ({ backing }: StridedView): boolean => executor.shareCount(cost, [backing]) > 1;
  const parts = count > 1 ? partsOfTerms(source) : [];
  const mostReturned = Math.max(FEW_TOTALS, elementCount(source.lengths) / LEAST_ELEMENTS_PER_TOTAL);
  const isSmall = count * elementCount(results[0].lengths) <= mostReturned;
  const shares = parts
    .filter(({ view }) => isReached(view))
    .flatMap((part) => {
      const own = Math.ceil((count * part.view.byteLength) / source.byteLength);
      return cutPart(part, own, (axis) => isSmall || !reduction.reduced[axis]);
    });
  const returned = shares.reduce((sum, { view }) => sum + elementCount(keptLengths(view.lengths, reduction)), 0);

  if (shares.length < 2 || shares.length > MOST_SHARES) reduceInto(executor, work);
  else if (!isSmall && parts.length === 1 && isReached(results[0])) yield* writeShares(executor, work, shares);
  else if (returned > mostReturned) reduceInto(executor, work);
  else
    yield* combineShares(
      executor,
      work,
      shares,
      parts.filter(({ view }) => !isReached(view)),
    );
}

/** Runs shares that each write their own box of the result. No reduced axis may have been cut. */
function* writeShares(executor: Executor, { caller, reduction, results }: Work, shares: readonly Part[]): Phases<void> {
  const poster = new Poster(executor);
  const inputs = shares.map(({ corner, view }) => {
    const result = poster.posted(boxOf(results[0], corner, keptLengths(view.lengths, reduction)));
    return { caller, reduction, source: poster.posted(view), result };
  });
  yield* phase(REDUCE_SHARE, poster.arrays, inputs);
}

/** `own` are the parts that only this thread reaches. They go first, since their buffers may detach during a phase. */
function* combineShares(executor: Executor, work: Work, shares: readonly Part[], own: readonly Part[]): Phases<void> {
  const { now } = executor;
  const { caller, source, reduction, results } = work;
  const { lengths } = results[0];
  const tally = tallyFor(source, reduction);
  const element = DTYPES[tally.dtype];
  const totals = Totals.fresh(
    caller,
    tally,
    lengths.map(() => 0),
    lengths,
  );
  const reductionAt = (corner: readonly number[]): Reduction => ({
    ...reduction,
    firstPlace: placeOf(reduction, corner),
  });
  function combine({ corner, view }: Part, planes: readonly Uint8Array[]): void {
    const box = { element, bigEndian: false, lengths: keptLengths(view.lengths, reduction) };
    totals.merge(
      now,
      planes.map((bytes) => denseLike(box, Backing.over(bytes), 0)),
      corner,
    );
  }

  for (const part of own)
    combine(part, totalsOf({ caller, source: part.view, reduction: reductionAt(part.corner) }, tally));
  const poster = new Poster(executor);
  const inputs = shares.map(({ corner, view }) => ({
    caller,
    reduction: reductionAt(corner),
    source: poster.posted(view),
    result: tally,
  }));
  (yield* phase(REDUCE_SHARE, poster.arrays, inputs)).forEach((planes, i) => combine(shares[i], planes));
  results[0].checkAttached(caller, "into");
  writeResults(now, work, totals, results);
}

/**
 * Cuts a part into up to `count` shares, along one axis for which `mayCut` holds: the outermost in memory that has
 * `count` indices, or else the longest.
 */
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
