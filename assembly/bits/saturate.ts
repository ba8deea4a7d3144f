/** The greatest sample of `bits` bits, given the least. An unsigned one of 32 bits comes as -1. */
@inline
export function greatestOf(bits: u32, least: i32): i32 {
  return least + ((-1 as u32) >> (32 - bits));
}

/** Words, which may be `signed` or not, as the bits of the nearest samples. */
@inline
export function saturated<Signed, Unsigned>(words: v128, least: v128, greatest: v128, signed: bool): v128 {
  if (!signed) return v128.min<Unsigned>(words, greatest);
  // The greatest less the least has all of a sample's bits set.
  return v128.and(v128.max<Signed>(v128.min<Signed>(words, greatest), least), v128.sub<Signed>(greatest, least));
}

/** V8 builds a vector where it is first used, even inside a loop. One that is loaded from `table` it keeps. */
@inline
export function kept(table: usize, vector: v128): v128 {
  v128.store(table, vector);
  return v128.load(table);
}
