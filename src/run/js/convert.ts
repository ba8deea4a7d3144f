// The twin of assembly/convert.ts. A row goes piece by piece: it is loaded as doubles, scaled, and stored.
import { type FactorList, GROUP, type RealDType } from "../../plan/convert/conversion.js";
import type { Convert } from "../../plan/steps.js";
import { LOADERS, STORERS, values } from "./numbers.js";

export function convertLoops(step: Convert, source: DataView, from: number, target: DataView, to: number): void {
  const { rows, outer } = step;
  const clamps = onlyClamps(step);
  for (let plane = 0; plane < outer.count; plane++, from += outer.source, to += outer.target)
    for (let row = 0; row < rows.count; row++)
      if (clamps) clampLongs(step, source, from + row * rows.source, target, to + row * rows.target);
      else convertRow(step, source, from + row * rows.source, target, to + row * rows.target, row);
}

/** Between int64 and uint64 with nothing to compute, float64 would lose bits, so the words are clamped as they are. */
function onlyClamps({ from, to, scaling }: Convert): boolean {
  return scaling === "none" && (from === "int64" ? to === "uint64" : from === "uint64" && to === "int64");
}

function convertRow(step: Convert, source: DataView, from: number, target: DataView, to: number, row: number): void {
  const { inner, scaling, single, table } = step;
  const [load, store] = [LOADERS[step.from as RealDType], STORERS[step.to as RealDType]];
  const toBias = step.period + GROUP;
  for (let first = 0; first < inner.count; first += values.length) {
    const count = Math.min(values.length, inner.count - first);
    load(source, from + first * inner.source, inner.source, count, !step.bigSource);
    if (scaling === "all") scaleAll(count, single, step.scale, step.bias);
    else if (table && scaling === "rows") scaleAll(count, single, table[row], table[toBias + row]);
    else if (table) scaleEach(count, single, table, first, toBias);
    store(target, to + first * inner.target, inner.target, count, !step.bigTarget);
  }
}

/** A double holds the product or the sum of two float32 values closely enough to round it as float32 would. */
function scaleAll(count: number, single: boolean, scale: number, bias: number): void {
  if (single) for (let i = 0; i < count; i++) values[i] = Math.fround(Math.fround(values[i] * scale) + bias);
  else for (let i = 0; i < count; i++) values[i] = values[i] * scale + bias;
}

function scaleEach(count: number, single: boolean, table: FactorList, first: number, toBias: number): void {
  if (single)
    for (let i = 0; i < count; i++)
      values[i] = Math.fround(Math.fround(values[i] * table[first + i]) + table[toBias + first + i]);
  else for (let i = 0; i < count; i++) values[i] = values[i] * table[first + i] + table[toBias + first + i];
}

/** Between int64 and uint64: a word with its top bit set becomes the target's limit. */
function clampLongs(step: Convert, source: DataView, from: number, target: DataView, to: number): void {
  const { inner, bigSource, bigTarget } = step;
  const [sourceHigh, targetHigh] = [bigSource ? 0 : 4, bigTarget ? 0 : 4];
  const limit = step.to === "int64" ? -1 : 0;
  for (let i = 0; i < inner.count; i++, from += inner.source, to += inner.target) {
    const high = source.getInt32(from + sourceHigh, !bigSource);
    const low = source.getInt32(from + 4 - sourceHigh, !bigSource);
    target.setInt32(to + targetHigh, high < 0 ? limit >>> 1 : high, !bigTarget);
    target.setInt32(to + 4 - targetHigh, high < 0 ? limit : low, !bigTarget);
  }
}
