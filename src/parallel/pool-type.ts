/// <reference lib="esnext.disposable" preserve="true" />
import type { DType, DTypeOf } from "../core/dtypes.js";
import type { Bytes, PlainArray } from "../core/types.js";
import type { RegionLike } from "../describe/region.js";
import type { Scalar } from "../describe/scalars.js";
import type { View } from "../describe/view-type.js";
import type { Arena } from "../memory/arena.js";
import type { AnyArray, DTypeIn, Mosaic, Shaped } from "../mosaic/mosaic-type.js";
import type { BitOptions } from "../ops/bits/checks.js";
import type { MoveList } from "../ops/convert-all.js";
import type { ConvertOptions } from "../ops/convert/options.js";
import type { PackOptions } from "../ops/pack.js";
import type { HistogramOptions } from "../ops/distribution/histogram.js";
import type { QuantileOptions } from "../ops/distribution/quantile.js";
import type { ReduceOp, ReduceOptions, ReducedDType } from "../ops/reduce/options.js";
import type { GatherOptions, IndexInput, ScatterOptions } from "../ops/slices/gather.js";
import type { SliceOptions, WindowOptions } from "../ops/slices/windows.js";
import type {
  CountOptions,
  Counts,
  DenseOptions,
  IndexType,
  SparseFormat,
  SparseInput,
  SparseMatrix,
  SparseOptions,
} from "../ops/sparse/types.js";
import type { MixOptions } from "../ops/weighted/mix.js";
import type { ResizeOptions } from "../ops/weighted/resize.js";

/**
 * The functions of "restride", with the same results, as promises. Calls run in the order made. A call reads its
 * options and lists when it is made, and the data that it moves when its turn comes; so too a list that lies in the data
 * of an earlier call. Large work on arrays from `arena` is split over the threads; small work, other
 * arrays and fresh results use the calling thread. An error rejects its own call only. If a worker dies, pending calls
 * reject and their targets are unspecified; later calls use the threads that are left.
 */
