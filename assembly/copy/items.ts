// Moves of one contiguous run. `swapping` is a constant where these are inlined. When it is set, `mask` reverses each
// word, and the run is a whole number of words. Source and target never overlap, so a byte may be moved twice.
import { pinned } from "../lanes";

/**
 * From this many bytes on, a run goes to the engine's memmove, which is quicker per byte but slower to start. If this
 * is lower, short runs pay for that start; if higher, long runs stay on vectors. `npm run bench -- layouts` measures
 * it. src/kernels/copy/costs.ts has the same number.
 */
export const BULK_BYTES: usize = 1024;

/** The swizzle that reverses each word of `swap` bytes. */
@inline
export function swapMask(swap: u32): v128 {
  return pinned(v128.xor(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8>(swap - 1))));
}


@inline
function moveWord<W>(source: usize, target: usize, swapping: bool, mask: v128): void {
  if (!swapping) store<W>(target, load<W>(source));
  else if (sizeof<W>() == 16) v128.store(target, i8x16.swizzle(v128.load(source), mask));
  else if (sizeof<W>() == 8) v128.store64_lane(target, i8x16.swizzle(v128.load64_zero(source), mask), 0);
  else if (sizeof<W>() == 4) v128.store32_lane(target, i8x16.swizzle(v128.load32_zero(source), mask), 0);
  else {
    const word = <u32>load<u16>(source);
    store<u16>(target, (word << 8) | (word >> 8));
  }
}

/** Moves a run of one to two words of type W, as its first word and its last, which may overlap. */
@inline
function moveEnds<W>(source: usize, target: usize, bytes: usize, swapping: bool, mask: v128): void {
  const second = bytes - sizeof<W>();
  moveWord<W>(source, target, swapping, mask);
  if (!swapping || second) moveWord<W>(source + second, target + second, swapping, mask);
}


@inline
export function moveVectorPair(source: usize, target: usize, swapping: bool, mask: v128): void {
  const first = v128.load(source);
  const second = v128.load(source, 16);
  v128.store(target, swapping ? i8x16.swizzle(first, mask) : first);
  v128.store(target, swapping ? i8x16.swizzle(second, mask) : second, 16);
}

/** Moves 64 bytes, the size of a cache line. */
@inline
export function moveLine(source: usize, target: usize, swapping: bool, mask: v128): void {
  const a = v128.load(source);
  const b = v128.load(source, 16);
  const c = v128.load(source, 32);
  const d = v128.load(source, 48);
  v128.store(target, swapping ? i8x16.swizzle(a, mask) : a);
  v128.store(target, swapping ? i8x16.swizzle(b, mask) : b, 16);
  v128.store(target, swapping ? i8x16.swizzle(c, mask) : c, 32);
  v128.store(target, swapping ? i8x16.swizzle(d, mask) : d, 48);
}

/** `bytes` is at least 32. */
@inline
function moveVectors(source: usize, target: usize, bytes: usize, swapping: bool, mask: v128): void {
  let at: usize = 0;
  for (; at + 64 <= bytes; at += 64) moveLine(source + at, target + at, swapping, mask);
  if (bytes - at > 32) moveVectorPair(source + at, target + at, swapping, mask);
  if (bytes != at) moveVectorPair(source + bytes - 32, target + bytes - 32, swapping, mask);
}

/** Moves a run of any length from 1 byte up. */
@inline
export function moveRun(source: usize, target: usize, bytes: usize, swapping: bool, mask: v128): void {
  if (bytes >= 16) {
    if (bytes <= 32) moveEnds<v128>(source, target, bytes, swapping, mask);
    else if (swapping || bytes < BULK_BYTES) moveVectors(source, target, bytes, swapping, mask);
    else memory.copy(target, source, bytes);
  } else if (bytes >= 8) moveEnds<u64>(source, target, bytes, swapping, mask);
  else if (bytes >= 4) moveEnds<u32>(source, target, bytes, swapping, mask);
  else if (swapping || bytes >= 2) moveEnds<u16>(source, target, bytes, swapping, mask);
  else store<u8>(target, load<u8>(source));
}
