// Past the caches, one stream of addresses leaves the processor's prefetcher a quarter short of what memory can give.
// So long rows are moved as four streams, a little of each in turn. src/run/js/rows.ts does the same.
import { moveLine } from "./items";

/** Streams gain nothing in a row that may lie in a staging window, or where whole cache lines lie between the items. */
const SHORTEST_ROW: u32 = 192 * 1024;
const LONGEST_STRIDE: u32 = 128;
/** Each stream leaves so many items of its quarter, and so keeps to other cache sets than the next. */
const STAGGER: u32 = 17;

/** How many of a row's `count` items each stream takes, or 0 for no streams. `stride` is the longer side's. */
@inline
export function streamLength(count: u32, stride: u32): u32 {
  return stride <= LONGEST_STRIDE && count * stride >= SHORTEST_ROW ? (count >> 2) - STAGGER : 0;
}

/** Four runs of at least 64 bytes, `p` apart in the source and `q` in the target. */
@inline
export function moveStreams(
  source: usize,
  target: usize,
  bytes: usize,
  p: isize,
  q: isize,
  swapping: bool,
  mask: v128,
): void {
  for (let at: usize = 0, last = bytes - 64; ; at = min(at + 64, last)) {
    let from = source + at;
    let to = target + at;
    moveLine(from, to, swapping, mask);
    moveLine((from += p), (to += q), swapping, mask);
    moveLine((from += p), (to += q), swapping, mask);
    moveLine(from + p, to + q, swapping, mask);
    if (at == last) break;
  }
}
