import { checkInteger, checkOptions } from "../core/checks.js";
import { fail } from "../core/errors.js";
import { checkCapacity } from "../memory/arena.js";
import { FixedHeap, unsharedHeap } from "../memory/heaps.js";
import { SCRATCH_BYTES } from "../memory/scratch.js";
import { PAGE_BYTES, compiled, fixedMemory, sharedModules } from "../memory/wasm.js";
import { Workspace } from "../memory/workspace.js";
import { type Splitting, USUAL_SPLITTING } from "./executor.js";
import { BINARIES } from "./jobs.js";
import type { Pool } from "./pool-type.js";
import { ThreadPool } from "./pool.js";
import { coreCount } from "./threads.js";
import { Workers } from "./workers.js";

/**
 * A few threads use up a machine's memory bandwidth. Higher costs a worker and a scratch each, for little; lower leaves
 * bandwidth unused. No benchmark varies it: time a large `pool.copy` with several values of `threads`.
 */
const MOST_DEFAULT_THREADS = 8;
const MOST_THREADS = 256;
/** The top page stays free, so that no end pointer wraps. */
const MOST_MEMORY_BYTES = 2 ** 32 - PAGE_BYTES;

/**
 * Starts a pool of `threads` threads, the calling one included (default: one for each core, up to 8; LIMIT over 256),
 * with an arena of `capacity` bytes as for `new Arena`. `pool.threads` says how many it got: 1 where there is no
 * shared memory (a page that is not cross-origin isolated), no WebAssembly or no workers, and all still works.
 *
 * @example
 * const pool = await createPool({ threads: 2 });
 * const data = pool.arena.alloc("float32", 1000);
 * await pool.fill(data, 2);
 * console.log((await pool.reduce(data, { op: "add" })).get()); // 2000
 * await pool.close();
 */
export function createPool(options?: { threads?: number; capacity?: number }): Promise<Pool> {
  return startPool(options, USUAL_SPLITTING);
}

export async function startPool(options: unknown, splitting: Splitting): Promise<Pool> {
  const caller = "createPool";
  const { threads: givenThreads, capacity: givenCapacity } = checkOptions(caller, options, ["threads", "capacity"]);
  const wanted =
    givenThreads === undefined
      ? Math.min(coreCount(), MOST_DEFAULT_THREADS)
      : checkInteger(caller, "threads", givenThreads, 1);
  if (wanted > MOST_THREADS) fail("LIMIT", caller, `\`threads\` may be at most ${MOST_THREADS}, got ${wanted}`);
  const capacity = checkCapacity(caller, givenCapacity);

  // Each thread has a scratch block below the heap.
  const threads = Math.min(wanted, Math.floor((MOST_MEMORY_BYTES - capacity) / SCRATCH_BYTES));
  const start = threads * SCRATCH_BYTES;
  const canSplit = threads > 1 && canShareMemory() && BINARIES.every((binary) => compiled(binary, true));
  const memory = canSplit ? sharedMemory(start + capacity) : undefined;
  if (!memory) return new ThreadPool(unsharedHeap(caller, capacity), new Workers([]), splitting);
  const workers = await Workers.start(threads - 1, sharedModules, memory);
  // The arena keeps to this buffer. V8 gives every shared memory a new one when any of them grows.
  const workspace = new Workspace({ buffer: memory.buffer }, memory);
  return new ThreadPool(new FixedHeap(workspace, start, capacity), workers, splitting);
}

function canShareMemory(): boolean {
  return typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
}

function sharedMemory(bytes: number): WebAssembly.Memory | undefined {
  try {
    return fixedMemory(bytes, true);
  } catch {
    return undefined;
  }
}
