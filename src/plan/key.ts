// The key under which a nest is cached: the function that makes it, and all that this function is given.

/** Data that can be in a key: numbers but NaN, bigints, booleans and strings, in records and lists. */
export type KeyData<S> = {
  readonly [K in keyof S]: S[K] extends number | bigint | boolean | string | undefined | readonly (number | bigint)[]
    ? S[K]
    : S[K] extends (...args: never[]) => unknown
      ? never
      : KeyData<S[K]>;
};

/** Items that are compared one by one. There is only one, which each lookup fills anew, so that a hit allocates nothing. */
export class Key {
  hash = 0;
  #length = 0;
  readonly #items: unknown[] = [];

  begin(maker: unknown): void {
    this.hash = 0;
    this.#length = 0;
    this.addIdentity(maker);
  }

  addNumber(value: number): void {
    this.#items[this.#length++] = value;
    this.hash = (Math.imul(this.hash, 31) + (value | 0)) & HASH_BITS;
  }

  /** The list's length must follow from what the key has before it. */
  addNumbers(values: readonly number[]): void {
    for (let i = 0; i < values.length; i++) this.addNumber(values[i]);
  }

  /** For anything that is compared by `===` and is no number. It does not change the hash. */
  addIdentity(value: unknown): void {
    this.#items[this.#length++] = value;
  }

  /**
   * Adds every field, with its name, so that none can be left out or pass for another. One that is false or undefined
   * counts as absent.
   */
  addFields(record: object): void {
    for (const name in record) {
      const value: unknown = record[name as keyof typeof record];
      if (value === false || value === undefined) continue;
      this.addIdentity(name);
      if (typeof value === "number") this.addNumber(value);
      else if (value === true) this.addNumber(1);
      else if (typeof value === "object" && value !== null) this.addFields(value);
      else this.addIdentity(value);
    }
    this.addIdentity(END_OF_RECORD);
  }

  equals(items: readonly unknown[]): boolean {
    const own = this.#items;
    if (items.length !== this.#length) return false;
    for (let i = 0; i < items.length; i++) if (items[i] !== own[i]) return false;
    return true;
  }

  /** A copy that outlasts the next `keyOf`. */
  items(): unknown[] {
    return this.#items.slice(0, this.#length);
  }
}

/** A hash with more bits would be boxed in some engines. */
const HASH_BITS = 0x3fffffff;
const END_OF_RECORD = null;
let key: Key | undefined;

/** Starts a key, to which the caller may add more. It is good until the next call. */
export function keyOf<S extends KeyData<S>>(maker: (...args: never[]) => unknown, settings?: S): Key {
  (key ??= new Key()).begin(maker);
  if (settings) key.addFields(settings);
  return key;
}
