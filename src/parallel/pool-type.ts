/// <reference lib="esnext.disposable" preserve="true" />
import type { Bytes } from "../core/types.js";
import type { RegionLike } from "../describe/region.js";
import type { PackOptions } from "../ops/pack.js";
import type { Arena } from "../run/arena.js";

/**
 * The functions of "restride", with the same results, as promises. Calls run in the order made, and check and read
 * their arrays when their turn comes. Large work on arrays from `arena` is split over the threads; small work, other
 * arrays and fresh results use the calling thread. An error rejects its own call only. If a worker dies, pending calls
 * reject and their targets are unspecified; later calls use the threads that are left.
 */
export interface Pool extends AsyncDisposable {
  /** The memory that all threads reach. It outlives `close`. */
  readonly arena: Arena<ArrayBufferLike>;
  /** The calling thread counts as one. */
  readonly threads: number;
  /** As `copy`. */
  copy(source: RegionLike, target: RegionLike): Promise<void>;
  /** As `pack`. It is split only with `into`. */
  pack(source: RegionLike, options?: PackOptions): Promise<Uint8Array<ArrayBuffer>>;
  pack(source: RegionLike, options: PackOptions & { into?: Bytes }): Promise<Uint8Array>;
  /** As `unpack`. */
  unpack(packed: Bytes, target: RegionLike, options?: PackOptions): Promise<void>;
  /** Finishes the calls already made and stops the workers; later calls reject with INVALID_ARGUMENT. */
  close(): Promise<void>;
}
