// Moves of one item. `width`, `shape` and `swapping` are constants where these are inlined, so each loop
// is compiled without branches. Source and target never overlap, so a byte may be moved twice.
import { pinned } from "./lanes";

/** One word of `width` bytes. */
export const WORD = 0;
/** Two words, which overlap unless the item has exactly twice `width` bytes. */
export const TWO_WORDS = 1;
/** More than 32 bytes, as vectors. */
export const VECTORS = 2;
/** The engine's memmove, which is quicker than vectors from this many bytes. */
export const BULK = 3;
export const BULK_BYTES: usize = 1024;

/** The swizzle that reverses each word of `swap` bytes. */
@inline
export function swapMask(swap: u32): v128 {
  return pinned(v128.xor(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8>(swap - 1))));
}


@inline
function moveWord(source: usize, target: usize, width: u32, swapping: bool, mask: v128): void {
  if (width == 16) {
    const word = v128.load(source);
    v128.store(target, swapping ? i8x16.swizzle(word, mask) : word);
  } else if (width == 8) {
    if (swapping) v128.store64_lane(target, i8x16.swizzle(v128.load64_zero(source), mask), 0);
    else store<u64>(target, load<u64>(source));
  } else if (width == 4) {
    if (swapping) v128.store32_lane(target, i8x16.swizzle(v128.load32_zero(source), mask), 0);
    else store<u32>(target, load<u32>(source));
  } else if (width == 2) {
    const word = <u32>load<u16>(source);
    store<u16>(target, swapping ? (word << 8) | (word >> 8) : word);
  } else store<u8>(target, load<u8>(source));
}

/** When swapping, `bytes` and `width` are multiples of the swapped word. */
@inline
export function moveItem(
  source: usize,
  target: usize,
  bytes: usize,
  width: u32,
  shape: i32,
  swapping: bool,
  mask: v128,
): void {
  if (shape == BULK) {
    memory.copy(target, source, bytes);
  } else if (shape == VECTORS) {
    const last = bytes - 32;
    for (let at: usize = 0; at < last; at += 32) moveVectorPair(source + at, target + at, swapping, mask);
    moveVectorPair(source + last, target + last, swapping, mask);
  } else {
    moveWord(source, target, width, swapping, mask);
    if (shape == TWO_WORDS) moveWord(source + bytes - width, target + bytes - width, width, swapping, mask);
  }
}


@inline
function moveVectorPair(source: usize, target: usize, swapping: bool, mask: v128): void {
  const first = v128.load(source);
  const second = v128.load(source, 16);
  v128.store(target, swapping ? i8x16.swizzle(first, mask) : first);
  v128.store(target, swapping ? i8x16.swizzle(second, mask) : second, 16);
}
