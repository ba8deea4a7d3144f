// The twins of the kernels in assembly/bits. They take any strides, and touch no byte that holds no sample.
import type { Backing } from "../../memory/backing.js";
import type { Kernel } from "../../nest/steps.js";
import { type Rows, periodOf, wordBytes } from "./samples.js";

export const JS_DECODE: Kernel<Rows> = { engine: "js", run: (...args) => forEachPhase(decodeColumn, ...args) };
export const JS_ENCODE: Kernel<Rows> = { engine: "js", run: (...args) => forEachPhase(encodeColumn, ...args) };

/** Samples that all start `phase` bits into a byte. The rest are bytes. */
interface Column {
  count: number;
  phase: number;
  at: number;
  stride: number;
  word: number;
  wordStride: number;
}

function forEachPhase(
  work: (rows: Rows, column: Column, packed: Backing, words: Backing) => void,
  ...[rows, packed, bit, words, word]: Parameters<Kernel<Rows>["run"]>
): void {
  const { inner, outer } = rows;
  const period = periodOf(inner.source);
  const stride = (period * inner.source) / 8;
  const column = { count: 0, phase: 0, at: 0, stride, word: 0, wordStride: period * inner.target };
  for (let row = 0; row < outer.count; row++, bit += outer.source, word += outer.target)
    for (let i = 0; i < period && i < inner.count; i++) {
      const first = bit + i * inner.source;
      column.count = Math.ceil((inner.count - i) / period);
      column.at = Math.floor(first / 8);
      column.phase = first - 8 * column.at;
      column.word = word + i * inner.target;
      work(rows, column, packed, words);
    }
}

function decodeColumn(rows: Rows, column: Column, { bytes, words: packed }: Backing, words: Backing): void {
  const { bits, big } = rows;
  const { phase, stride } = column;
  const size = wordBytes(rows);
  const touched = (phase + bits + 7) >> 3;
  const kept = rows.signed ? -1 : (-1 >>> (32 - bits)) | 0;
  const down = 32 - bits;
  // How far the first four bytes move up to bring the sample to the top. Below 0, a fifth has the rest.
  const up = big ? phase : down - phase;
  const { bytes: narrow, int16, int32 } = words;
  const step = (column.wordStride / size) | 0;
  let to = (column.word / size) | 0;
  for (let left = column.count | 0, at = column.at; left > 0; left--, at += stride, to = (to + step) | 0) {
    let top: number;
    if (touched === 1) top = (big ? bytes[at] << 24 : bytes[at]) << up;
    else if (touched === 2) top = (big ? packed.getUint16(at) << 16 : packed.getUint16(at, true)) << up;
    else if (touched === 3)
      top =
        (big
          ? (packed.getUint16(at) << 16) | (bytes[at + 2] << 8)
          : packed.getUint16(at, true) | (bytes[at + 2] << 16)) << up;
    else if (touched === 4) top = packed.getInt32(at, !big) << up;
    else if (big) top = (packed.getInt32(at) << up) | (bytes[at + 4] >> (8 - up));
    else top = (packed.getInt32(at, true) >>> -up) | (bytes[at + 4] << (32 + up));
    const sample = (top >> down) & kept;
    if (size === 1) narrow[to] = sample;
    else if (size === 2) int16[to] = sample;
    else int32[to] = sample;
  }
}

/** One pass for each byte that the samples touch. */
function encodeColumn(rows: Rows, column: Column, { bytes }: Backing, words: Backing): void {
  const { bits, big, signed } = rows;
  const { phase, stride } = column;
  const size = wordBytes(rows);
  const ones = (-1 >>> (32 - bits)) | 0;
  // Flipping the top bit orders unsigned words as signed ones.
  const flip = signed ? 0 : 1 << 31;
  const least = signed ? -1 << (bits - 1) : flip;
  const greatest = signed ? ~least : ones ^ flip;
  const extension = signed ? 32 - 8 * size : 0;
  const { bytes: narrow, int16, int32 } = words;
  const step = (column.wordStride / size) | 0;
  for (let byte = 0; 8 * byte < phase + bits; byte++) {
    const lowest = big ? phase + bits - 8 * byte - 8 : 8 * byte - phase;
    const down = Math.max(lowest, 0);
    const up = Math.max(-lowest, 0);
    const named = ((ones >>> down) << up) & 0xff;
    let from = (column.word / size) | 0;
    for (let left = column.count | 0, at = column.at + byte; left > 0; left--, at += stride, from = (from + step) | 0) {
      const word = size === 1 ? narrow[from] : size === 2 ? int16[from] & 0xffff : int32[from];
      const sample = Math.min(Math.max(((word << extension) >> extension) ^ flip, least), greatest) ^ flip;
      bytes[at] = (bytes[at] & ~named) | (((sample >> down) << up) & named);
    }
  }
}
