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

function roundHalfEven(x: number) {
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

export const isInteger = (dtype: string) => dtype in RANGES;
const isWhole = (value) => typeof value === "bigint" || Number.isInteger(value);
const ROUNDINGS = { nearest: roundHalfEven, truncate: Math.trunc, floor: Math.floor, ceil: Math.ceil };

/** Rounds a bigint once, where a double on the way would round it twice. */
function toFloat32(value: number | bigint) {
  if (typeof value === "number") return Math.fround(value);
  const magnitude = value < 0 ? -value : value;
  const unit = 2n ** BigInt(Math.max(magnitude.toString(2).length - 24, 0));
  const [units, twiceRest] = [magnitude / unit, 2n * (magnitude % unit)];
  const nearest = twiceRest > unit || (twiceRest === unit && units % 2n === 1n) ? units + 1n : units;
  return Math.fround(Math.sign(Number(value)) * Number(nearest * unit));
}

/**
 * `convert` for one word. Each factor in `options` is this element's, and the table is `{ dtype, words }`.
 * A side that is packed has `fromBits` or `toBits`.
 */
export function converted(from: string, to: string, word: number | bigint, options = {}) {
  const { table, subtract, scale, bias, clamp, rounding = "nearest", precision, fromBits, toBits } = options;
  if (table)
    return converted(table.dtype, to, table.words[Number(word)], { ...options, table: undefined, fromBits: undefined });
  let value = valueOf(from, word);
  const given = [subtract, scale, bias].filter((factor) => factor !== undefined);
  const rounded =
    (fromBits <= 24 || fitsFloat32(from)) && (toBits <= 24 || fitsFloat32(to)) && !precision ? toFloat32 : Number;
  if (isInteger(from) && isInteger(to) && given.every(isWhole))
    value = (BigInt(value) - BigInt(subtract ?? 0)) * BigInt(scale ?? 1) + BigInt(bias ?? 0);
  else {
    if (!isFloat(from) && isWhole(subtract)) value = rounded(BigInt(value) - BigInt(subtract));
    else value = subtract === undefined ? Number(value) : rounded(Number(value) - rounded(subtract));
    if (scale !== undefined) value = rounded(value * rounded(scale));
    if (bias !== undefined) value = rounded(value + rounded(bias));
  }
  if (clamp) {
    const [low, high] = clamp.map(rounded);
    value = value < low ? low : value > high ? high : value;
  }
  return wordFor(to, isInteger(to) && typeof value === "number" ? ROUNDINGS[rounding](value) : value);
}

/** What storing the result in the dtype's array gives is `scatter`'s answer, since that wraps and rounds. */
export const COMBINE = {
  add: (a, b) => a + b,
  min: (a, b) => (typeof a === "bigint" ? (a < b ? a : b) : Math.min(a, b)),
  max: (a, b) => (typeof a === "bigint" ? (a > b ? a : b) : Math.max(a, b)),
};
