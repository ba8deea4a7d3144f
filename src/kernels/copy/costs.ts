// Estimates in nanoseconds, for choosing between paths. They leave out waiting for memory, which every path shares.
import type { Axis } from "../../nest/axis.js";
import type { Placement } from "../../nest/nest.js";
import type { Engine } from "../../nest/steps.js";

/** The engine for a plan's kernels. "host" is JavaScript loops or `set`, whichever is cheaper for each item. */
export type EngineChoice = Engine | "host";

/** What moves bytes that the wasm kernels do not reach. */
export function hostEngine({ forced }: Placement): EngineChoice {
  return forced === "js" || forced === "runs" ? forced : "host";
}

/** From here on, as in assembly/copy/items.ts, the sweep kernel is a memmove. */
export const BULK_BYTES = 1024;

/** `strides` has the low bits of the steps from item to item, where they are known. */
export function itemCost(engine: Engine, bytes: number, swap: number, strides = 0): number {
  if (engine === "simd") return 0.4 + bytes / 40;
  if (engine === "runs") return 55 + bytes / 30;
  if (swap > 1) return 4.5 + bytes / 3;
  const bits = bytes | strides;
  if (bytes < 4) return 0.5 + (bytes === 3 ? 2.4 : 0.9);
  // A few aligned doubles go in one turn of a loop.
  if ((bits & 7) === 0 && bytes >= 16 && bytes <= 64) return 0.5 + Math.max(bytes, 24) / 10;
  return 0.5 + Math.ceil(bytes / 4) * (bits & 3 ? 1.3 : 0.9);
}

export function engineFor(choice: EngineChoice, bytes: number, swap: number, strides = 0): Engine {
  if (choice === "simd" || choice === "js") return choice;
  if (swap > 1) return "js";
  return choice === "runs" || itemCost("runs", bytes, 1) < itemCost("js", bytes, 1, strides) ? "runs" : "js";
}

/** Reading through a gap of up to this many bytes is cheaper than starting another run of `bytes`. */
export function longestBridgedGap(bytes: number): number {
  return Math.min(30 * itemCost("js", bytes, 1), 768);
}

/** Streams gain nothing in a row that may lie in scratch, or where whole cache lines lie between the items. */
const SHORTEST_STREAMED_ROW = 192 * 1024;
const LONGEST_STREAMED_STRIDE = 128;

/** Whether a row probably outgrows the caches, and is moved as several streams. Such a row has over 1,500 items. */
export function isLongRow({ count, source, target, lookup }: Axis): boolean {
  const stride = Math.max(Math.abs(source), Math.abs(target));
  return stride * count >= SHORTEST_STREAMED_ROW && stride <= LONGEST_STREAMED_STRIDE && !lookup;
}
