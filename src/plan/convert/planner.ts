// Cuts a conversion into tiles, and plans each. A plan is made without scale and bias, which are filled in afterwards,
// so that it serves again when only they change.
import { type Axis, axis, cellCount, field, simplified } from "../nest.js";
import type { Placement } from "../placement.js";
import { type Convert, type Part, type Step, part, series, shifted } from "../steps.js";
import { type TileGoal, chooseTile, tiled } from "../tiles.js";
import { type Conversion, type Factor, type Factors, GROUP, bytesOf, workingType } from "./conversion.js";
import { HALF_BYTES, type Tile, planBySet, planInJavaScript, planInSimd } from "./passes.js";

/** A tile of this many bytes in its widest type stays in the second-level cache, with its copies in scratch. */
const TILE_BYTES = 128 * 1024;
/** Runs should be this long where the kernels reach them, and where each costs a call of `set`. */
const RUN_BYTES = { near: 256, far: 2048 };
/** So many scales and biases fit in the list slot. */
const MOST_LISTED = 2048;

/** With cells of one byte, the tiler counts elements. */
const ELEMENT = [field(0, 0, 1)];

export type Template = (factors: Factors) => Step;

/** The conversion is not empty, and its sides are apart unless it is `inPlace`. */
export function planConversion(conversion: Conversion, placement: Placement): Template {
  const { listed } = conversion;
  // Two fields keep `simplified` from taking a contiguous axis into the cell.
  const { axes, source, target } = simplified({ axes: conversion.axes, fields: [...ELEMENT, ...ELEMENT] });
  const counts = chooseTile(
    { axes: listed ? [...axes, listed] : axes, fields: ELEMENT },
    tileGoal(conversion, placement),
  );
  const planSlab = (along?: Axis): Step =>
    shifted(
      tiled({ axes, fields: ELEMENT }, counts, (tile) =>
        planTile(conversion, { axes: along ? [...tile.axes, along] : tile.axes, listed: along }, placement),
      ),
      source,
      target,
    );
  if (!listed) {
    const plan = planSlab();
    return (factors) => filled(plan, factors, 0, 1);
  }

  // Loops cannot step through a list, so each slab of the listed axis gets its own steps.
  const count = Math.min(counts[axes.length], MOST_LISTED);
  const [whole, last] = [count, listed.count % count].map((length) =>
    length ? planSlab(length > 1 ? axis(length, listed.source, listed.target) : undefined) : undefined,
  );
  return (factors) => {
    const parts: Part[] = [];
    for (let first = 0; first < listed.count; first += count) {
      const length = Math.min(count, listed.count - first);
      const slab = filled((length < count ? last : whole) as Step, factors, first, length);
      parts.push(part(slab, first * listed.source, first * listed.target));
    }
    return series(parts);
  };
}

function tileGoal({ from, to }: Conversion, placement: Placement): TileGoal {
  const widest = bytesOf(workingType(from, to));
  const run = (reached: boolean): number => (reached || !placement.simd ? RUN_BYTES.near : RUN_BYTES.far);
  return {
    sourceRun: run(placement.source) / bytesOf(from),
    targetRun: run(placement.target) / bytesOf(to),
    least: TILE_BYTES / widest,
    most: HALF_BYTES / widest,
  };
}

function planTile(conversion: Conversion, tile: Tile, placement: Placement): Step {
  const { forced } = placement;
  const loops = planInJavaScript(conversion, tile);
  const bySet = forced === "js" ? undefined : planBySet(conversion, tile);
  if (bySet && forced === "runs") return bySet;
  const plain = bySet && bySet.cost < loops.cost ? bySet : loops;
  if (!placement.simd || forced === "js" || cellCount(tile.axes) < GROUP) return plain;
  const simd = planInSimd(conversion, tile, placement);
  return forced || simd.cost < plain.cost ? simd : plain;
}

/** A copy of a plan, with the `length` factors from index `first` on. */
function filled(step: Step, factors: Factors, first: number, length: number): Step {
  const fill = (inner: Step): Step => filled(inner, factors, first, length);
  switch (step.kind) {
    case "repeat":
      return { ...step, body: fill(step.body) };
    case "series":
      return { ...step, parts: step.parts.map((each) => part(fill(each.step), each.source, each.target)) };
    case "via":
      return { ...step, first: fill(step.first), second: fill(step.second) };
    case "convert":
      if (step.scaling === "none") return step;
      if (step.scaling === "all")
        return { ...step, scale: itemOf(factors.scales, first), bias: itemOf(factors.biases, first) };
      return { ...step, table: tableFor(step, factors, first, length) };
    default:
      return step;
  }
}

function tableFor(
  { period, single }: Convert,
  { scales, biases }: Factors,
  first: number,
  length: number,
): Convert["table"] {
  const entries = period + GROUP;
  const table = single ? new Float32Array(2 * entries) : new Float64Array(2 * entries);
  for (let i = 0, index = 0; i < entries; i++, index = index + 1 < length ? index + 1 : 0) {
    table[i] = itemOf(scales, first + index);
    table[entries + i] = itemOf(biases, first + index);
  }
  return table;
}

function itemOf(factor: Factor, index: number): number {
  return typeof factor === "number" ? factor : factor[index];
}
