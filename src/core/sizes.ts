// Sizes of the hardware, in bytes.

/** A SIMD register. */
export const VECTOR = 16;
export const CACHE_LINE = 64;
