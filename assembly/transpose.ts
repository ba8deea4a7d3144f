// Transposes by blocks of shuffles. The source has `rows` rows of `columns` words, and the target `columns` rows of
// `rows` words. Pitches are bytes from row to row. A ragged edge is one more block, moved back to overlap the last.
import { swapMask } from "./items";
import { zipHigh, zipLow } from "./lanes";


@inline
function swapped(words: v128, swapping: bool, mask: v128): v128 {
  return swapping ? i8x16.swizzle(words, mask) : words;
}

/** Eight rows of eight 16-bit words. */
@inline
function storeTransposed8x8(
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  e: v128,
  f: v128,
  g: v128,
  h: v128,
  to: usize,
  pitch: isize,
  swapping: bool,
  mask: v128,
): void {
  storeTransposed4x4(zipLow(a, b, 2), zipLow(c, d, 2), zipLow(e, f, 2), zipLow(g, h, 2), to, pitch, swapping, mask);
  storeTransposed4x4(
    zipHigh(a, b, 2),
    zipHigh(c, d, 2),
    zipHigh(e, f, 2),
    zipHigh(g, h, 2),
    to + 4 * pitch,
    pitch,
    swapping,
    mask,
  );
}

/** Four rows of four 32-bit words. */
@inline
function storeTransposed4x4(
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  to: usize,
  pitch: isize,
  swapping: bool,
  mask: v128,
): void {
  const lowAB = zipLow(a, b, 4);
  const lowCD = zipLow(c, d, 4);
  const highAB = zipHigh(a, b, 4);
  const highCD = zipHigh(c, d, 4);
  v128.store(to, swapped(zipLow(lowAB, lowCD, 8), swapping, mask));
  v128.store((to += pitch), swapped(zipHigh(lowAB, lowCD, 8), swapping, mask));
  v128.store((to += pitch), swapped(zipLow(highAB, highCD, 8), swapping, mask));
  v128.store(to + pitch, swapped(zipHigh(highAB, highCD, 8), swapping, mask));
}

/** The first 4 or 8 bytes of two rows, interleaved in words of `width` bytes. */
@inline
function zipRows(from: usize, pitch: isize, bytes: u32, width: u32): v128 {
  if (bytes == 4) return zipLow(v128.load32_zero(from), v128.load32_zero(from + pitch), width);
  return zipLow(v128.load64_zero(from), v128.load64_zero(from + pitch), width);
}

/** The first 4 bytes of four rows, as four 32-bit words that each hold one column. */
@inline
function zipFourRows(from: usize, pitch: isize): v128 {
  return zipLow(zipRows(from, pitch, 4, 1), zipRows(from + 2 * pitch, pitch, 4, 1), 2);
}


@inline
function storeQuarters(quarters: v128, to: usize, pitch: isize): void {
  v128.store32_lane(to, quarters, 0);
  v128.store32_lane((to += pitch), quarters, 1);
  v128.store32_lane((to += pitch), quarters, 2);
  v128.store32_lane(to + pitch, quarters, 3);
}


@inline
function storeHalves(halves: v128, to: usize, pitch: isize): void {
  v128.store64_lane(to, halves, 0);
  v128.store64_lane(to + pitch, halves, 1);
}


