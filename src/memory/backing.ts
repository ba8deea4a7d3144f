// The bytes that a description lies in: one array of the user's, or a block of the library's own.
import { isDetached } from "../core/checks.js";
import { type ArrayOf, DTYPES, type DType, type DTypeInfo, holdsDType, ownDType } from "../core/dtypes.js";
import { detached, fail, invalid } from "../core/errors.js";
import { type Lease, leaseOf } from "../core/leases.js";
import { isShared } from "./wasm.js";
import { type Workspace, residents } from "./workspace.js";

/**
 * The `memory` of every shared buffer. Two SharedArrayBuffer objects can be the same memory, as after it has grown or
 * been posted, and there is no way to find out. So all are taken to be the same.
 */
const ANY_SHARED_MEMORY = {};

/** What else is known about the user's array that a backing covers. */
interface Provenance {
  /** Another library's array, which frees these bytes when it is collected. */
  readonly owner?: object;
  /** For an array from an arena. */
  readonly lease?: Lease;
  /** A Uint8ClampedArray holds pixels, and never stands for the bytes of another dtype. */
  readonly isClamped?: boolean;
}

/**
 * A range of bytes in a buffer. Its typed arrays cover that range and no more, so JavaScript kernels cannot stray.
 * Addresses count from its first byte.
 */
export class Backing {
  readonly buffer: ArrayBufferLike;
  /** Two backings can share a byte only if they have the same `memory`. Overlap is judged by this, never by `buffer`. */
  readonly memory: object;
  /** Where it starts in `buffer`: adding this to an address gives a kernel's pointer. */
  readonly origin: number;
  readonly length: number;
  readonly bytes: Uint8Array;
  /** The dtype of the array it came from. */
  readonly dtype: DTypeInfo;
  readonly owner: object | undefined;
  readonly lease: Lease | undefined;
  readonly isClamped: boolean;
  #words: DataView | undefined;
  #int16: Int16Array | undefined;
  #int32: Int32Array | undefined;
  #float32: Float32Array | undefined;
  #float64: Float64Array | undefined;
  #elements: ArrayBufferView[] | undefined;
  #workspace: Workspace | undefined;
  #epoch = -1;

  constructor(
    buffer: ArrayBufferLike,
    origin: number,
    length: number,
    dtype = DTYPES.uint8,
    bytes = new Uint8Array(buffer, origin, length),
    provenance?: Provenance,
  ) {
    this.buffer = buffer;
    this.memory = isShared(buffer) ? ANY_SHARED_MEMORY : buffer;
    this.origin = origin;
    this.length = length;
    this.bytes = bytes;
    this.dtype = dtype;
    this.owner = provenance?.owner;
    this.lease = provenance?.lease;
    this.isClamped = provenance?.isClamped ?? false;
  }

  /** For an array that the library made. */
  static over(array: ArrayBufferView): Backing {
    return new Backing(
      array.buffer,
      array.byteOffset,
      array.byteLength,
      DTYPES.uint8,
      array instanceof Uint8Array ? array : undefined,
    );
  }

  slice(at: number, length: number): Backing {
    return new Backing(this.buffer, this.origin + at, length);
  }

