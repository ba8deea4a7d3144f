// Scans a tile of a dense matrix: it marks the kept elements at the speed of memory, and then works from the marks.
import { compactRows, wrap } from "./compact";
import { countColumns, countRows } from "./counts";
import { BLOCK, anyKeptSet, markRows } from "./nonzeros";
import { peelRows } from "./thin";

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

/** A tile is probably thin if two blocks, its first and one in its middle, keep no more elements than this. */
const MOST_SAMPLED: u64 = 5;

function isThin<T>(source: usize, rows: u32, length: u32, pitch: isize, test: usize): bool {
  const count = min(length, BLOCK);
  const middle = source + (rows >> 1) * pitch + ((length - count) >> 1) * sizeof<T>();
  return popcnt(anyKeptSet<T>(source, count, test)) + popcnt(anyKeptSet<T>(middle, count, test)) <= MOST_SAMPLED;
}

/** Marks a tile, and if it `compacts` does that too. Returns the end of the indices. */
function scanAs<T>(
  compacts: bool,
  source: usize,
  rows: u32,
  length: u32,
  pitch: isize,
  marks: usize,
  firstIndex: u32,
  rowStep: u32,
  data: usize,
  indices: usize,
  test: usize,
): usize {
  if (compacts && !isThin<T>(source, rows, length, pitch, test))
    return compactRows<T>(source, rows, length, pitch, marks, firstIndex, rowStep, data, indices, test);
  markRows<T>(source, rows, length, pitch, test, marks);
  return compacts ? peelRows<T>(source, rows, length, pitch, marks, firstIndex, rowStep, data, indices) : indices;
}

/** Shorter rows that follow each other are marked and compacted as one, so that they fill the blocks. */
const SHORTEST_LONE_ROW: u32 = 57;

/**
 * The tile has `rows` rows of `length` elements of `width` bytes, `pitch` bytes apart. `test` points to the three vectors
 * of nonzeros.ts, and the swizzle table follows it. `marks` has 32 bytes for each block of each row, and one more.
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
  const compacts = kind >= Scan.CompactRows;
  const first = isFlat ? 0 : firstIndex;
  let end: usize;
  if (width == 4) end = scanAs<i32>(compacts, source, runs, run, pitch, marks, first, rowStep, data, indices, test);
  else if (width == 8)
    end = scanAs<i64>(compacts, source, runs, run, pitch, marks, first, rowStep, data, indices, test);
  else if (width == 1) end = scanAs<i8>(compacts, source, runs, run, pitch, marks, first, rowStep, data, indices, test);
  else if (width == 2)
    end = scanAs<i16>(compacts, source, runs, run, pitch, marks, first, rowStep, data, indices, test);
  else end = scanAs<v128>(compacts, source, runs, run, pitch, marks, first, rowStep, data, indices, test);
  if (isFlat) wrap(indices, end, length, firstIndex, rowStep);
  if (kind == Scan.CountColumns) countColumns(marks, rows, length, bitPitch, counts);
  else if (kind != Scan.CompactStrip) countRows(marks, rows, length, bitPitch, counts);
  return (<u32>(end - indices)) >> 2;
}
