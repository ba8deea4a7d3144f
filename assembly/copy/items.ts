// Moves of one run. `swapping` is a constant where these are inlined; then the run's length is a multiple of the
// swapped word. Source and target never overlap, so a byte may be moved twice.
import { pinned } from "../lanes";

/** The engine's memmove is quicker than vectors from this many bytes. */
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

/** From one to two words. */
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

/** 64 bytes. */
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

/** At least 32 bytes. */
@inline
function moveVectors(source: usize, target: usize, bytes: usize, swapping: bool, mask: v128): void {
  let at: usize = 0;
  for (; at + 64 <= bytes; at += 64) moveLine(source + at, target + at, swapping, mask);
  if (bytes - at > 32) moveVectorPair(source + at, target + at, swapping, mask);
  if (bytes != at) moveVectorPair(source + bytes - 32, target + bytes - 32, swapping, mask);
}

/** At least one byte. */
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
