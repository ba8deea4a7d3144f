// The pieces of a list that are whole arrays, as most entries of an iovec are. They need no plan.
import { isPlainRun } from "../plan/form.js";
import { type Backing, isLost } from "./backing.js";
import type { Located } from "./move.js";

/** Up to these lengths, a loop over an array's words beats `set`, which for unpacking needs a new view too. */
const MOST_PACKED_BYTES = 56;
const MOST_UNPACKED_BYTES = 96;

/** The lists are flat, so that a pass over very many pieces follows few pointers. */
export class WholeArrays {
  /** 0 for a piece that is not all of its array, or that swaps. */
  readonly #lengths: number[];
  readonly #bytes: readonly Uint8Array[];
  /** Only for short arrays. */
  readonly #words: (DataView | undefined)[];

  constructor(list: readonly Located[], bytes: readonly Uint8Array[]) {
    this.#lengths = list.map(({ backing, form }) => (form.size === backing.length && isPlainRun(form) ? form.size : 0));
    this.#bytes = bytes;
    // A detached array has no words, and is refused before any move.
    this.#words = this.#lengths.map((length, i) =>
      length && length <= MOST_UNPACKED_BYTES && !isLost(bytes[i]) ? list[i].backing.words : undefined,
    );
  }

  has(index: number): boolean {
    return this.#lengths[index] > 0;
  }

  /** Moves whole arrays from piece `i` on to `packed` at `at`, and returns the first piece that it left. */
  pack(i: number, last: number, packed: Backing, at: number): number {
    const { bytes: target, words: targetWords } = packed;
    for (
      const lengths = this.#lengths, arrays = this.#bytes, shortOnes = this.#words;
      i < last && lengths[i];
      at += lengths[i++]
    ) {
      const words = shortOnes[i];
      if (words && lengths[i] <= MOST_PACKED_BYTES && at < 2 ** 30) copyWords(words, 0, targetWords, at, lengths[i]);
      else target.set(arrays[i], at);
    }
    return i;
  }

  /** As `pack`, the other way. */
  unpack(i: number, last: number, packed: Backing, at: number): number {
    const { words: sourceWords, buffer, origin } = packed;
    for (
      const lengths = this.#lengths, arrays = this.#bytes, shortOnes = this.#words;
      i < last && lengths[i];
      at += lengths[i++]
    ) {
      const words = shortOnes[i];
      if (words && at < 2 ** 30) copyWords(sourceWords, at, words, 0, lengths[i]);
      else arrays[i].set(new Uint8Array(buffer, origin + at, lengths[i]));
    }
    return i;
  }
}

/** Addresses are int32. The last word may overlap the one before. */
function copyWords(source: DataView, from: number, target: DataView, to: number, bytes: number): void {
  if (bytes < 4) {
    for (let i = 0; i < bytes; i++) target.setInt8(to + i, source.getInt8(from + i));
    return;
  }
  for (
    from |= 0, to |= 0, bytes |= 0;
    bytes >= 16;
    bytes = (bytes - 16) | 0, from = (from + 16) | 0, to = (to + 16) | 0
  ) {
    target.setInt32(to, source.getInt32(from, true), true);
    target.setInt32((to + 4) | 0, source.getInt32((from + 4) | 0, true), true);
    target.setInt32((to + 8) | 0, source.getInt32((from + 8) | 0, true), true);
    target.setInt32((to + 12) | 0, source.getInt32((from + 12) | 0, true), true);
  }
  for (let done = 0; done < bytes; done = (done + 4) | 0) {
    const at = Math.min(done, (bytes - 4) | 0);
    target.setInt32((to + at) | 0, source.getInt32((from + at) | 0, true), true);
  }
}
