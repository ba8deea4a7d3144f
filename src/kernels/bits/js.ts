// The twins of the kernels in assembly/bits. They take any stride, and write no byte that holds no sample.
//
// A word of any size is loaded and stored as four bytes, so that one loop serves words of 1, 2 and 4 bytes. Words are
// written in rising order, so the next word overwrites the extra bytes of each store.
import type { Backing } from "../../memory/backing.js";
import type { Kernel } from "../../nest/steps.js";
import { decodeDense, denseCount, encodeDense } from "./dense.js";
import { type SampleRows, leastOf, wordBytes } from "./samples.js";

export const JS_DECODE: Kernel<SampleRows> = {
  engine: "js",
  run: (rows, packed, bit, words, word) => forEachChunk(decodeDense, decodeChunk, rows, packed, bit, words.words, word),
};

export const JS_ENCODE: Kernel<SampleRows> = {
  engine: "js",
  run(rows, packed, bit, words, word) {
    const loop = (bit | rows.bits | rows.inner.source | rows.outer.source) & 7 ? encodeChunk : storeChunk;
    forEachChunk(encodeDense, loop, rows, packed, bit, words.words, word);
  },
};

/**
 * Does a chunk of a row, whose first sample starts at `bit` of `packed` and whose words are the bytes [word, end). All
 * three numbers fit int32.
 */
type ChunkLoop = (rows: SampleRows, packed: Backing, bit: number, words: DataView, word: number, end: number) => void;

/** A chunk spans at most this many bits, so that its bit addresses fit int32 even one stride past its end. */
const NEAR_BITS = 2 ** 30;

/** Cuts each row into chunks whose addresses fit int32. Nearly every row is one chunk. `dense` takes what it can of each, and `loop` the rest. */
function forEachChunk(
  dense: typeof decodeDense,
  loop: ChunkLoop,
  rows: SampleRows,
  packed: Backing,
  start: number,
  words: DataView,
  first: number,
): void {
  const { inner, outer } = rows;
  const size = wordBytes(rows);
  const longest = Math.ceil(NEAR_BITS / (inner.source + 1));
  const isFar = 8 * packed.length > NEAR_BITS;
  for (let row = 0; row < outer.count; row++)
    for (let i = 0; i < inner.count; i += longest) {
      const bit = start + row * outer.source + i * inner.source;
      const word = first + row * outer.target + i * size;
      const count = Math.min(longest, inner.count - i);
      const at = isFar ? Math.floor(bit / 8) : 0;
      const near = isFar ? packed.slice(at, Math.min(packed.length - at, NEAR_BITS / 4)) : packed;
      const nearBit = (bit - 8 * at) | 0;
      const taken = nearBit & 7 ? 0 : denseCount(rows, count);
      if (taken) dense(rows, near.words, nearBit >> 3, words, word, taken);
      loop(
        rows,
        near,
        (nearBit + taken * inner.source) | 0,
        words,
        (word + taken * size) | 0,
        (word + count * size) | 0,
      );
    }
}

/** Shifts each sample to the top of 32 bits, and then down again, which extends its sign. */
function decodeChunk(
  rows: SampleRows,
  { words: packed }: Backing,
  bit: number,
  words: DataView,
  word: number,
  end: number,
): void {
  const size = wordBytes(rows) | 0;
  const stride = rows.inner.source | 0;
  const down = (32 - rows.bits) | 0;
  const kept = rows.signed ? -1 : (-1 >>> down) | 0;
  // A sample that starts before bit `near` lies within one 4-byte load. The others go through `topOf`.
  const near = down >= 7 || ((bit | stride) & 7) === 0 ? (8 * (packed.byteLength - 3)) | 0 : 0;
  if (rows.big)
    for (; word < end && bit < near; word = (word + size) | 0, bit = (bit + stride) | 0)
      words.setUint32(word, ((packed.getInt32(bit >> 3) << (bit & 7)) >> down) & kept, true);
  else
    for (; word < end && bit < near; word = (word + size) | 0, bit = (bit + stride) | 0)
      words.setUint32(word, ((packed.getInt32(bit >> 3, true) << (down - (bit & 7))) >> down) & kept, true);
  for (; word < end; word = (word + size) | 0, bit = (bit + stride) | 0)
    words.setUint32(word, (topOf(packed, bit >> 3, bit & 7, down, rows.big) >> down) & kept, true);
}

