// A float's key is its bits with the sign flipped, and with all the others flipped too if it is negative. As unsigned
// integers, keys have the order of their floats. A key is held as a high and a low int32; a float32 fills the high one.

const SIGN = 1 << 31;
const bits = new DataView(new ArrayBuffer(8));

export function floatOfKey(high: number, low: number, bytes: number): number {
  const flip = ~high >> 31;
  bits.setUint32(0, high ^ (flip | SIGN));
  bits.setUint32(4, low ^ flip);
  return bytes === 4 ? bits.getFloat32(0) : bits.getFloat64(0);
}

/** An entry of a hash table of prefixes: the low word, the high word, the prefix's first slot or else -1, and padding. */
export const ENTRY_WORDS = 4;
/** 2^32 divided by the golden ratio, which spreads evenly spaced prefixes well. */
export const MULTIPLIER = 0x9e3779b1 | 0;
/** Most elements have none of the prefixes. In a table that is nearly empty, they find that out at the first entry. */
const LEAST_ENTRIES = 256;

export function hashBitsOf(prefixes: Int32Array): number {
  return 31 - Math.clz32(prefixes.length / ENTRY_WORDS);
}

/** Where a prefix's entry starts, or else the empty one that it would take. */
export function findPrefix(prefixes: Int32Array, hashBits: number, high: number, low: number): number {
  let at = (Math.imul(high + Math.imul(low, MULTIPLIER), MULTIPLIER) >>> (32 - hashBits)) * ENTRY_WORDS;
  while (prefixes[at + 2] >= 0 && (prefixes[at] !== low || prefixes[at + 1] !== high))
    at = (at + ENTRY_WORDS) & (prefixes.length - 1);
  return at;
}

/** A hash table of different prefixes, whose other bits are 0. They get `slots` slots each, in order. */
export function hashPrefixes(highs: readonly number[], lows: readonly number[], slots: number): Int32Array {
  const hashBits = Math.ceil(Math.log2(Math.max(LEAST_ENTRIES, 2 * highs.length)));
  const prefixes = new Int32Array(ENTRY_WORDS << hashBits).fill(-1);
  highs.forEach((high, i) => prefixes.set([lows[i], high, i * slots], findPrefix(prefixes, hashBits, high, lows[i])));
  return prefixes;
}

/** The bits of a key's high word that are among its first `known`. */
export function highMaskOf(known: number): number {
  return known < 32 ? ~(-1 >>> known) : -1;
}

/**
 * Four words and then a mask. A key can have one of the prefixes only if its masked high word is among the four. With
 * more prefixes than that, the mask is shortened until four words cover them all.
 */
export function sieveFor(highs: readonly number[], known: number): Int32Array {
  for (let mask = highMaskOf(known); ; mask <<= 1) {
    // The prefixes ascend, so equal words are neighbours.
    const words: number[] = [];
    for (let i = 0; i < highs.length && words.length <= 4; i++)
      if ((highs[i] & mask) !== words.at(-1)) words.push(highs[i] & mask);
    if (words.length <= 4)
      return Int32Array.of(words[0], words[1] ?? words[0], words[2] ?? words[0], words[3] ?? words[0], mask);
  }
}
