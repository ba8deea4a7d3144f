// Scatters that combine each element with the one in its place.
import { Type } from "../dtypes";

/** As in COMBINATIONS of src/kernels/reduce/accumulate.ts. */
const ADD = 0;
const MIN = 1;


@inline
function sum(a: v128, b: v128, type: Type): v128 {
  if (type == Type.Float32) return f32x4.add(a, b);
  if (type == Type.Float64) return f64x2.add(a, b);
  if ((type & 3) == Type.Int8) return i8x16.add(a, b);
  if ((type & 3) == Type.Int16) return i16x8.add(a, b);
  return (type & 3) == Type.Int32 ? i32x4.add(a, b) : i64x2.add(a, b);
}


@inline
function leastInteger(a: v128, b: v128, type: Type): v128 {
  if (type == Type.Int32) return i32x4.min_s(a, b);
  if (type == Type.Uint8) return i8x16.min_u(a, b);
  if (type == Type.Int8) return i8x16.min_s(a, b);
  if (type == Type.Int16) return i16x8.min_s(a, b);
  if (type == Type.Uint16) return i16x8.min_u(a, b);
  if (type == Type.Uint32) return i32x4.min_u(a, b);
  // There is only a signed comparison of 64 bits.
  const flip = i64x2.splat((<i64>(type == Type.Uint64)) << 63);
  return v128.bitselect(a, b, i64x2.lt_s(v128.xor(a, flip), v128.xor(b, flip)));
}


@inline
function combined(a: v128, b: v128, op: i32, type: Type): v128 {
  if (op == ADD) return sum(a, b, type);
  if (type == Type.Float32) return op == MIN ? f32x4.min(a, b) : f32x4.max(a, b);
  if (type == Type.Float64) return op == MIN ? f64x2.min(a, b) : f64x2.max(a, b);
  const least = leastInteger(a, b, type);
  return op == MIN ? least : v128.xor(least, v128.xor(a, b));
}


@inline
function combineWord(from: usize, to: usize, width: u32, op: i32, type: Type): void {
  if (width == 16) v128.store(to, combined(v128.load(to), v128.load(from), op, type));
  else if (width == 8) v128.store64_lane(to, combined(v128.load64_zero(to), v128.load64_zero(from), op, type), 0);
  else if (width == 4) v128.store32_lane(to, combined(v128.load32_zero(to), v128.load32_zero(from), op, type), 0);
  else if (width == 2) v128.store16_lane(to, combined(v128.load16_splat(to), v128.load16_splat(from), op, type), 0);
  else v128.store8_lane(to, combined(v128.load8_splat(to), v128.load8_splat(from), op, type), 0);
}

/** No byte may be combined twice, so a tail goes in ever shorter words. */
@inline
function combineItems(
  source: usize,
  target: usize,
  bytes: usize,
  count: u32,
  sourceStride: isize,
  targetStride: isize,
  table: usize,
  op: i32,
  type: Type,
  narrowest: u32,
): void {
  do {
    let from = source;
    let to = target + load<i32>(table) * targetStride;
    for (let left = bytes >> 4; left; left--, from += 16, to += 16) combineWord(from, to, 16, op, type);
    if (bytes & 15) {
      if (bytes & 8) combineWord(from, to, 8, op, type);
      if (narrowest <= 4 && bytes & 4) combineWord(from + (bytes & 8), to + (bytes & 8), 4, op, type);
      if (narrowest <= 2 && bytes & 2) combineWord(from + (bytes & 12), to + (bytes & 12), 2, op, type);
      if (narrowest == 1 && bytes & 1) combineWord(from + (bytes & 14), to + (bytes & 14), 1, op, type);
    }
    source += sourceStride;
    table += 4;
  } while (--count);
}

/** As `scatter`, but the elements of each item are combined with those in their place. `rows` and `count` are at least 1. */
export function accumulate(
  s: usize,
  t: usize,
  bytes: usize,
  op: i32,
  type: Type,
  n: u32,
  ss: isize,
  ts: isize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  table: usize,
): void {
  // The usual kinds get loops of their own. The rest share one, whose branches always go the same way.
  do {
    if (op == ADD && type == Type.Float32) {
      if (bytes == 4) combineItems(s, t, 4, n, ss, ts, table, ADD, Type.Float32, 4);
      else combineItems(s, t, bytes, n, ss, ts, table, ADD, Type.Float32, 4);
    } else if (op == ADD && (type == Type.Int32 || type == Type.Uint32)) {
      if (bytes == 4) combineItems(s, t, 4, n, ss, ts, table, ADD, Type.Int32, 4);
      else combineItems(s, t, bytes, n, ss, ts, table, ADD, Type.Int32, 4);
    } else if (op == ADD && type == Type.Float64) combineItems(s, t, bytes, n, ss, ts, table, ADD, Type.Float64, 8);
    else if (type == Type.Float32) combineItems(s, t, bytes, n, ss, ts, table, op, Type.Float32, 4);
    else combineItems(s, t, bytes, n, ss, ts, table, op, type, 1);
    s += sourcePitch;
    t += targetPitch;
  } while (--rows);
}
