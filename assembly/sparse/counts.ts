// Counts the kept elements of a tile from its marks: a bit for each element, with rows `bitPitch` bits apart.

/** At least 56 marks from `bit` on, and then zeros. */
@inline
function marksAt(marks: usize, bit: u32): u64 {
  return load<u64>(marks + (bit >> 3)) >> (bit & 7);
}

/**
 * Writes the number of kept elements of each row to `counts`, as uint32. A row of over 56 elements must start at a
 * multiple of 64 bits, and be padded with zeros to the next.
 */
export function countRows(marks: usize, rows: u32, length: u32, bitPitch: u32, counts: usize): void {
  const mask = length < 64 ? ((<u64>1) << length) - 1 : <u64>-1;
  for (let bit: u32 = 0; rows; rows--, bit += bitPitch, counts += 4) {
    let count = popcnt(marksAt(marks, bit) & mask);
    for (let i: u32 = 64; i < length; i += 64) count += popcnt(load<u64>(marks + ((bit + i) >> 3)));
    store<u32>(counts, <u32>count);
  }
}

/** Adds to the count of each column, sixteen at a time. It may change the 15 counts after the last. */
export function countColumns(marks: usize, rows: u32, length: u32, bitPitch: u32, counts: usize): void {
  const low = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  const high = i16x8.shl(low, 8);
  for (let i: u32 = 0; i < length; i += 16, counts += 64)
    for (let row: u32 = 0; row < rows;) {
      let first = i16x8.splat(0);
      let second = first;
      // The sums have 16 bits, so they are added to the counts before they can overflow.
      for (const end = min(rows, row + 0xffff); row < end; row++) {
        const set = i16x8.splat(<i16>marksAt(marks, row * bitPitch + i));
        first = i16x8.sub(first, i16x8.eq(v128.and(set, low), low));
        second = i16x8.sub(second, i16x8.eq(v128.and(set, high), high));
      }
      addEight(counts, first);
      addEight(counts + 32, second);
    }
}


@inline
function addEight(counts: usize, sums: v128): void {
  v128.store(counts, i32x4.add(v128.load(counts), i32x4.extend_low_i16x8_u(sums)));
  v128.store(counts, i32x4.add(v128.load(counts, 16), i32x4.extend_high_i16x8_u(sums)), 16);
}
