// One pass of a conversion, over contiguous rows of at least GROUP elements. A row's last group overlaps the one
// before it, so the source and the target must be apart.
import { Type, widthOf } from "../dtypes";
import { clampIntegers } from "./integers";
import { loadDoubles, loadSingles, storeDoubles, storeSingles } from "./numbers";

const GROUP: usize = 16;

/**
 * target = source × scale + bias, for `planes` × `rows` rows of `count` elements. `convertRow` has the pairs of types.
 * With a `period`, `table` replaces `scale` and `bias`: it has `period` + GROUP scales of `factorBytes` each and then as
 * many biases, one for each row, or with `perElement` one for each element of a row, again and again.
 */
export function convert(
  source: usize,
  target: usize,
  sourceType: Type,
  targetType: Type,
  count: usize,
  rows: u32,
  sourcePitch: isize,
  targetPitch: isize,
  planes: u32,
  sourcePlane: isize,
  targetPlane: isize,
  scale: f64,
  bias: f64,
  table: usize,
  period: usize,
  factorBytes: usize,
  perElement: bool,
): void {
  const toBias = (period + GROUP) * factorBytes;
  do {
    for (let row: u32 = 0; row < rows; row++) {
      const from = source + row * sourcePitch;
      const to = target + row * targetPitch;
      if (perElement) {
        if (factorBytes == 4) scaleEach<f32>(from, to, 4 * count, table, 4 * period, toBias);
        else scaleEach<f64>(from, to, 8 * count, table, 8 * period, toBias);
        continue;
      }
      if (period) {
        const entry = table + row * factorBytes;
        scale = factorBytes == 4 ? load<f32>(entry) : load<f64>(entry);
        bias = factorBytes == 4 ? load<f32>(entry + toBias) : load<f64>(entry + toBias);
      }
      convertRow(sourceType, targetType, factorBytes == 4, from, to, count, scale, bias);
    }
    source += sourcePlane;
    target += targetPlane;
  } while (--planes);
}

/** The period is at least GROUP elements. All sizes are bytes. */
function scaleEach<T>(source: usize, target: usize, bytes: usize, table: usize, period: usize, toBias: usize): void {
  const last = bytes - 64;
  for (let at: usize = 0, phase: usize = 0; ;) {
    scaleVector<T>(source + at, target + at, table + phase, toBias, 0);
    scaleVector<T>(source + at, target + at, table + phase, toBias, 16);
    scaleVector<T>(source + at, target + at, table + phase, toBias, 32);
    scaleVector<T>(source + at, target + at, table + phase, toBias, 48);
    if (at == last) return;
    const step = min<usize>(64, last - at);
    at += step;
    phase += step;
    if (phase >= period) phase -= period;
  }
}


@inline
function scaleVector<T>(source: usize, target: usize, scales: usize, toBias: usize, at: usize): void {
  v128.store(target + at, scaled<T>(v128.load(source + at), v128.load(scales + at), v128.load(scales + toBias + at)));
}


@inline
function scaled<T>(values: v128, scales: v128, biases: v128): v128 {
  return v128.add<T>(v128.mul<T>(values, scales), biases);
}

/**
 * Types up to float32 go to and from float32, and the others to and from float64. The planner chains the rest.
 * Between int32 and float32, `single` says which of the two floats to work in.
 * Integers of 32 and 64 bits also go straight to each other.
 * No case may end in `return`, and no switch may have like cases only: the optimiser would merge them all into one loop
 * that tests the types.
 */
