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

export const fitsFloat32 = (dtype: string) => TYPES[dtype].bytes <= 2 || dtype === "float32";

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

/** The exact quotient as a whole number, found among the integers next to the truncated one. */
function wholeQuotient(dividend: bigint, divisor: bigint, rounding: string) {
  if (divisor < 0) return wholeQuotient(-dividend, -divisor, rounding);
  const truncated = dividend / divisor;
  const floor = truncated * divisor > dividend ? truncated - 1n : truncated;
  const ceil = truncated * divisor < dividend ? truncated + 1n : truncated;
  const [below, above] = [dividend - floor * divisor, ceil * divisor - dividend];
  const nearest = below < above || (below === above && floor % 2n === 0n) ? floor : ceil;
  return { nearest, truncate: truncated, floor, ceil }[rounding];
}

/** Whether one of the values in `ignore` matches an element's value. */
function isIgnored(dtype: string, value: number | bigint, ignore) {
  return [ignore].flat().some((each) => {
    if (!isFloat(dtype)) return isWhole(each) && BigInt(each) === BigInt(value);
    if (dtype === "float8_e4m3fn" && Math.abs(Number(each)) > 464) return false;
    const stored = valueOf(dtype, TYPES[dtype].array.of(wordFor(dtype, each))[0]);
    return stored === value || (Number.isNaN(stored) && Number.isNaN(value));
  });
}

/**
 * `convert` for one word. Each factor in `options` is this element's, and the table is `{ dtype, words }`.
 * A side that is packed has `fromBits` or `toBits`.
 */
export function converted(from: string, to: string, word: number | bigint, options = {}) {
  const { table, subtract, scale, divide, bias, clamp, rounding = "nearest", zeroPoint } = options;
  const { ignore, fill = NaN, precision, fromBits, toBits } = options;
  let value = valueOf(from, word);
  if (ignore !== undefined && isIgnored(from, value, ignore)) return wordFor(to, fill);
  if (table) {
    const rest = { ...options, table: undefined, ignore: undefined, fromBits: undefined };
    return converted(table.dtype, to, table.words[Number(word)], rest);
  }
  const given = [subtract, scale, divide, bias, zeroPoint].filter((factor) => factor !== undefined);
  const rounded =
    (fromBits <= 24 || fitsFloat32(from)) && (toBits <= 24 || fitsFloat32(to)) && !precision ? toFloat32 : Number;
  const dividesExactly = divide === undefined || ((from + to).includes("64") && Number(divide) !== 0);
  const isExact = isInteger(from) && isInteger(to) && given.every(isWhole) && dividesExactly;
  if (isExact) {
    const [product, divisor] = [(BigInt(value) - BigInt(subtract ?? 0)) * BigInt(scale ?? 1), BigInt(divide ?? 1)];
    value = wholeQuotient(product + BigInt(bias ?? 0) * divisor, divisor, rounding);
  } else {
    if (!isFloat(from) && isWhole(subtract)) value = rounded(BigInt(value) - BigInt(subtract));
    else value = subtract === undefined ? Number(value) : rounded(Number(value) - rounded(subtract));
    if (scale !== undefined) value = rounded(value * rounded(scale));
    if (divide !== undefined) value = rounded(value / rounded(divide));
    if (bias !== undefined) value = rounded(value + rounded(bias));
  }
  if (clamp) {
    const [low, high] = clamp.map(rounded);
    value = value < low ? low : value > high ? high : value;
  }
  if (isInteger(to) && typeof value === "number") value = ROUNDINGS[rounding](value) || 0;
  if (zeroPoint === undefined) return wordFor(to, value);
  if ((isExact || to.includes("64")) && isWhole(value) && isWhole(zeroPoint))
    return wordFor(to, BigInt(value) + BigInt(zeroPoint));
  return wordFor(to, rounded(Number(value) + rounded(zeroPoint)));
}

/** What storing the result in the dtype's array gives is `scatter`'s answer, since that wraps and rounds. */
export const COMBINE = {
  add: (a, b) => a + b,
  min: (a, b) => (typeof a === "bigint" ? (a < b ? a : b) : Math.min(a, b)),
  max: (a, b) => (typeof a === "bigint" ? (a > b ? a : b) : Math.max(a, b)),
};
