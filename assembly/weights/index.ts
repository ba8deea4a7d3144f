// Weighted sums along the middle axis of a dense block [outer][inputs][inner], which give [outer][outputs][inner].
//
// The table is two lists. `runs` has two int32 for each output: its first input, and how many it has. `weights` has `taps`
// floats for each output: one for each of those inputs, and then zeros. `taps` is 2 or a multiple of 4, and both lists are
// padded with empty outputs to a multiple of 4. An input whose weight is 0 is left out, so that a NaN there spoils nothing.
//
// The sums and the weights are float64 for a source of float64, and else float32. A kernel may read up to `taps` + 6
// elements past the source, and write three sums past the target.
import { Type } from "../dtypes";
import { zipHigh, zipLow } from "../lanes";

const VECTOR: usize = 16;

/** The bytes of a sum, or of a weight, for a source of type T. */
@inline
function sumBytes<T>(): usize {
  return sizeof<T>() == 8 ? 8 : 4;
}

/** One vector of sums' worth of elements, as floats. */
@inline
function floatsAt<T>(at: usize): v128 {
  if (isFloat<T>()) return v128.load(at);
  else if (sizeof<T>() == 1)
    return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(at))));
  else return f32x4.convert_i32x4_s(isSigned<T>() ? v128.load16x4_s(at) : v128.load16x4_u(at));
}


@inline
function plusProduct<T>(sum: v128, x: v128, weight: v128): v128 {
  return sizeof<T>() == 8 ? f64x2.add(sum, f64x2.mul(x, weight)) : f32x4.add(sum, f32x4.mul(x, weight));
}


@inline
function weightAt<T>(at: usize): v128 {
  return sizeof<T>() == 8 ? v128.load64_splat(at) : v128.load32_splat(at);
}

/** Whether the input of the weight at `at` must be left out. An integer is never NaN, so it needs no test. */
@inline
function isLeftOut<T>(at: usize): bool {
  if (!isFloat<T>()) return false;
  else return sizeof<T>() == 8 ? load<f64>(at) == 0 : load<f32>(at) == 0;
}

/** For an `inner` of at least four vectors of sums, as when whole rows are added. It takes four vectors of a row at a time. */
function sumRows<T>(
  source: usize,
  target: usize,
  outer: usize,
  inputs: usize,
  outputs: usize,
  inner: usize,
  runs: usize,
  weights: usize,
  taps: usize,
): void {
  const lanes = VECTOR / sumBytes<T>();
  const step = lanes * sizeof<T>();
  const pitch = inner * sizeof<T>();
  const lastStart = inner - 4 * lanes;
  const zero = i32x4.splat(<i32>(outer >> 31));
  for (; outer; outer--, source += inputs * pitch)
    for (let output: usize = 0; output < outputs; output++, target += inner * sumBytes<T>()) {
      const first = source + load<u32>(runs + 8 * output) * pitch;
      const firstWeight = weights + output * taps * sumBytes<T>();
      const endWeight = firstWeight + load<u32>(runs + 8 * output, 4) * sumBytes<T>();
      for (let next: usize = 0; next < inner; next += 4 * lanes) {
        // The last turn goes back over elements that are done already.
        const start = min(next, lastStart);
        let a = zero;
        let b = zero;
        let c = zero;
        let d = zero;
        let at = first + start * sizeof<T>();
        for (let weightPlace = firstWeight; weightPlace < endWeight; weightPlace += sumBytes<T>(), at += pitch) {
          if (isLeftOut<T>(weightPlace)) continue;
          const weight = weightAt<T>(weightPlace);
          if (sizeof<T>() == 1) {
            const low = v128.load8x8_u(at);
            const high = v128.load8x8_u(at, 8);
            a = plusProduct<T>(a, f32x4.convert_i32x4_s(zipLow<u16>(low, zero)), weight);
            b = plusProduct<T>(b, f32x4.convert_i32x4_s(zipHigh<u16>(low, zero)), weight);
            c = plusProduct<T>(c, f32x4.convert_i32x4_s(zipLow<u16>(high, zero)), weight);
            d = plusProduct<T>(d, f32x4.convert_i32x4_s(zipHigh<u16>(high, zero)), weight);
          } else {
            a = plusProduct<T>(a, floatsAt<T>(at), weight);
            b = plusProduct<T>(b, floatsAt<T>(at + step), weight);
            c = plusProduct<T>(c, floatsAt<T>(at + 2 * step), weight);
            d = plusProduct<T>(d, floatsAt<T>(at + 3 * step), weight);
          }
        }
        const to = target + start * sumBytes<T>();
        v128.store(to, a);
        v128.store(to, b, 16);
        v128.store(to, c, 32);
        v128.store(to, d, 48);
      }
    }
}

