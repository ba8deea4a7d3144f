// Past the caches, one stream of addresses leaves some processors' prefetchers a quarter short of what memory can give.
// So a long row can be moved as four streams, a little of each in turn. src/kernels/copy/js/rows.ts does the same.
import { moveLine } from "./items";

/** Each stream leaves so many items of its quarter, and so keeps to other cache sets than the next. */
const STAGGER: u32 = 17;

/** How many of a row's `count` items, at least 80, each stream takes. */
@inline
export function streamLength(count: u32): u32 {
  return (count >> 2) - STAGGER;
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
