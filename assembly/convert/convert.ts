// One pass of a conversion, over contiguous rows of at least GROUP elements. A row's last group overlaps the one
// before it, so the source and the target must be apart.
import { Type, widthOf } from "../dtypes";
import { copiesOf } from "../lanes";
import { scaled } from "./compute";
import { SINGLE_ROUNDER, loadDoubles, loadSingles, signBias, storeDoubles, storeSingles } from "./numbers";
import { narrowToShortFloats, widenShortFloats } from "./short-floats";

const GROUP: usize = 16;

/**
 * target = (source − subtract) × scale + bias, for `rows` rows of `count` elements. Pitches are bytes. `convertRow`
 * lists the pairs of types.
 *
 * For a source of 64-bit integers, such as timestamps, the exact number to subtract is `wholeHigh` + `subtract`: a
 * multiple of 2^32, and a remainder below 2^32. A source of float16 or float8 takes no `subtract`, which would
 * slow its loop by a tenth.
 *
 * Where `subtracts`, `scales` or `biases` is not 0, it points to a float32 for each row, which replaces the single
 * number.
 */
export function convert(
  source: usize,
  target: usize,
  count: usize,
  sourceType: Type,
  targetType: Type,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  subtracts: usize,
  scales: usize,
  biases: usize,
  subtract: f64,
  scale: f64,
  bias: f64,
  wholeHigh: f64,
): void {
  for (let at: usize = 0; rows; rows--, at += 4, source += sourcePitch, target += targetPitch) {
    if (subtracts) subtract = load<f32>(subtracts + at);
    if (scales) scale = load<f32>(scales + at);
    if (biases) bias = load<f32>(biases + at);
    convertRow(sourceType, targetType, source, target, count, subtract, scale, bias, wholeHigh);
  }
}

/**
 * One side is always a float. Types that fit float32 go to and from float32, the others to and from float64, and int32
 * to and from both. The planner reaches any other pair by a chain of passes.
 *
 * No case may end in `return`, and each switch needs a case that is unlike the others. Otherwise Binaryen merges the
 * cases into one slow loop that tests the types.
 */
