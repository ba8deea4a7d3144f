// An axis is one loop that steps through all operands at once. Strides and offsets are bytes.
import type { Offsets } from "../form/form.js";

/** The operands that every op has. Any others follow them. */
export const SOURCE = 0;
export const TARGET = 1;

/**
 * An index list on an axis. In `operand`, index i lies `entries[first + i]` strides from the start, instead of i
 * strides.
 */
export interface Lookup {
  readonly operand: number;
  /** Undefined for the task's own list, so that one plan serves every list. */
  readonly entries: Offsets | undefined;
  readonly first: number;
  /** The entries lie within [least, most]. */
  readonly least: number;
  readonly most: number;
  /** A power of two that divides every entry. */
  readonly alignment: number;
}

export interface Axis {
  readonly count: number;
  /** One for each operand. */
  readonly strides: readonly number[];
  /** The first two strides, by name. */
  readonly source: number;
  readonly target: number;
  readonly lookup: Lookup | undefined;
}

export function axisOf(count: number, strides: readonly number[], lookup?: Lookup): Axis {
  return { count, strides, source: strides[SOURCE], target: strides[TARGET], lookup };
}

/** For two operands. */
export function axis(count: number, source: number, target: number, lookup?: Lookup): Axis {
  return axisOf(count, [source, target], lookup);
}

export function isListed(along: Axis, operand: number): boolean {
  return along.lookup?.operand === operand;
}

export function hasLookup(axes: readonly Axis[]): boolean {
  return axes.some((each) => each.lookup);
}

/** Indices [first, first + count) of an axis. They start at `offsetsAt(along, first)`. */
export function subAxis(along: Axis, first: number, count: number): Axis {
  const { strides, lookup } = along;
  return axisOf(count, strides, lookup && first ? { ...lookup, first: lookup.first + first } : lookup);
}

/**
 * How many bytes each operand moves in `index` steps. It is 0 for an operand with a lookup, whose entries always count
 * from the start of the whole axis.
 */
export function offsetsAt(along: Axis, index: number): number[] {
  return along.strides.map((stride, operand) => (isListed(along, operand) ? 0 : index * stride || 0));
}

/** The least and the greatest offset of an axis in one operand. */
export function reachOf(along: Axis, operand: number): [least: number, most: number] {
  const lookup = isListed(along, operand) ? along.lookup : undefined;
  const stride = along.strides[operand];
  const a = (lookup?.least ?? 0) * stride;
  const b = (lookup?.most ?? along.count - 1) * stride;
  return a < b ? [a, b] : [b, a];
}

export function cellCount(axes: readonly Axis[]): number {
  let count = 1;
  for (const each of axes) count *= each.count;
  return count;
}

/**
 * The indices of the axes, sorted by their stride in one operand: the shortest first, and 0 last. An axis with a lookup
 * counts as the distance between its least and greatest entry.
 */
export function fastestFirst(axes: readonly Axis[], operand: number): number[] {
  const paces = axes.map(({ strides, lookup }) => {
    const steps = lookup?.operand === operand ? lookup.most - lookup.least : 1;
    return Math.abs(steps * strides[operand]) || Number.MAX_VALUE;
  });
  return axes.map((_, i) => axes.length - 1 - i).sort((a, b) => paces[a] - paces[b]);
}

/**
 * A loop with fewer indices than this is not made a kernel's inner loop, if there is a longer one. Higher gives up
 * memory order more often; lower pays a loop's setup for few elements. Measure with `npm run bench:sweep`.
 */
export const SHORT_LOOP = 8;

/** Takes out the axis for a kernel's next loop: the innermost, or the longest if that one is short. */
export function takeLoop(axes: Axis[], short = SHORT_LOOP): Axis {
  let best = axes.length - 1;
  if (best < 0) return axis(1, 0, 0);
  if (axes[best].count < short) for (let i = best - 1; i >= 0; i--) if (axes[i].count > axes[best].count) best = i;
  return axes.splice(best, 1)[0];
}

/** Takes out the innermost axes, from index `start` on, that make one contiguous row in the source and the target. */
export function takeRow(axes: Axis[], sourceBytes: number, targetBytes: number, start = 0): Axis {
  let count = 1;
  while (axes.length > start) {
    const next = axes[axes.length - 1];
    if (next.source !== count * sourceBytes || next.target !== count * targetBytes || next.lookup) break;
    count *= next.count;
    axes.pop();
  }
  return axis(count, sourceBytes, targetBytes);
}
