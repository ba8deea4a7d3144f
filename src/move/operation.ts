// What a prepared transfer is made of.
import type { Bytes } from "../core/types.js";
import type { Executor, Task } from "../exec/executor.js";
import type { Backing } from "../memory/backing.js";

/** The name under which a transfer's run reports errors. */
export const TRANSFER_RUN = "Transfer.run";

/** A `copy`, a `convert` or a `convertAll` that is checked and planned once, for loops. */
export interface Transfer {
  /**
   * Moves the data. A stand-in replaces, for this call, the `data` that a side was described over, and must have its byte
   * length (SIZE_MISMATCH). It is bare bytes, or an array of that side's dtype or of the class that it replaces
   * (TYPE_MISMATCH). A mosaic takes a list: one for each view that it was made from, depth first, also those sliced
   * away since. An iovec takes none. Path and overlap are decided again. It allocates no buffers, except one that it keeps
   * if more than 2 MiB overlap, or go between mosaics that are cut in different ways.
   */
  run(sourceData?: Bytes | readonly Bytes[], targetData?: Bytes | readonly Bytes[]): void;
  /** For people: the loops, the kernel, and why this path. Only `path` is stable. No data moves. */
  explain(): { path: "resident" | "staged" | "runs" | "js"; text: string };
}

/** A backing that is given stands in for its side's own. Only a side in one array is ever given one. */
export interface Operation {
  run(executor: Executor, source?: Backing, target?: Backing): void;
  /** Tasks that do all that `run()` would, in any order, if there are such. */
  tasks(): readonly Task[] | undefined;
  /** Where there are none: what `run()` does instead, and the task that does most of it. */
  detour(): { note: string; task: Task | undefined };
}
