/// <reference lib="esnext.disposable" preserve="true" />
import { checkInteger, checkNoMore, checkOptions } from "../core/checks.js";
import { type ArrayOf, type DType, arrayOver, checkDType } from "../core/dtypes.js";
import { fail, invalid } from "../core/errors.js";
import { type Allocator, ForeignHeap, type Heap, unsharedHeap } from "./heaps.js";
import { BlockLease, leaseOf } from "../core/leases.js";
import { knownTenants, tenantsOf } from "./tenants.js";

const MiB = 2 ** 20;
const DEFAULT_CAPACITY = 256 * MiB;
/** The rest of a 32-bit memory is for scratch, and keeps end pointers from wrapping. */
const MOST_CAPACITY = 4096 * MiB - 64 * MiB;

export function checkCapacity(caller: string, value: unknown): number {
  const capacity = value === undefined ? DEFAULT_CAPACITY : checkInteger(caller, "capacity", value, 0);
  if (capacity > MOST_CAPACITY)
    fail("LIMIT", caller, `\`capacity\` may be at most ${MOST_CAPACITY} (4 GiB less 64 MiB), got ${capacity}`);
  return capacity;
}

/** The heap for the arena that `arenaOver` is constructing. */
let givenHeap: Heap | undefined;

export function arenaOver(heap: Heap): Arena<ArrayBufferLike> {
  givenHeap = heap;
  return new Arena();
}

/**
 * Memory that the kernels reach directly: arrays from one arena are moved without staging. It is optional.
 * It never grows. A freed array, and every view and transfer made from it, is DETACHED.
 *
 * @example
 * const arena = new Arena();
 * const data = arena.alloc("float32", 3);
 * fill(data, 1);
 * console.log(data.join()); // 1,1,1
 * arena.dispose();
 */
export class Arena<B extends ArrayBufferLike = ArrayBuffer> implements Disposable {
  readonly #capacity: number;
  #heap: Heap | undefined;
  #used = 0;
  /** The live arrays. */
  readonly #leases = new Map<ArrayBufferView, BlockLease>();
  /** What each running `scope` has allocated, the innermost last. */
  readonly #scopes: Set<ArrayBufferView>[] = [];

  /**
   * `capacity` bytes (default 256 MiB) can be allocated; untouched pages cost nothing.
   * LIMIT over 4 GiB less 64 MiB, and OUT_OF_MEMORY if the runtime refuses the memory.
   */
  constructor(options?: { capacity?: number }) {
    this.#heap =
      givenHeap ?? unsharedHeap("Arena", checkCapacity("Arena", checkOptions("Arena", options, ["capacity"]).capacity));
    this.#capacity = this.#heap.capacity;
    givenHeap = undefined;
  }

  /**
   * An arena inside another module's memory (Emscripten, Pyodide), so that the kernels work on that module's arrays
   * in place. It takes space only through `allocator`, some of it at once for scratch (OUT_OF_MEMORY if that fails),
   * and follows the memory's growth. Its capacity is Infinity.
   */
  static attach(
    memory: WebAssembly.Memory,
    allocator: { malloc(bytes: number): number; free(address: number): void },
  ): Arena<ArrayBufferLike> {
    const caller = "Arena.attach";
    if (!isMemory(memory)) invalid(caller, "memory", "a WebAssembly.Memory", memory);
    const given = allocator as Partial<Allocator> | null | undefined;
    if (typeof given?.malloc !== "function" || typeof given.free !== "function")
      invalid(caller, "allocator", "an object with the functions malloc and free", allocator);
    return arenaOver(new ForeignHeap(caller, memory, allocator));
  }

  /** The bytes that can be allocated in all. */
  get capacity(): number {
    return this.#capacity;
  }

  /** The bytes of the live arrays, and of freed ones that a call still uses, each rounded up to 64. */
  get used(): number {
    return this.#used;
  }

