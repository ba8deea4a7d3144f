// Loops over `count` elements that lie one after another. src/kernels/histogram/surveys.ts says what each finds.
//
// A table holds a u32 count for each slot. Adding to one count again and again waits for each store, so neighbouring
// elements use four copies of the table, `apart` bytes from each other. With an `apart` of 0 there is one copy.

@inline
function addOne(pointer: usize): void {
  store<u32>(pointer, load<u32>(pointer) + 1);
}


@inline
function countWords<W>(source: usize, count: usize, table: usize, apart: usize): void {
  const second = table + apart;
  const third = second + apart;
  const fourth = third + apart;
  for (; count >= 8; count -= 8, source += 8 * sizeof<W>()) {
    const a = <usize>load<W>(source);
    const b = <usize>load<W>(source, sizeof<W>());
    const c = <usize>load<W>(source, 2 * sizeof<W>());
    const d = <usize>load<W>(source, 3 * sizeof<W>());
    const e = <usize>load<W>(source, 4 * sizeof<W>());
    const f = <usize>load<W>(source, 5 * sizeof<W>());
    const g = <usize>load<W>(source, 6 * sizeof<W>());
    const h = <usize>load<W>(source, 7 * sizeof<W>());
    addOne(table + (a << 2));
    addOne(second + (b << 2));
    addOne(third + (c << 2));
    addOne(fourth + (d << 2));
    addOne(table + (e << 2));
    addOne(second + (f << 2));
    addOne(third + (g << 2));
    addOne(fourth + (h << 2));
  }
  for (; count; count--, source += sizeof<W>()) addOne(table + ((<usize>load<W>(source)) << 2));
}

/** The slot of an element of 1 or 2 bytes is its bits. */
export function countPatterns(source: usize, count: usize, bytes: u32, table: usize, apart: usize): void {
  if (bytes == 1) countWords<u8>(source, count, table, apart);
  else countWords<u16>(source, count, table, 0);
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
  return v128.or(bin, v128.eq<i32>(v128.andnot(isInside, v128.eq<F>(x, ignored)), i32x4.splat(0)));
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
  const tables = i32x4(<i32>table, <i32>(table + apart), <i32>(table + 2 * apart), <i32>(table + 3 * apart));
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
    const pointers = i32x4.add(tables, i32x4.shl(i32x4.min_s(slots, last), 2));
    addOne(i32x4.extract_lane(pointers, 0));
    addOne(i32x4.extract_lane(pointers, 1));
    addOne(i32x4.extract_lane(pointers, 2));
    addOne(i32x4.extract_lane(pointers, 3));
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


@inline
function countDigitsOf<F>(
  source: usize,
  count: usize,
  table: usize,
  nans: usize,
  ignored: F,
  prefixes: usize,
  hashBits: u32,
  multiplier: u32,
  known: u32,
  bits: u32,
): void {
  const prefixMask: u64 = ~((<u64>-1) >> known);
  const placeMask: u32 = (1 << hashBits) - 1;
  for (const end = source + count * sizeof<F>(); source < end; source += sizeof<F>()) {
    const x = load<F>(source);
    const word: i64 = sizeof<F>() == 4 ? (<i64>load<u32>(source)) << 32 : load<i64>(source);
    const key = <u64>(word ^ ((word >> 63) | i64.MIN_VALUE));
    const prefix = key & prefixMask;
    let place = ((<u32>(prefix >> 32) + <u32>prefix * multiplier) * multiplier) >> (32 - hashBits);
    for (; ; place = (place + 1) & placeMask) {
      const entry = prefixes + ((<usize>place) << 4);
      const first = load<i32>(entry, 8);
      if (first < 0) break;
      if (load<u64>(entry) != prefix) continue;
      if (x != x) addOne(nans);
      else if (x != ignored) addOne(table + ((<usize>first + <usize>((key << known) >> (64 - bits))) << 2));
      break;
    }
  }
}

/** Counts floats by the `bits` of their keys that follow the `known` ones. `prefixes` is a hash table of 2^hashBits entries. */
export function countDigits(
  source: usize,
  count: usize,
  bytes: u32,
  table: usize,
  nans: usize,
  ignored: f64,
  prefixes: usize,
  hashBits: u32,
  multiplier: u32,
  known: u32,
  bits: u32,
): void {
  if (bytes == 4)
    countDigitsOf<f32>(source, count, table, nans, <f32>ignored, prefixes, hashBits, multiplier, known, bits);
  else countDigitsOf<f64>(source, count, table, nans, ignored, prefixes, hashBits, multiplier, known, bits);
}
