// Encodes samples whose stride is wider than a word. A sample and the eighth after it have the same phase, so the two
// are shifted together, each in a lane of 64 bits, and blended into the 8 bytes where each starts.
import { greatestOf, kept, saturated } from "./saturate";


@inline
function loadWord<Signed, Unsigned>(at: usize, signed: bool): i32 {
  return signed ? (load<Signed>(at) as i32) : (load<Unsigned>(at) as i32);
}

function encodeRows<Signed, Unsigned>(
  packed: usize,
  phase: u32,
  words: usize,
  count: u32,
  stride: u32,
  rows: u32,
  packedPitch: usize,
  wordPitch: usize,
  bits: u32,
  lowest: i32,
  signed: bool,
  big: bool,
  table: usize,
): void {
  const size: usize = sizeof<Signed>();
  const least = kept(table, i32x4.splat(lowest));
  const greatest = kept(table, i32x4.splat(greatestOf(bits, lowest)));
  const reversed = kept(table, i8x16(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
  const ones = kept(table, i64x2.splat((-1 as u64) >> (64 - bits)));

  for (; rows; rows--, packed += packedPitch, words += wordPitch) {
    const end = words + count * size;
    for (let first: u32 = 0, bit = phase; first < min<u32>(count, 8); first++, bit += stride) {
      const up = big ? 64 - bits - (bit & 7) : bit & 7;
      const mask = kept(table, big ? v128.swizzle(i64x2.shl(ones, up), reversed) : i64x2.shl(ones, up));
      let to = packed + (bit >> 3);
      for (let from = words + first * size; from < end; from += 16 * size, to += 2 * stride) {
        // A last sample with no partner fills both lanes.
        const isPair = from + 8 * size < end;
        const partner = isPair ? to + stride : to;
        let lanes = i32x4.splat(loadWord<Signed, Unsigned>(from, signed));
        lanes = i32x4.replace_lane(lanes, 2, loadWord<Signed, Unsigned>(isPair ? from + 8 * size : from, signed));
        lanes = i64x2.shl(saturated<i32, u32>(lanes, least, greatest, signed), up);
        if (big) lanes = v128.swizzle(lanes, reversed);
        lanes = v128.bitselect(lanes, v128.load_lane<u64>(partner, v128.load_zero<u64>(to), 1), mask);
        v128.store_lane<u64>(to, lanes, 0);
        v128.store_lane<u64>(partner, lanes, 1);
      }
    }
  }
}

/**
 * Encodes the words `t` into the packed `s`. It changes only the samples' bits, but reads and writes back up to 7 bytes
 * past each. `table` points to 16 bytes of working room.
 */
export function encodeApart(
  s: usize,
  phase: u32,
  t: usize,
  n: u32,
  stride: u32,
  rows: u32,
  sp: usize,
  tp: usize,
  bits: u32,
  lowest: i32,
  signed: bool,
  big: bool,
  table: usize,
): void {
  if (bits <= 8) encodeRows<i8, u8>(s, phase, t, n, stride, rows, sp, tp, bits, lowest, signed, big, table);
  else if (bits <= 16) encodeRows<i16, u16>(s, phase, t, n, stride, rows, sp, tp, bits, lowest, signed, big, table);
  else encodeRows<i32, u32>(s, phase, t, n, stride, rows, sp, tp, bits, lowest, signed, big, table);
}
