// Transposes by blocks of shuffles. The source has `rows` rows of `columns` words of type W, and the target `columns`
// rows of `rows` words. `p` is the source's pitch and `q` the target's, in bytes.
import { swapMask } from "./items";
import { pinned, zipHigh, zipLow } from "../lanes";


@inline
function put(to: usize, words: v128, swapping: bool, mask: v128): void {
  v128.store(to, swapping ? i8x16.swizzle(words, mask) : words);
}

/** Transposes four rows of four 32-bit words, and stores them `q` bytes apart. */
@inline
function put4x4(a: v128, b: v128, c: v128, d: v128, to: usize, q: isize, swapping: bool, mask: v128): void {
  const lowAB = zipLow<u32>(a, b);
  const lowCD = zipLow<u32>(c, d);
  const highAB = zipHigh<u32>(a, b);
  const highCD = zipHigh<u32>(c, d);
  put(to, zipLow<u64>(lowAB, lowCD), swapping, mask);
  put((to += q), zipHigh<u64>(lowAB, lowCD), swapping, mask);
  put((to += q), zipLow<u64>(highAB, highCD), swapping, mask);
  put(to + q, zipHigh<u64>(highAB, highCD), swapping, mask);
}

/** The first eight bytes of two rows, interleaved. */
@inline
function zipRows<W>(from: usize, p: isize): v128 {
  return zipLow<W>(v128.load64_zero(from), v128.load64_zero(from + p));
}

/** Eight 16-bit words: those of a row, or the pairs of bytes of two rows. */
@inline
function shorts<W>(from: usize, p: isize): v128 {
  return sizeof<W>() == 2 ? v128.load(from) : zipRows<u8>(from, p);
}

/**
 * Transposes one full block. For words of 1 or 2 bytes it writes one vector to each of 8 target rows, since 16 × 16
 * bytes would not fit the registers. For longer words it writes two vectors to each of 4, 2 or 1 rows.
 */
@inline
function block<W>(from: usize, p: isize, to: usize, q: isize, swapping: bool, mask: v128): void {
  if (sizeof<W>() <= 2) {
    const step = sizeof<W>() == 2 ? p : 2 * p;
    const a = shorts<W>(from, p);
    const b = shorts<W>((from += step), p);
    const c = shorts<W>((from += step), p);
    const d = shorts<W>((from += step), p);
    const e = shorts<W>((from += step), p);
    const f = shorts<W>((from += step), p);
    const g = shorts<W>((from += step), p);
    const h = shorts<W>(from + step, p);
    put4x4(zipLow<u16>(a, b), zipLow<u16>(c, d), zipLow<u16>(e, f), zipLow<u16>(g, h), to, q, swapping, mask);
    put4x4(
      zipHigh<u16>(a, b),
      zipHigh<u16>(c, d),
      zipHigh<u16>(e, f),
      zipHigh<u16>(g, h),
      to + 4 * q,
      q,
      swapping,
      mask,
    );
  } else {
    thinBlock<W>(from, p, to, q, swapping, mask);
    thinBlock<W>(from + (16 / sizeof<W>()) * p, p, to + 16, q, swapping, mask);
  }
}

/** Transposes the smallest block: 4 × 4 words of up to 4 bytes, 2 × 2 words of 8 bytes, or one word of 16. */
@inline
function thinBlock<W>(from: usize, p: isize, to: usize, q: isize, swapping: bool, mask: v128): void {
  if (sizeof<W>() == 16) put(to, v128.load(from), swapping, mask);
  else if (sizeof<W>() == 8) {
    const a = v128.load(from);
    const b = v128.load(from + p);
    put(to, zipLow<u64>(a, b), swapping, mask);
    put(to + q, zipHigh<u64>(a, b), swapping, mask);
  } else if (sizeof<W>() == 4)
    put4x4(v128.load(from), v128.load((from += p)), v128.load((from += p)), v128.load(from + p), to, q, swapping, mask);
  else if (sizeof<W>() == 2) {
    const ab = zipRows<u16>(from, p);
    const cd = zipRows<u16>(from + 2 * p, p);
    const low = swapping ? i8x16.swizzle(zipLow<u32>(ab, cd), mask) : zipLow<u32>(ab, cd);
    const high = swapping ? i8x16.swizzle(zipHigh<u32>(ab, cd), mask) : zipHigh<u32>(ab, cd);
    v128.store64_lane(to, low, 0);
    v128.store64_lane((to += q), low, 1);
    v128.store64_lane((to += q), high, 0);
    v128.store64_lane(to + q, high, 1);
  } else {
    const ab = zipLow<u8>(v128.load32_zero(from), v128.load32_zero((from += p)));
    const quarters = zipLow<u16>(ab, zipLow<u8>(v128.load32_zero((from += p)), v128.load32_zero(from + p)));
    v128.store32_lane(to, quarters, 0);
    v128.store32_lane((to += q), quarters, 1);
    v128.store32_lane((to += q), quarters, 2);
    v128.store32_lane(to + q, quarters, 3);
  }
}

/**
 * Transposes one matrix. `thin` and `swapping` are constants. Where blocks do not divide the matrix, the last block is
 * moved back to overlap the one before.
 */
