import { checkInteger, checkOptions } from "../core/checks.js";
import { fail } from "../core/errors.js";
import { SCRATCH_BYTES } from "../plan/scratch.js";
import { checkCapacity } from "../run/arena.js";
import { FixedHeap, unsharedHeap } from "../run/heaps.js";
import { PAGE_BYTES, fixedMemory, instantiate, kernelModule } from "../run/wasm.js";
import { Workspace } from "../run/workspace.js";
import { Crew } from "./crew.js";
import type { Pool } from "./pool-type.js";
import { ThreadPool } from "./pool.js";
import { coreCount } from "./threads.js";

/** A few threads use up a machine's memory bandwidth. */
const MOST_DEFAULT_THREADS = 8;
const MOST_THREADS = 256;
/** The top page stays free, so that no end pointer wraps. */
const MOST_MEMORY_BYTES = 2 ** 32 - PAGE_BYTES;

/**
 * Starts a pool of `threads` threads, the calling one included (default: one for each core, up to 8; LIMIT over 256),
 * with an arena of `capacity` bytes as for `new Arena`. `pool.threads` says how many it got: 1 where there is no
 * shared memory (a page that is not cross-origin isolated), no WebAssembly or no workers, and all still works.
 */
export async function createPool(options?: { threads?: number; capacity?: number }): Promise<Pool> {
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
  const module = threads > 1 && canShareMemory() ? kernelModule(true) : undefined;
  const memory = module && sharedMemory(start + capacity);
  const kernels = memory && instantiate(module, memory);
  if (!module || !memory || !kernels) return new ThreadPool(unsharedHeap(caller, capacity), new Crew([]));
  const crew = await Crew.start(threads - 1, module, memory);
  // The arena keeps to this buffer. V8 gives every shared memory a new one when any of them grows.
  const workspace = new Workspace({ buffer: memory.buffer }, kernels, 0);
  return new ThreadPool(new FixedHeap(workspace, start, capacity), crew);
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
