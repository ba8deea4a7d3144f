// Exact conversions among integers of 32 and 64 bits. Vectors of 64-bit lanes compare and multiply no quicker than this.

/**
 * Each source is read as signed and has the bits of `flip` turned over, which keeps unsigned ones in order. An x up to
 * `low` gives `atLow`, and one from `high` on gives `atHigh`. The caller has seen to it that the target holds
 * x × scale + bias for all between, so arithmetic that wraps is exact.
 */
export function integers(
  source: usize,
  target: usize,
  count: usize,
  sourceBytes: usize,
  targetBytes: usize,
  flip: i64,
  scale: i64,
  bias: i64,
  low: i64,
  high: i64,
  atLow: i64,
  atHigh: i64,
): void {
  do {
    const x = (sourceBytes == 4 ? <i64>load<i32>(source) : load<i64>(source)) ^ flip;
    const result = select(atLow, select(atHigh, x * scale + bias, x >= high), x <= low);
    if (targetBytes == 4) store<i32>(target, <i32>result);
    else store<i64>(target, result);
    source += sourceBytes;
    target += targetBytes;
  } while (--count);
}
