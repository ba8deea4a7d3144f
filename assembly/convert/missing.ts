// Overwrites the results of a conversion whose source elements are ignored. It compares and writes bits, so only the
// widths of the two dtypes matter.
import { pinned } from "../lanes";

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
  // For each byte of a group's first target vector, the index of its element. Each next vector adds `steps`.
  const firstElements = pinned(
    i8x16.shr_u(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), ctz(<i32>targetBytes)),
  );
  const steps = pinned(i8x16.splat(<i8>(16 / targetBytes)));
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

    let to = target + at * targetBytes;
    const end = to + GROUP * targetBytes;
    let elements = firstElements;
    do {
      v128.store(to, v128.bitselect(fills, v128.load(to), i8x16.swizzle(matches, elements)));
      elements = i8x16.add(elements, steps);
      to += 16;
    } while (to != end);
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
