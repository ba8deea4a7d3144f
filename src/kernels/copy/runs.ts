// Single runs, which need no plan.
import type { Backing } from "../../memory/backing.js";
import { BULK_BYTES } from "./costs.js";
import { moveBytes } from "./js/unaligned.js";
import { COPY_WASM } from "./wasm.generated.js";

/**
 * In bytes. A run this long goes by `set`, and a shorter one by a JavaScript loop. If this is lower, short runs pay for
 * starting `set`; if higher, long runs stay in the slower loop. `npm run bench:sweep -- --kind copies` measures it.
 */
const SHORTEST_NATIVE_RUN = 128;
/** The loops in js/ take int32 addresses, so in a longer array they get a view of just the bytes that they need. */
export const INT32_BYTES = 2 ** 31 - 1;

/** Whether every address in both arrays fits int32. */
export function isNear(source: Backing, target: Backing): boolean {
  return source.length <= INT32_BYTES && target.length <= INT32_BYTES;
}

/**
 * Copies one run by native code. The two runs may overlap. It makes a new Uint8Array, which is cheaper than `subarray`.
 */
export function copyRun(source: Backing, from: number, target: Backing, to: number, bytes: number): void {
  // On shared memory `set` goes word by word, or byte by byte, so wasm's memmove is quicker.
  const workspace = bytes >= BULK_BYTES && source.workspace === target.workspace ? target.workspace : undefined;
  if (workspace?.shared && workspace.canRun(COPY_WASM))
    workspace.kernels(COPY_WASM).sweep(source.origin + from, target.origin + to, bytes, 1, 1, 0, 0, 1, 0, 0, 0);
  else
    target.bytes.set(
      bytes === source.length ? source.bytes : new Uint8Array(source.buffer, source.origin + from, bytes),
      to,
    );
}

/** Moves one run, and reverses each word of `swap` bytes. A run with a `swap` over 1 must be shorter than 2 GiB. */
export function moveRun(source: Backing, from: number, target: Backing, to: number, bytes: number, swap: number): void {
  if (swap === 1 && bytes >= SHORTEST_NATIVE_RUN) copyRun(source, from, target, to, bytes);
  else if (!isNear(source, target)) moveRun(source.slice(from, bytes), 0, target.slice(to, bytes), 0, bytes, swap);
  else moveBytes(source.words, from | 0, target.words, to | 0, bytes | 0, swap | 0);
}

/** Zeroes a run of at least 16 bytes. On shared memory a typed array's own `fill` goes byte by byte. */
export function clearRun(target: Backing, at: number, bytes: number): void {
  const { workspace } = target;
  if (!workspace?.shared || !workspace.canRun(COPY_WASM)) target.bytes.fill(0, at, at + bytes);
  else
    workspace.kernels(COPY_WASM).fill(workspace.loadList(new Int32Array(1)), target.origin + at, 1, 1, bytes, 1, 0, 0);
}