  /** A zeroed array of `length` elements, aligned to 64 bytes. OUT_OF_MEMORY if there is no room. */
  alloc<D extends DType>(dtype: D, length: number): ArrayOf<D, B>;
  alloc<D extends DType>(dtype: D, length: number, ...more: unknown[]): ArrayOf<D, B> {
    const caller = "Arena.alloc";
    checkNoMore(caller, "length", more);
    const bytes = checkDType(caller, "dtype", dtype).bytes * checkInteger(caller, "length", length, 0);
    const heap = this.#heap ?? fail("INVALID_ARGUMENT", caller, "the arena is disposed");
    const block =
      heap.take(bytes) ??
      fail(
        "OUT_OF_MEMORY",
        caller,
        `no room for a \`length\` of ${length} (${bytes} bytes); ${this.#used} of ${this.#capacity} are in use`,
      );
    const array = arrayOver(dtype, heap.workspace.buffer as B, block.address, length);
    const lease = new BlockLease(block.address, block.address + block.bytes, () => {
      this.#used -= block.bytes;
      heap.release(block);
    });
    const tenants = tenantsOf(array.buffer, heap);
    tenants.byArray.set(array, lease);
    if (block.bytes > 0) tenants.byAddress.add(lease);
    this.#leases.set(array, lease);
    this.#scopes.at(-1)?.add(array);
    this.#used += block.bytes;
    return array;
  }

  /**
   * Takes the very object that `alloc` returned, even detached, and once; else INVALID_ARGUMENT. If an asynchronous call
   * is using the array, its memory is reused only after that call.
   */
  free(array: ArrayBufferView): void;
  free(array: ArrayBufferView, ...more: unknown[]): void {
    checkNoMore("Arena.free", "array", more);
    const lease =
      this.#leases.get(array) ?? invalid("Arena.free", "array", "a live array that this arena's alloc returned", array);
    this.#leases.delete(array);
    for (const scope of this.#scopes) scope.delete(array);
    if (lease.end > lease.start) knownTenants(array.buffer)?.byAddress.remove(lease);
    lease.finish();
  }

  /**
   * Runs `work` and frees what it allocated, also when it throws. So it is INVALID_ARGUMENT for `work` to return a
   * promise, or one of those arrays.
   */
  scope<T>(work: () => T): T {
    const caller = "Arena.scope";
    if (typeof work !== "function") invalid(caller, "work", "a function", work);
    const allocated = new Set<ArrayBufferView>();
    this.#scopes.push(allocated);
    try {
      const result = work();
      if (typeof (result as Partial<PromiseLike<T>> | null | undefined)?.then === "function")
        fail(
          "INVALID_ARGUMENT",
          caller,
          "`work` must be synchronous, since its arrays are freed when it returns, got a promise",
        );
      const escaping = this.#firstAmong(allocated, arraysIn(result));
      if (escaping)
        invalid(
          caller,
          "work",
          "a function that returns no array which the scope frees (return its `slice()`)",
          escaping,
        );
      return result;
    } finally {
      this.#scopes.pop();
      for (const array of allocated) if (this.#leases.has(array)) this.free(array);
    }
  }

  /** The first of `arrays` that is one of `allocated`, or lies in one. */
  #firstAmong(allocated: Set<ArrayBufferView>, arrays: ArrayBufferView[]): ArrayBufferView | undefined {
    if (arrays.length === 0) return undefined;
    const leases = new Set<unknown>(Array.from(allocated, (array) => this.#leases.get(array)));
    leases.delete(undefined);
    return arrays.find((array) => leases.has(leaseOf(array)));
  }

  /**
   * After this, `alloc` is INVALID_ARGUMENT. An attached arena frees its arrays; those of any other live on as plain
   * arrays.
   */
  dispose(): void {
    const heap = this.#heap;
    if (!heap) return;
    if (heap.ownedFrom === Infinity) for (const array of this.#leases.keys()) this.free(array);
    for (const { start, end } of this.#leases.values()) this.#used -= end - start;
    this.#leases.clear();
    heap.close();
    this.#heap = undefined;
  }

  /** The same as `dispose`, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** The value if it is a typed array, or those in it if it is a list or a plain object, as in `return { x, y }`. */
function arraysIn(value: unknown): ArrayBufferView[] {
  if (typeof value !== "object" || value === null) return [];
  const isContainer = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  const items: unknown[] = isContainer ? Object.values(value) : [value];
  return items.filter((item) => ArrayBuffer.isView(item));
}

export function isMemory(value: unknown): value is WebAssembly.Memory {
  return (
    Object.prototype.toString.call(value) === "[object WebAssembly.Memory]" &&
    (value as WebAssembly.Memory).buffer !== undefined
  );
}
