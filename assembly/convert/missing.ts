// Overwrites the results of a conversion whose source elements are ignored. It compares and writes bits, so only the
// widths of the two dtypes matter.
import { zipHigh, zipLow } from "../lanes";

const GROUP: usize = 16;

/**
 * Writes `fill` to each target element whose source element, after AND with `mask`, is from `least` to `most` as an
 * unsigned integer. There are `count` elements, at least GROUP. The source and the target are apart.
 */
export function fillMatches(
  source: usize,
  target: usize,
  count: usize,
  sourceBytes: usize,
  targetBytes: usize,
  mask: i64,
  least: i64,
  most: i64,
  fill: i64,
): void {
  // Adding `shifts` moves `least` to the lowest signed integer, so that one signed comparison tests both ends.
  const lowest = (<i64>1) << (8 * sourceBytes - 1);
  const masks = repeated(mask, sourceBytes);
  const shifts = repeated(lowest - least, sourceBytes);
  const ends = repeated(lowest + most - least + 1, sourceBytes);
  const fills = repeated(fill, targetBytes);
  for (let at: usize = 0, last = count - GROUP; ; at = min(at + GROUP, last)) {
    const from = source + at * sourceBytes;
    // A byte for each element: all ones if it matches, and else 0.
    let matches: v128;
    if (sourceBytes == 1) matches = matching<i8>(from, masks, shifts, ends);
    else if (sourceBytes == 2)
      matches = i8x16.narrow_i16x8_s(
        matching<i16>(from, masks, shifts, ends),
        matching<i16>(from + 16, masks, shifts, ends),
      );
    else if (sourceBytes == 4) matches = matchingWords<i32>(from, masks, shifts, ends);
    else
      matches = i8x16.narrow_i16x8_s(
        matchingWords<i64>(from, masks, shifts, ends),
        matchingWords<i64>(from + 64, masks, shifts, ends),
      );

    const to = target + at * targetBytes;
    if (targetBytes == 1) blend(to, fills, matches);
    else {
      const low = zipLow<u8>(matches, matches);
      const high = zipHigh<u8>(matches, matches);
      if (targetBytes == 2) {
        blend(to, fills, low);
        blend(to + 16, fills, high);
      } else if (targetBytes == 4) {
        blendWidened<u16>(to, fills, low);
        blendWidened<u16>(to + 32, fills, high);
      } else {
        blendWidened<u32>(to, fills, zipLow<u16>(low, low));
        blendWidened<u32>(to + 32, fills, zipHigh<u16>(low, low));
        blendWidened<u32>(to + 64, fills, zipLow<u16>(high, high));
        blendWidened<u32>(to + 96, fills, zipHigh<u16>(high, high));
      }
    }
    if (at == last) break;
  }
}

/** The low `bytes` bytes of `word`, in every lane of that width. */
function repeated(word: i64, bytes: usize): v128 {
  if (bytes == 1) return i8x16.splat(<i8>word);
  if (bytes == 2) return i16x8.splat(<i16>word);
  return bytes == 4 ? i32x4.splat(<i32>word) : i64x2.splat(word);
}

/** All ones in the lanes that match, of the 16 bytes at `source`. */
@inline
function matching<T>(source: usize, masks: v128, shifts: v128, ends: v128): v128 {
  return v128.gt<T>(ends, v128.add<T>(v128.and(v128.load(source), masks), shifts));
}

/** As `matching` for 64 bytes, with each lane narrowed to a quarter of its width. */
@inline
function matchingWords<T>(source: usize, masks: v128, shifts: v128, ends: v128): v128 {
  return i8x16.narrow_i16x8_s(
    i16x8.narrow_i32x4_s(matching<T>(source, masks, shifts, ends), matching<T>(source + 16, masks, shifts, ends)),
    i16x8.narrow_i32x4_s(matching<T>(source + 32, masks, shifts, ends), matching<T>(source + 48, masks, shifts, ends)),
  );
}


@inline
function blend(target: usize, fills: v128, matches: v128): void {
  v128.store(target, v128.bitselect(fills, v128.load(target), matches));
}

/** Blends 32 bytes, whose elements are twice as wide as the lanes W of `matches`. */
@inline
function blendWidened<W>(target: usize, fills: v128, matches: v128): void {
  blend(target, fills, zipLow<W>(matches, matches));
  blend(target + 16, fills, zipHigh<W>(matches, matches));
}