/** The sample at the top of 32 bits, for one that may touch five bytes or lies in the array's last three bytes. */
function topOf(packed: DataView, at: number, phase: number, down: number, big: boolean): number {
  let first = 0;
  if (phase + 8 > down) first = packed.getInt32(at, !big);
  else for (let i = 0; 8 * i < phase + 32 - down; i++) first |= packed.getUint8(at + i) << (big ? 24 - 8 * i : 8 * i);
  const fifth = phase > down ? packed.getUint8(at + 4) : 0;
  return big ? (first << phase) | (fifth >> (8 - phase)) : ((first >>> phase) << down) | (fifth << (32 - phase + down));
}

/**
 * What `saturated` needs. It compares a word after shifting it `up` to the top of 32 bits and XORing it with `flip`,
 * which orders unsigned words as signed ones. `least` and `greatest` are a sample's limits in that form.
 */
function limitsOf(rows: SampleRows): { up: number; flip: number; least: number; greatest: number } {
  const up = 32 - 8 * wordBytes(rows);
  const flip = rows.signedWords ? 0 : 1 << 31;
  const least = (leastOf(rows) << up) ^ flip;
  return { up, flip, least, greatest: (least + ((-1 >>> (32 - rows.bits)) << up)) | 0 };
}

function saturated(word: number, up: number, flip: number, least: number, greatest: number): number {
  const ordered = (word << up) ^ flip;
  return ((ordered < least ? least : ordered > greatest ? greatest : ordered) ^ flip) >> up;
}

/** Each sample is written byte by byte, from its least significant bit on. */
function encodeChunk(
  rows: SampleRows,
  { bytes }: Backing,
  bit: number,
  words: DataView,
  word: number,
  end: number,
): void {
  const { up, flip, least, greatest } = limitsOf(rows);
  const size = wordBytes(rows) | 0;
  const stride = rows.inner.source | 0;
  const bits = rows.bits | 0;
  const ones = (-1 >>> (32 - bits)) | 0;
  const way = rows.big ? -1 : 1;
  const mirror = rows.big ? 7 : 0;
  if (rows.big) bit = (bit + bits - 1) | 0;
  for (; word < end; word = (word + size) | 0, bit = (bit + stride) | 0) {
    const sample = saturated(words.getInt32(word, true), up | 0, flip | 0, least | 0, greatest | 0) & ones;
    const place = (bit & 7) ^ mirror;
    let at = bit >> 3;
    bytes[at] = (bytes[at] & ~(ones << place)) | (sample << place);
    for (let done = (8 - place) | 0; done < bits; done = (done + 8) | 0) {
      at = (at + way) | 0;
      bytes[at] = (bytes[at] & ~(ones >>> done)) | (sample >>> done);
    }
  }
}

/** For samples that fill whole bytes. */
function storeChunk(
  rows: SampleRows,
  { bytes }: Backing,
  bit: number,
  words: DataView,
  word: number,
  end: number,
): void {
  const { up, flip, least, greatest } = limitsOf(rows);
  const size = wordBytes(rows) | 0;
  const stride = rows.inner.source >> 3;
  const length = rows.bits >> 3;
  const way = rows.big ? -1 : 1;
  let at = ((bit >> 3) + (rows.big ? length - 1 : 0)) | 0;
  for (; word < end; word = (word + size) | 0, at = (at + stride) | 0) {
    const sample = saturated(words.getInt32(word, true), up | 0, flip | 0, least | 0, greatest | 0);
    bytes[at] = sample;
    if (length > 1) bytes[(at + way) | 0] = sample >> 8;
    if (length > 2) bytes[(at + way + way) | 0] = sample >> 16;
    if (length > 3) bytes[(at + way + way + way) | 0] = sample >> 24;
  }
}
