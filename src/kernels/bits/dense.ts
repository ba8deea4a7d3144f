// Samples of a common width that lie end to end, and start on a byte, move many at a time. An int32 of words is worked on
// as 4, 2 or 1 lanes. scripts/build/loops/bits.mjs writes the loops.
import { DENSE_DECODERS, DENSE_ENCODERS } from "./loops.generated.js";
import { type SampleRows, wordBytes } from "./samples.js";

/**
 * Moves `turns` times the fewest samples that fill whole int32s. Addresses are bytes, and int32. For decoding, `signs`
 * has the sign bit of the sample in each lane, or is 0. Encoding takes only the low bits of each word.
 */
type DenseLoop = (source: DataView, from: number, target: DataView, to: number, turns: number, signs: number) => void;

/** By the bits of a sample, the loops for the little and the big order. */
export type DenseLoops = Partial<Record<number, readonly [little: DenseLoop, big: DenseLoop]>>;

/** How many of a row's first `count` samples these loops take, if it starts on a byte. */
export function denseCount({ bits, inner }: SampleRows, count: number): number {
  return inner.source === bits && bits in DENSE_DECODERS ? count - (count % samplesInTurn(bits)) : 0;
}

function samplesInTurn(bits: number): number {
  return 32 / (bits & -bits);
}

/** An int32 with 1 in each lane. */
function onesOf(rows: SampleRows): number {
  return (2 ** 32 - 1) / (256 ** wordBytes(rows) - 1);
}

/** `count` is as `denseCount` gave it. The samples start at the byte `at`. */
export function decodeDense(
  rows: SampleRows,
  packed: DataView,
  at: number,
  words: DataView,
  word: number,
  count: number,
): void {
  const { bits, big, signed } = rows;
  DENSE_DECODERS[bits]?.[+big](
    packed,
    at,
    words,
    word,
    count / samplesInTurn(bits),
    signed ? onesOf(rows) << (bits - 1) : 0,
  );
}

/** As `decodeDense`. It saturates the words where they lie. */
export function encodeDense(
  rows: SampleRows,
  packed: DataView,
  at: number,
  words: DataView,
  word: number,
  count: number,
): void {
  const { bits, big } = rows;
  saturate(rows, words, word | 0, (word + count * wordBytes(rows)) | 0);
  DENSE_ENCODERS[bits]?.[+big](words, word, packed, at, count / samplesInTurn(bits), 0);
}

/** Gives each word in [word, end) the low bits of the nearest sample. A sample is narrower than its word. */
function saturate(rows: SampleRows, words: DataView, word: number, end: number): void {
  const ones = onesOf(rows) | 0;
  const top = (8 * wordBytes(rows) - 1) | 0;
  const sampleMask = ((1 << rows.bits) - 1) | 0;
  const spareBits = ~Math.imul(ones, sampleMask);
  const belowTops = ~(ones << top);
  const greatest = Math.imul(ones, sampleMask >> +rows.signed);
  // A signed sample fits if each spare bit equals the bit below it, and an unsigned one if they are all 0.
  const comparedBits = rows.signed ? -1 : 0;
  const signOnes = rows.signedWords ? ones : 0;
  for (; word < end; word = (word + 4) | 0) {
    const lanes = words.getInt32(word, true);
    const misfits = (lanes ^ ((lanes << 1) & comparedBits)) & spareBits;
    if (misfits === 0) continue;
    // The sum carries into the top bit of each lane that has a misfit.
    const replaced = Math.imul((((misfits >>> 1) + belowTops) >>> top) & ones, sampleMask);
    // In the low bits, the least sample is the greatest plus 1.
    const limits = (greatest + ((lanes >>> top) & signOnes)) | 0;
    words.setUint32(word, (lanes & ~replaced) | (limits & replaced), true);
  }
}
