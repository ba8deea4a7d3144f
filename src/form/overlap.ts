import { childAt, childCount, childOffset } from "./cut.js";
import type { Form } from "./form.js";

/**
 * Comparisons allowed beyond one for each entry of the two forms; after that the answer is "may overlap". Higher slows
 * every check that fails; lower copies more sources needlessly. Measure with `npm run bench`.
 */
const SPARE_COMPARISONS = 64;

/**
 * False only if the two forms, at these addresses in one buffer, share no byte. It recognises the usual ways to
 * interleave without touching: columns or channels of one array, and lists of blocks around the other form.
 */
export function mayOverlap(a: Form, aAt: number, b: Form, bAt: number): boolean {
  let budget = a.weight + b.weight + SPARE_COMPARISONS;

  function meet(x: Form, xAt: number, y: Form, yAt: number): boolean {
    if (xAt + x.high <= yAt + y.low || yAt + y.high <= xAt + x.low) return false;
    if (interleaved(x, xAt, y, yAt) || interleaved(y, yAt, x, xAt)) return false;
    if (y.weight > x.weight) return meet(y, yAt, x, xAt);
    if (x.kind === "run" || childCount(x) > budget) return true;
    budget -= childCount(x);
    for (let i = 0; i < childCount(x); i++) if (meet(childAt(x, i), xAt + childOffset(x, i), y, yAt)) return true;
    return false;
  }
  return meet(a, aAt, b, bAt);
}

/**
 * Whether the two take separate ranges within each period, for some stride of `a` as the period. In RGBA pixels, red
 * has byte 0 and green has byte 1 of every 4.
 */
function interleaved(a: Form, aAt: number, b: Form, bAt: number): boolean {
  for (let node = a; node.kind === "loop"; node = node.child) {
    const period = Math.abs(node.stride);
    if (period === 0) continue;
    const [aLow, aHigh] = boundsModulo(a, period);
    const [bLow, bHigh] = boundsModulo(b, period);
    const distance = (((bAt + bLow - aAt - aLow) % period) + period) % period;
    if (distance >= aHigh - aLow && distance + bHigh - bLow <= period) return true;
  }
  return false;
}

/** The form's bounds in bytes, leaving out the loops whose stride is a multiple of `period`. */
function boundsModulo(form: Form, period: number): [low: number, high: number] {
  if (form.kind !== "loop") return [form.low, form.high];
  const [low, high] = boundsModulo(form.child, period);
  const reach = form.stride % period === 0 ? 0 : (form.count - 1) * form.stride;
  return [low + Math.min(reach, 0), high + Math.max(reach, 0)];
}
