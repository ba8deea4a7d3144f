// A JavaScript loop that reads one listed item in a turn waits for each one's cache miss. A short loop that only loads
// a byte of each cache line lets many misses overlap, and so goes ahead of it, a batch at a time.
import { CACHE_LINE } from "../../core/sizes.js";
import type { Offsets } from "../../form/form.js";
import type { Axis, Lookup } from "../../nest/axis.js";

// Looking ahead is an extra pass, which pays only where the items would miss the cache. Loosening a limit below spends
// that pass on items that gain nothing, and tightening it leaves more loops waiting for memory.
// `npm run bench -- slices` measures them.

/** A larger batch would be evicted before it is moved, and a smaller one takes more calls. */
const BATCH_BYTES = 32 * 1024;
/** In bytes. Items that all lie within a shorter range are probably cached. */
const LEAST_REACH = 4 * 1024 * 1024;
/** In bytes. The processor's own prefetcher follows longer items, and those that lie within a page of each other. */
const LONGEST_ITEM = 512;
const PAGE = 4096;
/** A shorter list does not repay setting up a batch. */
const FEWEST_ITEMS = 64;

/** How many items of `bytes` bytes make a batch, or 0 if it would not pay. */
export function batchLength(inner: Axis, entries: Offsets, bytes: number): number {
  if (inner.count < FEWEST_ITEMS) return 0;
  const { operand, least, most } = inner.lookup as Lookup;
  const stride = Math.abs(inner.strides[operand]);
  const middle = inner.count >> 1;
  const isScattered =
    (most - least) * stride >= LEAST_REACH && Math.abs(entries[middle] - entries[middle - 2]) * stride > PAGE;
  return isScattered && bytes <= LONGEST_ITEM ? Math.floor(BATCH_BYTES / Math.max(bytes, CACHE_LINE)) : 0;
}

/** `touch` stores what it read here, only so that the engine cannot optimise its loads away. */
const loaded = [0];

/** Item i lies `entries[i]` strides from `at` in `array`. All numbers are bytes. */
export function touch(array: ArrayBufferView, at: number, entries: Offsets, stride: number, length: number): void {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  let bits = 0;
  for (let i = 0; i < entries.length; i++) {
    const first = (at + Math.imul(entries[i], stride)) | 0;
    const last = (first + length - 1) | 0;
    for (let line = first; line < last; line = (line + CACHE_LINE) | 0) bits ^= bytes[line];
    bits ^= bytes[last];
  }
  loaded[0] = bits;
}
