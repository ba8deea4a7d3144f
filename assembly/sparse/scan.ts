// Counts and compacts the kept elements of a tile: `rows` rows of `length` elements, `pitch` bytes apart, each at
// least 1. `test` points to the three vectors of nonzeros.ts. Indices and counts are 32-bit.
import { BLOCK, anyKeptSet, isExact, keptSet, sixteenMarked } from "./nonzeros";
import { isThin, listBlocks, markRows, peelBlocks } from "./thin";

/** In the order of the constants in src/run/sparse.ts. */
const enum Scan {
  CountRows,
  CountColumns,
  CompactRows,
}

/** With more kept elements in a block, swizzles beat picking them one by one. */
const MOST_PICKED: u32 = 16;
/** Each entry of the swizzle table has a mask, and then the indices of up to eight elements. */
const TABLE_ENTRY: u32 = 64;
/** A tile is probably thin if its middle block keeps no more. */
const MOST_SAMPLED: u64 = 3;

/** There are at most 255 rows. The counts are summed as bytes, above their place, and then widened. */
function countColumns<T>(source: usize, rows: u32, length: u32, pitch: isize, test: usize, counts: usize): void {
  const mask = v128.load(test);
  const bias = v128.load(test, 16);
  const limit = v128.load(test, 32);
  const sums = counts + 3 * length;
  memory.fill(sums, 0, length);
  for (; rows; rows--, source += pitch) {
    let i: u32 = 0;
    if (sizeof<T>() < 16)
      for (; i + 16 <= length; i += 16) {
        const kept = sixteenMarked<T>(source + i * sizeof<T>(), false, mask, bias, limit);
        v128.store(sums + i, i8x16.sub(v128.load(sums + i), kept));
      }
    for (; i < length; i += BLOCK)
      for (let set = anyKeptSet<T>(source + i * sizeof<T>(), min(length - i, BLOCK), test); set; set &= set - 1) {
        const sum = sums + i + <u32>ctz(set);
        store<u8>(sum, load<u8>(sum) + 1);
      }
  }
  for (let i: u32 = 0; i < length; i++) store<u32>(counts + 4 * i, load<u8>(sums + i));
}

/** Moves the first element of `set` to entry `slot`, and returns the rest. For an empty set it moves element 0. */
@inline
function pick<T>(set: u64, block: usize, index: u32, data: usize, indices: usize, slot: usize): u64 {
  const i = (<u32>ctz(set)) & (BLOCK - 1);
  store<T>(data + slot * sizeof<T>(), load<T>(block + i * sizeof<T>()));
  store<u32>(indices + 4 * slot, index + i);
  return set & (set - 1);
}

/** Compacts a whole block, one vector or eight elements at a time. */
@inline
function swizzleBlock<T>(set: u64, block: usize, index: u32, data: usize, indices: usize, table: usize): void {
  const group = min<u32>(8, 16 / <u32>sizeof<T>());
  const step = i32x4.splat(group);
  let first = i32x4.splat(index);
  for (const end = block + BLOCK * sizeof<T>(); block != end; block += group * sizeof<T>(), set >>= group) {
    const bits = (<u32>set) & ((1 << group) - 1);
    const entry = table + bits * TABLE_ENTRY;
    v128.store(data, i8x16.swizzle(sizeof<T>() == 1 ? v128.load64_zero(block) : v128.load(block), v128.load(entry)));
    v128.store(indices, i32x4.add(first, v128.load(entry, 16)));
    if (sizeof<T>() <= 2) v128.store(indices, i32x4.add(first, v128.load(entry, 32)), 16);
    first = i32x4.add(first, step);
    data += popcnt(bits) * sizeof<T>();
    indices += 4 * popcnt(bits);
  }
}

