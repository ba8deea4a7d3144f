// A pool's call may wait for its turn, and meanwhile the user's code goes on. So its options and lists are copied when it is
// made. Its data is not: an earlier call may still have to write that.
import { RestrideError } from "../core/errors.js";
import { Handle } from "../core/handle.js";
import { type AnyRegion, RegionBase } from "../describe/region.js";
import { type Backing, backingOf, isBytes } from "../memory/backing.js";

/** The fields of options and of sparse matrices that hold data. A typed array in any other field is a list. */
const DATA_FIELDS = new Set(["into", "data", "indptr", "indices", "row", "col"]);
/** A sparse matrix may be any library's object, so only these of its fields are read. */
const MATRIX_FIELDS = ["format", "shape", "dtype", "indexBase", "data", "indptr", "indices", "row", "col"];
/** The operations whose second argument is a list. */
const TAKES_INDICES = new Set(["gather", "scatter"]);
/** The deepest argument is a list in the options of one of `convertAll`'s moves. What lies deeper is refused anyway. */
const MOST_DEPTH = 5;

/** The arrays that a pool's unfinished calls read or write, with the number of those calls. */
export class ArraysInUse {
  readonly #byMemory = new Map<object, Map<Backing, number>>();

  add(backings: readonly Backing[]): void {
    for (const backing of backings) {
      const counts = this.#byMemory.get(backing.memory) ?? new Map<Backing, number>();
      this.#byMemory.set(backing.memory, counts.set(backing, (counts.get(backing) ?? 0) + 1));
    }
  }

  /** Undoes `add`. */
  remove(backings: readonly Backing[]): void {
    for (const backing of backings) {
      const counts = this.#byMemory.get(backing.memory) as Map<Backing, number>;
      const count = (counts.get(backing) as number) - 1;
      if (count > 0) counts.set(backing, count);
      else counts.delete(backing);
      if (counts.size === 0) this.#byMemory.delete(backing.memory);
    }
  }

  meets(backing: Backing): boolean {
    for (const other of this.#byMemory.get(backing.memory)?.keys() ?? []) if (other.meets(backing)) return true;
    return false;
  }
}

/** The arguments of one call as they are now. Nothing is checked here: what is not valid is passed on, to fail in its turn. */
export class CallArguments<Args extends unknown[]> {
  readonly values: Args;
  /** The arrays that `values` still refers to. */
  readonly backings: Backing[] = [];
  readonly #caller: string;
  readonly #ahead: ArraysInUse | undefined;

  /**
   * `ahead` has the arrays of the calls that must end first. If it is undefined, the call starts at once, and its lists
   * need no copy.
   */
  constructor(caller: string, args: Args, ahead: ArraysInUse | undefined) {
    this.#caller = caller;
    this.#ahead = ahead;
    this.values = args.map((each, i) => {
      const areIndices = i === 1 && TAKES_INDICES.has(caller);
      // Indices may be long, and a call that begins at once has read them all before it returns.
      return areIndices && !ahead ? each : this.#read(each, areIndices, 0);
    }) as Args;
  }

  #read(value: unknown, isList: boolean, depth: number): unknown {
    if (typeof value !== "object" || value === null || depth > MOST_DEPTH) return value;
    const region = Handle.open(value);
    if (region instanceof RegionBase)
      for (const backing of (region as AnyRegion).backings()) this.backings.push(backing);
    else if (isBytes(value)) return this.#readBytes(value, isList);
    else if (Array.isArray(value)) return this.#readItems(value, isList, depth + 1);
    else if (!(Symbol.toStringTag in value)) return this.#readFields(value as Record<string, unknown>, depth + 1);
    return value;
  }

  #readBytes(data: ArrayBufferView | ArrayBufferLike, isList: boolean): unknown {
    let backing;
    try {
      backing = backingOf(this.#caller, "data", data);
    } catch (error) {
      // The operation will say which argument it is.
      if (error instanceof RestrideError) return data;
      throw error;
    }
    // A list that an earlier call may write, such as indices that it converts, is data too.
    if (isList && Symbol.iterator in data && !this.#ahead?.meets(backing)) return Uint8Array.prototype.slice.call(data);
    this.backings.push(backing);
    return data;
  }

  #readItems(items: readonly unknown[], isList: boolean, depth: number): readonly unknown[] {
    // Stop at the first undefined item. Such a list is invalid anyway, and an Array of holes may be billions long.
    const copy = [];
    for (let item; (item = items[copy.length]) !== undefined;) copy.push(this.#read(item, isList, depth));
    copy.length = items.length;
    return copy;
  }

  /** Copies an object's fields. Each stays as enumerable as it was, since only enumerable unknown keys are errors. */
  #readFields(fields: Record<string, unknown>, depth: number): object {
    const enumerable = new Set<string>();
    for (const key in fields) enumerable.add(key);
    const isMatrix = depth === 1 && "format" in fields && "data" in fields;
    const copy = {};
    for (const key of isMatrix ? MATRIX_FIELDS : fieldNames(fields)) {
      const value = this.#read(fields[key], !DATA_FIELDS.has(key), depth);
      Object.defineProperty(copy, key, { value, enumerable: enumerable.has(key) });
    }
    return copy;
  }
}

/** An object's own fields, and those that it inherits from anything but the root of all objects. */
function fieldNames(object: object): Set<string> {
  const names = new Set(Object.getOwnPropertyNames(object));
  for (
    let parent = Reflect.getPrototypeOf(object), next;
    parent && (next = Reflect.getPrototypeOf(parent));
    parent = next
  )
    for (const name of Object.getOwnPropertyNames(parent)) names.add(name);
  return names;
}
