// Loops over `count` elements that lie one after another. src/kernels/histogram/surveys.ts says what each finds.
//
// A table holds a u32 count for each slot. Adding to one count again and again waits for each store, so neighbouring
// elements use four copies of the table, `apart` bytes from each other. With an `apart` of 0 there is one copy.
import { copiesOf } from "../lanes";


@inline
function addOne(pointer: usize): void {
  store<u32>(pointer, load<u32>(pointer) + 1);
}

/** Each lane of `tables` is the table for that lane of `slots`. */
@inline
function addFour(tables: v128, slots: v128): void {
  const pointers = i32x4.add(tables, i32x4.shl(slots, 2));
  addOne(i32x4.extract_lane(pointers, 0));
  addOne(i32x4.extract_lane(pointers, 1));
  addOne(i32x4.extract_lane(pointers, 2));
  addOne(i32x4.extract_lane(pointers, 3));
}


@inline
function tablesAt(table: usize, apart: usize): v128 {
  return i32x4(<i32>table, <i32>(table + apart), <i32>(table + 2 * apart), <i32>(table + 3 * apart));
}

/** The slot of an element is its byte. `count` is a multiple of 4. */
export function countBytes(source: usize, count: usize, table: usize, apart: usize): void {
  const second = table + apart;
  const third = second + apart;
  const fourth = third + apart;
  for (const end = source + count; source < end; source += 4) {
    const word = load<u32>(source);
    addOne(table + ((word & 255) << 2));
    addOne(second + ((word >> 6) & 0x3fc));
    addOne(third + ((word >> 14) & 0x3fc));
    addOne(fourth + ((word >> 24) << 2));
  }
}


@inline
function addShort(table: usize, lows: usize, slot: u32): void {
  const low = (<u32>load<u8>(lows + slot) + 1) & 255;
  store<u8>(lows + slot, low);
  if (!low) store<u32>(table + 4 * slot, load<u32>(table + 4 * slot) + 256);
}

/** Counts the four 16-bit parts of a word. One load for them all saves bounds checks, on engines that make them. */
@inline
function addShorts(table: usize, lows: usize, word: u64): void {
  addShort(table, lows, (<u32>word) & 0xffff);
  addShort(table, lows, (<u32>word) >> 16);
  addShort(table, lows, (<u32>(word >> 32)) & 0xffff);
  addShort(table, lows, <u32>(word >> 48));
}

/**
 * The slot of an element is its 16 bits. `count` is a multiple of 4. A slot's count is that in the table plus its byte in
 * `lows`, which carries into the table when it wraps. The bytes take a quarter of the room, and so mostly stay in the
 * first-level cache.
 */
export function countShorts(source: usize, count: usize, table: usize, lows: usize): void {
  const end = source + 2 * count;
  for (; end - source >= 32; source += 32) {
    addShorts(table, lows, load<u64>(source));
    addShorts(table, lows, load<u64>(source, 8));
    addShorts(table, lows, load<u64>(source, 16));
    addShorts(table, lows, load<u64>(source, 24));
  }
  for (; source < end; source += 8) addShorts(table, lows, load<u64>(source));
}

/** Moves the `lows` of `countShorts` into its table, whose own low bytes are 0. */
export function mergeLows(table: usize, lows: usize): void {
  for (const end = lows + 65536; lows < end; lows += 4, table += 16) {
    const words = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(lows)));
    v128.store(table, v128.or(v128.load(table), words));
  }
}

/** Two floats of type F, as f64. */
@inline
function loadPair<F>(source: usize): v128 {
  return sizeof<F>() == 4 ? f64x2.promote_low_f32x4(v128.load64_zero(source)) : v128.load(source);
}

/**
 * The bin of each lane of type F, as an integer in the lane's low 32 bits, or -1 if it has none. The nearest edge is
 * found by scaling, and then worked out exactly, to see on which side the value lies. Adding `rounder` rounds a number
 * to a whole one, and leaves that in the low bits.
 */
@inline
function binsOf<F>(x: v128, low: v128, high: v128, step: v128, scale: v128, ignored: v128, rounder: v128): v128 {
  const rounded = v128.add<F>(v128.mul<F>(v128.sub<F>(x, low), scale), rounder);
  const edge = v128.add<F>(low, v128.mul<F>(v128.sub<F>(rounded, rounder), step));
  const bin = i32x4.add(v128.xor(rounded, rounder), v128.lt<F>(x, edge));
  const isInside = v128.and(v128.le<F>(low, x), v128.le<F>(x, high));
  return v128.or(v128.or(bin, v128.eq<F>(x, ignored)), v128.not(isInside));
}

