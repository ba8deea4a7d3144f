// Cuts a region into lists of arrays for one vectored system call each.
import { Backing } from "../memory/backing.js";
import type { RegionCursor } from "../ops/cursor.js";
import { HAS_VECTORED_CALLS, MOST_CALL_BYTES } from "./system-calls.js";

/** IOV_MAX on Linux, macOS and the BSDs. */
const MOST_ARRAYS = 1024;
/**
 * A run of at least this many bytes is handed to the system where it lies; shorter ones are copied to a buffer first.
 * Higher copies more; lower gives the system more arrays, or more calls where it has no vectored ones. No benchmark
 * covers this or the next: time `writeRegion`.
 */
const SHORTEST_DIRECT_RUN = HAS_VECTORED_CALLS ? 2048 : 256 * 1024;
/** The buffer for short runs. Higher costs memory and cache; lower takes more system calls. */
const BUFFER_BYTES = 2 ** 20;

export interface Batch {
  readonly arrays: Uint8Array[];
  readonly bytes: number;
  /** The arrays that stand in for short runs, and where each starts in the packed bytes. */
  readonly joined: readonly { offset: number; array: Uint8Array }[];
}

/** Long runs are the region's own memory. Short ones share a buffer, so a batch is good until the next. */
export function* batchesOf(caller: string, cursor: RegionCursor): Generator<Batch> {
  const size = cursor.remaining;
  let buffer: Uint8Array | undefined;
  for (let start = 0, offset = 0; start < size; start = offset) {
    const arrays: Uint8Array[] = [];
    const joined: Batch["joined"][number][] = [];
    cursor.seek(start);
    for (let used = 0; offset < size && arrays.length < MOST_ARRAYS && used < BUFFER_BYTES; offset = cursor.offset) {
      const maxBytes = cursor.stretch(SHORTEST_DIRECT_RUN, true, MOST_CALL_BYTES - (offset - start));
      if (maxBytes > 0) arrays.push(...cursor.views(caller, maxBytes, MOST_ARRAYS - arrays.length));
      else {
        const bytes = cursor.stretch(SHORTEST_DIRECT_RUN, false, BUFFER_BYTES - used);
        if (bytes === 0) break;
        buffer ??= new Uint8Array(Math.min(BUFFER_BYTES, size));
        const array = buffer.subarray(used, (used += bytes));
        arrays.push(array);
        joined.push({ offset, array });
        cursor.seek(offset + bytes);
      }
    }
    yield { arrays, bytes: offset - start, joined };
  }
}

/** Moves a batch's short runs into the buffer if `packing`, and else out of it. */
export function moveJoined(caller: string, cursor: RegionCursor, { joined }: Batch, packing: boolean): void {
  for (const { offset, array } of joined) {
    cursor.seek(offset);
    cursor.advance(caller, Backing.over(array), packing);
  }
}
