// Single runs, which need no plan.
import type { Backing } from "../../memory/backing.js";
import { BULK_BYTES } from "./costs.js";
import { moveBytes } from "./js/unaligned.js";
import { COPY_WASM } from "./wasm.generated.js";

/** From here on, a run goes by `set`. */
const SHORTEST_NATIVE_RUN = 128;
/** The loops in js/ take int32 addresses, so in a longer array they get a view of the part they need. */
export const INT32_BYTES = 2 ** 31 - 1;

export function isNear(source: Backing, target: Backing): boolean {
  return source.length <= INT32_BYTES && target.length <= INT32_BYTES;
}

/** The two runs may overlap. A new view is cheaper than `subarray`. */
export function copyRun(source: Backing, from: number, target: Backing, to: number, bytes: number): void {
  // On shared memory `set` goes word by word, or byte by byte.
  const workspace = bytes >= BULK_BYTES && source.workspace === target.workspace ? target.workspace : undefined;
  if (workspace?.shared && workspace.canRun(COPY_WASM))
    workspace.kernels(COPY_WASM).sweep(source.origin + from, target.origin + to, bytes, 1, 1, 0, 0, 1, 0, 0, 0);
  else
    target.bytes.set(
      bytes === source.length ? source.bytes : new Uint8Array(source.buffer, source.origin + from, bytes),
      to,
    );
}

/** A swapped run is shorter than 2 GiB. */
export function moveRun(source: Backing, from: number, target: Backing, to: number, bytes: number, swap: number): void {
  if (swap === 1 && bytes >= SHORTEST_NATIVE_RUN) copyRun(source, from, target, to, bytes);
  else if (!isNear(source, target)) moveRun(source.slice(from, bytes), 0, target.slice(to, bytes), 0, bytes, swap);
  else moveBytes(source.words, from | 0, target.words, to | 0, bytes | 0, swap | 0);
}

/** `count` runs, a stride apart on each side. */
export function moveRow(
  source: Backing,
  from: number,
  sourceStride: number,
  target: Backing,
  to: number,
  targetStride: number,
  count: number,
  bytes: number,
  swap: number,
): void {
  if (bytes === 4 && swap === 1)
    for (
      const input = source.words, output = target.words;
      count > 0;
      count--, from += sourceStride, to += targetStride
    )
      output.setInt32(to, input.getInt32(from, true), true);
  else
    for (; count > 0; count--, from += sourceStride, to += targetStride) moveRun(source, from, target, to, bytes, swap);
}

/** About what `moveRun` takes, in nanoseconds, beyond what any way of moving the bytes would. */
export function runCost(bytes: number, swap: number): number {
  return swap === 1 && bytes >= SHORTEST_NATIVE_RUN ? 60 : bytes === 4 && swap === 1 ? 4 : 10 + bytes / 4;
}

/** Zeroes a run of at least 16 bytes. On shared memory a typed array's own `fill` goes byte by byte. */
export function clearRun(target: Backing, at: number, bytes: number): void {
  const { workspace } = target;
  if (!workspace?.shared || !workspace.canRun(COPY_WASM)) target.bytes.fill(0, at, at + bytes);
  else
    workspace.kernels(COPY_WASM).fill(workspace.loadList(new Int32Array(1)), target.origin + at, 1, 1, bytes, 1, 0, 0);
}
