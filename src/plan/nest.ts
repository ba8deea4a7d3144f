// A nest is a move as loops that step through both sides at once, around a cell of a few fields. All numbers are bytes.
import type { Offsets } from "./form.js";

export type Side = "source" | "target";

/** On `side`, index i of the axis lies at `entries[i]` strides and not at i. The entries lie within [least, most]. */
export interface Lookup {
  readonly side: Side;
  readonly entries: Offsets;
  readonly least: number;
  readonly most: number;
  /** A power of two that divides every entry, where one is known. */
  readonly grain?: number;
}

export interface Axis {
  readonly count: number;
  /** The strides. */
  readonly source: number;
  readonly target: number;
  readonly lookup: Lookup | undefined;
}

/** One run, at these offsets in the cell. */
export interface Field {
  readonly source: number;
  readonly target: number;
  readonly bytes: number;
  /** Each word of this many bytes is reversed; 1 for none. */
  readonly swap: number;
}

/** Axes go from the outermost in. At most one has a lookup. */
export interface Nest {
  readonly axes: readonly Axis[];
  readonly fields: readonly Field[];
}

/** A cell has at most this many fields. */
export const MOST_FIELDS = 64;

export function axis(count: number, source: number, target: number, lookup?: Lookup): Axis {
  return { count, source, target, lookup };
}

export const ONCE = axis(1, 0, 0);

export function field(source: number, target: number, bytes: number, swap = 1): Field {
  return { source, target, bytes, swap };
}

export function opposite(side: Side): Side {
  return side === "source" ? "target" : "source";
}

/** Where index `index` of an axis lies on one side. */
export function offsetOf(along: Axis, side: Side, index: number): number {
  return (along.lookup?.side === side ? along.lookup.entries[index] : index) * along[side];
}

/** Indices [first, first + count) of an axis. Sides without a lookup must be moved on by `first` strides. */
export function partOf(along: Axis, first: number, count: number): Axis {
  const { lookup } = along;
  return axis(
    count,
    along.source,
    along.target,
    lookup && { ...lookup, entries: lookup.entries.subarray(first, first + count) },
  );
}

/** The least and the greatest offset of an axis on one side. */
export function reachOf(along: Axis, side: Side): [least: number, most: number] {
  const lookup = along.lookup?.side === side ? along.lookup : undefined;
  const [a, b] = [(lookup?.least ?? 0) * along[side], (lookup?.most ?? along.count - 1) * along[side]];
  return a < b ? [a, b] : [b, a];
}

export function cellBytes(fields: readonly Field[]): number {
  let bytes = 0;
  for (const each of fields) bytes += each.bytes;
  return bytes;
}

export function cellCount(axes: readonly Axis[]): number {
  let count = 1;
  for (const each of axes) count *= each.count;
  return count;
}

/** The cell lies within [low, high) on one side. */
export function cellBounds(fields: readonly Field[], side: Side): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const each of fields) {
    low = Math.min(low, each[side]);
    high = Math.max(high, each[side] + each.bytes);
  }
  return [low, high];
}

/** Whether it is one run for each entry of a lookup, with nothing to rearrange. */
export function isPlainList({ axes, fields }: Nest): boolean {
  return axes.length === 1 && axes[0].lookup !== undefined && fields.length === 1 && fields[0].swap === 1;
}

/** Whether the fields cover one run of the target, each byte once. */
export function fillsTarget(fields: readonly Field[]): boolean {
  if (fields.length === 1) return true;
  const sorted = fields.toSorted((a, b) => a.target - b.target);
  return sorted.every((each, i) => i === 0 || each.target === sorted[i - 1].target + sorted[i - 1].bytes);
}

/** The fields of `along.count` cells, as one cell. */
export function unrolled(along: Axis, fields: readonly Field[]): Field[] {
  const all: Field[] = [];
  for (let i = 0; i < along.count; i++)
    for (const { source, target, bytes, swap } of fields)
      all.push(field(source + offsetOf(along, "source", i), target + offsetOf(along, "target", i), bytes, swap));
  return all;
}

/** A nest that starts at these offsets. */
export interface ShiftedNest extends Nest {
  readonly source: number;
  readonly target: number;
}

/**
 * The same move with the fewest axes, in the order of the target's addresses, and the first field at offset 0.
 * Where a lookup scatters, the source's order stands in for the target's.
 */
export function simplified(nest: Nest): ShiftedNest {
  let { source, target } = nest.fields[0];
  const fields = nest.fields.map((each) => field(each.source - source, each.target - target, each.bytes, each.swap));
  const leading = nest.axes.some((each) => each.lookup?.side === "target") ? "source" : "target";

  const sorted: Axis[] = [];
  for (let each of nest.axes) {
    const last = each.count - 1;
    // Of writes to one place only the last counts.
    const single = last === 0 || each.target === 0;
    if (single || (each.target < 0 && !each.lookup)) {
      source += offsetOf(each, "source", last);
      target += offsetOf(each, "target", last);
      if (single) continue;
      each = axis(each.count, 0 - each.source, -each.target);
    }
    let place = sorted.length;
    for (; place > 0 && Math.abs(sorted[place - 1][leading]) < Math.abs(each[leading]); place--)
      sorted[place] = sorted[place - 1];
    sorted[place] = each;
  }

  const axes: Axis[] = [];
  for (const each of sorted) {
    const outer = axes.at(-1);
    if (
      outer &&
      !outer.lookup &&
      !each.lookup &&
      outer.source === each.count * each.source &&
      outer.target === each.count * each.target
    )
      axes[axes.length - 1] = axis(outer.count * each.count, each.source, each.target);
    else axes.push(each);
  }
  for (let i = axes.length - 1; i >= 0 && fields.length === 1; i--) {
    const [each, { bytes, swap }] = [axes[i], fields[0]];
    if (each.lookup || each.source !== bytes || each.target !== bytes) continue;
    fields[0] = field(0, 0, each.count * bytes, swap);
    axes.splice(i, 1);
  }
  return { axes, fields, source, target };
}
