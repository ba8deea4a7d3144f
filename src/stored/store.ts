// What a store is, and the checks of stores and of their limits.
import { type Options, checkInteger, checkOptions } from "../core/checks.js";
import { detached, fail, invalid } from "../core/errors.js";

/** Anything that reads bytes at an offset. What its methods throw is passed on as it is. */
export interface Store {
  /** Its length, which does not change. */
  readonly byteLength: number;
  /** Fills all of `into`, and does not keep it. */
  read(byteOffset: number, into: Uint8Array, options: { signal?: AbortSignal }): Promise<void> | void;
  /** Stores all of `from`, and does not keep or change it. */
  write?(byteOffset: number, from: Uint8Array, options: { signal?: AbortSignal }): Promise<void> | void;
  /** Defaults that suit this kind of store. */
  readonly limits?: Limits;
}

/** How a selection is cut into calls of a store. Each may be Infinity. */
export interface Limits {
  /** Runs at most this far apart are read as one. */
  gapBytes?: number;
  /** No call moves more. */
  maxBytes?: number;
  /** At most this many calls run at once. */
  concurrency?: number;
}

/** `count` runs of `rowBytes`: in a store from `byteOffset` on, and in an array from `at` on. Strides are bytes. */
export interface StoredRows {
  readonly byteOffset: number;
  readonly at: number;
  readonly rowBytes: number;
  readonly count: number;
  readonly storedStride: number;
  readonly memoryStride: number;
}

/**
 * A store's `read` or `write` may have `moveRows`, which does several short calls in one. It is a property of the
 * method, not of the store, so that a store which wraps or replaces the method loses it, and sees every call. The
 * caller has checked that the rows lie in the store and in `array`.
 */
export interface MovesRows {
  readonly moveRows?: (rows: StoredRows, array: Uint8Array) => Promise<void> | void;
}

export const LIMIT_NAMES = ["gapBytes", "maxBytes", "concurrency"] as const;

const SIGNAL_METHODS = ["throwIfAborted", "addEventListener", "removeEventListener"] as const;
const LEAST_LIMITS = { gapBytes: 0, maxBytes: 1, concurrency: 1 };
/**
 * For a store that has no limits of its own. A higher gap reads more unwanted bytes, and a lower makes more calls.
 * Higher sizes and concurrency hold more memory, and lower ones wait more. Measure with `npm run bench:limits`.
 */
const DEFAULT_LIMITS = { gapBytes: 4096, maxBytes: 1024 * 1024, concurrency: 4 };

/** What the library's own stores know of the file that they are over. Stores with equal texts have the same bytes. */
export const FILE_IDENTITIES = new WeakMap<Store, string>();

export function areSameBytes(a: Store, b: Store): boolean {
  return a === b || (FILE_IDENTITIES.has(a) && FILE_IDENTITIES.get(a) === FILE_IDENTITIES.get(b));
}

/** Returns the store's length. */
export function checkStore(caller: string, store: unknown): number {
  const { byteLength, read } = (store ?? {}) as Options<keyof Store>;
  if (typeof read !== "function") invalid(caller, "store", "an object with `byteLength` and `read`", store);
  return checkInteger(caller, "store.byteLength", byteLength, 0);
}

/** Each limit is the given one, or else the store's, or else the default. */
export function checkLimits(
  caller: string,
  given: Options<keyof Limits>,
  store: Pick<Store, "limits">,
): Required<Limits> {
  const own = checkOptions(caller, store.limits, LIMIT_NAMES, "store.limits");
  function limit(key: keyof Limits, value: unknown, fallback: unknown): number {
    const chosen = value === undefined ? fallback : value;
    if (chosen === undefined || chosen === Infinity) return (chosen as number | undefined) ?? DEFAULT_LIMITS[key];
    return checkInteger(caller, value === undefined ? `store.limits.${key}` : key, chosen, LEAST_LIMITS[key]);
  }
  return {
    gapBytes: limit("gapBytes", given.gapBytes, own.gapBytes),
    maxBytes: limit("maxBytes", given.maxBytes, own.maxBytes),
    concurrency: limit("concurrency", given.concurrency, own.concurrency),
  };
}

/** A signal may come from another realm, so it is known by its methods. */
export function checkSignal(caller: string, signal: unknown): AbortSignal | undefined {
  if (signal === undefined) return undefined;
  const given = (signal ?? {}) as Options<keyof AbortSignal>;
  return SIGNAL_METHODS.every((name) => typeof given[name] === "function")
    ? (signal as AbortSignal)
    : invalid(caller, "signal", "an AbortSignal", signal);
}

/** For the methods of the library's own stores, which users call too. `name` is the argument that `bytes` is. */
export function checkAccess(caller: string, length: number, byteOffset: number, name: string, bytes: Uint8Array): void {
  checkInteger(caller, "byteOffset", byteOffset, 0);
  if ((bytes as Uint8Array | undefined)?.[Symbol.toStringTag] !== "Uint8Array")
    invalid(caller, name, "a Uint8Array", bytes);
  if (byteOffset + bytes.length > length)
    fail(
      "OUT_OF_BOUNDS",
      caller,
      `\`${name}\` at byteOffset ${byteOffset} reaches byte ${byteOffset + bytes.length}, but the store has ${length}`,
    );
}

/** An array that had `length` bytes may have lost them while a call waited. */
export function checkKept(caller: string, name: string, bytes: Uint8Array, length: number): void {
  if (length > 0 && bytes[length - 1] === undefined) detached(caller, name);
}
