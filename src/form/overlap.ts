import { childAt, childCount, childOffset } from "./cut.js";
import type { Form } from "./form.js";
import { type Geometry, addressRange } from "./strides.js";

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
    if (!latticesMayOverlap(latticeOf(x, xAt), latticeOf(y, yAt))) return false;
    if (y.weight > x.weight) return meet(y, yAt, x, xAt);
    if (x.kind === "run" || childCount(x) > budget) return true;
    budget -= childCount(x);
    for (let i = 0; i < childCount(x); i++) if (meet(childAt(x, i), xAt + childOffset(x, i), y, yAt)) return true;
    return false;
  }
  return meet(a, aAt, b, bAt);
}

/** Items of `bytes` bytes each, at the addresses of a strided array's elements. There is at least one. */
export interface Lattice extends Geometry {
  readonly bytes: number;
}

/** The form's outer loops, around items that each hold all that is inside those. */
function latticeOf(form: Form, at: number): Lattice {
  const lengths: number[] = [];
  const strides: number[] = [];
  for (; form.kind === "loop"; form = form.child) {
    lengths.push(form.count);
    strides.push(form.stride);
  }
  return { at: at + form.low, lengths, strides, bytes: form.high - form.low };
}

/**
 * False if the two lie in separate ranges, or take separate ranges within each period, for one of their strides as the
 * period. In RGBA pixels, red has byte 0 and green has byte 1 of every 4.
 */
export function latticesMayOverlap(a: Lattice, b: Lattice): boolean {
  const [aStart, aEnd] = addressRange(a, a.bytes);
  const [bStart, bEnd] = addressRange(b, b.bytes);
  if (aEnd <= bStart || bEnd <= aStart) return false;
  return ![...a.strides, ...b.strides].some((stride) => {
    const period = Math.abs(stride);
    const [aLow, aHigh] = rangeModulo(a, period);
    const [bLow, bHigh] = rangeModulo(b, period);
    const distance = (((bLow - aLow) % period) + period) % period;
    return period > 0 && distance >= aHigh - aLow && distance + bHigh - bLow <= period;
  });
}

/** As `addressRange`, leaving out the axes whose stride is a multiple of `period`. */
function rangeModulo({ at, lengths, strides, bytes }: Lattice, period: number): [low: number, high: number] {
  return addressRange({ at, lengths, strides: strides.map((stride) => (stride % period === 0 ? 0 : stride)) }, bytes);
}
