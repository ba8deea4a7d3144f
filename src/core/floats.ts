// The 16-bit floats, one value at a time. Each has a sign, then an exponent, then `fractionBits` of fraction.

export const FRACTION_BITS = { float16: 10, bfloat16: 7 } as const;

export function shortFloatValue(bits: number, fractionBits: number): number {
  const topExponent = 0x7fff >> fractionBits;
  const exponent = (bits & 0x7fff) >> fractionBits;
  const fraction = bits & ((1 << fractionBits) - 1);
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === topExponent) return fraction ? NaN : sign * Infinity;
  const significand = exponent ? fraction + (1 << fractionBits) : fraction;
  return sign * significand * powerOfTwo(Math.max(exponent, 1) - (topExponent >> 1) - fractionBits);
}

const double = new DataView(new ArrayBuffer(8));

/** Exact on every engine, which `**` need not be. */
function powerOfTwo(exponent: number): number {
  double.setInt32(0, (exponent + 1023) << 20);
  double.setInt32(4, 0);
  return double.getFloat64(0);
}

/** Rounds once, half to even. */
export function shortFloatBits(value: number, fractionBits: number): number {
  const infinity = (0x7fff >> fractionBits) << fractionBits;
  if (Number.isNaN(value)) return infinity | (1 << (fractionBits - 1));
  double.setFloat64(0, value);
  const top = double.getUint16(0);
  const bias = 0x3fff >> fractionBits;
  const exponent = Math.min(Math.max(((top & 0x7fff) >> 4) - 1023, 1 - bias), bias + 1);
  // Adding 2^52 leaves no room for a fraction, so the sum rounds it off. A carry runs on into the exponent.
  const significand = Math.abs(value) * powerOfTwo(fractionBits - exponent) + 2 ** 52 - 2 ** 52;
  return (top & 0x8000) | Math.min(((exponent + bias - 1) << fractionBits) + significand, infinity);
}
