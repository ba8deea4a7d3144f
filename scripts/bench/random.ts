// The one source of random data and random choices for all benchmarks.

/** The same seed gives the same numbers, in every runtime. */
export class Random {
  #state: number;

  constructor(readonly seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b9);
  }

  /** 32 random bits, as a signed integer: a counter, scrambled by MurmurHash3's finaliser. */
  #word(): number {
    let x = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return x ^ (x >>> 16);
  }

  words(count: number): Uint32Array<ArrayBuffer> {
    const words = new Uint32Array(count);
    for (let i = 0; i < count; i++) words[i] = this.#word();
    return words;
  }

  /** They fill a buffer of their own. */
  bytes(count: number): Uint8Array {
    return new Uint8Array(this.words(Math.ceil(count / 4)).buffer).slice(0, count);
  }

  /** `count` indices below `among`, which may repeat. */
  indices(count: number, among: number): Int32Array {
    return new Int32Array(this.words(count).map((word) => word % among));
  }

  /** From 0 up to 1. */
  next(): number {
    return (this.#word() >>> 0) / 2 ** 32;
  }

  chance(share: number): boolean {
    return this.next() < share;
  }

  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  pick<T>(list: readonly T[]): T {
    return list[this.below(list.length)];
  }

  /** Spread evenly over the powers of two. */
  between(least: number, most: number): number {
    return least * (most / least) ** this.next();
  }

  /** The axes in any order but their own. */
  permutation(rank: number): number[] {
    const keys = Array.from({ length: rank }, () => this.next());
    const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
    return order.every((axis, i) => axis === i) ? order.reverse() : order;
  }
}
