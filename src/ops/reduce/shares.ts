// Spreads a reduction over a pool. A share is a box of the source. If the result lies in the pool's arena, a share can
// write its own box of that; otherwise it hands its totals back to be combined. Measure the thresholds with `npm run
// bench -- reductions`.
import { DTYPES, type DType } from "../../core/dtypes.js";
import { type Part, boxOf, partsOf } from "../../describe/shaped.js";
import { StridedView, denseLike, freshView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { type Job, type Phases, phase } from "../../exec/jobs.js";
import { type Geometry, elementCount } from "../../form/strides.js";
import { Backing } from "../../memory/backing.js";
import { copyApart } from "../../move/move.js";
import { forEachBlock, reduceInto } from "./blocks.js";
import { memoryOrder } from "./boxes.js";
import type { Reduction } from "./options.js";
import type { ReduceRequest } from "./requests.js";
import { type Work, writeResults } from "./results.js";
import { type Tally, Totals, keptLengths, tallyFor } from "./totals.js";

/** A view in one of a phase's arrays. */
interface Placed extends Geometry {
  readonly array: number;
  readonly dtype: DType;
  readonly bigEndian: boolean;
}

interface ShareInput {
  readonly caller: string;
  readonly reduction: Reduction;
  readonly source: Placed;
  /** Where the result goes, or else which totals to return: the bytes of each plane, in row-major order. */
  readonly result: Placed | Tally;
}

export const REDUCE_SHARE: Job<ShareInput, Uint8Array[]> = {
  name: "reduce",
  run({ caller, reduction, source, result }, arrays) {
    const viewAt = ({ array, dtype, bigEndian, at, lengths, strides }: Placed): StridedView =>
      new StridedView(
        { backing: arrays[array], element: DTYPES[dtype], bigEndian, readOnly: false },
        at,
        lengths,
        strides,
      );
    const work = { caller, source: viewAt(source), reduction };
    if ("array" in result) {
      reduceInto(CALLING_THREAD, { ...work, results: [viewAt(result)] });
      return [];
    }
    const planes = result.planes.map(() => freshView(caller, result.dtype, keptLengths(source.lengths, reduction)));
    forEachBlock(CALLING_THREAD, work, result, planes[0], (totals, corner) =>
      totals.planes.forEach((plane, i) => copyApart(CALLING_THREAD, plane, boxOf(planes[i], corner, plane.lengths))),
    );
    return planes.map(({ backing }) => backing.bytes);
  },
};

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
  const { source, reduction, results } = request;
  const cost = BYTE_COST * source.byteLength;
  const count = cost && executor.shareCount(cost, []);
  const isReached = ({ backing }: StridedView): boolean => executor.shareCount(cost, [backing]) > 1;
  const parts = count > 1 ? partsOf(source) : [];
  const mostReturned = Math.max(FEW_TOTALS, elementCount(source.lengths) / LEAST_ELEMENTS_PER_TOTAL);
  const isSmall = count * elementCount(results[0].lengths) <= mostReturned;
  const shares = parts
    .filter(({ view }) => isReached(view))
    .flatMap((part) => {
      const own = Math.ceil((count * part.view.byteLength) / source.byteLength);
      return cutPart(part, own, (axis) => isSmall || !reduction.reduced[axis]);
    });
  const returned = shares.reduce((sum, { view }) => sum + elementCount(keptLengths(view.lengths, reduction)), 0);

  if (shares.length < 2 || shares.length > MOST_SHARES) reduceInto(executor, request);
  else if (!isSmall && parts.length === 1 && isReached(results[0])) yield* writeShares(request, shares);
  else if (returned > mostReturned) reduceInto(executor, request);
  else
    yield* combineShares(
      executor,
      request,
      shares,
      parts.filter(({ view }) => !isReached(view)),
    );
  return request.finish(executor);
}

/** The view as plain data for a worker. Its backing is added to `arrays` if it is not there yet. */
function placed({ backing, dtype, bigEndian, at, lengths, strides }: StridedView, arrays: Backing[]): Placed {
  if (!arrays.includes(backing)) arrays.push(backing);
  return { array: arrays.indexOf(backing), dtype, bigEndian, at, lengths, strides };
}

/** Runs shares that each write their own box of the result. No reduced axis may have been cut. */
function* writeShares({ caller, reduction, results }: Work, shares: readonly Part[]): Phases<void> {
  const arrays: Backing[] = [];
  const inputs = shares.map(({ corner, view }) => {
    const result = placed(boxOf(results[0], corner, keptLengths(view.lengths, reduction)), arrays);
    return { caller, reduction, source: placed(view, arrays), result };
  });
  yield* phase(REDUCE_SHARE, arrays, inputs);
}

/** `own` are the parts that only this thread reaches. They go first, since their buffers may detach during a phase. */
function* combineShares({ now }: Executor, work: Work, shares: readonly Part[], own: readonly Part[]): Phases<void> {
  const { caller, source, reduction, results } = work;
  const { lengths } = results[0];
  const tally = tallyFor(source, reduction);
  const element = DTYPES[tally.dtype];
  const room = freshView(caller, tally.dtype, [tally.planes.length, elementCount(lengths)]);
  const totals = new Totals(
    tally,
    lengths.map(() => 0),
    lengths,
    room.backing,
    0,
    elementCount(lengths) * element.bytes,
  );
  const inputOf = ({ view }: Part, arrays: Backing[]): ShareInput => ({
    caller,
    reduction,
    source: placed(view, arrays),
    result: tally,
  });
  function combine({ corner, view }: Part, outputs: readonly Uint8Array[]): void {
    const box = { element, bigEndian: false, lengths: keptLengths(view.lengths, reduction) };
    totals.merge(
      now,
      outputs.map((bytes) => denseLike(box, Backing.over(bytes), 0)),
      corner,
    );
  }

  for (const part of own) combine(part, REDUCE_SHARE.run(inputOf(part, []), [part.view.backing]));
  const arrays: Backing[] = [];
  const inputs = shares.map((share) => inputOf(share, arrays));
  (yield* phase(REDUCE_SHARE, arrays, inputs)).forEach((outputs, i) => combine(shares[i], outputs));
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
