// A group whose members take turns in the same records, as channels do in pixels. In a tile, the kernels split the
// sources into dense arrays, convert those, and merge the results into the targets, all a vector at a time.
import { COPY, type CopyOp, copyNest } from "../kernels/copy/family.js";
import { field, unrolled } from "../kernels/copy/fields.js";
import { type SourcedField, planMerge } from "../kernels/merge/merge.js";
import { stackBytes } from "../memory/scratch.js";
import { type Axis, SOURCE, TARGET, axis, axisOf, cellCount, fastestFirst } from "../nest/axis.js";
import { type Family, type Nest, type Placement, type Reach, nestBytes } from "../nest/nest.js";
import { type Part, SCRATCH, type Step, cheaper, part, series } from "../nest/steps.js";
import { tiled } from "../nest/tiles.js";
import { type GroupOp, type Member, groupNest, planGroup, planMember } from "./group.js";

/** A copy or a conversion, whose first two operands are its source and its target. */
export type RecordMember = Required<Member>;

export const RECORDS: Family<GroupOp> = { name: "records", simd: planRecords, js: planGroup };

export function recordsNest(axes: readonly Axis[], members: readonly RecordMember[]): Nest<GroupOp> {
  return { axes, op: { ...groupNest(axes, members).op, family: RECORDS } };
}

/** A merge passes over its tile several times, so all of that stays in the first-level cache. */
const TILE_BYTES = 24 * 1024;
/** Each member has calls in each tile, which cost as much as its work on some of these records. */
const FEWEST_COPIED = 128;
const FEWEST_CONVERTED = 1024;
const MOST_TILE_BYTES = 384 * 1024;
/** In longer records, the fields are long enough to be moved one by one. */
const LONGEST_MERGED_RECORD = 256;
/** So many narrow fields are merged in one pass. */
const BUNDLED_FIELDS = 4;
/** A conversion works on rows of so many elements where they lie. */
const SHORTEST_DENSE_ROW = 64;

function planRecords({ axes, op }: Nest<GroupOp>, placement: Placement): Step {
  const { cells } = op;
  const members = op.members as RecordMember[];
  const bytes = cells.reduce((sum, each) => sum + (each.access === "fetch" ? 0 : each.bytes), 0);
  const fewest = members.every(({ nest }) => nest.op.family === COPY) ? FEWEST_COPIED : FEWEST_CONVERTED;
  const least = Math.min(Math.max(TILE_BYTES, fewest * bytes), MOST_TILE_BYTES);
  const footprint = (tile: readonly Axis[]): number => bytes * cellCount(tile);
  const goal = { runs: cells.map(() => 1), least, most: 2 * least, footprint };
  return tiled(axes, cells, goal, (tile) => planTile(tile, members, placement));
}

function planTile(axes: readonly Axis[], members: readonly RecordMember[], placement: Placement): Step {
  const tile = new Tile(axes, placement.reach);
  const [splits, conversions, merges]: RecordMember[][] = [[], [], []];
  for (const member of members) {
    if (member.nest.op.family === COPY) merges.push(member);
    else {
      const { before, conversion, after } = onDenseArrays(member, tile);
      if (before) splits.push(before);
      conversions.push(conversion);
      if (after) merges.push(after);
    }
  }
  const where = { ...placement, reach: tile.reach };
  return tile.around([
    ...planCopies(splits, tile.axes, where),
    ...conversions.map((each) => planMember(each, tile.axes, where)),
    ...planCopies(merges, tile.axes, where),
  ]);
}

/** The axes of a tile and its operands, to which blocks of scratch are added. */
class Tile {
  axes: readonly Axis[];
  readonly reach: Reach[];
  readonly operands: number[];
  readonly offsets: number[];
  held = 0;

  constructor(axes: readonly Axis[], reach: readonly Reach[]) {
    this.axes = axes;
    this.reach = [...reach];
    this.operands = [...reach.keys()];
    this.offsets = reach.map(() => 0);
  }

  /** The new operand's number. It starts `at` bytes into its block, and `strides` begins with the tile's. */
  addBlock(strides: readonly number[], at: number, bytes: number): number {
    this.axes = this.axes.map((each, i) => axisOf(each.count, [...each.strides, strides[i]]));
    this.reach.push("staged");
    this.offsets.push(this.held + at);
    this.held += stackBytes(bytes);
    return this.operands.push(SCRATCH) - 1;
  }

  /** Parts that may use the blocks, as a step that has the first operands alone. */
  around(parts: readonly Part[]): Step {
    return this.held ? series([part(series(parts), this.offsets, this.operands)], this.held) : series(parts);
  }
}

/**
 * A conversion between dense arrays, with a copy `before` and `after` it for a side that is not one. What its inputs
 * repeat is converted once.
 */
