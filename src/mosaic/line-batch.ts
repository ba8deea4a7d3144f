// Short lines of elements between many arrays and one packed array. Each line misses the caches, so they are listed first
// and then moved by a loop short enough for the processor to wait for many of them at once.
import type { Strided } from "../move/tasks.js";

/**
 * The lines in one batch. Higher pushes their list out of the first-level cache; lower overlaps fewer cache misses.
 * Measure with `npm run bench -- mosaics`.
 */
const BATCH_LINES = 256;
/** A line has six numbers in the list: its array's index, its count, and an address and a stride on each side. */
const LINE_ENTRIES = 6;

export class LineBatch {
  readonly #arrays: readonly Uint8Array[];
  readonly #bigEndian: Uint8Array;
  readonly #lines = new Float64Array(BATCH_LINES * LINE_ENTRIES);
  #used = 0;

  /** A line names its array by an index into `sides`. */
  constructor(sides: readonly Strided[]) {
    this.#arrays = sides.map(({ backing }) => backing.bytes);
    this.#bigEndian = new Uint8Array(sides.map(({ bigEndian }) => Number(bigEndian)));
  }

  get isFull(): boolean {
    return this.#used === this.#lines.length;
  }

  /** Lists a line of `count` elements. The batch must not be full. Addresses and strides are bytes. */
  add(index: number, count: number, ownAt: number, ownStride: number, flatAt: number, flatStride: number): void {
    const lines = this.#lines;
    const at = this.#used;
    lines[at] = index;
    lines[at + 1] = count;
    lines[at + 2] = ownAt;
    lines[at + 3] = ownStride;
    lines[at + 4] = flatAt;
    lines[at + 5] = flatStride;
    this.#used = at + LINE_ENTRIES;
  }

  /** Moves the lines to the array of `flat` if `packing`, and else from there. Then it is empty. */
  move(flat: Strided, packing: boolean): void {
    const arrays = this.#arrays;
    const lines = this.#lines;
    const used = this.#used;
    const packed = flat.backing.bytes;
    const packedBigEndian = Number(flat.bigEndian);
    const { bytes, wordBytes } = flat.element;
    this.#used = 0;
    for (let at = 0; at < used; at += LINE_ENTRIES) {
      const index = lines[at] | 0;
      const own = arrays[index];
      // Byte k of an element goes to byte k ^ flip, so a flip of 3 swaps words of 4 bytes.
      const flip = this.#bigEndian[index] === packedBigEndian ? 0 : wordBytes - 1;
      let ownAt = lines[at + 2];
      let packedAt = lines[at + 4];
      for (let count = lines[at + 1] | 0; count > 0; count--, ownAt += lines[at + 3], packedAt += lines[at + 5])
        if (packing) for (let k = 0; k < bytes; k++) packed[packedAt + (k ^ flip)] = own[ownAt + k];
        else for (let k = 0; k < bytes; k++) own[ownAt + k] = packed[packedAt + (k ^ flip)];
    }
  }
}
