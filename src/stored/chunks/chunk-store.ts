// The chunks of one `chunkedView`, which all its slices share: it calls the user's `read` and `write`, and checks what they give.
import type { DType, DTypeInfo } from "../../core/dtypes.js";
import { fail, show, showCount } from "../../core/errors.js";
import { checkArray, shapedIn } from "../../describe/check-array.js";
import { boxOf, copyToFresh } from "../../describe/shaped.js";
import { handleOf } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { StridedView, freshView } from "../../describe/view.js";
import { CALLING_THREAD } from "../../exec/executor.js";
import { denseStrides, elementCount } from "../../form/strides.js";
import { copyApart } from "../../move/move.js";
import { ChunkCache } from "./cache.js";
import { type MaybePromise, andThen } from "../promises.js";
import type { Stopper } from "../stopper.js";
import { Turns } from "./turns.js";

/** What `chunkedView` was given, checked. */
export interface ChunkSource {
  readonly shape: readonly number[];
  /** What a chunk that is not there holds. It has the dtype and the shape of a whole chunk. */
  readonly missing: StridedView;
  readonly cacheBytes: number;
  readonly read: (index: number[], options: { signal: AbortSignal }) => unknown;
  readonly write: ((index: number[], chunk: View<DType>, options: { signal: AbortSignal }) => unknown) | undefined;
}

/** An index is a chunk's place in the grid. A view of a chunk has at least the elements that lie inside the array. */
export class ChunkStore {
  readonly element: DTypeInfo;
  readonly chunkShape: readonly number[];
  readonly chunkBytes: number;
  readonly isWritable: boolean;
  readonly #source: ChunkSource;
  readonly #cache: ChunkCache | undefined;
  readonly #turns = new Turns();
  /** A chunk's key is its row-major number in the grid. */
  readonly #keyStrides: readonly number[];

  constructor(source: ChunkSource) {
    const { shape, missing, cacheBytes, write } = source;
    this.element = missing.element;
    this.chunkShape = missing.lengths;
    this.chunkBytes = missing.byteLength;
    this.isWritable = write !== undefined;
    this.#source = source;
    this.#cache = cacheBytes > 0 ? new ChunkCache(cacheBytes) : undefined;
    const counts = shape.map((length, axis) => Math.ceil(length / this.chunkShape[axis]));
    this.#keyStrides = denseStrides(counts, 1, "C");
  }

  /** The view must not be written. */
  get(caller: string, index: readonly number[], stopper: Stopper): MaybePromise<StridedView> {
    const key = this.#keyOf(index);
    const cache = this.#cache;
    if (!cache) return this.#inTurn(caller, key, index, stopper);
    return cache.get(key) ?? cache.share(key, stopper, (own) => this.#inTurn(caller, key, index, own));
  }

  #inTurn(caller: string, key: number, index: readonly number[], stopper: Stopper): MaybePromise<StridedView> {
    return this.isWritable
      ? this.#turns.take(key, "read", stopper, () => this.#present(caller, key, index, stopper))
      : this.#present(caller, key, index, stopper);
  }

  /**
   * Writes the chunk as `change` leaves it, which sets `count` of its elements. Unless those are all that lie inside the
   * array, the chunk is read first.
   */
  async update(
    caller: string,
    index: readonly number[],
    count: number,
    stopper: Stopper,
    change: (chunk: StridedView) => void,
  ): Promise<void> {
    const key = this.#keyOf(index);
    const inside = this.#lengthsInside(index);
    const origin = inside.map(() => 0);
    await this.#turns.take(key, "write", stopper, async () => {
      const old = count < elementCount(inside) ? await this.#present(caller, key, index, stopper) : undefined;
      stopper.throwIfStopped();
      const chunk = freshView(caller, this.element.name, this.chunkShape);
      if (elementCount(inside) < elementCount(chunk.lengths)) copyApart(CALLING_THREAD, this.#source.missing, chunk);
      old?.checkAttached(caller, nameOf(index));
      if (old) copyApart(CALLING_THREAD, boxOf(old, origin, inside), boxOf(chunk, origin, inside));
      change(chunk);
      const kept = this.#cache?.copyOf(caller, boxOf(chunk, origin, inside));
      // If the write fails, the stored chunk may be the old one, the new one or neither.
      this.#cache?.set(key, undefined);
      await this.#source.write?.(index.slice(), handleOf(chunk), stopper.options);
      // A `write` that is aborted may give up without throwing.
      if (!stopper.isStopped) this.#cache?.set(key, kept);
    });
  }

  /** The chunk from the cache, or else from `read`. The caller has the chunk's turn. */
  #present(caller: string, key: number, index: readonly number[], stopper: Stopper): MaybePromise<StridedView> {
    const cache = this.#cache;
    const known = cache?.get(key);
    if (known) return known;
    stopper.throwIfStopped();
    return andThen(this.#source.read(index.slice(), stopper.options), (given) => {
      // A `read` that takes every failed request for a missing chunk gives undefined when it is aborted.
      stopper.throwIfStopped();
      const chunk = given === undefined ? this.#source.missing : this.#checkChunk(caller, index, given);
      const kept = given === undefined ? chunk : cache?.copyOf(caller, chunk);
      cache?.set(key, kept);
      return kept ?? chunk;
    });
  }

  /** Gives the elements that lie inside the array. */
  #checkChunk(caller: string, index: readonly number[], given: unknown): StridedView {
    const { element, chunkShape } = this;
    const name = nameOf(index);
    const inside = this.#lengthsInside(index);
    const shaped = shapedIn(given);
    if (!shaped && !ArrayBuffer.isView(given))
      fail(
        "TYPE_MISMATCH",
        caller,
        `\`${name}\` must give a view (see \`view\` and \`viewOf\`), a typed array or undefined, got ${show(given)}`,
      );
    const { byteLength } = given as ArrayBufferView;
    const lengths = byteLength === this.chunkBytes ? chunkShape : inside;
    const chunk = checkArray(caller, name, given, { like: this.#source.missing });
    if (shaped ? String(shaped.lengths) !== String(lengths) : byteLength !== elementCount(lengths) * element.bytes) {
      const cut = elementCount(inside) < elementCount(chunkShape) ? `, or ${show(inside)} at this edge` : "";
      const got = shaped ? show(shaped.lengths) : `${showCount(byteLength, element.bytes)} elements`;
      fail("SIZE_MISMATCH", caller, `\`${name}\` must give the shape ${show(chunkShape)}${cut}, got ${got}`);
    }
    chunk.checkAttached(caller, name);
    if (chunk instanceof StridedView) {
      const strides = shaped ? chunk.strides : denseStrides(lengths, element.bytes, "C");
      return chunk.withGeometry({ at: chunk.at, lengths: inside, strides });
    }
    const joined = freshView(caller, element.name, inside);
    const origin = inside.map(() => 0);
    copyToFresh(CALLING_THREAD, caller, chunk.box(origin, inside), joined);
    return joined;
  }

  #keyOf(index: readonly number[]): number {
    return index.reduce((key, place, axis) => key + place * this.#keyStrides[axis], 0);
  }

  #lengthsInside(index: readonly number[]): number[] {
    return this.chunkShape.map((length, axis) => Math.min(length, this.#source.shape[axis] - index[axis] * length));
  }
}

/** What errors call a chunk. */
export function nameOf(index: readonly number[]): string {
  return `read([${index.join(", ")}])`;
}
