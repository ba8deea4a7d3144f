// Counts and compacts a tile in which few elements are kept. It is read first, at the full speed of memory, and the
// blocks that keep anything are listed; only those are looked at again. Tiles are as in sparse.ts.
import { BLOCK, isExact, keptSet } from "./nonzeros";

// A listed block has its set, and then the address of its row, its first column, and the entry that it fills next.
const ROW = 8;
const COLUMN = 12;
const ENTRY = 16;
const LISTED_BYTES = 24;

/** Adds a block to the list unless its set is empty, without a branch. */
@inline
function listed(end: usize, set: u64, row: usize, column: u32, entry: u32): usize {
  store<u64>(end, set);
  store<usize>(end, row, ROW);
  store<u32>(end, column, COLUMN);
  store<u32>(end, entry, ENTRY);
  return end + LISTED_BYTES * <usize>(set != 0);
}

/** One stream of reads leaves the processor's prefetcher a third short of what memory can give. */
const STREAMS: u32 = 4;

/** Writes the set of each block of each row. It takes turns among rows that lie far apart, or parts of a row. */
export function markRows<T>(source: usize, rows: u32, length: u32, pitch: isize, test: usize, sets: usize): void {
  const exact = isExact(test);
  const blocks = (length + BLOCK - 1) / BLOCK;
  const rowStep = (rows + STREAMS - 1) / STREAMS;
  const blockStep = rows > 1 ? blocks : (blocks + STREAMS - 1) / STREAMS;
  for (let firstRow: u32 = 0; firstRow < rowStep; firstRow++)
    for (let firstBlock: u32 = 0; firstBlock < blockStep; firstBlock++)
      for (let row = firstRow, block = firstBlock; row < rows && block < blocks;) {
        const at = source + row * pitch + block * BLOCK * sizeof<T>();
        store<u64>(sets + 8 * (row * blocks + block), keptSet<T>(at, min(length - block * BLOCK, BLOCK), test, exact));
        if (rows > 1) row += rowStep;
        else block += blockStep;
      }
}

/** Counts each row, and lists the blocks that keep anything. Returns the end of the list, where it notes the total. */
export function listBlocks(
  source: usize,
  rows: u32,
  length: u32,
  pitch: isize,
  sets: usize,
  counts: usize,
  list: usize,
): usize {
  for (let entry: u32 = 0; rows; rows--, source += pitch, counts += 4) {
    const start = entry;
    for (let column: u32 = 0; column < length; column += BLOCK, sets += 8) {
      const set = load<u64>(sets);
      list = listed(list, set, source, column, entry);
      entry += <u32>popcnt(set);
    }
    store<u32>(counts, entry - start);
    store<u32>(list, entry, ENTRY);
  }
  return list;
}

/** With more kept elements in the mean listed block, `peelBlocks` is slower than a second scan. */
const MOST_PEELED: u32 = 6;

/** Whether peeling pays, for a list as `listBlocks` left it. */
@inline
export function isThin(list: usize, end: usize): bool {
  return load<u32>(end, ENTRY) * LISTED_BYTES <= MOST_PEELED * <u32>(end - list);
}

/** Each pass moves one element of every block that has any left, so no branch depends on the data. */
export function peelBlocks<T>(list: usize, end: usize, firstIndex: u32, data: usize, indices: usize): void {
  while (end != list) {
    let left = list;
    for (let block = list; block != end; block += LISTED_BYTES) {
      const set = load<u64>(block);
      const row = load<usize>(block, ROW);
      const first = load<u32>(block, COLUMN);
      const entry = load<u32>(block, ENTRY);
      const column = first + <u32>ctz(set);
      store<T>(data + entry * sizeof<T>(), load<T>(row + column * sizeof<T>()));
      store<u32>(indices + 4 * entry, firstIndex + column);
      left = listed(left, set & (set - 1), row, first, entry + 1);
    }
    end = left;
  }
}
