// Decodes packed samples to words, two vectors in each turn of the loop. A swizzle gives each lane the bytes that hold
// one sample. Wasm cannot shift each lane by its own amount, so a multiplication by a power of two brings each sample
// to its lane's top. One shift then brings them all down, with their signs.

/** Writes a vector's swizzle mask and multipliers to `table`. Its first sample starts at bit `first`. */
function layLanes(table: usize, laneBytes: u32, first: u32, stride: u32, bits: u32, big: bool, gathers: bool): void {
  for (let at: u32 = 0, bit = first & 7; at < 16; at += laneBytes, bit += stride) {
    const bytes = (gathers ? at : bit >> 3) * 0x01010101;
    // A lane of two bytes is written as four, and the next lane or the multipliers overwrite the rest.
    store<u32>(table + at, bytes + (big ? 0x00010203 >> (32 - 8 * laneBytes) : 0x03020100));
  }
  for (let at: u32 = 0, bit = first; at < 16; at += laneBytes, bit += stride)
    store<u32>(table + at, 1 << (big ? bit & 7 : 8 * laneBytes - bits - (bit & 7)), 16);
}

/** Loads four bytes into each lane: from `at`, and from the three byte offsets after it. */
@inline
function gather(at: usize, second: usize, third: usize, fourth: usize): v128 {
  const pair = v128.load_lane<u32>(at + second, v128.load_zero<u32>(at), 1);
  return v128.load_lane<u32>(at + fourth, v128.load_lane<u32>(at + third, pair, 2), 3);
}

/**
 * `Load` is v128 if one load holds a vector's samples, or u32 if they lie so far apart that each lane is loaded alone.
 * With `isTop`, the samples are the high bits of wider ones, and go above the 16 bits that the words already hold.
 */
function decodeRows<Lane, Word, Load>(
  packed: usize,
  first: u32,
  words: usize,
  count: u32,
  stride: u32,
  rows: u32,
  packedPitch: usize,
  wordPitch: usize,
  bits: u32,
  signed: bool,
  big: bool,
  isTop: bool,
  table: usize,
): void {
  const gathers = sizeof<Load>() < 16;
  const lanes: u32 = 16 / sizeof<Lane>();
  const phase = first & 7;
  const half = phase + lanes * stride;
  layLanes(table, sizeof<Lane>(), phase, stride, bits, big, gathers);
  layLanes(table + 32, sizeof<Lane>(), half, stride, bits, big, gathers);
  const maskA = v128.load(table);
  const timesA = v128.load(table, 16);
  const maskB = v128.load(table, 32);
  const timesB = v128.load(table, 48);
  v128.store(table, v128.splat<Word>((signed ? -1 : (-1 as u32) >> (32 - bits)) as Word));
  const kept = v128.load(table);
  const down = 8 * sizeof<Lane>() - bits;
  const second: usize = half >> 3;
  const stepBytes: usize = (lanes / 4) * stride;
  const rowBytes: usize = count * sizeof<Word>();
  const a1 = (phase + stride) >> 3;
  const a2 = (phase + 2 * stride) >> 3;
  const a3 = (phase + 3 * stride) >> 3;
  const b1 = ((half & 7) + stride) >> 3;
  const b2 = ((half & 7) + 2 * stride) >> 3;
  const b3 = ((half & 7) + 3 * stride) >> 3;
  // A last turn that is not full writes past the row's end, so those 32 bytes are saved and put back.
  const overruns = (count & (2 * lanes - 1)) != 0;

  for (packed += first >> 3; rows; rows--, packed += packedPitch, words += wordPitch) {
    const end = words + rowBytes;
    if (overruns) {
      v128.store(table, v128.load(end));
      v128.store(table, v128.load(end, 16), 16);
    }
    let from = packed;
    let to = words;
    do {
      let a = gathers ? gather(from, a1, a2, a3) : v128.load(from);
      let b = gathers ? gather(from + second, b1, b2, b3) : v128.load(from + second);
      a = v128.shr<Lane>(v128.mul<Lane>(v128.swizzle(a, maskA), timesA), down);
      b = v128.shr<Lane>(v128.mul<Lane>(v128.swizzle(b, maskB), timesB), down);
      if (sizeof<Word>() == sizeof<Lane>()) {
        a = v128.and(a, kept);
        b = v128.and(b, kept);
        if (sizeof<Word>() == 4 && isTop) {
          a = v128.or(i32x4.shl(a, 16), v128.load(to));
          b = v128.or(i32x4.shl(b, 16), v128.load(to, 16));
        }
        v128.store(to, a);
        v128.store(to, b, 16);
      } else {
        a = v128.narrow<Lane>(a, b);
        if (2 * sizeof<Word>() == sizeof<Lane>()) v128.store(to, v128.and(a, kept));
        else v128.store_lane<u64>(to, v128.and(v128.narrow<i16>(a, a), kept), 0);
      }
      from += stepBytes;
      to += 2 * lanes * sizeof<Word>();
    } while (to < end);
    if (overruns) {
      v128.store(end, v128.load(table));
      v128.store(end, v128.load(table, 16), 16);
    }
  }
}

/** The greatest phase, from 0 to 7, of any sample in the row. A stride of 12 from phase 0 gives 0, 4, 0, 4…, so 4. */
@inline
function latestPhase(phase: u32, stride: u32): u32 {
  const step: u32 = 1 << ctz(stride | 8);
  return 8 - step + (phase & (step - 1));
}

/** Chooses the narrowest lanes that hold each sample where it lies in its bytes. */
@inline
function decodeAs<Word>(
  s: usize,
  first: u32,
  t: usize,
  n: u32,
  stride: u32,
  rows: u32,
  sp: usize,
  tp: usize,
  bits: u32,
  signed: bool,
  big: bool,
  isTop: bool,
  table: usize,
): void {
  const reach = latestPhase(first & 7, stride) + bits;
  if (sizeof<Word>() < 4 && reach <= 16 && reach + 7 * stride <= 128)
    decodeRows<i16, Word, v128>(s, first, t, n, stride, rows, sp, tp, bits, signed, big, isTop, table);
  else if (reach + 3 * stride <= 128)
    decodeRows<i32, Word, v128>(s, first, t, n, stride, rows, sp, tp, bits, signed, big, isTop, table);
  else decodeRows<i32, Word, u32>(s, first, t, n, stride, rows, sp, tp, bits, signed, big, isTop, table);
}

/**
 * Decodes `rows` rows of `n` samples from the packed `s` to the words `t`. It reads up to 16 bytes and 16 samples past
 * a row's last sample. It overwrites and restores the 32 bytes after a row of words, so no other thread may use them.
 * `table` points to 68 bytes of working room.
 */
export function decode(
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
  _signed: bool,
  big: bool,
  table: usize,
): void {
  const signed = lowest < 0;
  if (bits <= 8) decodeAs<i8>(s, phase, t, n, stride, rows, sp, tp, bits, signed, big, false, table);
  else if (bits <= 16) decodeAs<i16>(s, phase, t, n, stride, rows, sp, tp, bits, signed, big, false, table);
  else {
    // A sample that may touch five bytes does not fit a lane, so it takes two passes: its low 16 bits, then the rest.
    const low: u32 = latestPhase(phase, stride) + bits > 32 ? 16 : 0;
    const top = bits - low;
    if (low) decodeAs<i32>(s, big ? phase + top : phase, t, n, stride, rows, sp, tp, low, false, big, false, table);
    decodeAs<i32>(s, big ? phase : phase + low, t, n, stride, rows, sp, tp, top, signed, big, low != 0, table);
  }
}