/** Writes the first `bytes` of a vector: 8, 12, or all of it for 16 or more. With 4 it writes one float. */
@inline
function storeSome(at: usize, sums: v128, bytes: usize): void {
  if (bytes >= VECTOR) v128.store(at, sums);
  else if (bytes == 4) v128.store32_lane(at, sums, 0);
  else {
    v128.store64_lane(at, sums, 0);
    if (bytes == 12) v128.store32_lane(at, sums, 2, 8);
  }
}

/** For a short `inner`, as the channels of a pixel. A pixel is a vector, and four rows of them share each weight. */
function sumPixels<T>(
  source: usize,
  target: usize,
  outer: usize,
  inputs: usize,
  outputs: usize,
  inner: usize,
  runs: usize,
  weights: usize,
  taps: usize,
): void {
  const pitch = inner * sizeof<T>();
  const pixelBytes = inner * sumBytes<T>();
  const zero = i32x4.splat(<i32>(outer >> 31));
  for (let row: usize = 0; row < outer; row += 4) {
    // With fewer than four rows left, the first is done again in place of those that are missing.
    const rowB = <usize>(row + 1 < outer);
    const rowC = row + 2 < outer ? <usize>2 : 0;
    const rowD = row + 3 < outer ? <usize>3 : 0;
    const fromB = rowB * inputs * pitch;
    const fromC = rowC * inputs * pitch;
    const fromD = rowD * inputs * pitch;
    const rowBytes = outputs * pixelBytes;
    for (let done: usize = 0; done < pixelBytes; done += VECTOR) {
      const start = source + row * inputs * pitch + (done / sumBytes<T>()) * sizeof<T>();
      const bytes = pixelBytes - done;
      let to = target + row * rowBytes + done;
      let firstWeight = weights;
      for (let run = runs, endRun = runs + 8 * outputs; run < endRun; run += 8) {
        let a = zero;
        let b = zero;
        let c = zero;
        let d = zero;
        let at = start + load<u32>(run) * pitch;
        const endWeight = firstWeight + load<u32>(run, 4) * sumBytes<T>();
        for (let weightPlace = firstWeight; weightPlace < endWeight; weightPlace += sumBytes<T>(), at += pitch) {
          if (isLeftOut<T>(weightPlace)) continue;
          const weight = weightAt<T>(weightPlace);
          a = plusProduct<T>(a, floatsAt<T>(at), weight);
          b = plusProduct<T>(b, floatsAt<T>(at + fromB), weight);
          c = plusProduct<T>(c, floatsAt<T>(at + fromC), weight);
          d = plusProduct<T>(d, floatsAt<T>(at + fromD), weight);
        }
        storeSome(to, a, bytes);
        storeSome(to + rowB * rowBytes, b, bytes);
        storeSome(to + rowC * rowBytes, c, bytes);
        storeSome(to + rowD * rowBytes, d, bytes);
        to += pixelBytes;
        firstWeight += taps * sumBytes<T>();
      }
    }
  }
}

/** The products of a vector of inputs and a vector of weights, with 0 where the weight is 0. */
@inline
function products<T>(x: v128, weights: v128, zero: v128): v128 {
  if (sizeof<T>() == 8) return v128.and(f64x2.mul(x, weights), f64x2.ne(weights, zero));
  else if (isFloat<T>()) return v128.and(f32x4.mul(x, weights), f32x4.ne(weights, zero));
  else return f32x4.mul(x, weights);
}

