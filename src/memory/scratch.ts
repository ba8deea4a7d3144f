// Scratch is the memory that plain arrays are staged through. It is a stack: lists pass through its start, operations
// borrow what follows, and a plan runs in what is left.
import { CACHE_LINE } from "../core/sizes.js";
import { Backing } from "./backing.js";
import { MOST_LISTED, type Workspace } from "./workspace.js";

/**
 * The size of each thread's scratch. Higher costs memory; lower leaves no room for the largest tiles of a transpose.
 * Measure this and the next with `npm run bench:sweep`.
 */
export const SCRATCH_BYTES = 8000 * 1024;
/**
 * Borrowing always leaves this many bytes for plans, which is enough to stage a source. Higher lends less to
 * operations; lower sends their plans to the JavaScript loops.
 */
const PLAN_BYTES = 1216 * 1024;

const PAGE = 4096;

/**
 * The bytes that a block takes from the stack. Each is padded, since kernels may read a vector past its end. The
 * padding also starts large blocks at different places in a page, so that they do not fight for cache sets.
 */
export function stackBytes(bytes: number): number {
  if (bytes < PAGE) return (Math.ceil(bytes / CACHE_LINE) + 1) * CACHE_LINE;
  return Math.ceil(bytes / PAGE) * PAGE + 5 * CACHE_LINE;
}

export class Scratch {
  /** The first free byte. */
  top = stackBytes(4 * MOST_LISTED);
  readonly #workspace: Workspace;
  #backing: Backing | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** It is made anew when the memory has grown. */
  get backing(): Backing {
    const workspace = this.#workspace;
    if (!this.#backing?.bytes.length) this.#backing = new Backing(workspace.buffer, workspace.scratchAt, SCRATCH_BYTES);
    return this.#backing;
  }

  canLend(bytes: number): boolean {
    return this.top + stackBytes(bytes) <= SCRATCH_BYTES - PLAN_BYTES;
  }

  /** Lends `work` the bytes from `at` on, until it returns. They must fit, and it may not run the user's code. */
  borrow<T>(bytes: number, work: (backing: Backing, at: number) => T): T {
    const at = this.top;
    this.top += stackBytes(bytes);
    try {
      return work(this.backing, at);
    } finally {
      this.top = at;
    }
  }
}

const scratches = new WeakMap<Workspace, Scratch>();

export function scratchOf(workspace: Workspace): Scratch {
  let scratch = scratches.get(workspace);
  if (!scratch) scratches.set(workspace, (scratch = new Scratch(workspace)));
  return scratch;
}
