import { checkInteger } from "../core/checks.js";
import type { DType } from "../core/dtypes.js";
import { handleOf } from "../describe/view-handle.js";
import type { View } from "../describe/view-type.js";
import { freshView } from "../describe/view.js";
import { type Blocked, paceOf } from "./blockwise/blocked.js";
import { BLOCK_BYTES } from "./blockwise/flat.js";
import { type Grid, boxesOf, wholeBox } from "./blockwise/grid.js";
import { oneCall, runJobs } from "./blockwise/jobs.js";
import { unlessAborted } from "./promises.js";
import { type StoredOptions, checkSettings } from "./settings.js";
import { type Stored, checkBlocked } from "./sides.js";

type Block<D extends DType = DType> = { start: number[]; view: View<D> };

/**
 * Boxes that cover the source once, in the order that is quickest to read, each in a new row-major array. `start` is a
 * box's corner in the source. A box is one chunk's part, or else has at most `blockBytes` (8 MiB by default, and at least an
 * element's). Later boxes are read while the loop works on one, and leaving the loop stops the reads.
 *
 * @example
 * const matrix = storedView(blobStore(new Blob([Uint8Array.of(1, 2, 3, 4)])), { shape: [2, 2] });
 * for await (const { start, view } of blocks(matrix.slice(null, 1))) {
 *   console.log(start, view.toTypedArray().join()); // [ 0 ] 2,4
 * }
 */
export function blocks<D extends DType>(
  source: Stored<D>,
  options?: StoredOptions & { blockBytes?: number },
): AsyncIterable<{ start: number[]; view: View<D> }> {
  const { settings, own } = checkSettings("blocks", options, ["blockBytes"]);
  const blocked = checkBlocked(settings, "source", source);
  const { blockBytes = BLOCK_BYTES } = own;
  const grid = blocked.grid(
    blockBytes === Infinity
      ? blockBytes
      : checkInteger(settings.caller, "blockBytes", blockBytes, blocked.element.bytes),
  );
  return { [Symbol.asyncIterator]: () => eachBlock(blocked, grid) as AsyncGenerator<Block<D>> };
}

/** Each block's job ends with a call that offers it to the user's loop, and lasts until the loop takes it. */
async function* eachBlock(source: Blocked, grid: Grid): AsyncGenerator<Block> {
  const { caller, signal, progress } = source.settings;
  signal?.throwIfAborted();
  progress.start(() => source.byteCount(grid));
  let offered: { readonly block: Block; readonly take: () => void } | undefined;
  let wake: (() => void) | undefined;
  const offer = (block: Block): Promise<void> =>
    new Promise((take) => {
      offered = { block, take };
      wake?.();
    });

  const stop = new AbortController();
  const abort = (): void => stop.abort(signal?.reason);
  signal?.addEventListener("abort", abort);
  const pace = { ...paceOf(source, grid, true), signal: stop.signal };
  const reading = runJobs(boxesOf(grid, wholeBox(source.lengths)), pace, function* (box) {
    const view = freshView(caller, source.element.name, box.lengths);
    yield source.read(box, view);
    const block = { start: box.corner.slice(), view: handleOf(view) };
    yield oneCall((slot) => unlessAborted(offer(block), slot));
  });
  let hasEnded = false;
  const ended = Promise.allSettled([reading]).then(() => {
    hasEnded = true;
    wake?.();
  });

  try {
    for (;;) {
      if (!offered && !hasEnded) await new Promise<void>((resolve) => (wake = resolve));
      if (!offered || hasEnded || stop.signal.aborted) break;
      const { block, take } = offered;
      offered = undefined;
      take();
      yield block;
    }
    await reading;
  } finally {
    signal?.removeEventListener("abort", abort);
    stop.abort();
    await ended;
  }
}