/** Reads floats of type F, and works in type W. */
@inline
function countBinsOf<F, W>(
  source: usize,
  count: usize,
  table: usize,
  apart: usize,
  bins: u32,
  lowest: f64,
  highest: f64,
  width: f64,
  leftOut: f64,
): void {
  const low = v128.splat<W>(<W>lowest);
  const high = v128.splat<W>(<W>highest);
  const step = v128.splat<W>(<W>width);
  const scale = v128.splat<W>(<W>(1 / width));
  const ignored = v128.splat<W>(<W>leftOut);
  // `count >> 31` is 0. It keeps V8 from building a constant anew at each use.
  const rounder = v128.splat<W>(<W>(sizeof<W>() == 4 ? 0x800000 : 0x10000000000000) + <W>(count >> 31));
  const last = i32x4.splat(bins - 1);
  const tables = tablesAt(table, apart);
  for (const end = source + count * sizeof<F>(); source < end; source += 4 * sizeof<F>()) {
    const slots =
      sizeof<W>() == 4
        ? binsOf<W>(v128.load(source), low, high, step, scale, ignored, rounder)
        : v128.shuffle<f32>(
            binsOf<W>(loadPair<F>(source), low, high, step, scale, ignored, rounder),
            binsOf<W>(loadPair<F>(source + 2 * sizeof<F>()), low, high, step, scale, ignored, rounder),
            0,
            2,
            4,
            6,
          );
    addFour(tables, i32x4.min_s(slots, last));
  }
}

/**
 * Counts floats of `bytes` bytes in bins, working in floats of `workingBytes`. `count` is a multiple of 4. Elements in
 * no bin are counted in slot -1. The caller has checked that the working type gives every edge exactly, and that
 * scaling a value is wrong by less than half a bin.
 */
export function countBins(
  source: usize,
  count: usize,
  bytes: u32,
  workingBytes: u32,
  table: usize,
  apart: usize,
  bins: u32,
  low: f64,
  high: f64,
  step: f64,
  ignored: f64,
): void {
  if (bytes == 8) countBinsOf<f64, f64>(source, count, table, apart, bins, low, high, step, ignored);
  else if (workingBytes == 8) countBinsOf<f32, f64>(source, count, table, apart, bins, low, high, step, ignored);
  else countBinsOf<f32, f32>(source, count, table, apart, bins, low, high, step, ignored);
}


@inline
function findBoundsOf<F>(source: usize, count: usize, leftOut: f64, bounds: usize): void {
  const ignored = v128.splat<F>(<F>leftOut);
  const infinity = v128.splat<F>(<F>Infinity + <F>(count >> 31));
  let least = infinity;
  let most = v128.neg<F>(infinity);
  for (const end = source + count * sizeof<F>(); source < end; source += 16) {
    const x = v128.load(source);
    // Setting all its bits makes a lane NaN, which `pmin` and `pmax` pass over in their second argument.
    const kept = v128.or(x, v128.or(v128.eq<F>(x, ignored), v128.eq<F>(v128.abs<F>(x), infinity)));
    least = v128.pmin<F>(least, kept);
    most = v128.pmax<F>(most, kept);
  }
  v128.store(bounds, least);
  v128.store(bounds, most, 16);
}

/** Writes a vector of each lane's least finite float at `bounds`, and then one of its greatest. `count` is a multiple of 4. */
export function findBounds(source: usize, count: usize, bytes: u32, ignored: f64, bounds: usize): void {
  if (bytes == 4) findBoundsOf<f32>(source, count, ignored, bounds);
  else findBoundsOf<f64>(source, count, ignored, bounds);
}

/** The high words of the keys of four floats. */
@inline
function highKeys<F>(source: usize, sign: v128): v128 {
  const words =
    sizeof<F>() == 4 ? v128.load(source) : v128.shuffle<f32>(v128.load(source), v128.load(source, 16), 1, 3, 5, 7);
  return v128.xor(words, v128.or(i32x4.shr_s(words, 31), sign));
}