export interface Pool extends AsyncDisposable {
  /** The memory that all threads reach. It outlives `close`. */
  readonly arena: Arena<ArrayBufferLike>;
  /** The calling thread counts as one. */
  readonly threads: number;
  /** As `copy`. */
  copy(source: RegionLike, target: RegionLike): Promise<void>;
  /** As `pack`. It is split only with `into`. */
  pack(source: RegionLike, options?: PackOptions): Promise<Uint8Array<ArrayBuffer>>;
  pack(source: RegionLike, options: PackOptions & { into?: Bytes }): Promise<Uint8Array>;
  /** As `unpack`. */
  unpack(packed: Bytes, target: RegionLike, options?: PackOptions): Promise<void>;
  /** As `convert`. It is split only with a target that is given. */
  convert<D extends DType>(source: Shaped | PlainArray, target: D, options?: ConvertOptions): Promise<View<D>>;
  convert(source: Shaped | PlainArray, target: Shaped | PlainArray, options?: ConvertOptions): Promise<void>;
  /** As `convertAll`. */
  convertAll(moves: MoveList): Promise<void>;
  /** As `fill`. */
  fill<D extends DType>(target: Shaped<D>, value: Scalar<NoInfer<D>>): Promise<void>;
  fill(target: PlainArray, value: number | bigint): Promise<void>;
  /** As `unpackBits`. */
  unpackBits(packed: Bytes, target: Shaped | PlainArray, options: BitOptions): Promise<void>;
  /** As `packBits`. It is split only with `into`. */
  packBits(source: Shaped | PlainArray, options: Omit<BitOptions, "table">): Promise<Uint8Array<ArrayBuffer>>;
  packBits(source: Shaped | PlainArray, options: Omit<BitOptions, "table"> & { into?: Bytes }): Promise<Uint8Array>;
  /** As `dynamicSlice`. It is split only with `into`. */
  dynamicSlice<D extends DType>(
    base: Shaped<D>,
    options: WindowOptions & { into?: View<NoInfer<D>> | PlainArray },
  ): Promise<View<D>>;
  dynamicSlice<A extends PlainArray>(
    base: A,
    options: WindowOptions & { into?: View<DTypeOf<A>> | PlainArray },
  ): Promise<View<DTypeOf<A>>>;
  dynamicSlice<D extends DType>(
    base: AnyArray<D>,
    options: WindowOptions & { into: Mosaic<NoInfer<D>> },
  ): Promise<Mosaic<D>>;
  /** As `dynamicUpdateSlice`. */
  dynamicUpdateSlice<D extends DType>(
    base: AnyArray<D>,
    update: AnyArray<NoInfer<D>>,
    options: SliceOptions,
  ): Promise<void>;
  /** As `gather`. It is split only with `into`. */
  gather<D extends DType>(
    base: Shaped<D>,
    indices: IndexInput,
    options?: GatherOptions & { into?: View<NoInfer<D>> | PlainArray },
  ): Promise<View<D>>;
  gather<A extends PlainArray>(
    base: A,
    indices: IndexInput,
    options?: GatherOptions & { into?: View<DTypeOf<A>> | PlainArray },
  ): Promise<View<DTypeOf<A>>>;
  gather<D extends DType>(
    base: AnyArray<D>,
    indices: IndexInput,
    options: GatherOptions & { into: Mosaic<NoInfer<D>> },
  ): Promise<Mosaic<D>>;
  /** As `scatter`. To keep the list's order, it is split only where no two threads can write one row. */
  scatter<D extends DType>(
    base: AnyArray<D>,
    indices: IndexInput,
    values: AnyArray<NoInfer<D>>,
    options?: ScatterOptions,
  ): Promise<void>;
  /** As `accumulate`. */
  accumulate(source: RegionLike, target: RegionLike, options: { op: "add" | "min" | "max" }): Promise<void>;
  /** As `histogram`. It is split where the bins are few beside the elements. */
  histogram(
    source: Shaped | PlainArray,
    options?: HistogramOptions,
  ): Promise<{ counts: Float64Array; edges: Float64Array }>;
  /** As `quantile`. Each of its passes is split, if the source is large. */
  quantile(source: Shaped | PlainArray, q: number, options?: QuantileOptions): Promise<number>;
  quantile(source: Shaped | PlainArray, q: ArrayLike<number>, options?: QuantileOptions): Promise<Float64Array>;
  /** As `minMax`. It is split where the result is small beside the source. */
  minMax<D extends DType>(source: Shaped<D>, options?: ReduceOptions): Promise<{ min: View<D>; max: View<D> }>;
  minMax<A extends Shaped | ArrayBufferView>(
    source: A,
    options?: ReduceOptions,
  ): Promise<{ min: View<DTypeIn<A>>; max: View<DTypeIn<A>> }>;
  /** As `reduce`. It is split where the result is small beside the source, and for a view also with `into`. */
  reduce<A extends Shaped | PlainArray, Op extends ReduceOp>(
    source: A,
    options: ReduceOptions & { op: Op; into?: undefined },
  ): Promise<View<ReducedDType<DTypeIn<A>, Op>>>;
  reduce<Into extends View | ArrayBufferView>(
    source: Shaped | PlainArray,
    options: ReduceOptions & { op: ReduceOp; into: Into },
  ): Promise<View<DTypeIn<Into>>>;
  reduce(
    source: Shaped | PlainArray,
    options: ReduceOptions & { op: ReduceOp; into?: View | ArrayBufferView },
  ): Promise<View>;
  /** As `resize`. It is split only with a target that is given. */
  resize(source: AnyArray, target: AnyArray, options?: ResizeOptions): Promise<void>;
  resize<D extends DType>(
    source: AnyArray,
    shape: readonly number[],
    options: ResizeOptions & { dtype: D },
  ): Promise<View<D>>;
  resize<D extends DType>(
    source: Shaped<D>,
    shape: readonly number[],
    options?: ResizeOptions & { dtype?: D },
  ): Promise<View<D>>;
  resize<A extends PlainArray>(source: A, shape: readonly number[], options?: ResizeOptions): Promise<View<DTypeIn<A>>>;
  /** As `mix`. It is split only with a target that is given. */
  mix(source: AnyArray, target: AnyArray, options: MixOptions): Promise<void>;
  mix<D extends DType>(source: AnyArray, target: D, options: MixOptions): Promise<View<D>>;
  /** As `countNonzeros`. */
  countNonzeros(dense: Shaped, options?: CountOptions): Promise<Counts>;
  /** As `toSparse`. It is split only from a dense source, and with `into`. */
  toSparse<
    A extends ArrayBufferView,
    D extends DType = DTypeOf<A>,
    F extends SparseFormat = "csr",
    I extends IndexType = "int32",
    P extends IndexType = I,
  >(
    source: Shaped<D> | SparseInput<A, D>,
    options?: SparseOptions<F, I, P>,
  ): Promise<SparseMatrix<D, F, I, P>>;
  /** As `toDense`. It is split only from "csr" and "csc", and with `into`. */
  toDense<A extends ArrayBufferView, D extends DType = DTypeOf<A>>(
    sparse: SparseInput<A, D>,
    options?: DenseOptions<NoInfer<D>>,
  ): Promise<View<D>>;
  /** Finishes the calls already made and stops the workers; later calls reject with INVALID_ARGUMENT. */
  close(): Promise<void>;
}
