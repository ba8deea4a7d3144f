// Makes a phase's inputs fit to post. Posting a typed array copies the whole buffer under it, twice for each worker,
// so each is copied once to shared memory. An op's family has functions, and travels as its name.
import type { Family } from "../nest/nest.js";

type List = Int32Array;

/**
 * The size of the shared memory for lists, of which only the pages in use cost anything. It is one block for the pool's
 * life, since no thread's garbage collector counts shared memory, and so an idle worker would keep every block.
 */
export const SHARED_LIST_BYTES = 4 * 1024 * 1024;

export class SharedLists {
  #buffer: SharedArrayBuffer | undefined;
  #used = 0;

  /** A copy of `data` that is fit to post. It is valid until the next call, which reuses the shared memory. */
  share<T>(data: T): T {
    this.#used = 0;
    return replacing(data, (value, key) => {
      if (key === "family") return (value as Family).name;
      return ArrayBuffer.isView(value) ? this.#copy(value as List) : undefined;
    });
  }

  release(): void {
    this.#buffer = undefined;
  }

  /** A list for which there is no room travels in the message. */
  #copy(list: List): List {
    const Type = list.constructor as Int32ArrayConstructor;
    const bytes = Math.ceil(list.byteLength / 8) * 8;
    if (this.#used + bytes > SHARED_LIST_BYTES) return new Type(list);
    const copy = new Type((this.#buffer ??= new SharedArrayBuffer(SHARED_LIST_BYTES)), this.#used, list.length);
    copy.set(list);
    this.#used += bytes;
    return copy;
  }
}

/** Inputs as they were before they were shared. */
export function withFamilies<T>(data: T, families: readonly Family[]): T {
  return replacing(data, (value, key) => (key === "family" ? families.find(({ name }) => name === value) : undefined));
}

/**
 * A deep copy of `data` in which each value is replaced by what `replace` returns, unless that is undefined. An object
 * that occurs twice is copied once, and one with no replacement inside is not copied.
 */
function replacing<T>(data: T, replace: (value: unknown, key: string) => unknown): T {
  const copies = new Map<object, unknown>();
  function visit(value: unknown, key: string): unknown {
    if (typeof value !== "object" || value === null) return replace(value, key) ?? value;
    if (!copies.has(value)) copies.set(value, replace(value, key) ?? rebuilt(value));
    return copies.get(value);
  }
  function rebuilt(value: object): object {
    if (ArrayBuffer.isView(value)) return value;
    const fields = value as Record<string, unknown>;
    let copy = fields;
    for (const key in fields) {
      const field = visit(fields[key], key);
      if (Object.is(field, fields[key])) continue;
      if (copy === fields) copy = Object.assign(Array.isArray(value) ? [] : {}, fields);
      copy[key] = field;
    }
    return copy;
  }
  return visit(data, "") as T;
}
