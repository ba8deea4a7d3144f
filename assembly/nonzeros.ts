// Which elements a sparse matrix keeps. For every dtype and tolerance that is one test on integers of type T:
// (x & mask) + bias > limit. A complex128 has the type v128, and is kept if either half passes.

/** The elements that one 64-bit set describes. */
export const BLOCK: u32 = 64;


@inline
function passes<T>(words: v128, mask: v128, bias: v128, limit: v128): v128 {
  const masked = v128.and(words, mask);
  if (sizeof<T>() == 1) return i8x16.gt_s(i8x16.add(masked, bias), limit);
  else if (sizeof<T>() == 2) return i16x8.gt_s(i16x8.add(masked, bias), limit);
  else if (sizeof<T>() == 4) return i32x4.gt_s(i32x4.add(masked, bias), limit);
  else return i64x2.gt_s(i64x2.add(masked, bias), limit);
}

/** Four elements of 4 bytes or more, as 32-bit lanes of all ones or zeros. */
@inline
function fourKept<T>(at: usize, mask: v128, bias: v128, limit: v128): v128 {
  if (sizeof<T>() == 4) return passes<T>(v128.load(at), mask, bias, limit);
  else if (sizeof<T>() == 8)
    return i16x8.narrow_i32x4_s(
      passes<T>(v128.load(at), mask, bias, limit),
      passes<T>(v128.load(at, 16), mask, bias, limit),
    );
  else {
    const halves = i16x8.narrow_i32x4_s(
      fourKept<i64>(at, mask, bias, limit),
      fourKept<i64>(at + 32, mask, bias, limit),
    );
    return i32x4.ne(halves, i32x4.splat(0));
  }
}


@inline
function eightKept<T>(at: usize, mask: v128, bias: v128, limit: v128): v128 {
  if (sizeof<T>() == 2) return passes<T>(v128.load(at), mask, bias, limit);
  else
    return i16x8.narrow_i32x4_s(
      fourKept<T>(at, mask, bias, limit),
      fourKept<T>(at + 4 * sizeof<T>(), mask, bias, limit),
    );
}

/** A byte of all ones for each of sixteen elements that is kept. */
@inline
export function sixteenKept<T>(at: usize, mask: v128, bias: v128, limit: v128): v128 {
  if (sizeof<T>() == 1) return passes<T>(v128.load(at), mask, bias, limit);
  else
    return i8x16.narrow_i16x8_s(
      eightKept<T>(at, mask, bias, limit),
      eightKept<T>(at + 8 * sizeof<T>(), mask, bias, limit),
    );
}


@inline
export function isKept<T>(at: usize, mask: v128, bias: v128, limit: v128): bool {
  if (sizeof<T>() == 16) return v128.any_true(passes<T>(v128.load(at), mask, bias, limit));
  else return v128.any_true(passes<T>(v128.load_splat<T>(at), mask, bias, limit));
}


@inline
function sixteenBits<T>(at: usize, group: usize, mask: v128, bias: v128, limit: v128): u64 {
  const bits = <u32>i8x16.bitmask(sixteenKept<T>(at + 16 * sizeof<T>() * group, mask, bias, limit));
  return (<u64>bits) << (16 * group);
}

/** Bit i is set if element i of `count`, at most BLOCK, is kept. It reads those elements only. */
@inline
export function keptSet<T>(at: usize, count: u32, mask: v128, bias: v128, limit: v128): u64 {
  if (sizeof<T>() <= 4)
    if (count == BLOCK)
      return (
        sixteenBits<T>(at, 0, mask, bias, limit) |
        sixteenBits<T>(at, 1, mask, bias, limit) |
        sixteenBits<T>(at, 2, mask, bias, limit) |
        sixteenBits<T>(at, 3, mask, bias, limit)
      );
  let set: u64 = 0;
  if (count < 16) {
    for (let i: u32 = 0; i < count; i++) set |= (<u64>isKept<T>(at + i * sizeof<T>(), mask, bias, limit)) << i;
    return set;
  }
  // The last sixteen overlap those before.
  for (let i: u32 = 0, last = count - 16; ; i = min(i + 16, last)) {
    set |= sixteenBits<T>(at + i * sizeof<T>(), 0, mask, bias, limit) << i;
    if (i == last) break;
  }
  return set;
}
