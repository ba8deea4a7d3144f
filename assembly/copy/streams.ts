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

/** Shuffles four runs that lie end to end. Each has `bytes` bytes, a multiple of 64. */
@inline
export function shuffleQuarters(source: usize, target: usize, bytes: usize, mask: v128): void {
  for (let at: usize = 0; at < bytes; at += 64) {
    let from = source + at;
    let to = target + at;
    moveLine(from, to, true, mask);
    moveLine((from += bytes), (to += bytes), true, mask);
    moveLine((from += bytes), (to += bytes), true, mask);
    moveLine(from + bytes, to + bytes, true, mask);
  }
}
