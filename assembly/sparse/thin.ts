// Compacts a tile in which few elements are kept. Only the blocks that keep any are looked at, and no branch depends on
// the data.
import { BLOCK } from "./nonzeros";

// An item of the list of blocks starts with the block's 64-bit set. At these byte offsets follow its address, the index
// of its first element, and the number of the entry that it fills next.
const ADDRESS = 8;
const INDEX = 12;
const ENTRY = 16;
const LISTED_BYTES = 24;

/**
 * Adds a block at the list's `end` unless its set is empty, and returns the new end. It always writes, to save a
 * branch.
 */
@inline
function listed(end: usize, set: u64, address: usize, index: u32, entry: u32): usize {
  store<u64>(end, set);
  store<usize>(end, address, ADDRESS);
  store<u32>(end, index, INDEX);
  store<u32>(end, entry, ENTRY);
  return end + LISTED_BYTES * <usize>(set != 0);
}

/** As `compactRows`, for a tile whose marks are written already. It keeps its list of blocks after the marks. */
export function peelRows<T>(
  source: usize,
  rows: u32,
  length: u32,
  pitch: isize,
  marks: usize,
  firstIndex: u32,
  rowStep: u32,
  data: usize,
  indices: usize,
): usize {
  const list = marks + 8 * rows * ((length + BLOCK - 1) / BLOCK);
  let end = list;
  let total: u32 = 0;
  for (; rows; rows--, source += pitch, firstIndex += rowStep)
    for (let i: u32 = 0; i < length; i += BLOCK, marks += 8) {
      const set = load<u64>(marks);
      end = listed(end, set, source + i * sizeof<T>(), firstIndex + i, total);
      total += <u32>popcnt(set);
    }
  // Each pass moves one element of every block that has any left.
  while (end != list) {
    let left = list;
    for (let block = list; block != end; block += LISTED_BYTES) {
      const set = load<u64>(block);
      const address = load<usize>(block, ADDRESS);
      const index = load<u32>(block, INDEX);
      const entry = load<u32>(block, ENTRY);
      const i = <u32>ctz(set);
      store<T>(data + entry * sizeof<T>(), load<T>(address + i * sizeof<T>()));
      store<u32>(indices + 4 * entry, index + i);
      left = listed(left, set & (set - 1), address, index, entry + 1);
    }
    end = left;
  }
  return indices + 4 * total;
}
