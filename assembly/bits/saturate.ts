/** The greatest value of a sample of `bits` bits, given the least. For 32 unsigned bits it wraps to -1. */
@inline
export function greatestOf(bits: u32, least: i32): i32 {
  return least + ((-1 as u32) >> (32 - bits));
}

/** Clamps each word to [least, greatest], and clears the bits above the sample's. `signed` describes the words. */
@inline
export function saturated<Signed, Unsigned>(words: v128, least: v128, greatest: v128, signed: bool): v128 {
  if (!signed) return v128.min<Unsigned>(words, greatest);
  // `greatest - least` is a mask of a sample's bits: for 4 signed bits, 7 - -8 = 0b1111.
  return v128.and(v128.max<Signed>(v128.min<Signed>(words, greatest), least), v128.sub<Signed>(greatest, least));
}

/**
 * Returns `vector` by way of the 16 bytes at `table`. V8 builds a computed vector where it is first used, even inside a
 * loop, but keeps a loaded one in a register.
 */
@inline
export function kept(table: usize, vector: v128): v128 {
  v128.store(table, vector);
  return v128.load(table);
}
