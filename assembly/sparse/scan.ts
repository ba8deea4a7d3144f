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

/**
 * In bytes. Rows up to this long that lie apart are fetched ahead, since they end before the processor's prefetcher has
 * caught on. If this is lower, such rows wait for memory; if higher, long rows are read twice for no gain.
 * `npm run bench -- sparse` measures this and the other thresholds of this file.
 */
const LONGEST_FETCHED_ROW: u32 = 4096;
const CACHE_LINE: u32 = 64;

/**
 * Brings rows into the cache, by a loop so short that many misses overlap. It loads a byte of each cache line. The
 * caller stores the result only so that the loads are not optimised away.
 */
function fetchRows(source: usize, rows: u32, bytes: u32, pitch: isize): u32 {
  let bits: u32 = 0;
  for (; rows; rows--, source += pitch) {
    let at = source;
    for (const end = source + bytes; at + 3 * CACHE_LINE < end; at += 4 * CACHE_LINE)
      bits ^= load<u8>(at) ^ load<u8>(at, CACHE_LINE) ^ load<u8>(at, 2 * CACHE_LINE) ^ load<u8>(at, 3 * CACHE_LINE);
  }
  return bits;
}

/**
 * A tile is taken as thin if two sampled blocks, its first and one in its middle, keep no more elements than this. If
 * this is higher, fuller tiles take `peelRows`, which needs a pass for each element of a block. If lower, thin tiles
 * take `compactRows`, which works on empty blocks too.
 */
const MOST_SAMPLED: u64 = 5;

function isThin<T>(source: usize, rows: u32, length: u32, pitch: isize, test: usize): bool {
  const count = min(length, BLOCK);
  const middle = source + (rows >> 1) * pitch + ((length - count) >> 1) * sizeof<T>();
  return popcnt(anyKeptSet<T>(source, count, test)) + popcnt(anyKeptSet<T>(middle, count, test)) <= MOST_SAMPLED;
}

/** Marks a tile and, with `compacts`, writes its entries too. Returns the address after the last index. */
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

/**
 * In elements. Shorter rows that lie end to end are scanned as one long row, so that they fill the blocks. If this is
 * lower, more blocks are left half empty. Longer rows must stay apart, since `countRows` counts on only 56 marks of a
 * row that starts at any bit.
 */
const SHORTEST_LONE_ROW: u32 = 57;

/**
 * Scans a tile of `rows` rows, `pitch` bytes apart, of `length` elements of `width` bytes. Returns the number of
 * entries that it wrote. `test` points to the three vectors of nonzeros.ts, and the swizzle table follows them. `marks`
 * is working room: 32 bytes for each block of each row, and for one block more.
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
