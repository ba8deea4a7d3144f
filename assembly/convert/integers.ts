// Exact conversions among integers of 32 and 64 bits.
import { lowWords } from "./numbers";

/**
 * target = x × scale + bias, saturated, for `count` elements, at least 4. x is the source read as signed, XOR `flip`,
 * which maps unsigned values to signed ones in the same order. An x ≤ `low` gives `atLow`, and an x ≥ `high` gives
 * `atHigh`. The caller picks those limits so that every result between them fits the target, which makes wrapping
 * arithmetic exact. The last four elements overlap those before them, so the source and the target must be apart.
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
