// A map that knows which of its keys was used longest ago. A `Map` could keep that order itself, by deleting a key and
// setting it again, but V8 then steps over the deleted entries: with 100,000 keys, each use takes 100 µs.

/** Links form a ring, from the oldest to the newest and then the map's own link. */
class Link<Value> {
  readonly key: number;
  readonly value: Value | undefined;
  older: Link<Value> = this;
  newer: Link<Value> = this;

  constructor(key: number, value?: Value) {
    this.key = key;
    this.value = value;
  }

  leave(): void {
    this.older.newer = this.newer;
    this.newer.older = this.older;
  }

  moveBefore(newer: Link<Value>): void {
    this.leave();
    this.older = newer.older;
    this.newer = newer;
    this.older.newer = newer.older = this;
  }
}

export class RecentMap<Value> {
  readonly #links = new Map<number, Link<Value>>();
  readonly #end = new Link<Value>(NaN);

  get size(): number {
    return this.#links.size;
  }

  /** The map must not be empty. */
  get oldestKey(): number {
    return this.#end.newer.key;
  }

  /** Gives the key's value, and makes it the newest. */
  use(key: number): Value | undefined {
    const link = this.#links.get(key);
    link?.moveBefore(this.#end);
    return link?.value;
  }

  /** The key must not be in the map. */
  add(key: number, value: Value): void {
    const link = new Link(key, value);
    link.moveBefore(this.#end);
    this.#links.set(key, link);
  }

  /** Gives the value that the key had. */
  remove(key: number): Value | undefined {
    const link = this.#links.get(key);
    link?.leave();
    this.#links.delete(key);
    return link?.value;
  }
}
