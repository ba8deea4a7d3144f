// Posting a typed array copies the whole buffer under it, twice for each worker. This copies its own bytes, once.

type List = Int32Array;
const LEAST_BYTES = 64 * 1024;

export class SharedLists {
  #buffer: SharedArrayBuffer | undefined;
  #used = 0;

  /** The same plain data, with each typed array in shared memory. It is good until the next call. */
  share<T>(data: T): T {
    const copies = new Map<object, object>();
    const visit = (value: unknown): unknown => {
      if (typeof value !== "object" || value === null) return value;
      let copy = copies.get(value);
      if (!copy)
        copies.set(value, (copy = ArrayBuffer.isView(value) ? this.#copy(value as List) : rebuilt(value, visit)));
      return copy;
    };
    this.#used = 0;
    return visit(data) as T;
  }

  #copy(list: List): List {
    const bytes = Math.ceil(list.byteLength / 8) * 8;
    if (!this.#buffer || this.#used + bytes > this.#buffer.byteLength) {
      this.#buffer = new SharedArrayBuffer(Math.max(LEAST_BYTES, 2 * bytes, 2 * (this.#buffer?.byteLength ?? 0)));
      this.#used = 0;
    }
    const copy = new (list.constructor as Int32ArrayConstructor)(this.#buffer, this.#used, list.length);
    copy.set(list);
    this.#used += bytes;
    return copy;
  }
}

/** `value` itself, unless `visit` replaces something in it. */
function rebuilt(value: object, visit: (field: unknown) => unknown): object {
  const fields = value as Record<string, unknown>;
  let copy = fields;
  for (const key in fields) {
    const field = visit(fields[key]);
    if (Object.is(field, fields[key])) continue;
    if (copy === fields) copy = Object.assign(Array.isArray(value) ? [] : {}, fields);
    copy[key] = field;
  }
  return copy;
}
