// Rows of numbers of each dtype, to and from doubles. Each loop is a function of its own, so that it sees one type
// only.
import { FRACTION_BITS, shortFloatBits, shortFloatValue } from "../../core/floats.js";
import type { Axis } from "../../nest/axis.js";
import type { Frame } from "../../nest/frame.js";
import { type Operand, type RealDType, bytesOf } from "./conversion.js";

/** Moves between the start of `values` and `count` elements that lie `stride` bytes apart from `at` on. */
export type RowMover = (
  values: Float64Array,
  words: DataView,
  at: number,
  stride: number,
  count: number,
  little: boolean,
) => void;

/**
 * (source - subtract) * scale + bias in two loops, for one pair of dtypes. Addresses are int32, the target is
 * little-endian, and the factors are already rounded to the working type. A loop that looks up takes each source
 * element as a place in `entries`. Where a factor is given for each row, that replaces its single number.
 */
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
  isBigEndian?: boolean,
  entries?: ArrayLike<number>,
  subtractOfRows?: Float64Array,
  scaleOfRows?: Float64Array,
  biasOfRows?: Float64Array,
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

/** Runs the operand's own of LOADERS or STORERS, on elements that lie `offset` bytes from its address in the frame. */
export function moveNumbers(
  movers: Readonly<Record<RealDType, RowMover>>,
  values: Float64Array,
  { index, dtype, little }: Operand,
  { backings, addresses }: Frame,
  offset: number,
  stride: number,
  count: number,
): void {
  movers[dtype](
    values,
    backings[index].words,
    asInteger(addresses[index] + offset),
    asInteger(stride),
    count | 0,
    little,
  );
}

const WORD = 2 ** 32;
/** A float64 this large has no room for a fraction, so a sum with it rounds half to even. */
const LEAST_WHOLE = 2 ** 52;

type ShortFloat = keyof typeof FRACTION_BITS;

/** By the bits of a fraction. */
const shortFloatTables: Float32Array[] = [];

/** Every value of a short float, by its bits. The four tables take 514 KiB in all. */
export function valuesOf(dtype: ShortFloat): Float32Array {
  const fractionBits = FRACTION_BITS[dtype];
  return (shortFloatTables[fractionBits] ??= new Float32Array(256 ** bytesOf(dtype)).map((_, bits) =>
    shortFloatValue(bits, fractionBits),
  ));
}

function shortFloatLoader(dtype: ShortFloat): RowMover {
  return (values, words, at, stride, count, little) => {
    const entries = valuesOf(dtype);
    const isByte = entries.length === 256;
    for (let i = 0; i < count; i++, at += stride)
      values[i] = entries[isByte ? words.getUint8(at) : words.getUint16(at, little)];
  };
}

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
  float8_e4m3fn: shortFloatLoader("float8_e4m3fn"),
  float8_e5m2: shortFloatLoader("float8_e5m2"),
  float16: shortFloatLoader("float16"),
  bfloat16: shortFloatLoader("bfloat16"),
  float32(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getFloat32(at, little);
  },
  float64(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) values[i] = words.getFloat64(at, little);
  },
};

/**
 * Clamps a value, rounds it half to even, and gives its low 32 bits, which for NaN are 0. The rounder takes either sign. It
 * is local, since engines load a bundle's top-level number anew at each use.
 */
function saturated(value: number, least: number, most: number): number {
  const rounder = 1.5 * 2 ** 52;
  return ((value < least ? least : value > most ? most : value) + rounder - rounder) | 0;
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
    words.setUint32(at + high, top, little);
    words.setUint32(at + 4 - high, bottom, little);
  }
}

function shortFloatStorer(dtype: ShortFloat): RowMover {
  return (values, words, at, stride, count, little) => {
    const fractionBits = FRACTION_BITS[dtype];
    const isByte = bytesOf(dtype) === 1;
    for (let i = 0; i < count; i++, at += stride) {
      const word = shortFloatBits(values[i], fractionBits);
      if (isByte) words.setUint8(at, word);
      else words.setUint16(at, word, little);
    }
  };
}

/** V8 calls a DataView's method ten times more slowly if an argument branches, so each word is worked out first. */
export const STORERS: Readonly<Record<RealDType, RowMover>> = {
  bool(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) words.setUint8(at, Number(values[i] !== 0));
  },
  int8(values, words, at, stride, count) {
    for (let i = 0; i < count; i++, at += stride) {
      const word = saturated(values[i], -128, 127);
      words.setUint8(at, word);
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
      words.setUint16(at, word, little);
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
      words.setUint32(at, word, little);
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
  float8_e4m3fn: shortFloatStorer("float8_e4m3fn"),
  float8_e5m2: shortFloatStorer("float8_e5m2"),
  float16: shortFloatStorer("float16"),
  bfloat16: shortFloatStorer("bfloat16"),
  float32(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setFloat32(at, values[i], little);
  },
  float64(values, words, at, stride, count, little) {
    for (let i = 0; i < count; i++, at += stride) words.setFloat64(at, values[i], little);
  },
};