function onDenseArrays(
  member: RecordMember,
  tile: Tile,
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
  const splits = !isDense(axes, SOURCE, nest.op.cells[SOURCE].bytes);
  const merges = !isDense(axes, TARGET, nest.op.cells[TARGET].bytes) || varies.includes(false);
  const leader = splits ? TARGET : SOURCE;
  let conversion = member;

  /** Puts a block, laid out like the leader, in the place of one side, and gives the copy between the two. */
  function throughBlock(side: number): RecordMember {
    const { bytes } = nest.op.cells[side];
    const strides = axes.map(() => 0);
    let [size, at] = [bytes, 0];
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
function isDense(axes: readonly Axis[], side: number, bytes: number): boolean {
  let run = 1;
  for (const index of fastestFirst(axes, side)) {
    const { count, strides } = axes[index];
    if (strides[side] === 0) break;
    if (Math.abs(strides[side]) !== run * bytes) return run >= SHORTEST_DENSE_ROW;
    run *= count;
  }
  return true;
}

/** A vector of many narrow fields has as many terms. Going through records of a few fields takes fewer in all. */
function planCopies(copies: readonly RecordMember[], axes: readonly Axis[], placement: Placement): Part[] {
  const direct = planMerges(copies, axes, placement);
  if (copies.filter(isNarrow).length <= BUNDLED_FIELDS + 1) return direct;
  const ways = [SOURCE, TARGET].map((side) => planBundled(copies, side, axes, placement));
  const best = ways.reduce<Step>((one, other) => cheaper(one, other), series(direct));
  return [
    part(
      best,
      placement.reach.map(() => 0),
    ),
  ];
}

/** One field of one or two bytes. */
function isNarrow({ nest }: RecordMember): boolean {
  return nest.axes.length === 0 && nestBytes(nest) <= 2;
}

/** Narrow fields that follow each other on one side go through blocks, a few in each. Undefined if there are none. */
function planBundled(
  copies: readonly RecordMember[],
  side: number,
  axes: readonly Axis[],
  placement: Placement,
): Step | undefined {
  const bundles: RecordMember[][] = [];
  const sorted = copies.toSorted((a, b) => a.operands[side] - b.operands[side] || a.offsets[side] - b.offsets[side]);
  sorted.forEach((copy, i) => {
    const before = sorted[i - 1] as RecordMember | undefined;
    const follows =
      before?.operands[side] === copy.operands[side] &&
      before.offsets[side] + nestBytes(before.nest) === copy.offsets[side];
    const last = bundles[bundles.length - 1];
    if (follows && isNarrow(before) && isNarrow(copy) && last.length < BUNDLED_FIELDS) last.push(copy);
    else bundles.push([copy]);
  });
  if (bundles.length === copies.length) return undefined;

  const tile = new Tile(axes, placement.reach);
  const [wholes, singles]: RecordMember[][] = [[], []];
  for (const bundle of bundles) {
    if (bundle.length === 1) {
      wholes.push(bundle[0]);
      continue;
    }
    const [{ offsets, operands }] = bundle;
    const bytes = bundle.reduce((sum, { nest }) => sum + nestBytes(nest), 0);
    const block = tile.addBlock(
      axes.map((_, i) => bytes * cellCount(axes.slice(i + 1))),
      0,
      bytes * cellCount(axes),
    );
    const other = side === SOURCE ? TARGET : SOURCE;
    wholes.push({
      nest: copyNest([], [field(0, 0, bytes)]),
      offsets: offsets.with(other, 0),
      operands: operands.with(other, block),
    });
    for (const copy of bundle)
      singles.push({
        nest: copy.nest,
        offsets: copy.offsets.with(side, copy.offsets[side] - offsets[side]),
        operands: copy.operands.with(side, block),
      });
  }
  const where = { ...placement, reach: tile.reach };
  const stages = side === SOURCE ? [wholes, singles] : [singles, wholes];
  return tile.around(stages.flatMap((stage) => planMerges(stage, tile.axes, where)));
}

/** The copies into each operand are merged, if that is cheaper than doing one after another. */
function planMerges(copies: readonly RecordMember[], tile: readonly Axis[], placement: Placement): Part[] {
  return [...new Set(copies.map(({ operands }) => operands[TARGET]))].flatMap((target) => {
    const own = copies.filter(({ operands }) => operands[TARGET] === target);
    const apart = own.map((each) => planMember(each, tile, placement));
    if (own.reduce((sum, { nest }) => sum + nestBytes(nest), 0) > LONGEST_MERGED_RECORD) return apart;
    const merged = planMerge(tile, own.flatMap(fieldsOf), target, placement.reach);
    return merged && cheaper(series(apart), merged.step) === merged.step ? [merged] : apart;
  });
}

function fieldsOf({ nest, offsets, operands }: RecordMember): SourcedField[] {
  return nest.axes
    .reduceRight((fields, along) => unrolled(along, fields), [...(nest.op as CopyOp).fields])
    .map(({ source, target, bytes, swap }) => ({
      ...field(offsets[SOURCE] + source, offsets[TARGET] + target, bytes, swap),
      operand: operands[SOURCE],
    }));
}
