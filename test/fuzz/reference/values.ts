// Elements as numbers, bigints and booleans, and the arithmetic of `convert` and `scatter`.
import { TYPES } from "./dtypes.js";

/** The bits of each float's fraction, and the bias of its exponent. */
const FLOATS = {
  float8_e4m3fn: [3, 7],
  float8_e5m2: [2, 15],
  float16: [10, 15],
  bfloat16: [7, 127],
  float32: [23, 127],
  float64: [52, 1023],
};

export const isFloat = (dtype: string) => dtype in FLOATS;
export const isShortFloat = (dtype: string) => isFloat(dtype) && TYPES[dtype].bytes <= 2;
const signOf = (dtype: string) => 1 << (8 * TYPES[dtype].bytes - 1);

export function roundHalfEven(x: number) {
  const nearest = Math.round(x);
  return nearest - x === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

/**
 * For each short float, the values of its bit patterns from 0 up to infinity, which stands at the next power of 2.
 * float8_e4m3fn has none, and ends with 448.
 */
const LADDERS = Object.fromEntries(
  Object.keys(FLOATS)
    .filter(isShortFloat)
    .map((dtype) => {
      const [fractionBits, mostExponent] = FLOATS[dtype];
      const ladder = [0];
      let step = 2 ** (1 - mostExponent - fractionBits);
      const last = dtype === "float8_e4m3fn" ? 0x7e : (2 * mostExponent + 1) << fractionBits;
      for (let bits = 1; bits <= last; bits++) {
        ladder.push(ladder[bits - 1] + step);
        if (bits % 2 ** fractionBits === 0 && bits > 2 ** fractionBits) step *= 2;
      }
      return [dtype, ladder];
    }),
);

export function shortFloatValue(dtype: string, bits: number) {
  const [ladder, rung] = [LADDERS[dtype], bits % signOf(dtype)];
  const magnitude = rung === ladder.length - 1 && dtype !== "float8_e4m3fn" ? Infinity : (ladder[rung] ?? NaN);
  return bits & signOf(dtype) ? -magnitude : magnitude;
}

export function shortFloatBits(dtype: string, value: number) {
  if (Number.isNaN(value)) return signOf(dtype) - 1;
  const [ladder, magnitude] = [LADDERS[dtype], Math.abs(value)];
  let [below, above] = [0, ladder.length - 1];
  while (above - below > 1) {
    const middle = (below + above) >> 1;
    if (ladder[middle] <= magnitude) below = middle;
    else above = middle;
  }
  const halfway = (ladder[below] + ladder[above]) / 2;
  const rung = magnitude < halfway || (magnitude === halfway && below % 2 === 0) ? below : above;
  return value < 0 || Object.is(value, -0) ? rung | signOf(dtype) : rung;
}

/** Packed bytes as the typed array of a dtype. They start their buffer. */
export function wordsOf(dtype: string, bytes: Uint8Array) {
  return new TYPES[dtype].array(bytes.buffer, 0, bytes.length / TYPES[dtype].word);
}

/** What a word of a dtype's array stands for. */
export function valueOf(dtype: string, word: number | bigint) {
  if (dtype === "bool") return word ? 1 : 0;
  return isShortFloat(dtype) ? shortFloatValue(dtype, word as number) : word;
}

const RANGES = Object.fromEntries(
  [8, 16, 32, 64].flatMap((bits) => {
    const cast = bits === 64 ? BigInt : Number;
    return [
      [`int${bits}`, [cast(-(2n ** BigInt(bits - 1))), cast(2n ** BigInt(bits - 1) - 1n)]],
      [`uint${bits}`, [cast(0), cast(2n ** BigInt(bits) - 1n)]],
    ];
  }),
);

/** The word of a dtype's array that is nearest to a value. */
export function wordFor(dtype: string, value: number | bigint) {
  if (dtype === "bool") return Number(value) !== 0 ? 1 : 0;
  if (isFloat(dtype)) return isShortFloat(dtype) ? shortFloatBits(dtype, Number(value)) : Number(value);
  const [least, most] = RANGES[dtype];
  const whole = typeof value === "bigint" ? value : roundHalfEven(value) || 0;
  if (whole <= least || whole >= most) return whole <= least ? least : most;
  return typeof least === "bigint" ? BigInt(whole) : Number(whole);
}

const fitsFloat32 = (dtype: string) => TYPES[dtype].bytes <= 2 || dtype === "float32";

/** `convert` for one word. */
export function converted(from: string, to: string, word: number | bigint, scale?: number, bias?: number) {
  let value = valueOf(from, word);
  if (scale === undefined && bias === undefined) return wordFor(to, value);
  const rounded = fitsFloat32(from) && fitsFloat32(to) ? Math.fround : Number;
  value = Number(value);
  if (scale !== undefined) value = rounded(value * rounded(scale));
  if (bias !== undefined) value = rounded(value + rounded(bias));
  return wordFor(to, value);
}

/** What storing the result in the dtype's array gives is `scatter`'s answer, since that wraps and rounds. */
export const COMBINE = {
  add: (a, b) => a + b,
  min: (a, b) => (typeof a === "bigint" ? (a < b ? a : b) : Math.min(a, b)),
  max: (a, b) => (typeof a === "bigint" ? (a > b ? a : b) : Math.max(a, b)),
};
