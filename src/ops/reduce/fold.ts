// Adds one view to the running totals of a reduction. The totals have stride 0 on the reduced axes.
import { DTYPES } from "../../core/dtypes.js";
import { boxOf } from "../../describe/shaped.js";
import { StridedView } from "../../describe/view.js";
import { elementCount } from "../../form/strides.js";
import type { NativeDType } from "../../kernels/accumulate/js.js";
import { reduceNest } from "../../kernels/reduce/family.js";
import { COUNT, type Filter, type Folding, SUM, findsPlace, isAdded } from "../../kernels/reduce/folding.js";
import type { Backing } from "../../memory/backing.js";
import { type ElementType, stridedTask } from "../../move/tasks.js";
import type { Axis } from "../../nest/axis.js";
import type { Nest } from "../../nest/nest.js";
import { denseAs, forEachBox } from "./boxes.js";
import { type FoldContext, convertView, loadWindow } from "./context.js";
import { MOST_UNCARRIED } from "./digits.js";
import { foldPlaces } from "./places.js";
import { APART, Totals, readType } from "./totals.js";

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

/** Adds a part's view to the totals. `corner` is its place in the box of the source that the totals are for. */
export function foldPart(context: FoldContext, view: StridedView, totals: Totals, corner: readonly number[]): void {
  const { strides } = totals.planes[0];
  const count = elementCount(view.lengths);
  if (count > MOST_REPEATED && view.strides.includes(0)) {
    const lengths = view.lengths.map((length, i) => (view.strides[i] || strides[i] ? length : 1));
    view = view.withGeometry({ at: view.at, lengths, strides: view.strides });
  }
  const times = count / elementCount(view.lengths);
  if (findsPlace(context.tally.kind)) return foldPlaces(context, view, totals, corner);
  if (!isAdded(context.tally.kind) || times === 1) return foldView(context, view, totals, corner);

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
  const { scratch, tally } = context;
  const { filter } = context.reduction;
  const element = DTYPES[readType(view.element)];
  const isSplit = isAdded(tally.kind) && element.bytes === 8 && element.kind !== "float";
  const isReadable = element === view.element && isAlignedLittle(view) && !isSplit && !filter?.others.length;
  const planes = totals.planes.map((plane) => boxOf(plane, corner, view.lengths));
  if (isReadable && !tally.hasDigits) return runFold(context, tally.kind, view, planes[0], filter);

  scratch.borrow(isReadable ? 0 : WINDOW * element.bytes, (backing, at) =>
    forEachBox(view.lengths, view.strides, isReadable ? MOST_UNCARRIED : WINDOW, (place, lengths) => {
      const box = boxOf(view, place, lengths);
      const window = isReadable ? box : denseAs(view.strides, lengths, element, backing, at);
      const plane = (index: number): StridedView => boxOf(planes[index], place, lengths);
      if (isSplit && tally.kind !== SUM) countLongs(context, box, plane(planes.length - 1), backing, at);
      if (isSplit && tally.kind === COUNT) return;
      if (!isReadable) loadWindow(context, box, window);
      totals.makeRoom(elementCount(lengths));
      if (!isSplit) return runFold(context, tally.kind, window, plane(0), filter);
      if (filter) zeroMatches(backing.elements("int32"), at / 4, elementCount(lengths), filter.ignored as bigint);
      halvesOf(window).forEach((half, i) => runFold(context, SUM, half, plane(i), undefined));
    }),
  );
}

/** The kernels cannot count 64-bit integers. So they count floats, from `at` on, that are NaN where those are ignored. */
function countLongs(context: FoldContext, box: StridedView, counts: StridedView, scratch: Backing, at: number): void {
  const { executor, caller, reduction } = context;
  const floats = denseAs(box.strides, box.lengths, DTYPES.float64, scratch, at);
  convertView(executor, caller, box, floats, { ignore: reduction.ignore });
  runFold(context, COUNT, floats, counts, { ignored: NaN, skipsNaN: true, others: [] });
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
  kind: number,
  view: StridedView,
  totals: StridedView,
  filter: Filter | undefined,
): void {
  const settings = { kind, filters: filter !== undefined, apart: (tally.planes.length - 1) * APART };
  executor.run(stridedTask(foldNest, settings, view.lengths, [view, totals], { argument: filter }));
}

function foldNest(axes: Axis[], [{ element }]: readonly ElementType[], settings: Omit<Folding, "dtype">): Nest {
  return reduceNest(axes, { ...settings, dtype: element.name as NativeDType });
}
