// Scans a tile of a dense matrix: it marks the kept elements at the speed of memory, and then works from the marks.
import { TABLE_ENTRY, compactRows, wrap } from "./compact";
import { countColumns, countRows } from "./counts";
import { BLOCK, markRows } from "./nonzeros";

/** As in src/kernels/sparse/scan-js.ts, which says what each does. */
const enum Scan {
  CountRows,
  CountColumns,
  CompactRows,
  CompactStrip,
}

/** The processor's prefetcher has no time to follow shorter rows that lie apart. */
const LONGEST_FETCHED_ROW: u32 = 4096;
const CACHE_LINE: u32 = 64;

/** Loads a byte of each cache line in a loop so short that many misses overlap. The result only keeps the loads alive. */
function fetchRows(source: usize, rows: u32, bytes: u32, pitch: isize): u32 {
  let bits: u32 = 0;
  for (; rows; rows--, source += pitch) {
    let at = source;
    for (const end = source + bytes; at + 3 * CACHE_LINE < end; at += 4 * CACHE_LINE)
      bits ^= load<u8>(at) ^ load<u8>(at, CACHE_LINE) ^ load<u8>(at, 2 * CACHE_LINE) ^ load<u8>(at, 3 * CACHE_LINE);
  }
  return bits;
}

/** Shorter rows that follow each other are marked and compacted as one, so that they fill the blocks. */
const SHORTEST_LONE_ROW: u32 = 2 * BLOCK;

/**
 * The tile has `rows` rows of `length` elements of `width` bytes, `pitch` bytes apart. `test` points to the three vectors
 * of nonzeros.ts, and the swizzle table follows it. `marks` has room for each row's blocks and one more.
 */
export function scan(
  kind: Scan,
  width: u32,
  source: usize,
  rows: u32,
  length: u32,
  pitch: isize,
  test: usize,
  marks: usize,
  counts: usize,
  firstIndex: u32,
  rowStep: u32,
  data: usize,
  indices: usize,
): u32 {
  const bytes = length * width;
  if (bytes <= LONGEST_FETCHED_ROW && <usize>abs(pitch) > bytes)
    store<u32>(marks, fetchRows(source, rows, bytes, pitch));
  const isFlat = rows > 1 && length < SHORTEST_LONE_ROW && pitch == bytes;
  const runs = isFlat ? 1 : rows;
  const run = isFlat ? rows * length : length;
  const bitPitch = isFlat ? length : (length + BLOCK - 1) & ~(BLOCK - 1);
  if (width == 4) markRows<i32>(source, runs, run, pitch, test, marks);
  else if (width == 8) markRows<i64>(source, runs, run, pitch, test, marks);
  else if (width == 1) markRows<i8>(source, runs, run, pitch, test, marks);
  else if (width == 2) markRows<i16>(source, runs, run, pitch, test, marks);
  else markRows<v128>(source, runs, run, pitch, test, marks);

  if (kind == Scan.CountColumns) countColumns(marks, rows, length, bitPitch, counts);
  else if (kind != Scan.CompactStrip) countRows(marks, rows, length, bitPitch, counts);
  if (kind < Scan.CompactRows) return 0;

  const first = isFlat ? 0 : firstIndex;
  const table = test + TABLE_ENTRY;
  let end: usize;
  if (width == 4) end = compactRows<i32>(source, runs, run, pitch, marks, first, rowStep, data, indices, table);
  else if (width == 8) end = compactRows<i64>(source, runs, run, pitch, marks, first, rowStep, data, indices, table);
  else if (width == 1) end = compactRows<i8>(source, runs, run, pitch, marks, first, rowStep, data, indices, table);
  else if (width == 2) end = compactRows<i16>(source, runs, run, pitch, marks, first, rowStep, data, indices, table);
  else end = compactRows<v128>(source, runs, run, pitch, marks, first, rowStep, data, indices, table);
  if (isFlat) wrap(indices, end, length, firstIndex, rowStep);
  return (<u32>(end - indices)) >> 2;
}
