// Wasm has no prefetch instruction. Loads stand in for it: many wait for memory at once, where stores on Intel
// processors wait in turn. What they read is returned only so that no compiler drops them.

/** Loads a byte of each cache line of four runs, which start `pitch` bytes apart. */
@inline
export function fetchFour(at: usize, bytes: usize, pitch: isize): u32 {
  let bits: u32 = 0;
  for (let offset: usize = 0, last = bytes - 1; ; offset = min(offset + 64, last)) {
    let line = at + offset;
    bits ^= load<u8>(line) ^ load<u8>((line += pitch)) ^ load<u8>((line += pitch)) ^ load<u8>(line + pitch);
    if (offset == last) break;
  }
  return bits;
}
