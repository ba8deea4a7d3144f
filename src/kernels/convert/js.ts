// The twin of assembly/convert/convert.ts. A row goes piece by piece: it is loaded as doubles, scaled, and stored.
import type { Backing } from "../../memory/backing.js";
import type { Frame } from "../../nest/frame.js";
import { FACTORS, type Pass, type RealDType } from "./conversion.js";
import { LOADERS, STORERS, values } from "./numbers.js";

export function convertLoops(
  pass: Pass,
  { words: source }: Backing,
  from: number,
  { words: target }: Backing,
  to: number,
  frame: Frame,
): void {
  const { rows, outer, scaling, listed } = pass;
  const clamps = onlyClamps(pass);
  const factors = scaling === "none" ? values : frame.backings[FACTORS].float64;
  const step = listed && scaling === "rows" ? listed.strides[FACTORS] / 8 : 0;
  for (let plane = 0; plane < outer.count; plane++, from += outer.source, to += outer.target)
    for (let row = 0, at = frame.addresses[FACTORS] / 8; row < rows.count; row++, at += step)
      if (clamps) clampLongs(pass, source, from + row * rows.source, target, to + row * rows.target);
      else convertRow(pass, source, from + row * rows.source, target, to + row * rows.target, factors, at);
}

/** Between int64 and uint64 with nothing to compute, float64 would lose bits, so the words are clamped as they are. */
function onlyClamps({ from, to, scaling }: Pass): boolean {
  return scaling === "none" && (from === "int64" ? to === "uint64" : from === "uint64" && to === "int64");
}

/** The row's first scale is `factors[at]`. */
function convertRow(
  pass: Pass,
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  factors: Float64Array,
  at: number,
): void {
  const { inner, scaling, single } = pass;
  const [load, store] = [LOADERS[pass.from as RealDType], STORERS[pass.to as RealDType]];
  const step = inner.strides[FACTORS] / 8;
  for (let first = 0; first < inner.count; first += values.length) {
    const count = Math.min(values.length, inner.count - first);
    load(source, from + first * inner.source, inner.source, count, !pass.bigSource);
    if (scaling === "elements") scaleEach(count, single, factors, at + first * step, step);
    else if (scaling !== "none") scaleAll(count, single, factors[at], factors[at + 1]);
    store(target, to + first * inner.target, inner.target, count, !pass.bigTarget);
  }
}

/** A double holds the product or the sum of two float32 values closely enough to round it as float32 would. */
function scaleAll(count: number, single: boolean, scale: number, bias: number): void {
  if (single) for (let i = 0; i < count; i++) values[i] = Math.fround(Math.fround(values[i] * scale) + bias);
  else for (let i = 0; i < count; i++) values[i] = values[i] * scale + bias;
}

function scaleEach(count: number, single: boolean, factors: Float64Array, at: number, step: number): void {
  if (single)
    for (let i = 0; i < count; i++, at += step)
      values[i] = Math.fround(Math.fround(values[i] * factors[at]) + factors[at + 1]);
  else for (let i = 0; i < count; i++, at += step) values[i] = values[i] * factors[at] + factors[at + 1];
}

/** Between int64 and uint64: a word with its top bit set becomes the target's limit. */
function clampLongs(pass: Pass, source: DataView, from: number, target: DataView, to: number): void {
  const { inner, bigSource, bigTarget } = pass;
  const [sourceHigh, targetHigh] = [bigSource ? 0 : 4, bigTarget ? 0 : 4];
  const limit = pass.to === "int64" ? -1 : 0;
  for (let i = 0; i < inner.count; i++, from += inner.source, to += inner.target) {
    const high = source.getInt32(from + sourceHigh, !bigSource);
    const low = source.getInt32(from + 4 - sourceHigh, !bigSource);
    target.setInt32(to + targetHigh, high < 0 ? limit >>> 1 : high, !bigTarget);
    target.setInt32(to + 4 - targetHigh, high < 0 ? limit : low, !bigTarget);
  }
}
