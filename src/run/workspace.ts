// A workspace is a memory, the kernels bound to it, and one thread's scratch block in it.
import { type Placement, placementOf } from "../plan/placement.js";
import { LIST_SLOT, SCRATCH_BYTES } from "../plan/scratch.js";
import { Backing } from "./backing.js";
import { residents } from "./residents.js";
import { type Kernels, fixedMemory, instantiate, kernelModule } from "./wasm.js";

export class Workspace {
  /** Without `simd`, plans have no step that calls `kernels`. */
  readonly simd: boolean;
  readonly kernels: Kernels;
  /** Its arena was disposed. */
  retired = false;
  readonly #memory: { readonly buffer: ArrayBufferLike };
  readonly #scratchAt: number;
  #scratch: Backing | undefined;
  #list: Int32Array | undefined;

  /** `scratchAt` is a multiple of 64. */
  constructor(memory: { readonly buffer: ArrayBufferLike }, kernels: Kernels | undefined, scratchAt: number) {
    this.simd = kernels !== undefined;
    this.kernels = kernels ?? ({} as Kernels);
    this.#memory = memory;
    this.#scratchAt = scratchAt;
  }

  get buffer(): ArrayBufferLike {
    return this.#memory.buffer;
  }

  /** See plan/scratch.ts. It is made anew when the memory has grown. */
  get scratch(): Backing {
    if (!this.#scratch?.bytes.length) this.#scratch = new Backing(this.buffer, this.#scratchAt, SCRATCH_BYTES);
    return this.#scratch;
  }

  /** Copies integers, modulo 2^32, into the list slot from entry `first` on. Returns the pointer to them. */
  loadList(values: ArrayLike<number>, first = 0): number {
    if (!this.#list?.length)
      this.#list = new Int32Array(this.buffer, this.#scratchAt + LIST_SLOT.at, LIST_SLOT.bytes / 4);
    this.#list.set(values, first);
    return this.#scratchAt + LIST_SLOT.at + 4 * first;
  }

  placement(source: Backing, target: Backing): Placement {
    return placementOf(this.simd, source.workspace === this, target.workspace === this);
  }
}

let plainScratch: ArrayBuffer | undefined;

/** For the JavaScript kernels alone. */
const PLAIN = new Workspace(
  {
    get buffer(): ArrayBuffer {
      return (plainScratch ??= new ArrayBuffer(SCRATCH_BYTES));
    },
  },
  undefined,
  0,
);

let home: Workspace | undefined;

function createHome(): Workspace {
  const module = kernelModule(false);
  if (!module) return PLAIN;
  try {
    const memory = fixedMemory(SCRATCH_BYTES, false);
    const workspace = new Workspace(memory, instantiate(module, memory), 0);
    residents.add(workspace, false);
    return workspace;
  } catch {
    // The host is out of wasm memories.
    return PLAIN;
  }
}

/** Less than this is never worth staging, so a program that moves no more never compiles the kernels. */
const LEAST_STAGED_BYTES = 256;

/** Where work on `bytes` bytes of two arrays runs: in an arena that holds either, or else in the library's own memory. */
export function workspaceFor(source: Backing, target: Backing, bytes: number): Workspace {
  return target.workspace ?? source.workspace ?? home ?? (bytes < LEAST_STAGED_BYTES ? PLAIN : (home = createHome()));
}
