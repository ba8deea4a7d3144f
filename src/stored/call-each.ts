// Runs the calls of a store side by side, and stops them all at the first failure.
import { freshArray } from "../core/dtypes.js";
import { Backing } from "../memory/backing.js";
import { Stopper } from "./stopper.js";

/** The abort signal and the buffer of one running call. When it ends, a later call reuses the buffer. */
export class Slot extends Stopper {
  #buffer: Backing | undefined;

  /** Has at least `bytes` bytes. It grows by doubling, up to `most`. */
  buffer(caller: string, bytes: number, most: number): Backing {
    const length = this.#buffer?.length ?? 0;
    if (this.#buffer && length >= bytes) return this.#buffer;
    return (this.#buffer = Backing.over(freshArray(caller, "uint8", Math.max(bytes, Math.min(2 * length, most)))));
  }
}

/** Starts one read or write. It is over if it returns no promise. */
export type Call = (slot: Slot) => Promise<void> | undefined;

/** Gives the next call each time, and then undefined. */
export type Calls = () => Call | undefined;

/** In place of a call: there is no other until one of those that run has ended. */
export const WAIT = Symbol();

/**
 * Starts each call that `next` gives, with at most `concurrency` running.
 * After a failure or an abort it starts no more, aborts those that run, and rejects once they have all ended.
 */
export async function callEach(
  next: () => Call | typeof WAIT | undefined,
  concurrency: number,
  signal: AbortSignal | undefined,
): Promise<void> {
  signal?.throwIfAborted();
  const slots: Slot[] = [];
  const idle: Slot[] = [];
  let running = 0;
  let failure: { reason: unknown } | undefined;
  let wake: (() => void) | undefined;

  function stop(reason: unknown): void {
    failure ??= { reason };
    for (const slot of slots) slot.stop(failure.reason);
  }
  async function watch(pending: Promise<void>, slot: Slot): Promise<void> {
    running++;
    await pending.catch(stop);
    running--;
    // A listener that the call left on its signal may hold all that it read.
    slot.renewSignal();
    idle.push(slot);
    wake?.();
  }
  const abort = (): void => stop(signal?.reason);
  const oneEnds = (): Promise<void> => new Promise((resolve) => (wake = resolve));

  signal?.addEventListener("abort", abort);
  try {
    for (let call, slot: Slot | undefined; !failure && (call = next());) {
      if (call === WAIT || running >= concurrency) await oneEnds();
      if (call === WAIT || failure) continue;
      slot ??= idle.pop() ?? (slots[slots.length] = new Slot());
      const pending = call(slot);
      if (pending) {
        void watch(pending, slot);
        slot = undefined;
      }
    }
  } catch (error) {
    stop(error);
  }
  while (running > 0) await oneEnds();
  signal?.removeEventListener("abort", abort);
  if (failure) throw failure.reason;
}
