// Adds one view to the totals of "argmin" or "argmax". The engine lays a window of it out in scratch, in a dtype that the
// kernel reads. The kernel finds each total's best there, and those are merged into the totals, so windows may come in any order.
import { DTYPES } from "../../core/dtypes.js";
import { CACHE_LINE } from "../../core/sizes.js";
import { boxOf } from "../../describe/shaped.js";
import { StridedView } from "../../describe/view.js";
import { denseStrides, elementCount } from "../../form/strides.js";
import { type Bests, LEAST_ROW, findBests } from "../../kernels/reduce/best.js";
import { ARGMIN } from "../../kernels/reduce/folding.js";
import { REDUCE_WASM } from "../../kernels/reduce/wasm.generated.js";
import { stackBytes } from "../../memory/scratch.js";
import { allowsSimd } from "../../nest/nest.js";
import { denseAs, forEachBox, memoryOrder } from "./boxes.js";
import { type FoldContext, loadWindow } from "./context.js";
import { placeOf } from "./options.js";
import { type Totals, comparedType, keptLengths, termCount } from "./totals.js";

/** The bytes of a window. It stays in the second-level cache for the kernel's two passes; a smaller one takes more calls. */
export const BEST_WINDOW_BYTES = 512 * 1024;
/** Groups that are shorter rows than this in the source are turned into columns, so that each lane has one. */
const LEAST_UNTURNED_ROW = 64;

/** `corner` is the view's place in the source. */
export function foldPlaces(context: FoldContext, view: StridedView, totals: Totals, corner: readonly number[]): void {
  const { executor, scratch, reduction, tally } = context;
  const { reduced, filter, placeStrides } = reduction;
  const dtype = comparedType(view.element);
  const element = DTYPES[dtype];
  const workspace =
    context.workspace.canRun(REDUCE_WASM) && allowsSimd(executor.forced) ? context.workspace : undefined;
  const isReducedInnermost = reduced[memoryOrder(view.lengths, view.strides)[0]];

  forEachBox(view.lengths, view.strides, BEST_WINDOW_BYTES / element.bytes, (place, lengths) => {
    const kept = keptLengths(lengths, reduction);
    const groups = elementCount(kept);
    const terms = termCount(lengths, reduction);
    const inRows = groups < LEAST_ROW ? terms >= LEAST_ROW : isReducedInnermost && terms >= LEAST_UNTURNED_ROW;
    // The rows of a column are an odd number of cache lines apart, so that they do not evict each other.
    const pitch = inRows
      ? terms
      : ((Math.ceil((groups * element.bytes) / CACHE_LINE) | 1) * CACHE_LINE) / element.bytes;
    const blockBytes = stackBytes((inRows ? groups : terms) * pitch * element.bytes);
    const apart = stackBytes(8 * groups + CACHE_LINE);
    // A window that has all the elements of the totals needs no merge, and its findings go straight to them.
    const isAll = terms === context.terms && groups === totals.count;

    scratch.borrow(blockBytes + tally.planes.length * apart, (backing, at) => {
      const bests = isAll
        ? { numbers: backing.float64, first: totals.first, apart: totals.apart }
        : { numbers: backing.float64, first: (at + blockBytes) / 8, apart: apart / 8 };
      const planes = tally.planes.map((_, i) =>
        denseAs(totals.planes[0].strides, kept, DTYPES.float64, backing, 8 * (bests.first + i * bests.apart)),
      );
      // The groups are in the order of the totals, and the terms of each in row-major order.
      const groupBytes = element.bytes * (inRows ? pitch : 1);
      const termStrides = denseStrides(
        lengths.map((length, axis) => (reduced[axis] ? length : 1)),
        element.bytes * (inRows ? 1 : pitch),
        "C",
      );
      const strides = planes[0].strides.map((stride, axis) =>
        reduced[axis] ? termStrides[axis] : (stride / 8) * groupBytes,
      );
      const start = at + (planes[0].at / 8 - bests.first) * groupBytes;
      const window = new StridedView({ backing, element, bigEndian: false, readOnly: false }, start, lengths, strides);
      loadWindow(context, boxOf(view, place, lengths), window);

      findBests(workspace, backing, { at, dtype, groups, terms, inRows, pitch }, tally.kind === ARGMIN, filter, bests);
      const own = corner.map((index, axis) => index + place[axis]);
      const first = placeOf(reduction, own);
      indicesToPlaces(bests, groups, first, placeAxes(lengths, placeStrides));
      if (!isAll) totals.merge(executor, planes, own);
    });
  });
}

/** The reduced axes of a box as [length, place stride], from the last one back, merged where the places go on evenly. */
function placeAxes(lengths: readonly number[], placeStrides: readonly number[]): [number, number][] {
  const axes: [number, number][] = [];
  for (let axis = lengths.length - 1; axis >= 0; axis--) {
    if (placeStrides[axis] === 0 || lengths[axis] === 1) continue;
    const last = axes.at(-1);
    if (last && last[0] * last[1] === placeStrides[axis]) last[0] *= lengths[axis];
    else axes.push([lengths[axis], placeStrides[axis]]);
  }
  return axes;
}

/** Turns what `findBests` wrote into places in the source. `firstPlace` is that of the box's corner. */
function indicesToPlaces(
  { numbers, first }: Bests,
  groups: number,
  firstPlace: number,
  axes: readonly [number, number][],
): void {
  const outermost = axes.length - 1;
  const outermostStride = axes[outermost]?.[1] ?? 0;
  if (firstPlace === 0 && outermost <= 0 && outermostStride <= 1) return;
  for (let i = first; i < first + groups; i++) {
    let index = numbers[i];
    if (index < 0) continue;
    let place = firstPlace;
    for (let k = 0; k < outermost; k++) {
      const rest = Math.floor(index / axes[k][0]);
      place += (index - rest * axes[k][0]) * axes[k][1];
      index = rest;
    }
    numbers[i] = place + index * outermostStride;
  }
}
