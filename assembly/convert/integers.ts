// Exact conversions among integers of 32 and 64 bits.
import { lowWords } from "./numbers";

/**
 * Each source is read as signed and has the bits of `flip` turned over, which keeps unsigned ones in order. An x up to
 * `low` gives `atLow`, and one from `high` on gives `atHigh`. The caller has seen to it that the target holds
 * x × scale + bias for all between, so arithmetic that wraps is exact. The last four overlap those before them.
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
  const flips = i64x2.splat(flip);
  const scales = i64x2.splat(scale);
  const biases = i64x2.splat(bias);
  const lows = i64x2.splat(low);
  const highs = i64x2.splat(high);
  const atLows = i64x2.splat(atLow);
  const atHighs = i64x2.splat(atHigh);
  for (let at: usize = 0, last = count - 4; ; at = min(at + 4, last)) {
    const from = source + at * sourceBytes;
    const x = v128.xor(sourceBytes == 4 ? v128.load32x2_s(from) : v128.load(from), flips);
    const y = v128.xor(sourceBytes == 4 ? v128.load32x2_s(from, 8) : v128.load(from, 16), flips);
    let a = x;
    let b = y;
    if (scale != 1) {
      a = i64x2.mul(a, scales);
      b = i64x2.mul(b, scales);
    }
    a = v128.bitselect(
      v128.bitselect(i64x2.add(a, biases), atHighs, i64x2.gt_s(highs, x)),
      atLows,
      i64x2.gt_s(x, lows),
    );
    b = v128.bitselect(
      v128.bitselect(i64x2.add(b, biases), atHighs, i64x2.gt_s(highs, y)),
      atLows,
      i64x2.gt_s(y, lows),
    );
    if (targetBytes == 4) v128.store(target + 4 * at, lowWords(a, b));
    else {
      v128.store(target + 8 * at, a);
      v128.store(target + 8 * at, b, 16);
    }
    if (at == last) break;
  }
}
