// Moves the marked elements of a tile to the entries of a sparse matrix. Indices are unsigned 32-bit numbers.
import { BLOCK, isExact, keptSet } from "./nonzeros";

/**
 * A block with up to this many kept elements has them picked one by one, and a fuller one is swizzled, at a fixed cost.
 * If this is lower, thin blocks pay that whole cost; if higher, full blocks are picked slowly.
 * `npm run bench -- sparse` measures it.
 */
const MOST_PICKED: u32 = 16;
/** The bytes of an entry of the swizzle table, which has a mask and then the positions of up to eight elements. */
const TABLE_ENTRY: u32 = 64;

/**
 * Moves the element at the lowest set bit of `set` to entry `slot`, and returns `set` without that bit. For an empty
 * set it moves element 0, to an entry that is overwritten or ignored later.
 */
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

/**
 * Writes the kept elements to `data` and their indices to `indices`, row by row, and returns the address after the last
 * index. An index is `firstIndex + row * rowStep + column`. It writes the marks too, 64 bits for each block of each
 * row, in the same pass, so that the work hides the wait for memory. It may write up to BLOCK entries past the last.
 */
export function compactRows<T>(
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
  const exact = isExact(test);
  // 256 times the running mean of a block's count. Picking a little more than the mean, whatever the block holds,
  // keeps the branches predictable.
  let usual: u32 = 0;
  for (; rows; rows--, source += pitch, firstIndex += rowStep)
    for (let i: u32 = 0; i < length; i += BLOCK, marks += 8) {
      const block = source + i * sizeof<T>();
      let set = keptSet<T>(block, min(length - i, BLOCK), test, exact);
      store<u64>(marks, set);
      const count = <u32>popcnt(set);
      const picks = max(count, (3 * usual + 400) >> 9);
      usual = ((15 * usual) >> 4) + 16 * count;
      if (sizeof<T>() < 16 && picks > MOST_PICKED && length - i >= BLOCK)
        swizzleBlock<T>(set, block, firstIndex + i, data, indices, test + TABLE_ENTRY);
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
  return indices;
}

/**
 * For short rows that were compacted as one long row: turns each position in that row, which is under 2^20, into
 * `firstIndex + row * rowStep + column`. It takes four at a time, so it may change three indices past `end`.
 */
export function wrap(indices: usize, end: usize, length: u32, firstIndex: u32, rowStep: u32): void {
  const inverse = f32x4.splat(1 / <f32>length);
  const half = f32x4.splat(0.5);
  const jumps = i32x4.splat(rowStep - length);
  const firsts = i32x4.splat(firstIndex);
  for (; indices < end; indices += 16) {
    const flat = v128.load(indices);
    const rows = i32x4.trunc_sat_f32x4_s(f32x4.mul(f32x4.add(f32x4.convert_i32x4_s(flat), half), inverse));
    v128.store(indices, i32x4.add(i32x4.add(flat, i32x4.mul(rows, jumps)), firsts));
  }
}

/** Widens `count` indices to 64 bits, two at a time. */
export function widen(indices: usize, count: u32, wide: usize): void {
  for (let i: u32 = 0; i < count; i += 2) v128.store(wide + 8 * i, v128.load32x2_u(indices + 4 * i));
}
