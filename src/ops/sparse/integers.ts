import { DTYPES, arrayOver } from "../../core/dtypes.js";
import type { Backing } from "../../memory/backing.js";

const WINDOW = 1024;

/** Reads a typed array of any type as numbers, so that the loops over it need not know its type. */
export class IntegerReader {
  readonly length: number;
  readonly #list: Backing;
  /** Words in an entry of an int32 or int64 list, which are read in place; else 0. */
  readonly #step: number;
  readonly #words: Int32Array;
  /** Entries from `#first` on, of any other list. */
  readonly #window: Float64Array;
  #first = -WINDOW;

  constructor(list: Backing) {
    const { dtype } = list;
    this.length = list.length / dtype.bytes;
    this.#list = list;
    this.#step = dtype === DTYPES.int32 ? 1 : dtype === DTYPES.int64 ? 2 : 0;
    this.#words = this.#step ? list.int32 : new Int32Array();
    this.#window = new Float64Array(this.#step ? 0 : Math.min(WINDOW, this.length));
  }

  /** It rounds past 2^53, where no valid index lies. */
  get(position: number): number {
    if (this.#step === 1) return this.#words[position];
    if (this.#step === 2) return this.#words[2 * position + 1] * 2 ** 32 + (this.#words[2 * position] >>> 0);
    if (position < this.#first || position >= this.#first + WINDOW) this.#load(position);
    return this.#window[position - this.#first];
  }

  #load(first: number): void {
    const { dtype, buffer, origin } = this.#list;
    const part = arrayOver(dtype.name, buffer, origin + first * dtype.bytes, Math.min(WINDOW, this.length - first));
    this.#window.set(part instanceof BigUint64Array ? Array.from(part, Number) : (part as ArrayLike<number>));
    this.#first = first;
  }
}
