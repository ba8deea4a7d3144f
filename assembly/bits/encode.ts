// Encodes samples whose stride is no wider than a word. First a row's words are closed up into a stream: the samples at
// their stride, from bit 0 of a byte. Then the stream is shifted to the row's phase and blended into the packed bytes.
import { greatestOf, kept, saturated } from "./saturate";

/** A mask that reverses the order of the first `length` bytes, in units of `unit`. */
@inline
function reversing(length: u32, unit: u32): v128 {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return v128.xor(i8x16.sub(i8x16.splat((length - 1) as i8), places), i8x16.splat((unit - 1) as i8));
}

/** Moves the high half of each lane down by `gap` bits, to where the low half's samples end. */
@inline
function closed<Lane>(lanes: v128, lowHalves: v128, gap: u32): v128 {
  const low = v128.and(lanes, lowHalves);
  return v128.or(low, v128.shr<Lane>(v128.xor(lanes, low), gap));
}


@inline
function swapHalves(lanes: v128): v128 {
  return i32x4.shuffle(lanes, lanes, 2, 3, 0, 1);
}

/**
 * Writes `count` words to `stream` as samples `stride` bits apart, with zeros in the gaps. It may read and write up to
 * 32 bytes past the ends.
 */
function closeUp<Signed, Unsigned>(
  words: usize,
  stream: usize,
  count: u32,
  stride: u32,
  bits: u32,
  lowest: i32,
  signed: bool,
  big: bool,
  table: usize,
): void {
  const size: u32 = sizeof<Signed>();
  const least = kept(table, v128.splat<Signed>(lowest as Signed));
  const greatest = kept(table, v128.splat<Signed>(greatestOf(bits, lowest) as Signed));
  const end = words + count * size;

  if (size == 1 && stride == 1) {
    const inOrder = kept(table, v128.xor(reversing(16, 1), i8x16.splat(big ? 8 : 15)));
    for (; words < end; words += 16, stream += 2) {
      const samples = saturated<i8, u8>(v128.swizzle(v128.load(words), inOrder), least, greatest, signed);
      store<u16>(stream, i8x16.bitmask(i16x8.shl(samples, 7)));
    }
    return;
  }

  if (size == 4 && stride == 24) {
    const little = i8x16(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    const inOrder = kept(table, big ? i8x16(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0) : little);
    const up = big ? stride - bits : 0;
    for (; words < end; words += 16, stream += 12) {
      const samples = saturated<i32, u32>(v128.load(words), least, greatest, signed);
      v128.store(stream, v128.swizzle(i32x4.shl(samples, up), inOrder));
    }
    return;
  }

  // Neighbouring lanes are joined pair by pair, until a vector's samples are one number of `numberBytes` bytes. The
  // first sample is at its high end if `big`, and else at its low end.
  const gap = 8 * size - stride;
  const lastGap = gap * (8 / size);
  const numberBytes = (stride * (16 / size)) >> 3;
  const lows8 = kept(table, i16x8.splat(0xff));
  const lows16 = kept(table, i32x4.splat(0xffff));
  const lows32 = kept(table, i64x2.splat(0xffffffff));
  const low64 = kept(table, i64x2(-1, 0));
  const laneOrder = kept(table, reversing(16, size));
  const byteOrder = kept(table, reversing(numberBytes, 1));
  // Four samples at an odd stride end in the middle of a byte, so two vectors are joined and stored together.
  const sharesByte = size == 4 && (stride & 1) != 0;
  const sharedByte = kept(table, i8x16.replace_lane(i8x16.splat(-1), 0, numberBytes as i8));
  const upperOrder = kept(table, reversing(numberBytes + 1, 1));

  let before = i32x4.splat(0);
  for (let isSecond = false; words < end || isSecond; words += 16) {
    let lanes = saturated<Signed, Unsigned>(v128.load(words), least, greatest, signed);
    if (big) lanes = v128.swizzle(i64x2.shl(lanes, stride - bits), laneOrder);
    if (gap) {
      if (size == 1) lanes = closed<u16>(lanes, lows8, gap);
      if (size <= 2) lanes = closed<u32>(lanes, lows16, gap * (2 / size));
      lanes = closed<u64>(lanes, lows32, gap * (4 / size));
      const spilled = v128.and(i64x2.shl(swapHalves(lanes), 64 - lastGap), low64);
      lanes = v128.or(closed<u64>(lanes, low64, lastGap), spilled);
    }
    if (!sharesByte) {
      v128.store(stream, big ? v128.swizzle(lanes, byteOrder) : lanes);
      stream += numberBytes;
      continue;
    }
    if (isSecond) {
      const lower = big ? lanes : before;
      let upper = big ? before : lanes;
      const carried = v128.andnot(i64x2.shr_u(swapHalves(upper), 60), low64);
      upper = v128.or(v128.or(i64x2.shl(upper, 4), carried), v128.swizzle(lower, sharedByte));
      v128.store(stream, big ? v128.swizzle(upper, upperOrder) : lower);
      v128.store(stream + numberBytes + (big as u32), big ? v128.swizzle(lower, byteOrder) : upper);
      stream += stride;
    }
    before = lanes;
    isSecond = !isSecond;
  }
}

function closeUpWords(
  s: usize,
  t: usize,
  n: u32,
  stride: u32,
  bits: u32,
  lowest: i32,
  signed: bool,
  big: bool,
  table: usize,
): void {
  if (bits <= 8) closeUp<i8, u8>(s, t, n, stride, bits, lowest, signed, big, table);
  else if (bits <= 16) closeUp<i16, u16>(s, t, n, stride, bits, lowest, signed, big, table);
  else closeUp<i32, u32>(s, t, n, stride, bits, lowest, signed, big, table);
}

/** The sixteen bytes at `at` of a stream, as they would be if the stream started `phase` bits later. */
@inline
function delayed(at: usize, phase: u32, big: bool): v128 {
  const here = v128.load(at);
  if (!phase) return here;
  const before = v128.load(at - 1);
  if (big) return v128.or(i8x16.shr_u(here, phase), i8x16.shl(before, 8 - phase));
  return v128.or(i64x2.shl(here, phase), i64x2.shr_u(before, 8 - phase));
}

/**
 * Changes only the samples' bits, but reads and writes back up to 16 bytes past a row's last sample. It reads up to 32
 * bytes past a row of words. `room` is working room: 256 bytes, plus three times the bytes of a row of words.
 */
export function encode(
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
  room: usize,
): void {
  const rowBytes = count * (bits <= 8 ? 1 : bits <= 16 ? 2 : 4);
  const length = (count - 1) * stride + bits;
  const stream = room + 32;
  const named = stream + rowBytes + 64;
  const ones = named + rowBytes + 64;

  // `named` becomes a mask of the bits that belong to samples. It is the stream of a row of words that are all ones.
  if (stride == bits) memory.fill(named, 0xff, (length >> 3) + 1);
  else {
    memory.fill(ones, 0xff, rowBytes);
    closeUpWords(ones, named, count, stride, bits, 0, false, big, room);
  }
  const last = named + (length >> 3);
  store<u8>(last, (load<u8>(last) as u32) & ~(big ? 0xff >> (length & 7) : 0xff << (length & 7)));
  v128.store(last, i32x4.splat(0), 1);
  v128.store(last, i32x4.splat(0), 17);
  store<u8>(named - 1, 0);

  const bytes: usize = (phase + length + 7) >> 3;
  for (; rows; rows--, packed += packedPitch, words += wordPitch) {
    closeUpWords(words, stream, count, stride, bits, lowest, signed, big, room);
    for (let at: usize = 0; at < bytes; at += 16) {
      const mask = delayed(named + at, phase, big);
      v128.store(packed + at, v128.bitselect(delayed(stream + at, phase, big), v128.load(packed + at), mask));
    }
  }
}
