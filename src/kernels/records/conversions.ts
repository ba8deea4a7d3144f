// Conversions of fields. Their kernels take dense rows, so fields are copied to those and back.
import { copyNest } from "../copy/family.js";
import { field } from "../copy/fields.js";
import { type Axis, SOURCE, TARGET, axis, axisOf, fastestFirst } from "../../nest/axis.js";
import type { RecordMember, RecordTile } from "./tile.js";

/**
 * In elements. A side with runs this long is converted where it lies. If this is higher, more sides take an extra copy
 * through scratch; if lower, the conversion works on short rows. `npm run bench:sweep -- --kind mosaics` measures it.
 */
const SHORTEST_DENSE_ROW = 64;

/**
 * Recasts a conversion as one between dense arrays. A source that is not dense gets a copy `before` it, into scratch,
 * and such a target a copy `after` it. A value that all inputs broadcast is converted once, and repeated by that last
 * copy.
 */
export function onDenseArrays(
  member: RecordMember,
  tile: RecordTile,
): { before?: RecordMember; conversion: RecordMember; after?: RecordMember } {
  const { nest, offsets, operands } = member;
  const outer = tile.axes.map(({ count, strides }) =>
    axisOf(
      count,
      operands.map((operand) => strides[operand]),
    ),
  );
  const axes = [...outer, ...nest.axes];
  const varies = axes.map(({ strides }) => strides.some((stride, operand) => stride !== 0 && operand !== TARGET));
  const splits = !hasLongRuns(axes, SOURCE, nest.op.cells[SOURCE].bytes);
  const merges = !hasLongRuns(axes, TARGET, nest.op.cells[TARGET].bytes) || varies.includes(false);
  const leader = splits ? TARGET : SOURCE;
  let conversion = member;

  /**
   * Replaces one side of `conversion` by a dense block of scratch, whose axes are in the order of the side `leader`.
   * Returns the copy between that block and the side's own array.
   */
  function throughBlock(side: number): RecordMember {
    const { bytes } = nest.op.cells[side];
    const strides = axes.map(() => 0);
    let size = bytes;
    let at = 0;
    for (const index of fastestFirst(axes, leader).filter((each) => varies[each])) {
      const { count, strides: own } = axes[index];
      strides[index] = own[leader] < 0 ? -size : size;
      if (own[leader] < 0) at += (count - 1) * size;
      size *= count;
    }
    const block = tile.addBlock(strides, at, size);
    const inner = strides.slice(outer.length);
    conversion = {
      nest: {
        axes: conversion.nest.axes.map((each, i) => axisOf(each.count, each.strides.with(side, inner[i]))),
        op: nest.op,
      },
      offsets: conversion.offsets.with(side, 0),
      operands: conversion.operands.with(side, block),
    };
    const pair = (own: number, other: number): [number, number] => (side === SOURCE ? [own, other] : [other, own]);
    const copied = nest.axes.map((each, i) => axis(each.count, ...pair(each.strides[side], inner[i])));
    return {
      nest: copyNest(
        copied.filter((each) => each.target !== 0),
        [field(0, 0, bytes)],
      ),
      offsets: pair(offsets[side], 0),
      operands: pair(operands[side], block),
    };
  }
  const before = splits ? throughBlock(SOURCE) : undefined;
  const after = merges ? throughBlock(TARGET) : undefined;
  return { before, conversion, after };
}

/** Whether the elements of a side lie in long runs, or all in one. */
function hasLongRuns(axes: readonly Axis[], side: number, bytes: number): boolean {
  let run = 1;
  for (const index of fastestFirst(axes, side)) {
    const { count, strides } = axes[index];
    if (strides[side] === 0) break;
    if (Math.abs(strides[side]) !== run * bytes) return run >= SHORTEST_DENSE_ROW;
    run *= count;
  }
  return true;
}
