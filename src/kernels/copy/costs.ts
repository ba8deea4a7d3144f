// Estimates in nanoseconds, for choosing between paths. They leave out waiting for memory, which every path shares.
// `npm run bench:sweep -- --kind copies` shows where they choose badly, and measures the thresholds here.
import type { Axis } from "../../nest/axis.js";
import type { Placement } from "../../nest/nest.js";
import type { Engine } from "../../nest/steps.js";

/** The engine for a plan's kernels. "host" is JavaScript loops or `set`, whichever is cheaper for each item. */
export type EngineChoice = Engine | "host";

/** The engine for bytes that lie outside the wasm kernels' memory. */
export function hostEngine({ forced }: Placement): EngineChoice {
  return forced === "js" || forced === "runs" ? forced : "host";
}

/** From this many bytes on, the sweep kernel moves an item by memmove. assembly/copy/items.ts says what it trades. */
export const BULK_BYTES = 1024;

/**
 * Nanoseconds to move one item. `strides` is the OR of the byte strides between items, if known, for their alignment.
 */
export function itemCost(engine: Engine, bytes: number, swap: number, strides = 0): number {
  if (engine === "simd") return 0.4 + bytes / 40;
  if (engine === "runs") return 55 + bytes / 30;
  if (swap > 1) return 4.5 + bytes / 3;
  const bits = bytes | strides;
  if (bytes < 4) return 0.5 + (bytes === 3 ? 2.4 : 0.9);
  // A few aligned doubles go in one turn of a loop. Integers often look like NaN, and then go again as words.
  if ((bits & 7) === 0 && bytes >= 16 && bytes <= 64) return 0.5 + Math.max(bytes, 24) / 7;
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

/**
 * In bytes. A shorter row may be cached, as in scratch, where streams only add work. If this is higher, rows that do
 * come from memory lose the gain.
 */
const SHORTEST_STREAMED_ROW = 192 * 1024;
/**
 * In bytes. With a longer stride, whole cache lines lie between the items, and streams gain nothing. If this is lower,
 * rows with small gaps lose the gain.
 */
const LONGEST_STREAMED_STRIDE = 128;

/** Whether a row probably outgrows the caches, and is moved as several streams. Such a row has over 1,500 items. */
export function isLongRow({ count, source, target, lookup }: Axis): boolean {
  const stride = Math.max(Math.abs(source), Math.abs(target));
  return stride * count >= SHORTEST_STREAMED_ROW && stride <= LONGEST_STREAMED_STRIDE && !lookup;
}
