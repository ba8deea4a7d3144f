// Tells whether two plans can write the same byte.
import { bytesOf } from "./convert/conversion.js";
import { type Offsets, gcd } from "./form.js";
import { type Axis, axis } from "./nest.js";
import type { Step } from "./steps.js";

/** The `bytes` bytes from `at` on, modulo some period. */
interface Arc {
  readonly at: number;
  readonly bytes: number;
}

/** Longer than any memory, so that nothing wraps. */
const NO_PERIOD = 2 ** 40;
const MOST_PERIODS = 12;
/** The swizzle kernels store whole vectors, also past the bytes they move. */
const VECTOR = 16;

/**
 * True only if the two, run at one target address, write no byte in common. It is enough that they keep to ranges
 * of their own modulo one of their strides, as the tiles of an array do.
 */
export function writeApart(a: Step, b: Step): boolean {
  function apartModulo(period: number): boolean {
    const [x, y] = [arcOf(a, period), arcOf(b, period)];
    const distance = modulo(y.at - x.at, period);
    return distance >= x.bytes && distance + y.bytes <= period;
  }
  return apartModulo(NO_PERIOD) || [...stridesOf(a, new Set())].some(apartModulo);
}

/** A step writes within `run`, or else as the steps `inside` it do, at each index of the axes. */
function writesOf(step: Step): { axes: Axis[]; run?: Arc; inside?: readonly { step: Step; target: number }[] } {
  const run = (bytes: number, at = 0): Arc => ({ at, bytes });
  switch (step.kind) {
    case "sweep":
    case "accumulate":
      return { axes: [step.outer, step.inner], run: run(step.bytes) };
    case "convert":
      return { axes: [step.outer, step.rows, step.inner], run: run(bytesOf(step.to)) };
    case "fill":
      return { axes: [step.outer], run: run(step.count * step.bytes) };
    case "transpose":
      return { axes: [step.outer, step.columns], run: run(step.rows.count * step.width) };
    case "swizzle": {
      const { kernel, outer, planes, inner } = step;
      if (kernel === "deinterleave") return { axes: [outer, planes], run: run(inner.count * VECTOR) };
      const stores = inner.count * (kernel === "interleave" ? 4 : 1);
      return { axes: [outer], run: run((stores - 1) * inner.target + VECTOR) };
    }
    case "ragged": {
      const { packing, offsets, starts } = step;
      if (packing) return { axes: [], run: run(starts[offsets.length] - starts[0], starts[0]) };
      let [low, high] = [Infinity, -Infinity];
      for (let i = 0; i < offsets.length; i++) {
        low = Math.min(low, offsets[i]);
        high = Math.max(high, offsets[i] + starts[i + 1] - starts[i]);
      }
      return { axes: [], run: run(high - low, low) };
    }
    case "repeat":
      return { axes: [step.along], inside: [{ step: step.body, target: 0 }] };
    case "series":
      return { axes: [], inside: step.parts };
    case "via":
      return writesOf(step.second);
  }
}

function arcOf(step: Step, period: number): Arc {
  const { axes, run, inside = [] } = writesOf(step);
  let arc = run;
  for (const each of inside) {
    const { at, bytes } = arcOf(each.step, period);
    const next = { at: at + each.target, bytes };
    arc = arc ? covering(arc, next, period) : next;
    if (arc.bytes >= period) return arc;
  }
  let { at, bytes } = arc ?? { at: 0, bytes: 0 };
  for (const along of axes) {
    const [first, { count, target }] = evenly(along);
    const reach = (count - 1) * (target % period);
    at += first + Math.min(reach, 0);
    bytes += Math.abs(reach);
  }
  return { at, bytes };
}

/** The shorter of the two ways round. */
function covering(a: Arc, b: Arc, period: number): Arc {
  const fromA = Math.max(a.bytes, modulo(b.at - a.at, period) + b.bytes);
  const fromB = Math.max(b.bytes, modulo(a.at - b.at, period) + a.bytes);
  return fromA <= fromB ? { at: a.at, bytes: fromA } : { at: b.at, bytes: fromB };
}

/** The first part of a series stands for the others. */
function stridesOf(step: Step, found: Set<number>): Set<number> {
  const { axes, inside } = writesOf(step);
  for (const along of axes) {
    const { count, target } = evenly(along)[1];
    if (count > 1 && target !== 0 && found.size < MOST_PERIODS) found.add(Math.abs(target));
  }
  return inside?.length ? stridesOf(inside[0].step, found) : found;
}

/** An axis with no lookup in the target, and where it starts, that reaches all the places that `along` does. */
function evenly(along: Axis): [first: number, covering: Axis] {
  if (along.lookup?.side !== "target") return [0, along];
  const { least, most, spacing } = gridOf(along.lookup.entries);
  return [least * along.target, axis(spacing ? (most - least) / spacing + 1 : 1, 0, spacing * along.target)];
}

interface Grid {
  readonly least: number;
  readonly most: number;
  readonly spacing: number;
}

const grids = new WeakMap<Offsets, Grid>();

/** A lookup's own bounds will not do: a part of one keeps those of the whole. */
function gridOf(entries: Offsets): Grid {
  let grid = grids.get(entries);
  if (grid) return grid;
  const first = entries[0];
  let [least, most, spacing] = [first, first, 0];
  for (let i = 1; i < entries.length; i++) {
    const entry = entries[i];
    if (entry < least) least = entry;
    if (entry > most) most = entry;
    if (spacing !== 1 && (entry - first) % spacing !== 0) spacing = gcd(spacing, Math.abs(entry - first));
  }
  grids.set(entries, (grid = { least, most, spacing }));
  return grid;
}

function modulo(value: number, period: number): number {
  return ((value % period) + period) % period;
}
