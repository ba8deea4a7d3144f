// The loops that move samples which lie end to end to and from their words. Their type, `DenseLoop`, is in
// src/kernels/bits/dense.ts.
//
// A turn takes the fewest samples that fill whole int32s on both sides: 8 samples of 12 bits are 3 packed int32s, and 4
// int32s of two words each. Every output is then an OR of inputs, each shifted and masked by a constant.

/** The widths that files and models commonly have. Each adds about 1.5 kB of code. */
const WIDTHS = [1, 2, 4, 10, 12, 24];

/** @typedef {[int32: number, bit: number]} Position Which of a turn's int32s, and which bit from its least significant on. */

/** @type {(count: number) => number[]} */
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

/**
 * For each bit of a turn's samples, where it lies among the packed int32s and among those of the words. Packed int32s
 * are loaded in the samples' own order, so with `big` the first sample is at the top.
 * @type {(bits: number, wordBits: number, big: boolean) => [packed: Position, word: Position][]}
 */
function positions(bits, wordBits, big) {
  return upTo(32 / (bits & -bits)).flatMap((sample) =>
    upTo(bits).map((bit) => {
      const packed = sample * bits + (big ? bits - 1 - bit : bit);
      const word = sample * wordBits + bit;
      return /** @type {[Position, Position]} */ ([
        [packed >> 5, big ? 31 - (packed & 31) : packed & 31],
        [word >> 5, word & 31],
      ]);
    }),
  );
}

/**
 * The expression for each output int32, from inputs named `x0`, `x1` and so on. Bits that move equally far share a term.
 * @type {(moves: Position[][]) => string[]}
 */
function outputsOf(moves) {
  /** @type {Map<string, number>[]} */
  const masks = [];
  for (const [[input, from], [output, to]] of moves) {
    const shifted =
      to === from ? `x${input}` : to > from ? `(x${input} << ${to - from})` : `(x${input} >> ${from - to})`;
    masks[output] ??= new Map();
    masks[output].set(shifted, (masks[output].get(shifted) ?? 0) | (1 << to));
  }
  return masks.map((terms) => [...terms].map(([shifted, mask]) => `(${shifted} & ${mask})`).join(" | "));
}

/** @type {(bits: number, big: boolean, encodes: boolean) => string} */
function denseLoop(bits, big, encodes) {
  const wordBits = bits <= 8 ? 8 : bits <= 16 ? 16 : 32;
  const moves = positions(bits, wordBits, big).map((move) => (encodes ? move.toReversed() : move));
  const inputs = 1 + Math.max(...moves.map(([[input]]) => input));
  const outputs = outputsOf(moves);
  // Multiplying a sample's sign bit by this sets the bits above it in its word.
  const extension = (2 ** wordBits - 2 ** bits) / 2 ** (bits - 1);
  const loads = upTo(inputs).map((i) => `const x${i} = source.getInt32((from + ${4 * i}) | 0, ${encodes || !big});`);
  const stores = outputs.map(
    (value, i) => `y = ${value};
target.setUint32((to + ${4 * i}) | 0, ${encodes ? "y" : `y | Math.imul(y & signs, ${extension})`}, ${!encodes || !big});`,
  );
  return `function (source, from, target, to, turns, signs) {
from |= 0; to |= 0; signs |= 0;
for (let left = turns | 0, y; left > 0; left--, from = (from + ${4 * inputs}) | 0, to = (to + ${4 * outputs.length}) | 0) {
${[...loads, ...stores].join("\n")}
}
}`;
}

export function bitsLoops() {
  /** @type {(encodes: boolean) => string} */
  const byWidth = (encodes) =>
    WIDTHS.map((bits) => `${bits}: [${[false, true].map((big) => denseLoop(bits, big, encodes)).join(",\n")}]`).join(
      ",\n",
    );
  return `import type { DenseLoops } from "./dense.js";
export const DENSE_DECODERS: DenseLoops = {${byWidth(false)}};
export const DENSE_ENCODERS: DenseLoops = {${byWidth(true)}};
`;
}
