// A workspace is a memory, the kernels bound to it, and the place of one thread's scratch in it.
import { type Binary, type Exports, compiled, instantiate, isShared } from "./wasm.js";

/**
 * The number of int32 entries reserved at the start of scratch, where index lists are copied for the kernels. Higher
 * leaves less scratch and cache for data; lower takes more calls for a long list. Measure with `npm run bench`.
 */
export const MOST_LISTED = 16384;

export class Workspace {
  /** Whether wasm kernels can run here. If not, plans have no step that calls `kernels`. */
  readonly simd: boolean;
  readonly shared: boolean;
  /** The address of this thread's scratch in the memory, a multiple of 64. */
  readonly scratchAt: number;
  /** Its arena was disposed. */
  retired = false;
  readonly #memory: WebAssembly.Memory | undefined;
  readonly #holder: { readonly buffer: ArrayBufferLike };
  readonly #instances = new Map<Binary, Exports>();
  #list: Int32Array | undefined;

  /** `memory` is given if the kernels can run in it. `holder` has the buffer that arrays are made over. */
  constructor(holder: { readonly buffer: ArrayBufferLike }, memory?: WebAssembly.Memory, scratchAt = 0) {
    this.simd = memory !== undefined;
    this.shared = memory !== undefined && isShared(memory.buffer);
    this.scratchAt = scratchAt;
    this.#memory = memory;
    this.#holder = holder;
  }

  get buffer(): ArrayBufferLike {
    return this.#holder.buffer;
  }

  /** Loads the module if need be. A host that compiles small modules may still refuse a large one. */
  canRun(binary: Binary): boolean {
    return this.simd && compiled(binary, this.shared) !== undefined && this.kernels(binary) !== undefined;
  }

  /** The module's functions, bound to this memory. `canRun(binary)` must have been true. */
  kernels<Name extends string>(binary: Binary<Name>): Exports<Name> {
    let exports = this.#instances.get(binary);
    if (!exports) this.#instances.set(binary, (exports = instantiate(binary, this.#memory as WebAssembly.Memory)));
    return exports;
  }

  /**
   * A pointer at which kernels can read `values` as int32, wrapped modulo 2^32. Unless they already lie in this memory,
   * they are copied to the start of scratch, from entry `first` on.
   */
  loadList(values: ArrayLike<number>, first = 0): number {
    return values instanceof Int32Array && values.buffer === this.#list?.buffer
      ? values.byteOffset
      : this.copyList(values, first);
  }

  /** As `loadList`, for integers that lie elsewhere. */
  copyList(values: ArrayLike<number>, first = 0): number {
    this.#listRoom().set(values, first);
    return this.scratchAt + 4 * first;
  }

  /** The same copy, as an array for JavaScript to read. */
  widen(values: ArrayLike<number>): Int32Array {
    this.copyList(values);
    return this.#listRoom().subarray(0, values.length);
  }

  #listRoom(): Int32Array {
    if (!this.#list?.length) this.#list = new Int32Array(this.buffer, this.scratchAt, MOST_LISTED);
    return this.#list;
  }
}

// Which workspace, if any, a buffer belongs to. Neither of them is kept alive.
const byBuffer = new WeakMap<ArrayBufferLike, Workspace>();
/** Finds the workspace of a buffer that `byBuffer` lacks. It is set once there is one whose memory can grow. */
let findGrown: ((buffer: ArrayBufferLike) => Workspace | undefined) | undefined;

export const residents = {
  /** Counts changes, so that an answer of `find` can be kept until the next. */
  epoch: 0,

  add(workspace: Workspace): void {
    byBuffer.set(workspace.buffer, workspace);
    residents.epoch++;
  },

  find(buffer: ArrayBufferLike): Workspace | undefined {
    const known = byBuffer.get(buffer);
    return known && !known.retired ? known : findGrown?.(buffer);
  },
};

export function retire(workspace: Workspace): void {
  workspace.retired = true;
  residents.epoch++;
}

/** Workspaces in other modules' memories, which get a new buffer each time they grow. */
const growing = new Set<WeakRef<Workspace>>();

/** As `residents.add`, for a workspace in another module's memory. */
export function addGrowing(workspace: Workspace): void {
  residents.add(workspace);
  growing.add(new WeakRef(workspace));
  findGrown = findAmongGrowing;
}

function findAmongGrowing(buffer: ArrayBufferLike): Workspace | undefined {
  for (const reference of growing) {
    const workspace = reference.deref();
    if (!workspace || workspace.retired) growing.delete(reference);
    else if (workspace.buffer === buffer) {
      byBuffer.set(buffer, workspace);
      return workspace;
    }
  }
  return undefined;
}
