// Compiles a family's kernels on first use, and binds them to a memory.
import { ALPHABET } from "./alphabet.generated.js";
import { type Compilable, compile } from "./compile.js";

/** Pointers may be passed as doubles of up to 2^32; those that come back need `>>> 0`. */
export type Exports<Name extends string = string> = Readonly<Record<Name, (...numbers: number[]) => number>>;

/** A family's kernels. */
export interface Binary<Name extends string = string> extends Compilable {
  /** Only a type: the functions that its file in assembly/ exports and documents. */
  readonly exports?: Name;
}

/** Its one function has the instruction `i8x16.splat`. */
// prettier-ignore
export const SIMD_PROBE: Binary = {
  name: "probe",
  limitsAt: 29,
  bytes: () => Uint8Array.of(
    0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0,
    2, 18, 1, 3, 101, 110, 118, 6, 109, 101, 109, 111, 114, 121, 2, 0, 0, 0, 0, 0,
    3, 2, 1, 0, 10, 9, 1, 7, 0, 65, 0, 253, 15, 26, 11,
  ),
};

export const PAGE_BYTES = 65536;

/**
 * The bytes that scripts/build/wasm.mjs wrote as ASCII. A character from "#" to "z" is a place in ALPHABET. One of the four
 * after those has a byte's two high bits, and the next, counted from "0", has the rest.
 */
export function decode(length: number, text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  const alphabet = ALPHABET;
  for (let i = 0, at = 0; i < length; i++) {
    const code = text.charCodeAt(at++);
    bytes[i] = code < 123 ? alphabet[code - 35] : 64 * (code - 123) + text.charCodeAt(at++) - 48;
  }
  return bytes;
}

/** Compiled modules by name; undefined where compiling has failed. */
export type Modules = Map<string, WebAssembly.Module | undefined>;
const plainModules: Modules = new Map();
/** A pool sends these to its workers, which have no binaries. */
export const sharedModules: Modules = new Map();

/** Undefined where the host has no WebAssembly or no SIMD, or forbids compiling. */
export function compiled(binary: Binary, shared: boolean): WebAssembly.Module | undefined {
  const modules = shared ? sharedModules : plainModules;
  if (!modules.has(binary.name))
    try {
      modules.set(binary.name, compile(binary, shared));
    } catch {
      modules.set(binary.name, undefined);
    }
  return modules.get(binary.name);
}

export function hasSimd(shared: boolean): boolean {
  return compiled(SIMD_PROBE, shared) !== undefined;
}

export function instantiate(binary: Binary, memory: WebAssembly.Memory): Exports {
  const module = compiled(binary, isShared(memory.buffer)) as WebAssembly.Module;
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
}

/** Whether kernels can run in another module's memory. They cannot in an empty or a 64-bit one. */
export function takesKernels(memory: WebAssembly.Memory): boolean {
  try {
    instantiate(SIMD_PROBE, memory);
    return true;
  } catch {
    return false;
  }
}

/** A module whose one function has the instruction `i8x16.relaxed_swizzle`. */
const RELAXED_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 9, 1, 7, 0, 0, 253, 128, 2, 0, 11,
];
let hasRelaxedSimd: boolean | undefined;

/**
 * Older V8 swizzles by a constant in a third of the instructions. Newer V8 turns that into a general shuffle, at twice
 * the time of any other swizzle. Relaxed SIMD tells the two apart; a wrong guess costs only speed.
 */
export function likesConstantMasks(): boolean {
  return !(hasRelaxedSimd ??= WebAssembly.validate(new Uint8Array(RELAXED_PROBE)));
}

export function isShared(buffer: ArrayBufferLike): boolean {
  return buffer[Symbol.toStringTag] === "SharedArrayBuffer";
}

/** A memory of fixed size, so that arrays over it never detach. It throws if the host has no room. */
export function fixedMemory(bytes: number, shared: boolean): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
}

/**
 * "js" where WebAssembly SIMD cannot be compiled (a strict CSP, say), else "simd". Results are the same. It never fails.
 *
 * @example
 * console.log(backend()); // simd
 */
export function backend(): "simd" | "js" {
  return hasSimd(false) ? "simd" : "js";
}
