// Views and mosaics as one kind of array. This reaches a mosaic's parts without importing its code.
import type { DType, DTypeInfo } from "../core/dtypes.js";
import type { Executor } from "../exec/executor.js";
import { type Move, copyApart, copyMove } from "../move/move.js";
import type { Operation, Transfer } from "../move/operation.js";
import type { Spare } from "../move/spare.js";
import { type AnyRegion, type Composite, RegionBase } from "./region.js";
import { type Shown, StridedView } from "./view.js";

/** A view that fills the box of its own lengths, from the indices `corner` on. A constant has strides of 0. */
export interface Part<D extends DType = DType> {
  readonly corner: readonly number[];
  readonly view: StridedView<D>;
  /** The number of the user's view that it lies in, counting the mosaic's views depth first; -1 for a constant. */
  readonly slot: number;
}

export interface AnyMosaic<D extends DType = DType> extends Composite {
  readonly dtype: D;
  readonly element: DTypeInfo;
  readonly lengths: readonly number[];
  /** None is empty, and between them they hold each element once. */
  readonly parts: readonly Part<D>[];
  /** An upper bound on the number of its parts, which is known without listing them. */
  readonly mostParts: number;
  readonly hook: MosaicHook;
  /** What the user holds, if this mosaic has been given out. */
  handle: object | undefined;
  shown: Shown | undefined;
  /** The elements in a box that lies inside it. */
  box(corner: readonly number[], lengths: readonly number[]): AnyMosaic<D>;
}

export type AnyShaped<D extends DType = DType> = StridedView<D> | AnyMosaic<D>;
export type ShapedMove = Move<AnyShaped, StridedView>;

/** The code that moves mosaics. Each brings it along, so that a program which makes none is bundled without it. */
export interface MosaicHook {
  /** Does the moves in one pass. All that any of them reads counts as read first. */
  moveAll(executor: Executor, caller: string, moves: readonly ShapedMove[]): void;
  /** The same for a transfer. Operations that are given one `spare` share its memory. */
  operation(moves: readonly ShapedMove[], spare: Spare): Operation;
  /** A transfer that takes lists of stand-ins. It calls `prepare` with the two sides over each new set of them. */
  transfer<R extends AnyRegion>(source: R, target: R, prepare: (source: R, target: R) => Transfer): Transfer;
}

export function isMosaic(value: unknown): value is AnyMosaic {
  return value instanceof RegionBase && (value as Partial<AnyMosaic>).hook !== undefined;
}

export function isShaped(value: unknown): value is AnyShaped & AnyRegion {
  return value instanceof StridedView || isMosaic(value);
}

/** Undefined if neither is a mosaic. */
export function hookOf(source: AnyRegion, target: AnyRegion): MosaicHook | undefined {
  return (source as Partial<AnyMosaic>).hook ?? (target as Partial<AnyMosaic>).hook;
}

/** A view is its own one part, unless it is empty. */
export function partsOf<D extends DType>(shaped: AnyShaped<D>): readonly Part<D>[] {
  if (!(shaped instanceof StridedView)) return shaped.parts;
  return shaped.lengths.includes(0) ? [] : [{ corner: shaped.lengths.map(() => 0), view: shaped, slot: 0 }];
}

/** The views of its parts, or the view itself. */
export function viewsOf(shaped: AnyShaped): readonly StridedView[] {
  return shaped instanceof StridedView ? [shaped] : shaped.parts.map(({ view }) => view);
}

/** The view of the part that spans the most memory, which is no constant unless all are. Work on all the parts follows its order. */
export function widestView(parts: readonly Part[]): StridedView | undefined {
  let widest: StridedView | undefined;
  for (const { view } of parts) if (!widest || view.byteSpan > widest.byteSpan) widest = view;
  return widest;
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

/** As `boxOf`, for a view or a mosaic. */
export function boxOfShaped(shaped: AnyShaped, corner: readonly number[], lengths: readonly number[]): AnyShaped {
  return shaped instanceof StridedView ? boxOf(shaped, corner, lengths) : shaped.box(corner, lengths);
}

/** Copies an array that is attached to a view of its shape and dtype in new memory. */
export function copyToFresh(executor: Executor, caller: string, array: AnyShaped, fresh: StridedView): void {
  if (array instanceof StridedView) copyApart(executor, array, fresh);
  else array.hook.moveAll(executor, caller, [copyMove<AnyShaped>(array, fresh)]);
}
