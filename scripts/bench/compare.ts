// Compares results that may be rounded differently: a loop works in float64, and a kernel often in float32.
import type { Numbers } from "./workload.js";

/** Floats may always differ by a millionth. */
export interface Tolerance {
  /** How far integers may differ. */
  slack?: number;
  /** How much further floats may differ. */
  within?: number;
  /** The share of elements that may differ by any amount. */
  share?: number;
}

export function isClose(wanted: Numbers, got: Numbers, { slack = 0, within = 0, share = 0 }: Tolerance): boolean {
  const isFloat = wanted instanceof Float32Array || wanted instanceof Float64Array;
  let wrong = 0;
  for (let i = 0; i < wanted.length; i++) {
    const value = wanted[i];
    if (value !== got[i] && !(Math.abs(value - got[i]) <= (isFloat ? within + 1e-6 * (1 + Math.abs(value)) : slack)))
      wrong++;
  }
  return wrong <= share * wanted.length;
}
