// Seeded choices. Each is a whole number of which 0 is the simplest, so a failure shrinks by lowering its choices.

export class Random {
  /** The choices made so far. */
  readonly tape: number[] | undefined;
  readonly #replayed: readonly number[] | undefined;
  #state: number;

  /** From a seed, or replaying a tape, past whose end every choice is 0. */
  constructor(from: number | readonly number[], recording = true) {
    this.#replayed = typeof from === "number" ? undefined : from;
    this.#state = typeof from === "number" ? Math.imul(from, 0x2c1b3c6d) ^ 0x5bd1e995 : 0;
    this.tape = recording ? [] : undefined;
  }

  below(limit: number) {
    const choice = this.#replayed
      ? Math.min(this.#replayed[this.tape.length] ?? 0, limit - 1)
      : Math.floor(this.#fraction() * limit);
    this.tape?.push(choice);
    return choice;
  }

  /** Both ends included. */
  int(least: number, most: number) {
    return least + this.below(most - least + 1);
  }

  /** From `-most` to `most`. */
  signed(most: number) {
    const choice = this.below(2 * most + 1);
    return choice & 1 ? -(choice + 1) / 2 : choice / 2;
  }

  chance(probability: number) {
    return this.below(1000) >= 1000 * (1 - probability);
  }

  pick<T>(list: readonly T[]) {
    return list[this.below(list.length)];
  }

  /** One of the list, or as often as each of those, undefined. */
  maybe<T>(...list: T[]) {
    return list[this.below(list.length + 1) - 1];
  }

  /** From 1 to `most`, with each order of magnitude as likely as another. */
  size(most: number) {
    return Math.max(Math.floor((most + 1) ** (this.below(4096) / 4096)), 1);
  }

  list<T>(length: number, item: (index: number) => T) {
    const list: T[] = [];
    for (let i = 0; i < length; i++) list.push(item(i));
    return list;
  }

  shuffled<T>(list: readonly T[]) {
    const copy = [...list];
    for (let i = 0; i < copy.length - 1; i++) {
      const other = this.int(i, copy.length - 1);
      [copy[i], copy[other]] = [copy[other], copy[i]];
    }
    return copy;
  }

  /** For bulk data, which takes one choice on this tape. */
  fork() {
    return new Random(this.below(2 ** 30), false);
  }

  #fraction() {
    let x = (this.#state = (this.#state + 0x9e3779b9) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32;
  }
}

/** The simplest tape found within `seconds` that still `fails`, which returns the choices that it used. */
export async function shrink(
  tape: number[],
  fails: (tape: number[]) => Promise<number[] | undefined>,
  seconds: number,
) {
  const deadline = Date.now() + 1000 * seconds;
  const weight = (choices: number[]) => choices.reduce((sum, choice) => sum + Math.log2(1 + choice), choices.length);
  let best = tape;
  async function improves(candidate: number[]) {
    const used = Date.now() < deadline ? await fails(candidate) : undefined;
    if (!used || weight(used) >= weight(best)) return false;
    best = used;
    return true;
  }

  for (let before; before !== best;) {
    before = best;
    for (let i = 0; i < best.length; i++) {
      for (const share of [0, 0.5, 0.9])
        while (best[i] > 0 && (await improves(best.with(i, Math.floor(best[i] * share)))));
      for (const count of [8, 3, 2, 1]) while (await improves(best.toSpliced(i, count)));
    }
  }
  return best;
}
