/** The `code` of each dtype in src/core/dtypes.ts. The low two bits are log2 of its width in bytes. */
export const enum Type {
  Int8 = 0,
  Int16 = 1,
  Int32 = 2,
  Int64 = 3,
  Uint8 = 4,
  Uint16 = 5,
  Uint32 = 6,
  Uint64 = 7,
  Float8E5M2 = 8,
  Float16 = 9,
  Float32 = 10,
  Float64 = 11,
  Bool = 12,
  Bfloat16 = 13,
  /**
   * Not a dtype: a float32 that was rounded towards zero, with its last bit set if it is inexact. Rounding that to a
   * narrower type gives the same as rounding the exact value once.
   */
  OddFloat32 = 14,
  Float8E4M3 = 16,
  /** Not a dtype: a uint8 in every fourth byte, as one channel of RGBA pixels. It is only ever a source. */
  Channel = 18,
  /** Not a dtype: an int32 that is scaled in float64 on its way to float32. It is only ever a source. */
  WideInt32 = 22,
}


@inline
export function widthOf(type: Type): usize {
  return 1 << (type & 3);
}
