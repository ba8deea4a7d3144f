import type { ArrayOf, DType } from "../../core/dtypes.js";
import type { Integers, Order, PlainArray } from "../../core/types.js";
import type { Range } from "../../describe/selections.js";
import type { View } from "../../describe/view-type.js";
import type { Shaped } from "../../mosaic/mosaic-type.js";

/** Compressed rows, compressed columns, or coordinates. */
export type SparseFormat = "csr" | "csc" | "coo";
/** The dtype of a sparse matrix's indices or pointers. */
export type IndexType = "int32" | "int64";
type Structure<F, I, P> = F extends "coo" ? { format: F; row: I; col: I } : { format: F; indptr: P; indices: I };

/** A sparse matrix as plain data, with SciPy's field names. */
export type SparseMatrix<
  D extends DType = DType,
  F extends SparseFormat = SparseFormat,
  I extends IndexType = "int32",
  P extends IndexType = I,
  B extends ArrayBufferLike = ArrayBuffer,
> = { shape: readonly [number, number]; dtype: D; indexBase: 0 | 1; data: ArrayOf<D, B> } & Structure<
  F,
  ArrayOf<I, B>,
  ArrayOf<P, B>
>;

/** A sparse matrix from anywhere. Indices may be unsorted or repeated. Other fields are ignored. */
export type SparseInput<A extends ArrayBufferView, D extends DType> = {
  shape: Integers;
  data: A;
  dtype?: D;
  indexBase?: 0 | 1;
} & Structure<SparseFormat, Integers, Integers>;

/** Defaults: "csr", base 0, "int32" (LIMIT if too small), and `indptrType` as `indexType`. */
export interface SparseOptions<F, I, P> {
  format?: F;
  indexBase?: 0 | 1;
  indexType?: I;
  indptrType?: P;
  /** For a dense source: an element is kept unless |x| <= tolerance. */
  tolerance?: number;
  /** For a dense source, per column for "csc" and else per row. They save a pass; wrong ones are INVALID_ARGUMENT. */
  counts?: Integers | Shaped;
  /** For a sparse source: the rows to keep, in the result's order. A list counts from 0 and may repeat, and a mask has a bool for each row. */
  rows?: Range | Integers | readonly boolean[] | Shaped;
  /** As `rows`. */
  columns?: Range | Integers | readonly boolean[] | Shaped;
  /**
   * Typed arrays of the result's types, one for each array of the format; the result is their start. All of them is
   * working space, also after an error. SIZE_MISMATCH says how many entries are needed.
   */
  into?: {
    data: ArrayBufferView;
    indptr?: ArrayBufferView;
    indices?: ArrayBufferView;
    row?: ArrayBufferView;
    col?: ArrayBufferView;
  };
}

export interface CountOptions {
  per?: "row" | "column";
  tolerance?: number;
}

export interface Counts {
  total: number;
  counts: Int32Array<ArrayBuffer>;
}

export interface DenseOptions<D extends DType> {
  rows?: Range | Integers | readonly boolean[] | Shaped;
  columns?: Range | Integers | readonly boolean[] | Shaped;
  /** Of a fresh result, or of a bare array as `into`. */
  order?: Order;
  into?: View<D> | PlainArray;
}

export const FORMATS: readonly SparseFormat[] = ["csr", "csc", "coo"];