/** As `sumRows`, for outputs of two inputs each, which bilinear filters and halving give. The weights stay in registers. */
function sumTwoRows<T>(
  source: usize,
  target: usize,
  outer: usize,
  inputs: usize,
  outputs: usize,
  inner: usize,
  runs: usize,
  weights: usize,
): void {
  const lanes = VECTOR / sumBytes<T>();
  const step = lanes * sizeof<T>();
  const pitch = inner * sizeof<T>();
  const lastStart = inner - 4 * lanes;
  const zero = i32x4.splat(<i32>(outer >> 31));
  for (; outer; outer--, source += inputs * pitch)
    for (let output: usize = 0; output < outputs; output++, target += inner * sumBytes<T>()) {
      const upper = weightAt<T>(weights + 2 * output * sumBytes<T>());
      const lower = weightAt<T>(weights + (2 * output + 1) * sumBytes<T>());
      const first = source + load<u32>(runs + 8 * output) * pitch;
      // An output with only one input reads it twice, so as to stay inside the source.
      const toSecond = (load<u32>(runs + 8 * output, 4) >> 1) * pitch;
      for (let next: usize = 0; next < inner; next += 4 * lanes) {
        const start = min(next, lastStart);
        const at = first + start * sizeof<T>();
        const to = target + start * sumBytes<T>();
        v128.store(to, sumOfTwo<T>(at, toSecond, upper, lower, zero));
        v128.store(to, sumOfTwo<T>(at + step, toSecond, upper, lower, zero), 16);
        v128.store(to, sumOfTwo<T>(at + 2 * step, toSecond, upper, lower, zero), 32);
        v128.store(to, sumOfTwo<T>(at + 3 * step, toSecond, upper, lower, zero), 48);
      }
    }
}


@inline
function sumOfTwo<T>(at: usize, toSecond: usize, upper: v128, lower: v128, zero: v128): v128 {
  return plus<T>(products<T>(floatsAt<T>(at), upper, zero), products<T>(floatsAt<T>(at + toSecond), lower, zero));
}

/** For an `inner` of 1, as along the rows of a plane. An output's inputs are a vector, and four outputs are summed at once. */
function sumSamples<T>(
  source: usize,
  target: usize,
  outer: usize,
  inputs: usize,
  outputs: usize,
  runs: usize,
  weights: usize,
  taps: usize,
): void {
  const step = (VECTOR / sumBytes<T>()) * sizeof<T>();
  const apart = taps * sumBytes<T>();
  const zero = i32x4.splat(<i32>(outer >> 31));
  for (; outer; outer--, source += inputs * sizeof<T>(), target += outputs * sumBytes<T>()) {
    let to = target;
    let firstWeight = weights;
    // What the last turn writes past a row, the next row overwrites.
    for (let run = runs, endRun = runs + 8 * outputs; run < endRun; run += 32, firstWeight += 4 * apart) {
      const atA = source + load<u32>(run) * sizeof<T>();
      const atB = source + load<u32>(run, 8) * sizeof<T>();
      const atC = source + load<u32>(run, 16) * sizeof<T>();
      const atD = source + load<u32>(run, 24) * sizeof<T>();
      let a = products<T>(floatsAt<T>(atA), v128.load(firstWeight), zero);
      let b = products<T>(floatsAt<T>(atB), v128.load(firstWeight + apart), zero);
      let c = products<T>(floatsAt<T>(atC), v128.load(firstWeight + 2 * apart), zero);
      let d = products<T>(floatsAt<T>(atD), v128.load(firstWeight + 3 * apart), zero);
      for (let done = VECTOR, skipped = step; done < apart; done += VECTOR, skipped += step) {
        const weightPlace = firstWeight + done;
        a = plus<T>(a, products<T>(floatsAt<T>(atA + skipped), v128.load(weightPlace), zero));
        b = plus<T>(b, products<T>(floatsAt<T>(atB + skipped), v128.load(weightPlace + apart), zero));
        c = plus<T>(c, products<T>(floatsAt<T>(atC + skipped), v128.load(weightPlace + 2 * apart), zero));
        d = plus<T>(d, products<T>(floatsAt<T>(atD + skipped), v128.load(weightPlace + 3 * apart), zero));
      }
      if (sizeof<T>() == 8) {
        v128.store(to, f64x2.add(zipLow<u64>(a, b), zipHigh<u64>(a, b)));
        v128.store(to, f64x2.add(zipLow<u64>(c, d), zipHigh<u64>(c, d)), 16);
      } else {
        const ab = f32x4.add(zipLow<u32>(a, b), zipHigh<u32>(a, b));
        const cd = f32x4.add(zipLow<u32>(c, d), zipHigh<u32>(c, d));
        v128.store(to, f32x4.add(zipLow<u64>(ab, cd), zipHigh<u64>(ab, cd)));
      }
      to += 4 * sumBytes<T>();
    }
  }
}

