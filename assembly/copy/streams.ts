// When a row outgrows the caches, reading it in order gets only about three quarters of memory's speed from some
// processors' prefetchers. So a long row can be cut into four streams, which are moved a little of each in turn.
// src/kernels/copy/js/rows.ts does the same.
import { moveLine } from "./items";

/**
 * Each stream is this many items shorter than a quarter of the row. With none, the streams of a row whose length is a
 * power of two would evict each other from the same cache sets. With more, a longer tail is left to move as one stream.
 * `npm run bench -- views` measures it.
 */
const STAGGER: u32 = 17;

/** The number of items in each stream, for a row of `count` items. `count` is at least 80. */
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
