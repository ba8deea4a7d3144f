// Makes a module from its bytes. workerd forbids that, so scripts/build/workerd.mjs replaces this file in its build.

/** A wasm module that imports `env.memory` alone. */
export interface Compilable {
  readonly name: string;
  /** The offset in the module of the five bytes that give the memory's limits. They are filled in before compiling. */
  readonly limitsAt: number;
  bytes(): Uint8Array<ArrayBuffer>;
}

/**
 * The limits of the imported memory in wasm's encoding: flags, minimum pages, and for a shared memory maximum pages.
 * The minimum is one page, since an engine that checks bounds in code, as Deno's does, can then skip the check of
 * constant offsets. A plain memory has no maximum, so its minimum is padded to make five bytes.
 */
const PLAIN_LIMITS = [0, 129, 128, 128, 0];
const SHARED_LIMITS = [3, 1, 128, 128, 4];

export function bytesOfModule(binary: Compilable, shared: boolean): Uint8Array<ArrayBuffer> {
  const bytes = binary.bytes();
  bytes.set(shared ? SHARED_LIMITS : PLAIN_LIMITS, binary.limitsAt);
  return bytes;
}

/** Throws where the host has no WebAssembly or no SIMD, or forbids compiling. */
export function compile(binary: Compilable, shared: boolean): WebAssembly.Module {
  return new WebAssembly.Module(bytesOfModule(binary, shared));
}
