// Orders the reads and writes of each chunk. Reads run side by side, and a write runs alone, so that no save loses
// another's elements and no read sees half a file.
import { type MaybePromise, unlessAborted } from "../promises.js";
import type { Stopper } from "../stopper.js";

/** Neither promise rejects. */
interface Queue {
  /** Resolves when all the turns so far have ended. */
  readonly all: Promise<void>;
  /** The same, up to the last write. */
  readonly writes: Promise<void> | undefined;
}

export class Turns {
  /** Only the chunks that are in use have one. */
  readonly #queues = new Map<number, Queue>();

  /** Calls `work` once the earlier turns that it must wait for have ended. If it is stopped first, it never does. */
  take<T>(key: number, kind: "read" | "write", stopper: Stopper, work: () => MaybePromise<T>): MaybePromise<T> {
    const earlier = this.#queues.get(key)?.[kind === "write" ? "all" : "writes"];
    const result = earlier ? unlessAborted(earlier, stopper).then(work) : work();
    if (!(result instanceof Promise)) return result;
    const queue = this.#queues.get(key);
    const all: Promise<void> = Promise.allSettled([queue?.all, result]).then(() => {
      if (this.#queues.get(key)?.all === all) this.#queues.delete(key);
    });
    this.#queues.set(key, { all, writes: kind === "write" ? all : queue?.writes });
    return result;
  }
}
