// The description of an array in chunks. Like a mosaic it has no strides, so its slices are index maps.
import { type Options, checkInteger, checkOptions, checkPerAxis, checkSafe } from "../../core/checks.js";
import { type DType, checkDType } from "../../core/dtypes.js";
import { invalid, show } from "../../core/errors.js";
import { Handle } from "../../core/handle.js";
import type { Integers } from "../../core/types.js";
import { constantView } from "../../describe/constant.js";
import type { Scalar } from "../../describe/scalars.js";
import type { SliceAxis } from "../../describe/selections.js";
import type { View } from "../../describe/view-type.js";
import { elementCount } from "../../form/strides.js";
import { type IndexMap, boxMap, composed, flipMap, pickMap, slicePicks, transposeMap } from "../../mosaic/index-map.js";
import type { Shaped } from "../../mosaic/mosaic-type.js";
import { type ChunkSource, ChunkStore } from "./chunk-store.js";

type Chunk<D extends DType> = Shaped<D> | ArrayBufferView | undefined;

/** How an array is cut into equal chunks, and how to get and put them. What `read` and `write` throw is passed on. */
export interface Chunks<D extends DType = DType> {
  dtype: D;
  shape: Integers;
  chunkShape: Integers;
  /** The value of a chunk that is not there. Zero by default. */
  fillValue?: Scalar<NoInfer<D>>;
  /**
   * The decoded chunk at this place in the grid, or undefined. One at the edge may have `chunkShape` or be cut to the
   * array. A bare array is row-major, and a `Uint8Array` is little-endian bytes. Anything else is SIZE_MISMATCH or
   * TYPE_MISMATCH. It is never written to, and must stay as it is until the operation ends.
   */
  read(index: number[], options: { signal?: AbortSignal }): Promise<Chunk<NoInfer<D>>> | Chunk<NoInfer<D>>;
  /** Gets a row-major chunk of `chunkShape`, which it may keep, with `fillValue` beyond the array. */
  write?(index: number[], chunk: View<NoInfer<D>>, options: { signal?: AbortSignal }): Promise<void> | void;
  /**
   * The bytes of decoded chunks to keep, the least recently used going first; 0 by default. With a cache, loads at one
   * time share a read.
   */
  cacheBytes?: number;
}

export declare const chunkedBrand: unique symbol;
/** An array in equal chunks. Its methods are those of a `View`, and read nothing. */
export interface ChunkedView<D extends DType = DType> {
  readonly [chunkedBrand]: true;
  /** The type of its elements. */
  readonly dtype: D;
  /** The length of each axis. */
  readonly shape: readonly number[];
  /** The bytes of its elements, decoded. */
  readonly byteLength: number;
  /** NumPy's basic indexing: null keeps an axis, and a number drops it. */
  slice(...axes: SliceAxis[]): ChunkedView<D>;
  /** With the axes in a list. */
  transpose(axes: Integers): ChunkedView<D>;
  /** Axis i of the result is `axes[i]`; with no axes, reverses them. */
  transpose(...axes: number[]): ChunkedView<D>;
  /** With the axes in a list. */
  flip(axes: Integers): ChunkedView<D>;
  /** Reverses the indices of the given axes, or with none of all. */
  flip(...axes: number[]): ChunkedView<D>;
}

/** Some elements of a chunked array. No axis of the map repeats. */
export interface ChunkedSelection {
  readonly chunks: ChunkStore;
  readonly map: IndexMap;
}

class ChunkedViewHandle<D extends DType> extends Handle<ChunkedSelection> implements ChunkedView<D> {
  declare readonly [chunkedBrand]: true;
  readonly #map = Handle.open(this).map;
  #shape: readonly number[] | undefined;

  get [Symbol.toStringTag](): string {
    return "ChunkedView";
  }

  get dtype(): D {
    return Handle.open(this).chunks.element.name as D;
  }

  get shape(): readonly number[] {
    return (this.#shape ??= Object.freeze([...this.#map.lengths]));
  }

  get byteLength(): number {
    return elementCount(this.#map.lengths) * Handle.open(this).chunks.element.bytes;
  }

  override toString(): string {
    return `ChunkedView ${this.dtype} ${show(this.#map.lengths)}`;
  }

  slice(...axes: SliceAxis[]): ChunkedView<D> {
    return this.#mapped(pickMap(slicePicks("ChunkedView.slice", this.#map.lengths, axes)));
  }

  transpose(...axes: number[] | [Integers]): ChunkedView<D> {
    return this.#mapped(transposeMap("ChunkedView.transpose", this.#map.lengths, axes));
  }

  flip(...axes: number[] | [Integers]): ChunkedView<D> {
    return this.#mapped(flipMap("ChunkedView.flip", this.#map.lengths, axes));
  }

  #mapped(map: IndexMap): ChunkedView<D> {
    return new ChunkedViewHandle({ chunks: Handle.open(this).chunks, map: composed(map, this.#map) });
  }
}

const CHUNKS_KEYS = ["dtype", "shape", "chunkShape", "fillValue", "read", "write", "cacheBytes"] as const;

/**
 * An array in equal chunks, as zarr, HDF5 and tiled TIFF store it, or with one file for each time step. `read` and `write`
 * do the decoding and encoding. It reads nothing, and its size may reach 2^53 - 1 bytes.
 *
 * @example
 * const read = ([i]) => Int16Array.of(2 * i, 2 * i + 1);
 * const series = chunkedView({ dtype: "int16", shape: [1e9], chunkShape: [2], read });
 * console.log((await load(series.slice("3:6"))).toTypedArray().join()); // 3,4,5
 */
export function chunkedView<D extends DType>(chunks: Chunks<D>): ChunkedView<D> {
  const source = checkChunks("chunkedView", chunks);
  return new ChunkedViewHandle({ chunks: new ChunkStore(source), map: boxMap(source.shape) });
}

function checkChunks(caller: string, chunks: unknown): ChunkSource {
  if (typeof chunks !== "object" || chunks === null)
    invalid(caller, "chunks", "an object with `dtype`, `shape`, `chunkShape` and `read`", chunks);
  // A misspelt `fillValue` would give wrong values, but an instance of a class has fields of its own.
  const given: Options<(typeof CHUNKS_KEYS)[number]> =
    Object.getPrototypeOf(chunks) === Object.prototype ? checkOptions(caller, chunks, CHUNKS_KEYS, "chunks") : chunks;
  const { read, write, cacheBytes = 0 } = given;
  const element = checkDType(caller, "dtype", given.dtype);
  const shape = checkPerAxis(caller, "shape", given.shape, 0);
  const chunkShape = checkPerAxis(caller, "chunkShape", given.chunkShape, 1, shape.length);
  checkSafe(caller, "the size", elementCount(shape) * element.bytes);
  checkSafe(caller, "a chunk's size", elementCount(chunkShape) * element.bytes);
  if (typeof read !== "function") invalid(caller, "read", "a function", read);
  if (write !== undefined && typeof write !== "function") invalid(caller, "write", "a function", write);
  return {
    shape,
    missing: constantView(caller, "fillValue", given.fillValue, element, chunkShape, true),
    cacheBytes: cacheBytes === Infinity ? cacheBytes : checkInteger(caller, "cacheBytes", cacheBytes, 0),
    read: (read as ChunkSource["read"]).bind(chunks),
    write: (write as ChunkSource["write"])?.bind(chunks),
  };
}

/** The selection that a user's argument is, if it is a chunked view. */
export function chunkedIn(value: unknown): ChunkedSelection | undefined {
  return value instanceof ChunkedViewHandle ? Handle.open(value as ChunkedViewHandle<DType>) : undefined;
}