/** It may write up to BLOCK entries past the last. */
function compactRows<T>(
  source: usize,
  rows: u32,
  length: u32,
  pitch: isize,
  test: usize,
  counts: usize,
  firstIndex: u32,
  data: usize,
  indices: usize,
  table: usize,
): void {
  const exact = isExact(test);
  // 256 times the running mean of a block's count. Picking a little more than the mean, whatever the block holds,
  // keeps the branches predictable.
  let usual: u32 = 0;
  for (; rows; rows--, source += pitch, counts += 4) {
    const start = indices;
    for (let i: u32 = 0; i < length; i += BLOCK) {
      const block = source + i * sizeof<T>();
      let set = keptSet<T>(block, min(length - i, BLOCK), test, exact);
      const count = <u32>popcnt(set);
      const picks = max(count, (3 * usual + 400) >> 9);
      usual = ((15 * usual) >> 4) + 16 * count;
      if (sizeof<T>() < 16 && picks > MOST_PICKED && length - i >= BLOCK)
        swizzleBlock<T>(set, block, firstIndex + i, data, indices, table);
      else
        for (let done: u32 = 0, most = min(picks, BLOCK); done < most; done += 4) {
          const to = data + done * sizeof<T>();
          const list = indices + 4 * done;
          set = pick<T>(set, block, firstIndex + i, to, list, 0);
          set = pick<T>(set, block, firstIndex + i, to, list, 1);
          set = pick<T>(set, block, firstIndex + i, to, list, 2);
          set = pick<T>(set, block, firstIndex + i, to, list, 3);
        }
      data += count * sizeof<T>();
      indices += 4 * count;
    }
    store<u32>(counts, (<u32>(indices - start)) >> 2);
  }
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

function scanAs<T>(
  kind: Scan,
  source: usize,
  rows: u32,
  length: u32,
  pitch: isize,
  test: usize,
  counts: usize,
  firstIndex: u32,
  data: usize,
  indices: usize,
  sets: usize,
): void {
  if (kind == Scan.CountColumns) return countColumns<T>(source, rows, length, pitch, test, counts);
  const middle = source + (rows >> 1) * pitch + ((length - min(length, BLOCK)) >> 1) * sizeof<T>();
  if (kind == Scan.CountRows || popcnt(anyKeptSet<T>(middle, min(length, BLOCK), test)) <= MOST_SAMPLED) {
    const list = sets + 8 * rows * ((length + BLOCK - 1) / BLOCK);
    markRows<T>(source, rows, length, pitch, test, sets);
    const end = listBlocks(source, rows, length, pitch, sets, counts, list);
    if (kind == Scan.CountRows) return;
    if (isThin(list, end)) return peelBlocks<T>(list, end, firstIndex, data, indices);
  }
  compactRows<T>(source, rows, length, pitch, test, counts, firstIndex, data, indices, test + TABLE_ENTRY);
}

/**
 * Writes the count of each row, or each column. A compaction of rows also lists their kept elements in `data`, and the
 * positions of those from `firstIndex` on in `indices`. The swizzle table follows the test. `room` has 32 bytes for
 * each block and one more.
 */
export function scan(
  kind: Scan,
  width: u32,
  source: usize,
  rows: u32,
  length: u32,
  pitch: isize,
  test: usize,
  counts: usize,
  firstIndex: u32,
  data: usize,
  indices: usize,
  room: usize,
): void {
  if (length * width <= LONGEST_FETCHED_ROW && <usize>abs(pitch) > length * width)
    store<u32>(room, fetchRows(source, rows, length * width, pitch));
  if (width == 4) scanAs<i32>(kind, source, rows, length, pitch, test, counts, firstIndex, data, indices, room);
  else if (width == 8) scanAs<i64>(kind, source, rows, length, pitch, test, counts, firstIndex, data, indices, room);
  else if (width == 1) scanAs<i8>(kind, source, rows, length, pitch, test, counts, firstIndex, data, indices, room);
  else if (width == 2) scanAs<i16>(kind, source, rows, length, pitch, test, counts, firstIndex, data, indices, room);
  else scanAs<v128>(kind, source, rows, length, pitch, test, counts, firstIndex, data, indices, room);
}
