// The pieces of a list that are whole arrays, as most entries of an iovec are. They need no plan.
import { isPlainRun } from "../form/form.js";
import { type Backing, isLost } from "../memory/backing.js";
import type { Piece } from "./piece.js";

/**
 * Up to these lengths in bytes, a loop over an array's words or bytes beats `set`, which for unpacking needs a new view
 * too. Higher loops over arrays that `set` copies sooner; lower pays its overhead for tiny ones. Measure with `npm run
 * bench -- iovec`.
 */
const MOST_WORD_BYTES = 56;
const MOST_PACKED_BYTES = 16;
const MOST_UNPACKED_BYTES = 40;

/** The lists are flat, so that a pass over very many pieces follows few pointers. */
export class WholeArrays {
  /** Undefined for a piece that is not all of its array, or that swaps. */
  readonly #bytes: (Uint8Array | undefined)[];
  /** Only for arrays that are a few aligned words. */
  readonly #words: (Int32Array | undefined)[];

  constructor(list: readonly Piece[]) {
    this.#bytes = list.map(({ backing, form }) =>
      form.size === backing.length && isPlainRun(form) ? backing.bytes : undefined,
    );
    this.#words = list.map(({ backing }, i) => (this.#bytes[i] && isFewWords(backing) ? backing.int32 : undefined));
  }

  has(index: number): boolean {
    return this.#bytes[index] !== undefined;
  }

  /**
   * Packs pieces from `i` on to `packed` at `at`, until `last` or one that is no whole array. Returns the index at
   * which it stopped.
   */
  pack(i: number, last: number, packed: Backing, at: number): number {
    const { bytes: target, int32 } = packed;
    for (const arrays = this.#bytes, shortOnes = this.#words; i < last; i++) {
      const words = shortOnes[i];
      if (words && isAligned(packed, at)) {
        copyWords(words, 0, int32, at >> 2, words.length);
        at += 4 * words.length;
        continue;
      }
      const array = arrays[i];
      if (!array) break;
      const { length } = array;
      if (length > MOST_PACKED_BYTES) target.set(array, at);
      else for (let k = 0; k < length; k++) target[at + k] = array[k];
      at += length;
    }
    return i;
  }

  /** As `pack`, the other way. */
  unpack(i: number, last: number, packed: Backing, at: number): number {
    const { bytes: source, int32, buffer, origin } = packed;
    for (const arrays = this.#bytes, shortOnes = this.#words; i < last; i++) {
      const words = shortOnes[i];
      if (words && isAligned(packed, at)) {
        copyWords(int32, at >> 2, words, 0, words.length);
        at += 4 * words.length;
        continue;
      }
      const array = arrays[i];
      if (!array) break;
      const { length } = array;
      if (length > MOST_UNPACKED_BYTES) array.set(new Uint8Array(buffer, origin + at, length));
      else for (let k = 0; k < length; k++) array[k] = source[at + k];
      at += length;
    }
    return i;
  }
}

/**
 * Whether the array is a few aligned 32-bit words. A detached one is left out, since no Int32Array can be made over it;
 * it is refused before any move.
 */
function isFewWords({ origin, length, bytes }: Backing): boolean {
  return length <= MOST_WORD_BYTES && ((origin | length) & 3) === 0 && !isLost(bytes);
}

/** Whether a word starts at `at`, and its index is `at >> 2`. */
function isAligned({ origin }: Backing, at: number): boolean {
  return ((origin + at) & 3) === 0 && at < 2 ** 31;
}

function copyWords(source: Int32Array, from: number, target: Int32Array, to: number, count: number): void {
  for (; count >= 4; count = (count - 4) | 0, from = (from + 4) | 0, to = (to + 4) | 0) {
    target[to] = source[from];
    target[(to + 1) | 0] = source[(from + 1) | 0];
    target[(to + 2) | 0] = source[(from + 2) | 0];
    target[(to + 3) | 0] = source[(from + 3) | 0];
  }
  for (; count > 0; count--) target[to++] = source[from++];
}
