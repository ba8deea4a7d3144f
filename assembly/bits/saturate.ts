/** The least and the greatest sample. An unsigned one of 32 bits comes as -1. */
@inline
export function leastOf(bits: u32, signed: bool): i32 {
  return signed ? -1 << (bits - 1) : 0;
}


@inline
export function greatestOf(bits: u32, signed: bool): i32 {
  return signed ? ~leastOf(bits, true) : (-1 as u32) >> (32 - bits);
}

/** Words that have the sign of their samples, as those samples' bits. */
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
