// Keeps decoded chunks, and lets the loads that want a chunk at one time share its read.
import { type StridedView, freshView } from "../../describe/view.js";
import { CALLING_THREAD } from "../../exec/executor.js";
import { copyApart } from "../../move/move.js";
import { type MaybePromise, unlessAborted } from "../promises.js";
import { Stopper } from "../stopper.js";
import { RecentMap } from "./recent.js";

/** An entry takes about this many bytes beside its elements. */
const ENTRY_BYTES = 1024;
/** So many entries are allowed whatever their own bytes. Beyond them, those bytes stay under the cache's size too. */
const FEW_ENTRIES = 1024;

interface SharedRead {
  readonly chunk: Promise<StridedView>;
  readonly stopper: Stopper;
  waiting: number;
}

/** Chunks go by their keys. It never changes one, so a view that it gave stays good after it is dropped. */
export class ChunkCache {
  readonly #mostBytes: number;
  readonly #mostEntries: number;
  readonly #chunks = new RecentMap<StridedView>();
  readonly #reads = new Map<number, SharedRead>();
  #bytes = 0;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
    this.#mostEntries = Math.max(mostBytes / ENTRY_BYTES, FEW_ENTRIES);
  }

  get(key: number): StridedView | undefined {
    return this.#chunks.use(key);
  }

  /**
   * A copy of the chunk for `set`, or undefined if it is too large to keep. The array that it came in may be written again
   * by its owner, or be a small part of a large buffer.
   */
  copyOf(caller: string, chunk: StridedView): StridedView | undefined {
    if (chunk.byteLength > this.#mostBytes) return undefined;
    const copy = freshView(caller, chunk.dtype, chunk.lengths);
    copyApart(CALLING_THREAD, chunk, copy);
    return copy;
  }

  /** Without a chunk, it only drops the one that it has. */
  set(key: number, chunk: StridedView | undefined): void {
    this.#bytes -= this.#chunks.remove(key)?.backing.length ?? 0;
    if (!chunk) return;
    this.#chunks.add(key, chunk);
    this.#bytes += chunk.backing.length;
    while (this.#bytes > this.#mostBytes || this.#chunks.size > this.#mostEntries)
      this.set(this.#chunks.oldestKey, undefined);
  }

  /**
   * The result of the chunk's read that is running, or else of a new one. A read is aborted only when the last waiter
   * leaves it, and that one waits for its end.
   */
  share(key: number, waiter: Stopper, read: (own: Stopper) => MaybePromise<StridedView>): MaybePromise<StridedView> {
    const running = this.#reads.get(key);
    if (running) return this.#join(key, running, waiter);
    const stopper = new Stopper();
    const chunk = read(stopper);
    if (!(chunk instanceof Promise)) return chunk;
    const shared: SharedRead = { chunk: chunk.finally(() => this.#forget(key, shared)), stopper, waiting: 0 };
    this.#reads.set(key, shared);
    return this.#join(key, shared, waiter);
  }

  async #join(key: number, shared: SharedRead, waiter: Stopper): Promise<StridedView> {
    shared.waiting++;
    try {
      return await unlessAborted(shared.chunk, waiter);
    } catch (error) {
      if (--shared.waiting === 0) {
        this.#forget(key, shared);
        shared.stopper.stop(error);
        await Promise.allSettled([shared.chunk]);
      }
      throw error;
    }
  }

  #forget(key: number, shared: SharedRead): void {
    if (this.#reads.get(key) === shared) this.#reads.delete(key);
  }
}
