// The 8-bit and 16-bit floats, one value at a time. Each has a sign, then an exponent, then `fractionBits` of fraction,
// which also tell the types apart.

export const FRACTION_BITS = { float8_e4m3fn: 3, float8_e5m2: 2, float16: 10, bfloat16: 7 } as const;

/**
 * The `fractionBits` of float8_e4m3fn, the one type without infinity. Its top exponent holds numbers too, and it is NaN
 * only if all bits below the sign are set.
 */
const FINITE = 3;

export function isShortFloat(dtype: string): dtype is keyof typeof FRACTION_BITS {
  return dtype in FRACTION_BITS;
}

/** The bits below the sign. */
function maskOf(fractionBits: number): number {
  return fractionBits > FINITE ? 0x7fff : 0x7f;
}

export function shortFloatValue(bits: number, fractionBits: number): number {
  const mask = maskOf(fractionBits);
  const magnitude = bits & mask;
  const infinity = (mask >> fractionBits) << fractionBits;
  const isSpecial = magnitude >= (fractionBits === FINITE ? mask : infinity);
  // Shifted into a float32, the bits give the value under float32's exponent bias. Multiplying by a power of two, which
  // also carries the sign, corrects for the short type's bias.
  double.setUint32(0, (magnitude << (23 - fractionBits)) | (-isSpecial & 0x7f800000));
  double.setUint32(4, (+(bits > mask) << 31) | ((254 - (mask >> (fractionBits + 1))) << 23));
  return double.getFloat32(0) * double.getFloat32(4);
}

const double = new DataView(new ArrayBuffer(8));

/** Exact on every engine, which `**` need not be. */
function powerOfTwo(exponent: number): number {
  double.setUint32(0, (exponent + 1023) << 20);
  double.setUint32(4, 0);
  return double.getFloat64(0);
}

/** Rounds once, half to even. What is too large becomes infinity, or the greatest number where there is none. */
export function shortFloatBits(value: number, fractionBits: number): number {
  const mask = maskOf(fractionBits);
  const most = fractionBits === FINITE ? mask - 1 : (mask >> fractionBits) << fractionBits;
  if (Number.isNaN(value)) return most | (fractionBits === FINITE ? 1 : 1 << (fractionBits - 1));
  double.setFloat64(0, value);
  const top = double.getUint16(0);
  const bias = mask >> (fractionBits + 1);
  const exponent = Math.min(Math.max(((top & 0x7fff) >> 4) - 1023, 1 - bias), bias + 1);
  // Adding 2^52 leaves no room for a fraction, so the sum rounds it off. A carry runs on into the exponent.
  const significand = Math.abs(value) * powerOfTwo(fractionBits - exponent) + 2 ** 52 - 2 ** 52;
  return ((top >> 15) * (mask + 1)) | Math.min(((exponent + bias - 1) << fractionBits) + significand, most);
}
