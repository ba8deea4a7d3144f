// All the arithmetic of a conversion, on contiguous floats of the working type: float32 or float64.

/**
 * As in ROUNDINGS of src/kernels/convert/conversion.ts. "nearest", which is 0, needs work here only before a zero
 * point: the pass that narrows to the target's dtype rounds that way.
 */
const TRUNCATE = 1;
const FLOOR = 2;

/**
 * target = rounded(clamped((source − subtract) × scale ÷ divide + bias)) + zeroPoint over `bytes` bytes, of floats
 * `width` bytes wide. A NaN counts as 0 before a zero point. A `rounding` of -1 leaves out the clamp to [low, high], the
 * rounding and the zero point.
 *
 * Where one of `subtracts` to `zeroPoints` is not 0, it points to `period` bytes of factors, one for each element, which
 * repeat along the row and replace the single number. The period is at least 32 bytes.
 *
 * A tail is done by moving the last period, or a period's last 32 bytes, back over the one before. So the source and
 * the target must not overlap, and the factors' pattern must start anew at byte `bytes` − `period`.
 */
export function compute(
  source: usize,
  target: usize,
  bytes: usize,
  period: usize,
  width: usize,
  rounding: i32,
  subtracts: usize,
  scales: usize,
  divides: usize,
  biases: usize,
  zeroPoints: usize,
  subtract: f64,
  scale: f64,
  divide: f64,
  bias: f64,
  zeroPoint: f64,
  low: f64,
  high: f64,
): void {
  for (let at: usize = 0, last = bytes - period; ; at = min(at + period, last)) {
    // prettier-ignore
    if (width == 4) computePeriod<f32>(source + at, target + at, period, rounding, subtracts, scales, divides, biases, zeroPoints, subtract, scale, divide, bias, zeroPoint, low, high);
    else computePeriod<f64>(source + at, target + at, period, rounding, subtracts, scales, divides, biases, zeroPoints, subtract, scale, divide, bias, zeroPoint, low, high);
    if (at == last) break;
  }
}


@inline
function computePeriod<T>(
  source: usize,
  target: usize,
  bytes: usize,
  rounding: i32,
  subtracts: usize,
  scales: usize,
  divides: usize,
  biases: usize,
  zeroPoints: usize,
  subtract: f64,
  scale: f64,
  divide: f64,
  bias: f64,
  zeroPoint: f64,
  low: f64,
  high: f64,
): void {
  let subtractA = v128.splat<T>(<T>subtract),
    subtractB = subtractA;
  let scaleA = v128.splat<T>(<T>scale),
    scaleB = scaleA;
  let biasA = v128.splat<T>(<T>bias),
    biasB = biasA;
  const divisors = v128.splat<T>(<T>divide);
  const zeros = v128.splat<T>(<T>zeroPoint);
  const hasDivide = divides != 0 || divide != 1;
  const hasZeroPoint = zeroPoints != 0 || zeroPoint != 0;
  const lows = v128.splat<T>(<T>low);
  const highs = v128.splat<T>(<T>high);
  // This test never holds. Using the vectors here makes V8 build them once, before the loop.
  if (v128.any_true(v128.gt<T>(lows, highs))) unreachable();
  for (let at: usize = 0, last = bytes - 32; ; at = min(at + 32, last)) {
    if (subtracts) {
      subtractA = v128.load(subtracts + at);
      subtractB = v128.load(subtracts + at, 16);
    }
    if (scales) {
      scaleA = v128.load(scales + at);
      scaleB = v128.load(scales + at, 16);
    }
    if (biases) {
      biasA = v128.load(biases + at);
      biasB = v128.load(biases + at, 16);
    }
    let a = v128.mul<T>(v128.sub<T>(v128.load(source + at), subtractA), scaleA);
    let b = v128.mul<T>(v128.sub<T>(v128.load(source + at, 16), subtractB), scaleB);
    if (hasDivide) {
      a = v128.div<T>(a, divides ? v128.load(divides + at) : divisors);
      b = v128.div<T>(b, divides ? v128.load(divides + at, 16) : divisors);
    }
    a = v128.add<T>(a, biasA);
    b = v128.add<T>(b, biasB);
    if (rounding >= 0) {
      // `pmax` and `pmin` keep their first operand unless the second lies beyond it, so NaN and -0 stay.
      a = rounded<T>(v128.pmin<T>(v128.pmax<T>(a, lows), highs), rounding);
      b = rounded<T>(v128.pmin<T>(v128.pmax<T>(b, lows), highs), rounding);
      if (hasZeroPoint) {
        a = v128.add<T>(nearestWhole<T>(a), zeroPoints ? v128.load(zeroPoints + at) : zeros);
        b = v128.add<T>(nearestWhole<T>(b), zeroPoints ? v128.load(zeroPoints + at, 16) : zeros);
      }
    }
    v128.store(target + at, a);
    v128.store(target + at, b, 16);
    if (at == last) break;
  }
}


@inline
export function scaled<T>(values: v128, scales: v128, biases: v128): v128 {
  return v128.add<T>(v128.mul<T>(values, scales), biases);
}


@inline
function rounded<T>(values: v128, rounding: i32): v128 {
  if (rounding == 0) return values;
  if (rounding == TRUNCATE) return v128.trunc<T>(values);
  return rounding == FLOOR ? v128.floor<T>(values) : v128.ceil<T>(values);
}

/** Rounds half to even, and makes NaN 0. */
@inline
function nearestWhole<T>(values: v128): v128 {
  return v128.and(v128.nearest<T>(values), v128.eq<T>(values, values));
}
