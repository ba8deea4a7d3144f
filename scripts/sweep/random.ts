import { product } from "../bench/task.js";

const SHORT_LENGTHS = [1, 2, 3, 4, 5];

/** The choices that make a case. The same seed gives the same ones. */
export class Random {
  #state: number;

  constructor(readonly seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b9);
  }

  /** From 0 up to 1. */
  next(): number {
    let x = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32;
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

  /** One to four axes with about `elements` in all. One axis is long, and each other is as likely to be short. */
  shape(elements: number): number[] {
    const rank = this.pick([1, 2, 2, 2, 3, 3, 4]);
    const long = this.below(rank);
    const shape = Array.from({ length: rank }, (_, axis) =>
      axis === long
        ? 1
        : this.chance(0.6)
          ? this.pick(SHORT_LENGTHS)
          : Math.round(this.between(6, elements ** 0.4 + 6)),
    );
    shape[long] = Math.ceil(elements / product(shape));
    return shape;
  }
}
