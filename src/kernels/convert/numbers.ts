// Rows of numbers of each dtype, to and from doubles. Each loop is a function of its own, so that it sees one type only.
import { FRACTION_BITS, shortFloatBits, shortFloatValue } from "../../core/floats.js";
import type { Axis } from "../../nest/axis.js";
import type { RealDType } from "./conversion.js";

/** `count` elements, `stride` bytes apart from `at` on, and the start of `values`. */
export type RowMover = (words: DataView, at: number, stride: number, count: number, little: boolean) => void;

/** target = source * scale + bias in two loops, for one pair of dtypes. Both are little-endian, and addresses are int32. */
export type ScaledLoop = (
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  inner: Axis,
  rows: Axis,
  scale: number,
  bias: number,
) => void;

/** So many elements of a row go at a time. */
export const PIECE = 512;
/** A piece of a row on its way, and room to set it aside. It stays in the first-level cache. */
export const values = new Float64Array(2 * PIECE);

const WORD = 2 ** 32;
/** Adding one of these leaves no room for a fraction, so the sum rounds half to even. The first takes either sign. */
const ROUNDER = 1.5 * 2 ** 52;
const LEAST_WHOLE = 2 ** 52;

export const LOADERS: Readonly<Record<RealDType, RowMover>> = {
  bool(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) values[i] = (words.getUint8(at) + 255) >> 8;
  },
  int8(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getInt8(at);
  },
  uint8(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getUint8(at);
  },
  int16(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getInt16(at, little);
  },
  uint16(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getUint16(at, little);
  },
  int32(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getInt32(at, little);
  },
  uint32(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getUint32(at, little);
  },
  int64(words, at, stride, count, little) {
    const high = little ? 4 : 0;
    for (let i = 0; i < count; i++, at += stride)
      values[i] = words.getInt32(at + high, little) * WORD + words.getUint32(at + 4 - high, little);
  },
  uint64(words, at, stride, count, little) {
    const high = little ? 4 : 0;
    for (let i = 0; i < count; i++, at += stride)
      values[i] = words.getUint32(at + high, little) * WORD + words.getUint32(at + 4 - high, little);
  },
  float8_e4m3fn(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride)
      values[i] = shortFloatValue(words.getUint8(at), FRACTION_BITS.float8_e4m3fn);
  },
  float8_e5m2(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride)
      values[i] = shortFloatValue(words.getUint8(at), FRACTION_BITS.float8_e5m2);
  },
  float16(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride)
      values[i] = shortFloatValue(words.getUint16(at, little), FRACTION_BITS.float16);
  },
  bfloat16(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride)
      values[i] = shortFloatValue(words.getUint16(at, little), FRACTION_BITS.bfloat16);
  },
  float32(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getFloat32(at, little);
  },
  float64(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getFloat64(at, little);
  },
};

/** NaN stays NaN, which is stored as 0. */
export function saturated(value: number, least: number, most: number): number {
  return (value < least ? least : value > most ? most : value) + ROUNDER - ROUNDER;
}

/** Half to even, for any size. */
export function nearestWhole(value: number): number {
  const rounder = Math.abs(value) >= LEAST_WHOLE ? 0 : value < 0 ? -LEAST_WHOLE : LEAST_WHOLE;
  return value + rounder - rounder;
}

function storeLongs(words: DataView, at: number, stride: number, count: number, little: boolean, least: number): void {
  const [high, end] = [little ? 4 : 0, least + 2 ** 64];
  for (let i = 0; i < count; i++, at += stride) {
    const whole = nearestWhole(values[i] < least ? least : values[i]);
    words.setInt32(at + high, whole >= end ? end / WORD - 1 : Math.floor(whole / WORD), little);
    words.setInt32(at + 4 - high, whole >= end ? -1 : whole, little);
  }
}

export const STORERS: Readonly<Record<RealDType, RowMover>> = {
  bool(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) words.setUint8(at, Number(values[i] !== 0));
  },
  int8(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) words.setInt8(at, saturated(values[i], -128, 127));
  },
  uint8(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) words.setUint8(at, saturated(values[i], 0, 255));
  },
  int16(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setInt16(at, saturated(values[i], -32768, 32767), little);
  },
  uint16(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setUint16(at, saturated(values[i], 0, 65535), little);
  },
  int32(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride)
      words.setInt32(at, saturated(values[i], -WORD / 2, WORD / 2 - 1), little);
  },
  uint32(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setUint32(at, saturated(values[i], 0, WORD - 1), little);
  },
  int64(words, at, stride, count, little) {
    storeLongs(words, at, stride, count, little, -(2 ** 63));
  },
  uint64(words, at, stride, count, little) {
    storeLongs(words, at, stride, count, little, 0);
  },
  float8_e4m3fn(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride)
      words.setUint8(at, shortFloatBits(values[i], FRACTION_BITS.float8_e4m3fn));
  },
  float8_e5m2(words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride)
      words.setUint8(at, shortFloatBits(values[i], FRACTION_BITS.float8_e5m2));
  },
  float16(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride)
      words.setUint16(at, shortFloatBits(values[i], FRACTION_BITS.float16), little);
  },
  bfloat16(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride)
      words.setUint16(at, shortFloatBits(values[i], FRACTION_BITS.bfloat16), little);
  },
  float32(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setFloat32(at, values[i], little);
  },
  float64(words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setFloat64(at, values[i], little);
  },
};
