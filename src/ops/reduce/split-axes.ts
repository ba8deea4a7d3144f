// The option `block`. Each axis becomes two, which block and where in it, and the second of each pair is reduced. So blocks are
// an ordinary reduction, once the short last blocks are set apart as reductions of their own.
import { type AnyMosaic, type AnyShaped, type Part, partsOf } from "../../describe/shaped.js";
import { StridedView } from "../../describe/view.js";
import type { Reduction } from "./options.js";
import type { Work } from "./results.js";

/** A source as a reduction reads it: a view, or parts. `box` is only asked for boxes that span the reduced axes. */
export type Terms =
  | StridedView
  | (Pick<AnyShaped, "element" | "lengths" | "byteLength"> & {
      readonly parts: readonly Part[];
      box(corner: readonly number[], lengths: readonly number[]): { readonly parts: readonly Part[] };
    });

export function partsOfTerms(source: Terms): readonly Part[] {
  return source instanceof StridedView ? partsOf(source) : source.parts;
}

/** On one axis, `count` blocks of which each has `length` indices in the stretch. The first index is `start`. */
interface Stretch {
  readonly start: number;
  readonly count: number;
  readonly length: number;
}

/** Cuts the indices [start, end) of an axis into the rest of a block, whole blocks, and the start of a block. */
function stretchesOf(start: number, end: number, block: number): Stretch[] {
  const stretches: Stretch[] = [];
  while (start < end) {
    const length = Math.min(block - (start % block), end - start);
    const count = length === block ? Math.floor((end - start) / block) : 1;
    stretches.push({ start, count, length });
    start += count * length;
  }
  return stretches;
}

/** Every choice of one stretch on each axis of a box. */
function* boxesOf(
  corner: readonly number[],
  lengths: readonly number[],
  block: readonly number[],
  axis = 0,
): Generator<Stretch[]> {
  if (axis === lengths.length) yield [];
  else
    for (const stretch of stretchesOf(corner[axis], corner[axis] + lengths[axis], block[axis]))
      for (const rest of boxesOf(corner, lengths, block, axis + 1)) yield [stretch, ...rest];
}

/** A box of a view with two axes for each of its own. `corner` is where the view lies among the stretches' indices. */
function split(view: StridedView, corner: readonly number[], box: readonly Stretch[]): StridedView {
  return view.withGeometry({
    at: box.reduce((at, { start }, axis) => at + (start - corner[axis]) * view.strides[axis], view.at),
    lengths: box.flatMap(({ count, length }) => [count, length]),
    strides: box.flatMap(({ length }, axis) => [length * view.strides[axis], view.strides[axis]]),
  });
}

/** The parts of a mosaic that starts at a block's corner, with two axes for each of its own. */
function splitParts({ parts }: AnyMosaic, block: readonly number[]): Part[] {
  return parts.flatMap(({ corner, view, slot }) =>
    Array.from(boxesOf(corner, view.lengths, block), (box) => ({
      corner: box.flatMap(({ start }, axis) => [Math.floor(start / block[axis]), start % block[axis]]),
      view: split(view, corner, box),
      slot,
    })),
  );
}

/** A box of whole blocks of a mosaic. */
function splitMosaic(source: AnyMosaic, box: readonly Stretch[]): Terms {
  const block = box.map(({ length }) => length);
  const whole = source.box(
    box.map(({ start }) => start),
    box.map(({ count, length }) => count * length),
  );
  const joined = (pairs: readonly number[]): number[] => block.map((length, axis) => pairs[2 * axis] * length);
  return {
    element: source.element,
    lengths: box.flatMap(({ count, length }) => [count, length]),
    byteLength: whole.byteLength,
    get parts() {
      return splitParts(whole, block);
    },
    box: (corner, lengths) => ({ parts: splitParts(whole.box(joined(corner), joined(lengths)), block) }),
  };
}

/** The reductions that together reduce each block of the source. Each result has one element for each block. */
export function* blockWorks(
  caller: string,
  source: AnyShaped,
  block: readonly number[],
  reduction: Reduction,
  results: readonly StridedView[],
): Generator<Work> {
  if (source.byteLength === 0) return;
  const origin = block.map(() => 0);
  for (const box of boxesOf(origin, source.lengths, block)) {
    const terms = source instanceof StridedView ? split(source, origin, box) : splitMosaic(source, box);
    yield blockWork(caller, terms, box, block, reduction, results);
  }
}

/**
 * As `blockWorks`, for a view that lies from `corner` on in a larger source. A work may have only some elements of its
 * blocks, of which the first has the index `firstBlock` in the results.
 */
export function* blockWorksAt(
  caller: string,
  view: StridedView,
  corner: readonly number[],
  block: readonly number[],
  reduction: Reduction,
  results: readonly StridedView[],
): Generator<{ work: Work; firstBlock: number[] }> {
  for (const box of boxesOf(corner, view.lengths, block))
    yield {
      work: blockWork(caller, split(view, corner, box), box, block, reduction, results),
      firstBlock: box.map(({ start }, axis) => Math.floor(start / block[axis])),
    };
}

/** `source` has the elements of `box`, with two axes for each of its own. */
function blockWork(
  caller: string,
  source: Terms,
  box: readonly Stretch[],
  block: readonly number[],
  reduction: Reduction,
  results: readonly StridedView[],
): Work {
  const origin = block.map(() => 0);
  const totals = box.map(({ start, count }, axis) => ({ start: Math.floor(start / block[axis]), count, length: 1 }));
  return {
    caller,
    source,
    reduction: { ...reduction, reduced: block.flatMap(() => [false, true]) },
    results: results.map((result) => split(result, origin, totals)),
  };
}
