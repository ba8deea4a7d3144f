import type { DType, KnownDTypeOf } from "../core/dtypes.js";
import type { Integers, PlainArray } from "../core/types.js";
import type { SliceAxis } from "../describe/selections.js";
import type { ArrayValue, View } from "../describe/view-type.js";

/**
 * Views and constants laid side by side, as one array. As a region, it is its elements in row-major order, and it
 * follows a view's rules in `copy` and `convert`. One made with a constant or by `pad` is INVALID_ARGUMENT as a target.
 *
 * The methods that return a mosaic move no data.
 */
export interface Mosaic<D extends DType = DType> extends ArrayValue<D> {
  /** As `View.slice`. Using the result visits only the parts that it meets. */
  slice(...axes: SliceAxis[]): Mosaic<D>;
  /** With the axes in a list. */
  transpose(axes: Integers): Mosaic<D>;
  /** As `View.transpose`. */
  transpose(...axes: number[]): Mosaic<D>;
  /** With the axes in a list. */
  flip(axes: Integers): Mosaic<D>;
  /** As `View.flip`. */
  flip(...axes: number[]): Mosaic<D>;
}

/** An array with a shape and a dtype. */
export type Shaped<D extends DType = DType> = View<D> | Mosaic<D>;

/** A view, a mosaic or a bare array. */
export type AnyArray<D extends DType = DType> = Shaped<D> | PlainArray;

/** The dtype of a view, a mosaic or a typed array. */
export type DTypeIn<A> = A extends { readonly dtype: infer D extends DType } ? D : KnownDTypeOf<A>;
