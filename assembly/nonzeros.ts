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

/** Two vectors in one, whose lanes are zero only where `x & mask` is: narrowing saturates, and so keeps that. */
@inline
function twoMasked(at: usize, mask: v128): v128 {
  return i16x8.narrow_i32x4_s(v128.and(v128.load(at), mask), v128.and(v128.load(at, 16), mask));
}


@inline
function eightMasked<T>(at: usize, mask: v128): v128 {
  if (sizeof<T>() == 2) return v128.and(v128.load(at), mask);
  else if (sizeof<T>() == 4) return twoMasked(at, mask);
  else return i16x8.narrow_i32x4_s(twoMasked(at, mask), twoMasked(at + 32, mask));
}

/** Without a tolerance, one comparison serves sixteen elements. */
@inline
function sixteenZeros<T>(at: usize, group: usize, mask: v128, zero: v128): u64 {
  at += 16 * sizeof<T>() * group;
  const bytes =
    sizeof<T>() == 1
      ? v128.and(v128.load(at), mask)
      : i8x16.narrow_i16x8_s(eightMasked<T>(at, mask), eightMasked<T>(at + 8 * sizeof<T>(), mask));
  return (<u64>(<u32>i8x16.bitmask(i8x16.eq(bytes, zero)))) << (16 * group);
}

/** Bit i is set if element i of `count`, at most BLOCK, is kept. It reads those elements only. `slack` is `bias ^ limit`, and `exact` says that it is zero. */
@inline
export function keptSet<T>(at: usize, count: u32, mask: v128, bias: v128, limit: v128, slack: v128, exact: bool): u64 {
  if (sizeof<T>() <= 8)
    if (exact && count == BLOCK)
      return ~(
        sixteenZeros<T>(at, 0, mask, slack) |
        sixteenZeros<T>(at, 1, mask, slack) |
        sixteenZeros<T>(at, 2, mask, slack) |
        sixteenZeros<T>(at, 3, mask, slack)
      );
  let set: u64 = 0;
  if (count < 16) {
    for (let i: u32 = 0; i < count; i++) set |= (<u64>isKept<T>(at + i * sizeof<T>(), mask, bias, limit)) << i;
    return set;
  }
  // The last sixteen overlap those before.
  for (let i: u32 = 0, last = count - 16; ; i = min(i + 16, last)) {
    set |= (<u64>i8x16.bitmask(sixteenKept<T>(at + i * sizeof<T>(), mask, bias, limit))) << i;
    if (i == last) break;
  }
  return set;
}
