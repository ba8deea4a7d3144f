// Packed samples, one bit at a time.

export interface Format {
  readonly bits: number;
  readonly bitOrder: string;
  readonly signed?: boolean;
}

function sampleRange({ bits, signed }: Format) {
  return signed ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
}

/** The narrowest dtype that holds the samples. */
export const sampleDType = ({ bits, signed }: Format) =>
  `${signed ? "" : "u"}int${bits <= 8 ? 8 : bits <= 16 ? 16 : 32}`;

/** The sample that starts at bit `start`. */
export function readSample(bytes: Uint8Array, start: number, { bits, bitOrder, signed }: Format) {
  const big = bitOrder === "big";
  let sample = 0;
  for (let i = 0, at = start; i < bits; i++, at++)
    sample |= ((bytes[Math.floor(at / 8)] >> (big ? 7 - (at & 7) : at & 7)) & 1) << (big ? bits - 1 - i : i);
  return signed ? (sample << (32 - bits)) >> (32 - bits) : sample >>> 0;
}

/** Writes a whole number, which saturates. */
export function writeSample(bytes: Uint8Array, start: number, format: Format, value: number) {
  const [least, most] = sampleRange(format);
  const sample = Math.min(Math.max(value, least), most);
  const { bits } = format;
  const big = format.bitOrder === "big";
  for (let i = 0, at = start; i < bits; i++, at++) {
    const mask = 1 << (big ? 7 - (at & 7) : at & 7);
    if ((sample >> (big ? bits - 1 - i : i)) & 1) bytes[Math.floor(at / 8)] |= mask;
    else bytes[Math.floor(at / 8)] &= ~mask;
  }
}