/** All ones for each of four floats that equals `other`'s lanes, or with `toItself`, that is not NaN. */
@inline
function equalLanes<F>(source: usize, other: v128, toItself: bool): v128 {
  const a = v128.load(source);
  const first = v128.eq<F>(a, toItself ? a : other);
  if (sizeof<F>() == 4) return first;
  const b = v128.load(source, 16);
  return v128.shuffle<f32>(first, v128.eq<F>(b, toItself ? b : other), 0, 2, 4, 6);
}


@inline
function countFirstDigitsOf<F>(source: usize, count: usize, table: usize, leftOut: F, bits: u32): void {
  const ignored = v128.splat<F>(leftOut);
  const sign = copiesOf(i32.MIN_VALUE, count);
  const nanSlot = i32x4.splat(1 << bits);
  const tables = i32x4.splat(<i32>table);
  for (const end = source + count * sizeof<F>(); source < end; source += 4 * sizeof<F>()) {
    const digits = i32x4.shr_u(highKeys<F>(source, sign), 32 - bits);
    const slots = v128.bitselect(digits, nanSlot, equalLanes<F>(source, ignored, true));
    addFour(tables, v128.or(slots, equalLanes<F>(source, ignored, false)));
  }
}

/**
 * Counts floats by the first `bits` of their keys. NaNs are counted in the slot after those, and ignored floats in slot
 * -1. `count` is a multiple of 4.
 */
export function countFirstDigits(source: usize, count: usize, bytes: u32, table: usize, ignored: f64, bits: u32): void {
  if (bytes == 4) countFirstDigitsOf<f32>(source, count, table, <f32>ignored, bits);
  else countFirstDigitsOf<f64>(source, count, table, ignored, bits);
}


@inline
function countDigitsOf<F>(
  source: usize,
  count: usize,
  table: usize,
  ignored: F,
  prefixes: usize,
  hashBits: u32,
  multiplier: u32,
  known: u32,
  bits: u32,
  sieve: usize,
): void {
  const prefixMask: u64 = ~((<u64>-1) >> known);
  const placeMask: u32 = (1 << hashBits) - 1;
  const sign = copiesOf(i32.MIN_VALUE, count);
  const mask = v128.load32_splat(sieve, 16);
  const a = v128.load32_splat(sieve);
  const b = v128.load32_splat(sieve, 4);
  const c = v128.load32_splat(sieve, 8);
  const d = v128.load32_splat(sieve, 12);
  for (const end = source + count * sizeof<F>(); source < end; source += 4 * sizeof<F>()) {
    const highs = v128.and(highKeys<F>(source, sign), mask);
    const passing = v128.or(
      v128.or(i32x4.eq(highs, a), i32x4.eq(highs, b)),
      v128.or(i32x4.eq(highs, c), i32x4.eq(highs, d)),
    );
    for (let lanes = i32x4.bitmask(passing); lanes; lanes &= lanes - 1) {
      const at = source + ctz(lanes) * sizeof<F>();
      const word: i64 = sizeof<F>() == 4 ? (<i64>load<u32>(at)) << 32 : load<i64>(at);
      const key = <u64>(word ^ ((word >> 63) | i64.MIN_VALUE));
      const prefix = key & prefixMask;
      let place = ((<u32>(prefix >> 32) + <u32>prefix * multiplier) * multiplier) >> (32 - hashBits);
      for (; ; place = (place + 1) & placeMask) {
        const entry = prefixes + ((<usize>place) << 4);
        const first = load<i32>(entry, 8);
        if (first < 0) break;
        if (load<u64>(entry) != prefix) continue;
        const x = load<F>(at);
        if (x == x && x != ignored) addOne(table + ((<usize>first + <usize>((key << known) >> (64 - bits))) << 2));
        break;
      }
    }
  }
}

/**
 * Counts floats other than NaN by the `bits` of their keys that follow the `known` ones. `prefixes` is a hash table of
 * 2^hashBits entries, in which only the keys that pass `sieve` are looked up. src/kernels/histogram/keys.ts describes
 * both. `count` is a multiple of 4.
 */
export function countDigits(
  source: usize,
  count: usize,
  bytes: u32,
  table: usize,
  ignored: f64,
  prefixes: usize,
  hashBits: u32,
  multiplier: u32,
  known: u32,
  bits: u32,
  sieve: usize,
): void {
  if (bytes == 4)
    countDigitsOf<f32>(source, count, table, <f32>ignored, prefixes, hashBits, multiplier, known, bits, sieve);
  else countDigitsOf<f64>(source, count, table, ignored, prefixes, hashBits, multiplier, known, bits, sieve);
}
