// Views and mosaics as one kind of argument. This reaches a mosaic's parts without importing its code.
import type { DType, DTypeInfo } from "../core/dtypes.js";
import type { Executor, Task } from "../exec/executor.js";
import type { Backing } from "../memory/backing.js";
import { type AnyRegion, type Composite, RegionBase } from "./region.js";
import { StridedView, checkViewOrArray } from "./view.js";

/** A view that fills the box of its own lengths, from the indices `corner` on. A constant has strides of 0. */
export interface Part<D extends DType = DType> {
  readonly corner: readonly number[];
  readonly view: StridedView<D>;
  /** Which of the views that the mosaic was made from it lies in, counted depth first; -1 for a constant. */
  readonly slot: number;
}

export interface AnyMosaic<D extends DType = DType> extends Composite {
  readonly dtype: D;
  readonly element: DTypeInfo;
  readonly lengths: readonly number[];
  /** None is empty, and between them they hold each element once. */
  readonly parts: readonly Part<D>[];
  /** The elements in a box that lies inside it. */
  box(corner: readonly number[], lengths: readonly number[]): AnyMosaic<D>;
  /** Does checked moves in one pass, with all sources read first. A mosaic brings this code, so that others need not. */
  moveAll(executor: Executor, caller: string, moves: readonly Move<AnyShaped>[]): void;
}

export type AnyShaped<D extends DType = DType> = StridedView<D> | AnyMosaic<D>;

/** The sides and the factors have one shape. All else in the recipe holds for any box of them. */
export interface Sides<Side = StridedView> {
  readonly source: Side;
  readonly target: Side;
  readonly recipe: { readonly factors: readonly StridedView[] };
}

/** A copy or a conversion. */
export interface Move<Side = StridedView> extends Sides<Side> {
  /** Undefined for a copy. */
  readonly converter: Converter | undefined;
}

/** How to convert any box of a move, once it is between two views that are not empty. */
export interface Converter {
  /** The task has no list. */
  task(pair: Sides): Task;
  /** False if nothing overlaps the target, or if the source does and the task is right all the same. */
  needsCopy(pair: Sides): boolean;
}

/** The two have one shape and dtype. */
export function copyMove(source: AnyShaped, target: AnyShaped): Move<AnyShaped> {
  return { source, target, recipe: { factors: [] }, converter: undefined };
}

export function isMosaic(value: unknown): value is AnyMosaic {
  return value instanceof RegionBase && "parts" in value;
}

export function isShaped(value: unknown): value is AnyShaped & AnyRegion {
  return value instanceof StridedView || isMosaic(value);
}

/** A mosaic, or what `checkViewOrArray` takes. */
export function checkShaped(caller: string, name: string, value: unknown, lengths?: readonly number[]): AnyShaped {
  return isMosaic(value) ? value : checkViewOrArray(caller, name, value, lengths);
}

/** A view is its own one part, unless it is empty. */
export function partsOf<D extends DType>(shaped: AnyShaped<D>): readonly Part<D>[] {
  if (!(shaped instanceof StridedView)) return shaped.parts;
  return shaped.lengths.includes(0) ? [] : [{ corner: shaped.lengths.map(() => 0), view: shaped, slot: 0 }];
}

/** The elements of a view in a box that lies inside it. */
export function boxOf<D extends DType>(
  view: StridedView<D>,
  corner: readonly number[],
  lengths: readonly number[],
): StridedView<D> {
  const { strides } = view;
  let { at } = view;
  for (let axis = 0; axis < corner.length; axis++) at += corner[axis] * strides[axis];
  return view.withGeometry({ at, lengths, strides });
}

/** The same elements of a stand-in, if there is one. */
export function viewOver<D extends DType>(view: StridedView<D>, backing: Backing | undefined): StridedView<D> {
  const { element, bigEndian, readOnly, at, lengths, strides } = view;
  return backing ? new StridedView({ backing, element, bigEndian, readOnly }, at, lengths, strides) : view;
}

/** Cuts two arrays of one shape into boxes in which each is one view. The two parts have the same corner. */
export function forEachPair<A extends DType, B extends DType>(
  a: AnyShaped<A>,
  b: AnyShaped<B>,
  visit: (a: Part<A>, b: Part<B>) => void,
): void {
  if (b instanceof StridedView)
    for (const part of partsOf(a))
      visit(part, { corner: part.corner, view: boxOf(b, part.corner, part.view.lengths), slot: 0 });
  else if (a instanceof StridedView) forEachPair(b, a, (second, first) => visit(first, second));
  else
    for (const outer of a.parts)
      for (const inner of b.box(outer.corner, outer.view.lengths).parts) {
        const corner = outer.corner.map((index, axis) => index + inner.corner[axis]);
        visit({ ...outer, corner, view: boxOf(outer.view, inner.corner, inner.view.lengths) }, { ...inner, corner });
      }
}
