// The interleaving shuffles, which every processor has as one instruction. Engines compile other constant
// shuffles poorly, so kernels use these, or a swizzle with a mask held in a register.

/** The low halves of `a` and `b`, interleaved in words of type W. */
@inline
export function zipLow<W>(a: v128, b: v128): v128 {
  if (sizeof<W>() == 1) return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  else if (sizeof<W>() == 2) return i16x8.shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
  else if (sizeof<W>() == 4) return i32x4.shuffle(a, b, 0, 4, 1, 5);
  else return i64x2.shuffle(a, b, 0, 2);
}


@inline
export function zipHigh<W>(a: v128, b: v128): v128 {
  if (sizeof<W>() == 1) return i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  else if (sizeof<W>() == 2) return i16x8.shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
  else if (sizeof<W>() == 4) return i32x4.shuffle(a, b, 2, 6, 3, 7);
  else return i64x2.shuffle(a, b, 1, 3);
}

/** A vector cannot cross from JavaScript, so a mask comes as four words. */
@inline
export function maskOf(a: i32, b: i32, c: i32, d: i32): v128 {
  return pinned(i32x4(a, b, c, d));
}

/**
 * V8 builds a vector where it is first used, even inside a loop. Testing a swizzle mask here makes it build the mask
 * once. The test never holds, since indices are below 128.
 */
@inline
export function pinned(mask: v128): v128 {
  if (i8x16.bitmask(mask)) unreachable();
  return mask;
}

/**
 * A vector of four copies of `word`. Newer V8 builds a constant vector anew at each use, which can double a loop's
 * time. `count` is any run-time number under 2^31: `count >> 31` is then 0, but V8 cannot know that, so it builds the
 * vector once.
 */
@inline
export function copiesOf(word: i32, count: usize): v128 {
  return i32x4.splat(word + <i32>(count >> 31));
}

/**
 * Whether `mask` equals `constant`. A kernel that knows so can swizzle by the constant, which on x86 is one instruction
 * in place of three. The comparison also makes V8 build the constant before the loop, as `pinned` does.
 */
@inline
export function isMask(mask: v128, constant: v128): bool {
  return !v128.any_true(v128.xor(mask, constant));
}