/** The two inputs of one output, and then those of the next, as float32. `run` is the address of the first one's run. */
@inline
function pairsAt<T>(row: usize, run: usize): v128 {
  const first = row + load<u32>(run) * sizeof<T>();
  const second = row + load<u32>(run, 8) * sizeof<T>();
  if (isFloat<T>()) return v128.load64_lane(second, v128.load64_zero(first), 1);
  else if (sizeof<T>() == 1) {
    const bytes = v128.load16_lane(second, v128.load32_zero(first), 1);
    return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes)));
  } else {
    const shorts = v128.load32_lane(second, v128.load32_zero(first), 1);
    return f32x4.convert_i32x4_s(isSigned<T>() ? i32x4.extend_low_i16x8_s(shorts) : i32x4.extend_low_i16x8_u(shorts));
  }
}

/** As `sumSamples`, for sums in float32 of two inputs each. Two outputs share a vector. */
function sumPairs<T>(
  source: usize,
  target: usize,
  outer: usize,
  inputs: usize,
  outputs: usize,
  runs: usize,
  weights: usize,
): void {
  const zero = i32x4.splat(<i32>(outer >> 31));
  // When halving, each pair follows the last, so that whole vectors can be loaded.
  let areAdjacent = true;
  for (let output: usize = 0; output < outputs && areAdjacent; output++)
    areAdjacent = load<u32>(runs + 8 * output) == 2 * output;
  for (; outer; outer--, source += inputs * sizeof<T>(), target += outputs * 4) {
    const end = target + outputs * 4;
    let weightPlace = weights;
    if (areAdjacent)
      for (let to = target, at = source; to < end; to += 16, at += 8 * sizeof<T>(), weightPlace += 32)
        v128.store(to, sumsOfPairs<T>(floatsAt<T>(at), floatsAt<T>(at + 4 * sizeof<T>()), weightPlace, zero));
    else
      for (let to = target, run = runs; to < end; to += 16, run += 32, weightPlace += 32)
        v128.store(to, sumsOfPairs<T>(pairsAt<T>(source, run), pairsAt<T>(source, run + 16), weightPlace, zero));
  }
}

/** Four sums, of the pairs in two vectors. */
@inline
function sumsOfPairs<T>(first: v128, second: v128, weightPlace: usize, zero: v128): v128 {
  const ab = products<T>(first, v128.load(weightPlace), zero);
  const cd = products<T>(second, v128.load(weightPlace, 16), zero);
  return f32x4.add(i32x4.shuffle(ab, cd, 0, 2, 4, 6), i32x4.shuffle(ab, cd, 1, 3, 5, 7));
}


@inline
function plus<T>(a: v128, b: v128): v128 {
  return sizeof<T>() == 8 ? f64x2.add(a, b) : f32x4.add(a, b);
}

function sumOf<T>(
  source: usize,
  target: usize,
  outer: usize,
  inputs: usize,
  outputs: usize,
  inner: usize,
  runs: usize,
  weights: usize,
  taps: usize,
): void {
  if (sizeof<T>() < 8 && inner == 1 && taps == 2) sumPairs<T>(source, target, outer, inputs, outputs, runs, weights);
  else if (inner == 1) sumSamples<T>(source, target, outer, inputs, outputs, runs, weights, taps);
  else if (inner * sumBytes<T>() < 4 * VECTOR)
    sumPixels<T>(source, target, outer, inputs, outputs, inner, runs, weights, taps);
  else if (taps == 2) sumTwoRows<T>(source, target, outer, inputs, outputs, inner, runs, weights);
  else sumRows<T>(source, target, outer, inputs, outputs, inner, runs, weights, taps);
}

/** `type` is the source's: uint8, int16, uint16, float32 or float64. Neither `outer`, `outputs` nor `inner` is 0. */
export function sum(
  type: Type,
  source: usize,
  target: usize,
  outer: usize,
  inputs: usize,
  outputs: usize,
  inner: usize,
  runs: usize,
  weights: usize,
  taps: usize,
): void {
  if (type == Type.Uint8) sumOf<u8>(source, target, outer, inputs, outputs, inner, runs, weights, taps);
  else if (type == Type.Int16) sumOf<i16>(source, target, outer, inputs, outputs, inner, runs, weights, taps);
  else if (type == Type.Uint16) sumOf<u16>(source, target, outer, inputs, outputs, inner, runs, weights, taps);
  else if (type == Type.Float32) sumOf<f32>(source, target, outer, inputs, outputs, inner, runs, weights, taps);
  else sumOf<f64>(source, target, outer, inputs, outputs, inner, runs, weights, taps);
}