function convertRow(
  from: Type,
  to: Type,
  source: usize,
  target: usize,
  count: usize,
  subtract: f64,
  scale: f64,
  bias: f64,
  wholeHigh: f64,
): void {
  if (to == Type.Float32)
    switch (from) {
      case Type.Bool:
        singles(Type.Bool, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.Int8:
        singles(Type.Int8, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.Uint8:
        singles(Type.Uint8, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.Channel:
        singles(Type.Channel, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.Int16:
        singles(Type.Int16, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.Uint16:
        singles(Type.Uint16, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.Float8E4M3:
        widenShortFloats(Type.Float8E4M3, source, target, count, scale, bias);
        break;
      case Type.Float8E5M2:
        widenShortFloats(Type.Float8E5M2, source, target, count, scale, bias);
        break;
      case Type.Float16:
        widenShortFloats(Type.Float16, source, target, count, scale, bias);
        break;
      case Type.Bfloat16:
        singles(Type.Bfloat16, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.Float32:
        singles(Type.Float32, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.Int32:
        singles(Type.Int32, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      case Type.WideInt32:
        doubles(Type.Int32, Type.Float32, source, target, count, subtract, scale, bias);
        break;
      default:
        doubles(Type.Float64, Type.Float32, source, target, count, subtract, scale, bias);
        break;
    }
  else if (from == Type.Float32)
    switch (to) {
      case Type.Bool:
        singles(Type.Float32, Type.Bool, source, target, count, subtract, scale, bias);
        break;
      case Type.Int8:
        singles(Type.Float32, Type.Int8, source, target, count, subtract, scale, bias);
        break;
      case Type.Uint8:
        singles(Type.Float32, Type.Uint8, source, target, count, subtract, scale, bias);
        break;
      case Type.Int16:
        singles(Type.Float32, Type.Int16, source, target, count, subtract, scale, bias);
        break;
      case Type.Uint16:
        singles(Type.Float32, Type.Uint16, source, target, count, subtract, scale, bias);
        break;
      case Type.Float8E4M3:
        narrowToShortFloats(Type.Float8E4M3, source, target, count, subtract, scale, bias);
        break;
      case Type.Float8E5M2:
        narrowToShortFloats(Type.Float8E5M2, source, target, count, subtract, scale, bias);
        break;
      case Type.Float16:
        narrowToShortFloats(Type.Float16, source, target, count, subtract, scale, bias);
        break;
      case Type.Bfloat16:
        singles(Type.Float32, Type.Bfloat16, source, target, count, subtract, scale, bias);
        break;
      case Type.Int32:
        singles(Type.Float32, Type.Int32, source, target, count, subtract, scale, bias);
        break;
      default:
        doubles(Type.Float32, Type.Float64, source, target, count, subtract, scale, bias);
        break;
    }
  else if (to == Type.Float64)
    switch (from) {
      case Type.Int32:
        doubles(Type.Int32, Type.Float64, source, target, count, subtract, scale, bias);
        break;
      case Type.Uint32:
        doubles(Type.Uint32, Type.Float64, source, target, count, subtract, scale, bias);
        break;
      case Type.Int64:
        doubles(Type.Int64, Type.Float64, source, target, count, subtract, scale, bias, wholeHigh);
        break;
      case Type.Uint64:
        doubles(Type.Uint64, Type.Float64, source, target, count, subtract, scale, bias, wholeHigh);
        break;
      default:
        doubles(Type.Float64, Type.Float64, source, target, count, subtract, scale, bias);
        break;
    }
  else
    switch (to) {
      case Type.Int32:
        doubles(Type.Float64, Type.Int32, source, target, count, subtract, scale, bias);
        break;
      case Type.Uint32:
        doubles(Type.Float64, Type.Uint32, source, target, count, subtract, scale, bias);
        break;
      case Type.Int64:
        doubles(Type.Float64, Type.Int64, source, target, count, subtract, scale, bias);
        break;
      case Type.Uint64:
        doubles(Type.Float64, Type.Uint64, source, target, count, subtract, scale, bias);
        break;
      default:
        doubles(Type.Float64, Type.OddFloat32, source, target, count, subtract, scale, bias);
        break;
    }
}

/** Works in float32. */
@inline
function singles(
  from: Type,
  to: Type,
  source: usize,
  target: usize,
  count: usize,
  subtract: f64,
  scale: f64,
  bias: f64,
): void {
  const rounder = copiesOf(reinterpret<i32>(SINGLE_ROUNDER), count);
  const subtracts = f32x4.splat(<f32>subtract);
  const scales = f32x4.splat(<f32>scale);
  const biases = f32x4.splat(<f32>bias);
  for (let at: usize = 0, last = count - GROUP; ; at = min(at + GROUP, last)) {
    const group = source + at * widthOf(from);
    let a = loadSingles(from, group, 0);
    let b = loadSingles(from, group, 1);
    let c = loadSingles(from, group, 2);
    let d = loadSingles(from, group, 3);
    // Subtracting +0 changes nothing, and testing for it is a tenth quicker than doing it.
    if (reinterpret<i64>(subtract) != 0) {
      a = f32x4.sub(a, subtracts);
      b = f32x4.sub(b, subtracts);
      c = f32x4.sub(c, subtracts);
      d = f32x4.sub(d, subtracts);
    }
    storeSingles(
      to,
      target + at * widthOf(to),
      scaled<f32>(a, scales, biases),
      scaled<f32>(b, scales, biases),
      scaled<f32>(c, scales, biases),
      scaled<f32>(d, scales, biases),
      rounder,
    );
    if (at == last) break;
  }
}

/** Works in float64. */
@inline
function doubles(
  from: Type,
  to: Type,
  source: usize,
  target: usize,
  count: usize,
  subtract: f64,
  scale: f64,
  bias: f64,
  wholeHigh: f64 = 0,
): void {
  const highs = f64x2.splat(wholeHigh + reinterpret<f64>(0x4530000000100000 | signBias(from)));
  const lows = f64x2.splat(subtract);
  const scales = f64x2.splat(scale);
  const biases = f64x2.splat(bias);
  // Results in float32 take so little work that the loop's own would show, so a turn does eight of them.
  const turn: usize = to == Type.Float32 ? 8 : 4;
  for (let at: usize = 0, last = count - turn; ; at = min(at + turn, last)) {
    const group = source + at * widthOf(from);
    const results = target + at * widthOf(to);
    fourDoubles(from, to, group, results, highs, lows, scales, biases);
    if (turn > 4) fourDoubles(from, to, group + 4 * widthOf(from), results + 16, highs, lows, scales, biases);
    if (at == last) break;
  }
}


@inline
function fourDoubles(
  from: Type,
  to: Type,
  source: usize,
  target: usize,
  highs: v128,
  lows: v128,
  scales: v128,
  biases: v128,
): void {
  storeDoubles(
    to,
    target,
    scaled<f64>(loadLess(from, source, highs, lows), scales, biases),
    scaled<f64>(loadLess(from, source + 2 * widthOf(from), highs, lows), scales, biases),
  );
}

/** Two elements, less the number to subtract. `loadDoubles` has taken that from 64-bit integers already. */
@inline
function loadLess(from: Type, source: usize, highs: v128, lows: v128): v128 {
  const values = loadDoubles(from, source, highs, lows);
  return from == Type.Int64 || from == Type.Uint64 ? values : f64x2.sub(values, lows);
}
