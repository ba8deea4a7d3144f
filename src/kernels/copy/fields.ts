// The cell of a copy is a few fields. All numbers are bytes.
import { type Axis, axis } from "../../nest/axis.js";
import type { Cell } from "../../nest/nest.js";

/** One contiguous run of `bytes` bytes, at the offsets `source` and `target` in the two cells. */
export interface Field {
  readonly source: number;
  readonly target: number;
  readonly bytes: number;
  /** Each word of this many bytes is reversed; 1 for none. */
  readonly swap: number;
}

/** A nest of a copy, as its kernels see it. */
export interface Copy {
  readonly axes: readonly Axis[];
  readonly fields: readonly Field[];
}

type SideName = "source" | "target";

/**
 * A cell has at most this many fields. Each field is a kernel call in every tile, so more make plans longer; with
 * fewer, more layouts are split into several nests. `npm run bench -- layouts` measures it.
 */
export const MOST_FIELDS = 64;

export function field(source: number, target: number, bytes: number, swap = 1): Field {
  return { source, target, bytes, swap };
}

export function fieldBytes(fields: readonly Field[]): number {
  let bytes = 0;
  for (const each of fields) bytes += each.bytes;
  return bytes;
}

/** The fields lie within [low, high) on one side. */
export function fieldBounds(fields: readonly Field[], side: SideName): [low: number, high: number] {
  let low = Infinity;
  let high = -Infinity;
  for (const each of fields) {
    low = Math.min(low, each[side]);
    high = Math.max(high, each[side] + each.bytes);
  }
  return [low, high];
}

/** Whether the fields cover one run on a side, each byte once. */
export function isOneRun(fields: readonly Field[], side: SideName): boolean {
  if (fields.length === 1) return true;
  const sorted = fields.toSorted((a, b) => a[side] - b[side]);
  return sorted.every((each, i) => i === 0 || each[side] === sorted[i - 1][side] + sorted[i - 1].bytes);
}

export function cellsOf(fields: readonly Field[]): Cell[] {
  const bytes = fieldBytes(fields);
  return (["source", "target"] as const).map((side) => {
    const { 0: low, 1: high } = fieldBounds(fields, side);
    return { access: side === "source" ? "read" : "write", low, high, bytes, hasGaps: !isOneRun(fields, side) };
  });
}

/** The fields of `along.count` cells, as one cell. A lookup must be the source's, with entries of its own. */
export function unrolled({ count, source: stride, target: step, lookup }: Axis, fields: readonly Field[]): Field[] {
  const all: Field[] = [];
  for (let i = 0; i < count; i++) {
    const from = (lookup?.entries?.[lookup.first + i] ?? i) * stride;
    for (const { source, target, bytes, swap } of fields)
      all.push(field(from + source, i * step + target, bytes, swap));
  }
  return all;
}

/**
 * The same copy, in which a lone field has absorbed every axis that continues it on both sides. If it would then be
 * over `longest` bytes, the field is instead one swapped word, or one byte, and the run is an axis, which the tiler can
 * cut.
 */
export function withLongestField({ axes, fields }: Copy, longest: number): Copy {
  if (fields.length > 1) return { axes, fields };
  const rest = [...axes];
  const { swap } = fields[0];
  let { bytes } = fields[0];
  for (let i = rest.length - 1; i >= 0; i--) {
    const { count, source, target, lookup } = rest[i];
    if (lookup || source !== bytes || target !== bytes) continue;
    bytes *= count;
    rest.splice(i, 1);
  }
  if (bytes > longest) rest.push(axis(bytes / swap, swap, swap));
  return { axes: rest, fields: [field(0, 0, bytes > longest ? swap : bytes, swap)] };
}

/** The copy's one field, if its innermost axis writes that field end to end. */
export function packedField({ axes, fields }: Copy): Field | undefined {
  return fields.length === 1 && axes.at(-1)?.target === fields[0].bytes ? fields[0] : undefined;
}

/** For the label of a call. */
export function swapping(swap: number): string {
  return swap > 1 ? `, swapping words of ${swap}` : "";
}
