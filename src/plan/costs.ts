// Estimates in nanoseconds, for choosing between paths. They leave out waiting for memory, which every path shares.
import type { Engine } from "./steps.js";

/** The engine for a plan's kernels. "host" is JavaScript loops or `set`, whichever is cheaper for each item. */
export type EngineChoice = Engine | "host";

export function itemCost(engine: Engine, bytes: number, swap: number): number {
  switch (engine) {
    case "simd":
      return 0.4 + bytes / 40;
    case "runs":
      return 42 + bytes / 30;
    case "js":
      return 0.4 + (Math.floor(bytes / 4) + (bytes & 1) + ((bytes & 2) >> 1)) * (swap > 1 ? 1.3 : 0.8);
  }
}

export function engineFor(choice: EngineChoice, bytes: number, swap: number): Engine {
  if (choice === "simd" || choice === "js") return choice;
  if (swap > 1) return "js";
  return choice === "runs" || itemCost("runs", bytes, 1) < itemCost("js", bytes, 1) ? "runs" : "js";
}

/** One vector loaded, swizzled and stored. */
export const SWIZZLE_COST = 0.45;

export function transposeCost(engine: Engine, bytes: number): number {
  return bytes * (engine === "simd" ? 0.07 : 0.3);
}