@inline
function block(
  from: usize,
  p: isize,
  to: usize,
  q: isize,
  width: u32,
  rows: u32,
  columns: u32,
  swapping: bool,
  mask: v128,
): void {
  if (width == 16) {
    v128.store(to, swapped(v128.load(from), swapping, mask));
  } else if (width == 8) {
    const a = v128.load(from);
    const b = v128.load(from + p);
    v128.store(to, swapped(zipLow(a, b, 8), swapping, mask));
    v128.store(to + q, swapped(zipHigh(a, b, 8), swapping, mask));
  } else if (width == 4) {
    storeTransposed4x4(
      v128.load(from),
      v128.load((from += p)),
      v128.load((from += p)),
      v128.load(from + p),
      to,
      q,
      swapping,
      mask,
    );
  } else if (width == 2 && rows == 8) {
    storeTransposed8x8(
      v128.load(from),
      v128.load((from += p)),
      v128.load((from += p)),
      v128.load((from += p)),
      v128.load((from += p)),
      v128.load((from += p)),
      v128.load((from += p)),
      v128.load(from + p),
      to,
      q,
      swapping,
      mask,
    );
  } else if (width == 2) {
    const ab = zipRows(from, p, 8, 2);
    const cd = zipRows(from + 2 * p, p, 8, 2);
    storeHalves(swapped(zipLow(ab, cd, 4), swapping, mask), to, q);
    storeHalves(swapped(zipHigh(ab, cd, 4), swapping, mask), to + 2 * q, q);
  } else if (columns == 8) {
    // Sixteen rows by eight columns: a square of sixteen would not fit in the registers.
    const two = 2 * p;
    storeTransposed8x8(
      zipRows(from, p, 8, 1),
      zipRows((from += two), p, 8, 1),
      zipRows((from += two), p, 8, 1),
      zipRows((from += two), p, 8, 1),
      zipRows((from += two), p, 8, 1),
      zipRows((from += two), p, 8, 1),
      zipRows((from += two), p, 8, 1),
      zipRows(from + two, p, 8, 1),
      to,
      q,
      false,
      mask,
    );
  } else storeQuarters(zipFourRows(from, p), to, q);
}


@inline
function blocks(
  source: usize,
  target: usize,
  rows: u32,
  columns: u32,
  sourcePitch: isize,
  targetPitch: isize,
  width: u32,
  blockRows: u32,
  blockColumns: u32,
  swapping: bool,
  mask: v128,
): void {
  const lastRow = rows - blockRows;
  const lastColumn = columns - blockColumns;
  for (let column: u32 = 0; ; column = min(column + blockColumns, lastColumn)) {
    const from = source + column * width;
    const to = target + column * targetPitch;
    for (let row: u32 = 0; ; row = min(row + blockRows, lastRow)) {
      block(
        from + row * sourcePitch,
        sourcePitch,
        to + row * width,
        targetPitch,
        width,
        blockRows,
        blockColumns,
        swapping,
        mask,
      );
      if (row == lastRow) break;
    }
    if (column == lastColumn) break;
  }
}

/** Picks the block for the width, or a smaller one for a thin matrix. */
@inline
function matrix(
  s: usize,
  t: usize,
  width: u32,
  rows: u32,
  columns: u32,
  sp: isize,
  tp: isize,
  swapping: bool,
  mask: v128,
): void {
  if (width == 4) blocks(s, t, rows, columns, sp, tp, 4, 4, 4, swapping, mask);
  else if (width == 8) blocks(s, t, rows, columns, sp, tp, 8, 2, 2, swapping, mask);
  else if (width == 16) blocks(s, t, rows, columns, sp, tp, 16, 1, 1, swapping, mask);
  else if (width == 2 && min(rows, columns) >= 8) blocks(s, t, rows, columns, sp, tp, 2, 8, 8, swapping, mask);
  else if (width == 2 || swapping) blocks(s, t, rows, columns, sp, tp, 2, 4, 4, swapping, mask);
  else if (rows >= 16 && columns >= 8) blocks(s, t, rows, columns, sp, tp, 1, 16, 8, false, mask);
  else blocks(s, t, rows, columns, sp, tp, 1, 4, 4, false, mask);
}

/** `count` matrices, a stride apart. Rows and columns are at least 4, or 2 for a `width` of 8 or 16. */
export function transpose(
  source: usize,
  target: usize,
  width: u32,
  swap: u32,
  rows: u32,
  columns: u32,
  sourcePitch: isize,
  targetPitch: isize,
  count: u32,
  sourceStride: isize,
  targetStride: isize,
): void {
  const mask = swapMask(swap);
  do {
    if (swap > 1) matrix(source, target, width, rows, columns, sourcePitch, targetPitch, true, mask);
    else matrix(source, target, width, rows, columns, sourcePitch, targetPitch, false, mask);
    source += sourceStride;
    target += targetStride;
  } while (--count);
}
