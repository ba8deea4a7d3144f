// Estimates in nanoseconds, for choosing between paths. They leave out waiting for memory, which every path shares.
import type { Engine } from "./steps.js";

/** The engine for a plan's kernels. "host" is JavaScript loops or `set`, whichever is cheaper for each item. */
export type EngineChoice = Engine | "host";

/** From here on, as in assembly/items.ts, the sweep kernel is a memmove. */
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

/** One vector loaded, swizzled and stored. */
export const SWIZZLE_COST = 0.45;

export function transposeCost(engine: Engine, bytes: number): number {
  return bytes * (engine === "simd" ? 0.07 : 0.3);
}
