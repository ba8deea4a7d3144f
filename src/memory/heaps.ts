// Where an arena's blocks come from: a fixed memory of its own, or another module's allocator.
import { fail, show } from "../core/errors.js";
import { Ranges } from "./ranges.js";
import { SCRATCH_BYTES } from "./scratch.js";
import { fixedMemory, hasSimd, isShared, takesKernels } from "./wasm.js";
import { Workspace, addGrowing, residents, retire } from "./workspace.js";

const ALIGNMENT = 64;

export interface Block {
  /** A multiple of 64. */
  readonly address: number;
  readonly bytes: number;
  /** What to hand back to a foreign allocator. */
  readonly handle: number;
}

export interface Heap {
  readonly capacity: number;
  readonly workspace: Workspace;
  /** From this address on, the memory is the heap's alone. It is Infinity in another module's memory. */
  readonly ownedFrom: number;
  /** A zeroed block of at least `bytes` bytes, or undefined if there is no room. */
  take(bytes: number): Block | undefined;
  release(block: Block): void;
  close(): void;
}

function aligned(address: number): number {
  return Math.ceil(address / ALIGNMENT) * ALIGNMENT;
}

/** First fit by address, joining neighbours on release, which keeps steady use from fragmenting it. */
export class FixedHeap implements Heap {
  readonly capacity: number;
  readonly workspace: Workspace;
  readonly ownedFrom: number;
  /** The free ranges. No two touch, since a released block is joined to the holes beside it. */
  readonly #holes = new Ranges();
  /** From here on the memory has never been handed out, and so is still zero. */
  #untouched: number;

  /** The heap starts at `start`; the workspace's scratch, and those of other threads, lie below it. */
  constructor(workspace: Workspace, start: number, capacity: number) {
    this.capacity = capacity;
    this.workspace = workspace;
    this.ownedFrom = start;
    this.#holes.add({ start, end: start + capacity });
    this.#untouched = start;
    if (workspace.simd) residents.add(workspace);
  }

  take(bytes: number): Block | undefined {
    if (bytes === 0) return { address: 0, bytes, handle: 0 };
    const hole = this.#holes.firstFit(bytes);
    if (!hole) return undefined;
    const address = hole.start;
    const end = Math.min(aligned(address + bytes), hole.end);
    this.#holes.remove(hole);
    if (end < hole.end) this.#holes.add({ start: end, end: hole.end });
    if (address < this.#untouched)
      new Uint8Array(this.workspace.buffer, address, Math.min(bytes, this.#untouched - address)).fill(0);
    this.#untouched = Math.max(this.#untouched, end);
    return { address, bytes: end - address, handle: 0 };
  }

  release({ address, bytes }: Block): void {
    if (bytes === 0) return;
    const holes = this.#holes;
    const end = address + bytes;
    holes.add({ start: holes.at(address - 1)?.start ?? address, end: holes.at(end)?.end ?? end });
  }

  close(): void {
    retire(this.workspace);
  }
}

export function unsharedHeap(caller: string, capacity: number): Heap {
  try {
    if (!hasSimd(false)) return new FixedHeap(new Workspace({ buffer: new ArrayBuffer(capacity) }), 0, capacity);
    const memory = fixedMemory(SCRATCH_BYTES + capacity, false);
    return new FixedHeap(new Workspace(memory, memory), SCRATCH_BYTES, capacity);
  } catch {
    return fail("OUT_OF_MEMORY", caller, `the runtime has no room for a \`capacity\` of ${capacity} bytes`);
  }
}

/** Another module's `malloc` and `free`. A failed `malloc` returns 0. */
export interface Allocator {
  malloc(bytes: number): number;
  free(address: number): void;
}

export class ForeignHeap implements Heap {
  readonly capacity = Infinity;
  readonly ownedFrom = Infinity;
  readonly workspace: Workspace;
  readonly #memory: WebAssembly.Memory;
  readonly #allocator: Allocator;
  readonly #scratch: Block | undefined;

  /** Scratch is taken now, since a `malloc` during a move could grow the memory and detach the move's arrays. */
  constructor(caller: string, memory: WebAssembly.Memory, allocator: Allocator) {
    this.#memory = memory;
    this.#allocator = allocator;
    // The kernels need one page, which an empty memory has only after this `malloc`.
    if (takesKernels(memory) || (memory.buffer.byteLength === 0 && hasSimd(isShared(memory.buffer))))
      this.#scratch =
        this.#malloc(caller, SCRATCH_BYTES) ??
        fail("OUT_OF_MEMORY", caller, `\`allocator.malloc\` has no room for ${SCRATCH_BYTES} bytes of scratch`);
    this.workspace = new Workspace(memory, takesKernels(memory) ? memory : undefined, this.#scratch?.address);
    if (this.workspace.simd) addGrowing(this.workspace);
  }

  take(bytes: number): Block | undefined {
    const block = this.#malloc("Arena.alloc", bytes);
    if (block) new Uint8Array(this.#memory.buffer, block.address, bytes).fill(0);
    // If `malloc` grew a shared memory, it has a new buffer. Register that now: arrays over it stay valid after the
    // next growth, but `find` can match only the memory's current buffer to its workspace.
    residents.find(this.#memory.buffer);
    return block;
  }

  release({ handle }: Block): void {
    this.#allocator.free(handle);
  }

  close(): void {
    retire(this.workspace);
    if (this.#scratch) this.release(this.#scratch);
  }

  #malloc(caller: string, bytes: number): Block | undefined {
    const asked = bytes + ALIGNMENT - 1;
    if (asked >= 2 ** 32) return undefined;
    const answer = this.#allocator.malloc(asked);
    if (answer === 0) return undefined;
    // Addresses from 2 GiB come out of wasm as negative numbers.
    const handle = Number.isInteger(answer) && answer >= -(2 ** 31) && answer < 2 ** 32 ? answer >>> 0 : NaN;
    const size = this.#memory.buffer.byteLength;
    if (!(handle + asked <= size))
      fail(
        "INVALID_ARGUMENT",
        caller,
        `\`allocator.malloc\` must return room for ${asked} bytes in the memory's ${size}, got ${show(answer)}`,
      );
    return { address: aligned(handle), bytes: aligned(bytes), handle };
  }
}