  /** For loads and stores at any alignment. */
  get words(): DataView {
    return (this.#words ??= new DataView(this.buffer, this.origin, this.length));
  }

  /** Its aligned 16-bit words: the one at `address` has the index `address >> 1`. */
  get int16(): Int16Array {
    return (this.#int16 ??= this.#aligned(Int16Array));
  }

  /** Its aligned 32-bit words: the one at `address` has the index `address >> 2`. */
  get int32(): Int32Array {
    return (this.#int32 ??= this.#aligned(Int32Array));
  }

  get float32(): Float32Array {
    return (this.#float32 ??= this.#aligned(Float32Array));
  }

  /** Its aligned doubles: the one at `address` has the index `address >> 3`. */
  get float64(): Float64Array {
    return (this.#float64 ??= this.#aligned(Float64Array));
  }

  /** Its aligned elements of any real dtype, with indices as above. */
  elements<D extends DType>(dtype: D): ArrayOf<D> {
    const { code, array } = DTYPES[dtype];
    return ((this.#elements ??= [])[code] ??= this.#aligned(array)) as ArrayOf<D>;
  }

  #aligned<A>(Words: { new (buffer: ArrayBufferLike, at: number, length: number): A; BYTES_PER_ELEMENT: number }): A {
    const size = Words.BYTES_PER_ELEMENT;
    const skipped = -this.origin & (size - 1);
    const length = Math.floor((this.length - skipped) / size);
    return length > 0 ? new Words(this.buffer, this.origin + skipped, length) : new Words(this.buffer, 0, 0);
  }

  /** The workspace whose kernels reach it in place, if there is one. */
  get workspace(): Workspace | undefined {
    if (this.#epoch !== residents.epoch) {
      this.#workspace = residents.find(this.buffer);
      this.#epoch = residents.epoch;
    }
    return this.#workspace;
  }

  /** Whether its buffer was transferred or shrunk, or its arena has freed it. An empty one has nothing to lose. */
  get isLost(): boolean {
    return this.length > 0 && (isLost(this.bytes) || (this.lease !== undefined && this.lease.hasEnded));
  }

  get isShared(): boolean {
    return this.memory === ANY_SHARED_MEMORY;
  }

  /** Whether it is a Uint8Array, a DataView or a buffer, which may stand for the bytes of any dtype. */
  get isBareBytes(): boolean {
    return this.dtype === DTYPES.uint8 && !this.isClamped;
  }

  /** Whether its kind of array is the one for `element`, as a Uint16Array is for uint16 and for float16. */
  holds(element: DTypeInfo): boolean {
    return this.isClamped ? element === DTYPES.uint8 : holdsDType(this.dtype, element);
  }

  /** Whether the two may share a byte. */
  meets(other: Backing): boolean {
    const end = Math.min(this.origin + this.length, other.origin + other.length);
    return this.memory === other.memory && Math.max(this.origin, other.origin) < end;
  }

  /** Call it after the last argument is read: reading one can run the user's code. */
  checkAttached(caller: string, name: string): void {
    if (this.isLost) detached(caller, name);
  }
}

/**
 * Whether an array that had bytes has lost them. Its length would not do: once optimised code in Node 20 has seen a
 * resizable buffer, it goes on reporting the old length of a detached one.
 */
export function isLost(bytes: Uint8Array): boolean {
  return bytes[0] === undefined;
}

const owners = new WeakMap<object, object>();

/** Makes an array over a backing's bytes keep their `owner` alive, as a view of them does. */
export function keepingOwner<A extends object>(array: A, { owner }: Backing): A {
  if (owner) owners.set(array, owner);
  return array;
}

const backings = new WeakMap<object, Backing>();

/** The backing that `backingOf` has cached for `data`, if any. It may have been detached since. */
export function knownBacking(data: object): Backing | undefined {
  return backings.get(data);
}

/**
 * An entry in a WeakMap costs more than a small move, so of the arrays of up to this many bytes that have none, only one
 * in every SAMPLING gets it. Those that are used again and again soon have one, and those that are seen once, as chunks
 * are, seldom pay. A longer array always does, since moves are grouped only if they have the same backing.
 */
const MOST_SAMPLED_BYTES = 16 * 1024;
/** It is a prime, so that a loop over a few arrays does not always come to the same one. */
const SAMPLING = 17;
let misses = 0;

/** Checks that `data` is an attached buffer or a view of one. With `recurs`, even a small one is cached at once. */
export function backingOf(caller: string, name: string, data: unknown, recurs = false): Backing {
  const known = backings.get(data as object);
  if (known) {
    known.checkAttached(caller, name);
    return known;
  }
  const backing = newBacking(caller, name, data);
  const { length, lease, buffer } = backing;
  misses = (misses + 1) % SAMPLING;
  // A subarray's lease is found by its address. It must be kept, since the arena may give that address out again.
  const isKept = recurs || lease !== undefined || length > MOST_SAMPLED_BYTES || misses === 0;
  if (isKept && length > 0 && !canResize(buffer)) backings.set(data as object, backing);
  return backing;
}

/** As `backingOf`, but not cached, for data that will be seen once. */
export function newBacking(caller: string, name: string, data: unknown, owner?: object): Backing {
  if (!isBytes(data)) invalid(caller, name, "a typed array, a DataView or a buffer", data);
  const isView = ArrayBuffer.isView(data);
  if ((!(Symbol.iterator in data) || isLost(data as Uint8Array)) && isDetached(data)) detached(caller, name);
  const buffer = isView ? data.buffer : data;
  const dtype = ownDType(data);
  const mayBeBytes = isView && dtype === DTYPES.uint8;
  const own = mayBeBytes && Object.getPrototypeOf(data) === Uint8Array.prototype && !canResize(buffer);
  const lease = isView ? leaseOf(data, buffer) : undefined;
  if (lease?.hasEnded && data.byteLength > 0) detached(caller, name);
  const isClamped = mayBeBytes && (data as Uint8ClampedArray)[Symbol.toStringTag] === "Uint8ClampedArray";
  try {
    return new Backing(
      buffer,
      isView ? data.byteOffset : 0,
      data.byteLength,
      dtype,
      own ? (data as Uint8Array) : undefined,
      { owner, lease, isClamped },
    );
  } catch {
    return fail(
      "LIMIT",
      caller,
      `\`${name}\` has ${data.byteLength} bytes, more than this runtime can view as one array`,
    );
  }
}

/** Buffers go by their tag, so that those of other realms count too. */
export function isBytes(data: unknown): data is ArrayBufferView | ArrayBufferLike {
  if (ArrayBuffer.isView(data)) return true;
  const tag = (data as ArrayBufferLike | null | undefined)?.[Symbol.toStringTag];
  if (tag !== "ArrayBuffer" && tag !== "SharedArrayBuffer") return false;
  try {
    // The getter refuses an object that only has the tag.
    return Reflect.get(Object.getPrototypeOf(data) as ArrayBuffer, "byteLength", data) >= 0;
  } catch {
    return false;
  }
}

function canResize(buffer: ArrayBufferLike): boolean {
  return (buffer as ArrayBuffer).resizable || (buffer as SharedArrayBuffer).growable;
}
