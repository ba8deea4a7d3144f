// Rows of numbers of each dtype, to and from doubles. Each loop is a function of its own, so that it sees one type
// only.
import { FRACTION_BITS, shortFloatBits, shortFloatValue } from "../../core/floats.js";
import type { Axis } from "../../nest/axis.js";
import type { RealDType } from "./conversion.js";

/** Moves between the start of `values` and `count` elements that lie `stride` bytes apart from `at` on. */
export type RowMover = (
  values: Float64Array,
  words: DataView,
  at: number,
  stride: number,
  count: number,
  little: boolean,
) => void;

/** (source - subtract) * scale + bias in two loops, for one pair of little-endian dtypes. Addresses are int32. */
export type ScaledLoop = (
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  inner: Axis,
  rows: Axis,
  subtract: number,
  scale: number,
  bias: number,
) => void;

/**
 * The most elements in a chunk of a row. Larger chunks, with those of the factors, leave the first-level cache, and
 * smaller ones take more calls. `npm run bench:sweep -- --kind conversions` measures it.
 */
export const CHUNK = 512;
/** The chunk that is being converted, as doubles. All conversions share it. */
export const chunk = new Float64Array(CHUNK);

/**
 * The same number, which V8 holds as an integer if it can. Row movers are given only these: after one address that is
 * held as a double, a loop stays twice as slow.
 */
export function asInteger(value: number): number {
  return (value | 0) === value ? value | 0 : value;
}

const WORD = 2 ** 32;
/** Adding one of these leaves no room for a fraction, so the sum rounds half to even. The first takes either sign. */
const ROUNDER = 1.5 * 2 ** 52;
const LEAST_WHOLE = 2 ** 52;

export const LOADERS: Readonly<Record<RealDType, RowMover>> = {
  bool(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) values[i] = (words.getUint8(at) + 255) >> 8;
  },
  int8(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getInt8(at);
  },
  uint8(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getUint8(at);
  },
  int16(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getInt16(at, little);
  },
  uint16(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getUint16(at, little);
  },
  int32(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getInt32(at, little);
  },
  uint32(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getUint32(at, little);
  },
  int64(values, words, at, stride, count, little) {
    const high = little ? 4 : 0;
    for (let i = 0; i < count; i++, at += stride)
      values[i] = words.getInt32(at + high, little) * WORD + words.getUint32(at + 4 - high, little);
  },
  uint64(values, words, at, stride, count, little) {
    const high = little ? 4 : 0;
    for (let i = 0; i < count; i++, at += stride)
      values[i] = words.getUint32(at + high, little) * WORD + words.getUint32(at + 4 - high, little);
  },
  float8_e4m3fn(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride)
      values[i] = shortFloatValue(words.getUint8(at), FRACTION_BITS.float8_e4m3fn);
  },
  float8_e5m2(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride)
      values[i] = shortFloatValue(words.getUint8(at), FRACTION_BITS.float8_e5m2);
  },
  float16(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride)
      values[i] = shortFloatValue(words.getUint16(at, little), FRACTION_BITS.float16);
  },
  bfloat16(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride)
      values[i] = shortFloatValue(words.getUint16(at, little), FRACTION_BITS.bfloat16);
  },
  float32(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getFloat32(at, little);
  },
  float64(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getFloat64(at, little);
  },
};

/** Clamps a value, and rounds it half to even. NaN stays NaN, which a DataView stores as the integer 0. */
export function saturated(value: number, least: number, most: number): number {
  return (value < least ? least : value > most ? most : value) + ROUNDER - ROUNDER;
}

/** Rounds half to even, for a number of any size. */
export function nearestWhole(value: number): number {
  const rounder = Math.abs(value) >= LEAST_WHOLE ? 0 : value < 0 ? -LEAST_WHOLE : LEAST_WHOLE;
  return value + rounder - rounder;
}

function storeLongs(
  values: Float64Array,
  words: DataView,
  at: number,
  stride: number,
  count: number,
  little: boolean,
  least: number,
): void {
  const high = little ? 4 : 0;
  const end = least + 2 ** 64;
  for (let i = 0; i < count; i++, at += stride) {
    const whole = nearestWhole(values[i] < least ? least : values[i]);
    const top = whole >= end ? end / WORD - 1 : Math.floor(whole / WORD);
    const bottom = whole >= end ? -1 : whole;
    words.setInt32(at + high, top, little);
    words.setInt32(at + 4 - high, bottom, little);
  }
}

/** V8 calls a DataView's method ten times more slowly if an argument branches, so each word is worked out first. */
export const STORERS: Readonly<Record<RealDType, RowMover>> = {
  bool(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) words.setUint8(at, Number(values[i] !== 0));
  },
  int8(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = saturated(values[i], -128, 127);
      words.setInt8(at, word);
    }
  },
  uint8(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = saturated(values[i], 0, 255);
      words.setUint8(at, word);
    }
  },
  int16(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = saturated(values[i], -32768, 32767);
      words.setInt16(at, word, little);
    }
  },
  uint16(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = saturated(values[i], 0, 65535);
      words.setUint16(at, word, little);
    }
  },
  int32(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = saturated(values[i], -WORD / 2, WORD / 2 - 1);
      words.setInt32(at, word, little);
    }
  },
  uint32(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = saturated(values[i], 0, WORD - 1);
      words.setUint32(at, word, little);
    }
  },
  int64(values, words, at, stride, count, little) {
    storeLongs(values, words, at, stride, count, little, -(2 ** 63));
  },
  uint64(values, words, at, stride, count, little) {
    storeLongs(values, words, at, stride, count, little, 0);
  },
  float8_e4m3fn(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = shortFloatBits(values[i], FRACTION_BITS.float8_e4m3fn);
      words.setUint8(at, word);
    }
  },
  float8_e5m2(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = shortFloatBits(values[i], FRACTION_BITS.float8_e5m2);
      words.setUint8(at, word);
    }
  },
  float16(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = shortFloatBits(values[i], FRACTION_BITS.float16);
      words.setUint16(at, word, little);
    }
  },
  bfloat16(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = shortFloatBits(values[i], FRACTION_BITS.bfloat16);
      words.setUint16(at, word, little);
    }
  },
  float32(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setFloat32(at, values[i], little);
  },
  float64(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setFloat64(at, values[i], little);
  },
};
