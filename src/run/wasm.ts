// Compiles the kernels on first use, and binds them to a memory.
import { BODY, HEAD, PLAIN_IMPORT, SHARED_IMPORT, SHIFT } from "./wasm-binary.js";

/** Pointers may be passed as doubles of up to 2^32; those that come back need `>>> 0`. */
type Kernel = (...numbers: number[]) => number;

/** The exports of assembly/index.ts, which documents their parameters. */
export interface Kernels {
  readonly sweep: Kernel;
  readonly accumulate: Kernel;
  readonly bounds: Kernel;
  readonly ragged: Kernel;
  readonly fill: Kernel;
  readonly transpose: Kernel;
  readonly shuffle: Kernel;
  readonly deinterleave: Kernel;
  readonly interleave: Kernel;
  readonly convert: Kernel;
  readonly scan: Kernel;
  readonly sortByColumn: Kernel;
  readonly widen: Kernel;
  readonly place: Kernel;
}

export const PAGE_BYTES = 65536;

/** By import section; null once compiling has failed. */
const modules = new Map<string, WebAssembly.Module | null>();

const TOP_BITS = 0x80808080 | 0;

/** It runs once, and so in the interpreter, where a turn for each byte would take five times as long as compiling. */
export function binary(shared: boolean): Uint8Array<ArrayBuffer> {
  const text = HEAD + (shared ? SHARED_IMPORT : PLAIN_IMPORT) + BODY;
  const words = new Int32Array(Math.ceil(text.length / 4));
  const bytes = new Uint8Array(words.buffer, 0, text.length);
  if (globalThis.Buffer?.from) bytes.set(globalThis.Buffer.from(text, "latin1"));
  else for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  // Takes SHIFT from four bytes at once. With its top bit set, none borrows from the next.
  for (let i = words.length, shifts = SHIFT * 0x01010101; i--;) {
    const word = words[i];
    words[i] = ((word | TOP_BITS) - shifts) ^ (~word & TOP_BITS);
  }
  return bytes;
}

/** Undefined where the host has no WebAssembly or no SIMD, or forbids compiling. */
export function kernelModule(shared: boolean): WebAssembly.Module | undefined {
  const key = shared ? SHARED_IMPORT : PLAIN_IMPORT;
  if (!modules.has(key)) {
    try {
      modules.set(key, new WebAssembly.Module(binary(shared)));
    } catch {
      modules.set(key, null);
    }
  }
  return modules.get(key) ?? undefined;
}

/** A module whose one function has the instruction `i8x16.relaxed_swizzle`. */
const RELAXED_PROBE = "\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x09\x01\x07\0\0\xfd\x80\x02\0\x0b";
let constantMasks: boolean | undefined;

/**
 * Older V8 swizzles by a constant in a third of the instructions. Newer V8 turns that into a general shuffle, at twice
 * the time of any other swizzle. Relaxed SIMD tells the two apart; a wrong guess costs only speed.
 */
export function likesConstantMasks(): boolean {
  return (constantMasks ??= !WebAssembly.validate(Uint8Array.from(RELAXED_PROBE, (each) => each.charCodeAt(0))));
}

export function isShared(buffer: ArrayBufferLike): boolean {
  return buffer[Symbol.toStringTag] === "SharedArrayBuffer";
}

/** Undefined if the module does not fit the memory, as with a 64-bit one. */
export function instantiate(module: WebAssembly.Module | undefined, memory: WebAssembly.Memory): Kernels | undefined {
  try {
    return module && (new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernels);
  } catch {
    return undefined;
  }
}

/** A memory of fixed size, so that arrays over it never detach. It throws if the host has no room. */
export function fixedMemory(bytes: number, shared: boolean): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
}

/** "js" where WebAssembly SIMD cannot be compiled (a strict CSP, say), else "simd". Results are the same. It never fails. */
export function backend(): "simd" | "js" {
  return kernelModule(false) ? "simd" : "js";
}
