// Sums in which two neighbouring elements go to one total, as in a pyramid's 2 × 2 blocks. Each lane holds a total.
import { addWords } from "./lanes";
import { zipHigh, zipLow } from "../lanes";

/** The sums of four pairs of 8-bit or 16-bit integers, as int32. */
@inline
function pairSums<T>(at: usize): v128 {
  if (sizeof<T>() == 1) return i32x4.extadd_pairwise_i16x8_s(isSigned<T>() ? v128.load8x8_s(at) : v128.load8x8_u(at));
  else
    return isSigned<T>() ? i32x4.extadd_pairwise_i16x8_s(v128.load(at)) : i32x4.extadd_pairwise_i16x8_u(v128.load(at));
}

/** The sums of two pairs of float32, as float64. */
@inline
function floatPairSums(at: usize): v128 {
  const first = f64x2.promote_low_f32x4(v128.load64_zero(at));
  const second = f64x2.promote_low_f32x4(v128.load64_zero(at, 8));
  return f64x2.add(zipLow<u64>(first, second), zipHigh<u64>(first, second));
}

/** Adds `rows` rows of `count` pairs to a row of float64 totals. `count` is a multiple of 4, and `rows` from 1 to 256. */
export function sumPairsOf<T>(source: usize, target: usize, count: usize, rows: u32, pitch: isize): void {
  const end = target + 8 * count;
  // Two rows, as in 2 × 2 blocks, leave a loop over rows too little to do, so they go without one, and eight totals a turn.
  if (!isFloat<T>() && rows == 2)
    for (
      let below = source + pitch;
      end - target >= 64;
      target += 64, source += 16 * sizeof<T>(), below += 16 * sizeof<T>()
    ) {
      addWords(target, i32x4.add(pairSums<T>(source), pairSums<T>(below)));
      addWords(target + 32, i32x4.add(pairSums<T>(source + 8 * sizeof<T>()), pairSums<T>(below + 8 * sizeof<T>())));
    }
  for (; target < end; target += 32, source += 8 * sizeof<T>()) {
    let at = source;
    if (isFloat<T>()) {
      let low = v128.load(target);
      let high = v128.load(target, 16);
      for (let left = rows; left; left--, at += pitch) {
        low = f64x2.add(low, floatPairSums(at));
        high = f64x2.add(high, floatPairSums(at + 16));
      }
      v128.store(target, low);
      v128.store(target, high, 16);
    } else {
      let sums = pairSums<T>(at);
      for (let left = rows - 1; left; left--) sums = i32x4.add(sums, pairSums<T>((at += pitch)));
      addWords(target, sums);
    }
  }
}
