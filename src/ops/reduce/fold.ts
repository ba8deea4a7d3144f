// Adds one view to the running totals of a reduction. The totals have stride 0 on the reduced axes.
import { DTYPES } from "../../core/dtypes.js";
import { boxOf } from "../../describe/shaped.js";
import { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { elementCount } from "../../form/strides.js";
import type { NativeDType } from "../../kernels/accumulate/js.js";
import { reduceNest } from "../../kernels/reduce/family.js";
import { type Filter, SUM } from "../../kernels/reduce/folding.js";
import type { Scratch } from "../../memory/scratch.js";
import { copyApart, runEach } from "../../move/move.js";
import { type ElementType, stridedTask } from "../../move/tasks.js";
import type { Axis } from "../../nest/axis.js";
import type { Nest } from "../../nest/nest.js";
import { checkRecipe } from "../convert/options.js";
import { convertMove } from "../convert/task.js";
import { denseAs, forEachBox } from "./boxes.js";
import { MOST_UNCARRIED } from "./digits.js";
import { APART, type Tally, Totals, readType } from "./totals.js";

/** What all the steps of one reduction share. The executor runs each task at once. */
export interface FoldContext {
  readonly executor: Executor;
  readonly caller: string;
  readonly tally: Tally;
  readonly filter: Filter | undefined;
  readonly scratch: Scratch;
}

/**
 * A view that the kernels cannot read is converted this many elements at a time. Higher overflows the cache; lower
 * takes more calls. Measure this and the next with `npm run bench -- reductions`.
 */
const WINDOW = 32 * 1024;
/**
 * In a view with more elements than this, values that are broadcast along a reduced axis are read only once. Higher
 * reads more repeats; lower pays the setup for small views.
 */
const MOST_REPEATED = 16 * 1024;

/** The two have one shape, and do not overlap. */
export function convertView(executor: Executor, caller: string, source: StridedView, target: StridedView): void {
  if (source.element === target.element) copyApart(executor, source, target);
  else runEach(executor, [convertMove(source, target, checkRecipe(caller, {}, source.lengths, source, target))]);
}

/** Adds a part's view to the totals. `corner` is its place in the source, which is ignored on the reduced axes. */
export function foldPart(context: FoldContext, view: StridedView, totals: Totals, corner: readonly number[]): void {
  const { strides } = totals.planes[0];
  const count = elementCount(view.lengths);
  if (count > MOST_REPEATED && view.strides.includes(0)) {
    const lengths = view.lengths.map((length, i) => (view.strides[i] || strides[i] ? length : 1));
    view = view.withGeometry({ at: view.at, lengths, strides: view.strides });
  }
  const times = count / elementCount(view.lengths);
  if (context.tally.kind !== SUM || times === 1) return foldView(context, view, totals, corner);

  const { tally, executor, scratch } = context;
  const kept = view.lengths.map((length, i) => (strides[i] ? length : 1));
  scratch.borrow(tally.planes.length * APART, (backing, at) => {
    const sums = new Totals(tally, strides, kept, backing, at, APART);
    foldView(
      context,
      view,
      sums,
      kept.map(() => 0),
    );
    // Multiply by `times` exactly, by doubling: the sums are added to the totals once for each set bit of `times`.
    for (let left = times; left >= 1; left = Math.floor(left / 2)) {
      sums.carry();
      if (left % 2) totals.merge(executor, sums.planes, corner);
      sums.merge(
        executor,
        sums.planes,
        kept.map(() => 0),
      );
    }
  });
}

function foldView(context: FoldContext, view: StridedView, totals: Totals, corner: readonly number[]): void {
  const { executor, caller, scratch, tally, filter } = context;
  const element = DTYPES[readType(view.element)];
  const isSplit = tally.hasDigits && element.bytes === 8;
  const isReadable = element === view.element && isAlignedLittle(view) && !isSplit;
  const planes = totals.planes.map((plane) => boxOf(plane, corner, view.lengths));
  if (isReadable && !tally.hasDigits) return runFold(context, view, planes[0], filter);

  scratch.borrow(isReadable ? 0 : WINDOW * element.bytes, (backing, at) =>
    forEachBox(view.lengths, view.strides, isReadable ? MOST_UNCARRIED : WINDOW, (place, lengths) => {
      const box = boxOf(view, place, lengths);
      const window = isReadable ? box : denseAs(view.strides, lengths, element, backing, at);
      if (!isReadable) convertView(executor, caller, box, window);
      totals.makeRoom(elementCount(lengths));
      if (!isSplit) return runFold(context, window, boxOf(planes[0], place, lengths), filter);
      if (filter) zeroMatches(backing.elements("int32"), at / 4, elementCount(lengths), filter.ignored as bigint);
      halvesOf(window).forEach((half, i) => runFold(context, half, boxOf(planes[i], place, lengths), undefined));
    }),
  );
}

/** The low and the high words of little-endian 64-bit integers. They are summed as the first two digits. */
function halvesOf({ backing, element, at, lengths, strides }: StridedView): StridedView[] {
  return [DTYPES.uint32, element.kind === "signed" ? DTYPES.int32 : DTYPES.uint32].map(
    (half, i) =>
      new StridedView({ backing, element: half, bigEndian: false, readOnly: true }, at + 4 * i, lengths, strides),
  );
}

/** Of `count` 64-bit integers from the word `first` on, those equal to `ignored` become 0, which adds nothing. */
function zeroMatches(words: Int32Array, first: number, count: number, ignored: bigint): void {
  const [low, high] = Int32Array.of(Number(ignored & 0xffffffffn), Number(ignored >> 32n));
  for (let i = first, end = first + 2 * count; i < end; i += 2)
    if (words[i] === low && words[i + 1] === high) words[i] = words[i + 1] = 0;
}

function isAlignedLittle({ element, bigEndian, byteOffset, lengths, strides }: StridedView): boolean {
  let bits = bigEndian ? 1 : byteOffset;
  for (let i = 0; i < lengths.length; i++) if (lengths[i] > 1) bits |= strides[i];
  return (bits & (element.bytes - 1)) === 0;
}

function runFold(
  { executor, tally }: FoldContext,
  view: StridedView,
  totals: StridedView,
  filter: Filter | undefined,
): void {
  const settings = { kind: tally.kind, filters: filter !== undefined };
  executor.run(stridedTask(foldNest, settings, view.lengths, [view, totals], { argument: filter }));
}

function foldNest(
  axes: Axis[],
  [{ element }]: readonly ElementType[],
  { kind, filters }: { kind: number; filters: boolean },
): Nest {
  return reduceNest(axes, { kind, dtype: element.name as NativeDType, filters, apart: APART });
}