@inline
function blocks<W>(
  source: usize,
  target: usize,
  rows: u32,
  columns: u32,
  p: isize,
  q: isize,
  thin: bool,
  swapping: bool,
  mask: v128,
): void {
  const lanes = 16 / <u32>sizeof<W>();
  const blockRows = thin ? min(lanes, 4) : sizeof<W>() <= 2 ? lanes : 2 * lanes;
  const blockColumns = min(lanes, thin ? 4 : 8);
  const lastColumn = columns - blockColumns;
  for (let column: u32 = 0; ; column = min(column + blockColumns, lastColumn)) {
    let from = source + column * sizeof<W>();
    let to = target + column * q;
    for (
      let left = <i32>(rows - blockRows);
      ;
      left -= blockRows, from += blockRows * p, to += blockRows * sizeof<W>()
    ) {
      if (left < 0) {
        if (left == -(<i32>blockRows)) break;
        from += left * p;
        to += left * sizeof<W>();
        left = 0;
      }
      if (thin) thinBlock<W>(from, p, to, q, swapping, mask);
      else block<W>(from, p, to, q, swapping, mask);
    }
    if (column == lastColumn) break;
  }
}

function matrices<W>(
  s: usize,
  t: usize,
  swap: u32,
  rows: u32,
  columns: u32,
  p: isize,
  q: isize,
  count: u32,
  ss: isize,
  ts: isize,
): void {
  const mask = swapMask(swap);
  const thin = sizeof<W>() <= 2 ? rows * sizeof<W>() < 16 || columns < 8 : rows * sizeof<W>() < 32;
  for (; count; count--, s += ss, t += ts)
    if (sizeof<W>() > 1 && swap > 1) {
      if (sizeof<W>() > 2 || thin) blocks<W>(s, t, rows, columns, p, q, true, true, mask);
      else blocks<W>(s, t, rows, columns, p, q, false, true, mask);
    } else if (thin) blocks<W>(s, t, rows, columns, p, q, true, false, mask);
    else blocks<W>(s, t, rows, columns, p, q, false, false, mask);
}

/** Four items of three bytes, each in a 32-bit lane. */
@inline
function loadTriples(from: usize, spread: v128): v128 {
  return i8x16.swizzle(v128.load32_lane(from, v128.load64_zero(from), 2, 8), spread);
}


@inline
function putTriples(to: usize, lanes: v128, close: v128): void {
  const triples = i8x16.swizzle(lanes, close);
  v128.store64_lane(to, triples, 0);
  v128.store32_lane(to, triples, 2, 8);
}

/**
 * Transposes a matrix of 3-byte items, such as RGB pixels, in squares of 4 × 4. As in `blocks`, the last may overlap.
 */
function triples(source: usize, target: usize, rows: u32, columns: u32, p: isize, q: isize): void {
  const spread = pinned(i8x16(0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11));
  const close = pinned(i8x16(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
  for (let next: u32 = 0; next < columns; next += 4) {
    const column = min(next, columns - 4);
    for (let done: u32 = 0; done < rows; done += 4) {
      const row = min(done, rows - 4);
      let from = source + row * p + 3 * column;
      let to = target + column * q + 3 * row;
      const a = loadTriples(from, spread);
      const b = loadTriples((from += p), spread);
      const c = loadTriples((from += p), spread);
      const d = loadTriples(from + p, spread);
      const lowAB = zipLow<u32>(a, b);
      const lowCD = zipLow<u32>(c, d);
      const highAB = zipHigh<u32>(a, b);
      const highCD = zipHigh<u32>(c, d);
      putTriples(to, zipLow<u64>(lowAB, lowCD), close);
      putTriples((to += q), zipHigh<u64>(lowAB, lowCD), close);
      putTriples((to += q), zipLow<u64>(highAB, highCD), close);
      putTriples(to + q, zipHigh<u64>(highAB, highCD), close);
    }
  }
}

/**
 * Transposes `count` matrices from `s` to `t`, which lie `ss` and `ts` bytes apart. `width` is 1, 2, 3, 4, 8 or 16
 * bytes, and `swap` the width of the words to reverse, or 1. `rows` and `columns` are at least 4, or 2 for a `width` of
 * 8 or 16.
 */
export function transpose(
  s: usize,
  t: usize,
  width: u32,
  swap: u32,
  rows: u32,
  columns: u32,
  p: isize,
  q: isize,
  count: u32,
  ss: isize,
  ts: isize,
): void {
  if (width == 4) matrices<u32>(s, t, swap, rows, columns, p, q, count, ss, ts);
  else if (width == 8) matrices<u64>(s, t, swap, rows, columns, p, q, count, ss, ts);
  else if (width == 1) matrices<u8>(s, t, swap, rows, columns, p, q, count, ss, ts);
  else if (width == 2) matrices<u16>(s, t, swap, rows, columns, p, q, count, ss, ts);
  else if (width == 3) for (; count; count--, s += ss, t += ts) triples(s, t, rows, columns, p, q);
  else matrices<v128>(s, t, swap, rows, columns, p, q, count, ss, ts);
}
