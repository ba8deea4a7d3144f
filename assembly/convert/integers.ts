// Conversions among int32, uint32, int64 and uint64 with nothing to compute. They clamp, and need no floats.
import { Type, widthOf } from "../dtypes";
import { lowWords } from "./numbers";

/**
 * Two elements as wide as S. For a uint32 `unsigned` has the bits that a sign would spread to. For a uint64 it is all
 * ones and `least` is 0, so that a word which looks negative counts as too high.
 */
@inline
function clamped<S>(at: usize, unsigned: v128, least: v128, most: v128): v128 {
  if (sizeof<S>() == 4) {
    const words = v128.andnot(v128.load32x2_s(at), unsigned);
    return v128.bitselect(most, v128.bitselect(least, words, i64x2.gt_s(least, words)), i64x2.gt_s(words, most));
  }
  const words = v128.load(at);
  const isLow = i64x2.gt_s(least, words);
  const isHigh = v128.or(i64x2.gt_s(words, most), v128.and(isLow, unsigned));
  return v128.bitselect(most, v128.bitselect(least, words, isLow), isHigh);
}

function clampRow<S, T>(source: usize, target: usize, count: usize, isUnsigned: bool, low: i64, high: i64): void {
  const unsigned = i64x2.splat(isUnsigned ? (sizeof<S>() == 4 ? (<i64>-1) << 32 : -1) : 0);
  const least = i64x2.splat(low);
  const most = i64x2.splat(high);
  // This use makes V8 build the vectors before the loop.
  if (v128.any_true(v128.and(unsigned, i64x2.eq(least, most)))) unreachable();
  for (let at: usize = 0, last = count - 4; ; at = min(at + 4, last)) {
    const a = clamped<S>(source + at * sizeof<S>(), unsigned, least, most);
    const b = clamped<S>(source + (at + 2) * sizeof<S>(), unsigned, least, most);
    v128.store(target + at * sizeof<T>(), sizeof<T>() == 4 ? lowWords(a, b) : a);
    if (sizeof<T>() == 8) v128.store(target + at * sizeof<T>(), b, 16);
    if (at == last) break;
  }
}

export function clampIntegers(from: Type, to: Type, source: usize, target: usize, count: usize): void {
  const isUnsigned = from == Type.Uint32 || from == Type.Uint64;
  const high: i64 = to == Type.Int32 ? i32.MAX_VALUE : to == Type.Uint32 ? <i64>u32.MAX_VALUE : i64.MAX_VALUE;
  const low: i64 = isUnsigned || to == Type.Uint32 || to == Type.Uint64 ? 0 : ~high;
  if (widthOf(from) == 4) {
    if (widthOf(to) == 4) clampRow<u32, u32>(source, target, count, isUnsigned, low, high);
    else clampRow<u32, u64>(source, target, count, isUnsigned, low, high);
  } else if (widthOf(to) == 4) clampRow<u64, u32>(source, target, count, isUnsigned, low, high);
  else clampRow<u64, u64>(source, target, count, isUnsigned, low, high);
}