function convertRow(
  from: Type,
  to: Type,
  single: bool,
  source: usize,
  target: usize,
  count: usize,
  scale: f64,
  bias: f64,
): void {
  if (to == Type.Float32)
    switch (from) {
      case Type.Bool:
        singles(Type.Bool, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Int8:
        singles(Type.Int8, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Uint8:
        singles(Type.Uint8, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Channel:
        singles(Type.Channel, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Int16:
        singles(Type.Int16, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Uint16:
        singles(Type.Uint16, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Float8E4M3:
        singles(Type.Float8E4M3, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Float8E5M2:
        singles(Type.Float8E5M2, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Float16:
        singles(Type.Float16, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Bfloat16:
        singles(Type.Bfloat16, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Float32:
        singles(Type.Float32, Type.Float32, source, target, count, scale, bias);
        break;
      case Type.Int32:
        if (single) singles(Type.Int32, Type.Float32, source, target, count, scale, bias);
        else doubles(Type.Int32, Type.Float32, source, target, count, scale, bias);
        break;
      default:
        doubles(Type.Float64, Type.Float32, source, target, count, scale, bias);
        break;
    }
  else if (from == Type.Float32)
    switch (to) {
      case Type.Bool:
        singles(Type.Float32, Type.Bool, source, target, count, scale, bias);
        break;
      case Type.Int8:
        singles(Type.Float32, Type.Int8, source, target, count, scale, bias);
        break;
      case Type.Uint8:
        singles(Type.Float32, Type.Uint8, source, target, count, scale, bias);
        break;
      case Type.Int16:
        singles(Type.Float32, Type.Int16, source, target, count, scale, bias);
        break;
      case Type.Uint16:
        singles(Type.Float32, Type.Uint16, source, target, count, scale, bias);
        break;
      case Type.Float8E4M3:
        singles(Type.Float32, Type.Float8E4M3, source, target, count, scale, bias);
        break;
      case Type.Float8E5M2:
        singles(Type.Float32, Type.Float8E5M2, source, target, count, scale, bias);
        break;
      case Type.Float16:
        singles(Type.Float32, Type.Float16, source, target, count, scale, bias);
        break;
      case Type.Bfloat16:
        singles(Type.Float32, Type.Bfloat16, source, target, count, scale, bias);
        break;
      case Type.Int32:
        if (single) singles(Type.Float32, Type.Int32, source, target, count, scale, bias);
        else doubles(Type.Float32, Type.Int32, source, target, count, scale, bias);
        break;
      default:
        doubles(Type.Float32, Type.Float64, source, target, count, scale, bias);
        break;
    }
  else if (to == Type.Float64)
    switch (from) {
      case Type.Int32:
        doubles(Type.Int32, Type.Float64, source, target, count, scale, bias);
        break;
      case Type.Uint32:
        doubles(Type.Uint32, Type.Float64, source, target, count, scale, bias);
        break;
      case Type.Int64:
        doubles(Type.Int64, Type.Float64, source, target, count, scale, bias);
        break;
      case Type.Uint64:
        doubles(Type.Uint64, Type.Float64, source, target, count, scale, bias);
        break;
      default:
        doubles(Type.Float64, Type.Float64, source, target, count, scale, bias);
        break;
    }
  else
    switch (from == Type.Float64 ? to : -1) {
      case Type.Int32:
        doubles(Type.Float64, Type.Int32, source, target, count, scale, bias);
        break;
      case Type.Uint32:
        doubles(Type.Float64, Type.Uint32, source, target, count, scale, bias);
        break;
      case Type.Int64:
        doubles(Type.Float64, Type.Int64, source, target, count, scale, bias);
        break;
      case Type.Uint64:
        doubles(Type.Float64, Type.Uint64, source, target, count, scale, bias);
        break;
      case Type.OddFloat32:
        doubles(Type.Float64, Type.OddFloat32, source, target, count, scale, bias);
        break;
      default:
        clampIntegers(from, to, source, target, count);
        break;
    }
}

/** Works in float32. */
@inline
function singles(from: Type, to: Type, source: usize, target: usize, count: usize, scale: f64, bias: f64): void {
  const scales = f32x4.splat(<f32>scale);
  const biases = f32x4.splat(<f32>bias);
  for (let at: usize = 0, last = count - GROUP; ; at = min(at + GROUP, last)) {
    const group = source + at * widthOf(from);
    storeSingles(
      to,
      target + at * widthOf(to),
      scaled<f32>(loadSingles(from, group, 0), scales, biases),
      scaled<f32>(loadSingles(from, group, 1), scales, biases),
      scaled<f32>(loadSingles(from, group, 2), scales, biases),
      scaled<f32>(loadSingles(from, group, 3), scales, biases),
    );
    if (at == last) break;
  }
}

/** Works in float64. */
@inline
function doubles(from: Type, to: Type, source: usize, target: usize, count: usize, scale: f64, bias: f64): void {
  const scales = f64x2.splat(scale);
  const biases = f64x2.splat(bias);
  for (let at: usize = 0, last = count - 4; ; at = min(at + 4, last)) {
    const group = source + at * widthOf(from);
    storeDoubles(
      to,
      target + at * widthOf(to),
      scaled<f64>(loadDoubles(from, group), scales, biases),
      scaled<f64>(loadDoubles(from, group + 2 * widthOf(from)), scales, biases),
    );
    if (at == last) break;
  }
}
