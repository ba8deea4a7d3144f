// A group whose members take turns in the same records, as channels do in pixels. In a tile, the kernels split the
// sources into dense arrays, convert those, and merge the results into the targets, all a vector at a time.
import { COPY } from "../copy/family.js";
import { type Axis, cellCount } from "../../nest/axis.js";
import type { Family, Nest, Placement } from "../../nest/nest.js";
import type { Step } from "../../nest/steps.js";
import { tiled } from "../../nest/tiles.js";
import { type GroupOp, groupNest, planGroup, planMember } from "../group/family.js";
import { onDenseArrays } from "./conversions.js";
import { planCopies } from "./copies.js";
import { type RecordMember, RecordTile } from "./tile.js";

export const RECORDS: Family<GroupOp> = { name: "records", simd: planRecords, js: planGroup };

export function recordsNest(axes: readonly Axis[], members: readonly RecordMember[]): Nest<GroupOp> {
  return { axes, op: { ...groupNest(axes, members).op, family: RECORDS } };
}

// `npm run bench:sweep -- --kind mosaics` measures these sizes. If they are higher, tiles leave the cache between
// passes; if lower, more time goes on calls.

/**
 * A merge passes over its tile several times, so the tile, in all operands together, stays in the first-level cache.
 */
const TILE_BYTES = 24 * 1024;
/**
 * Each member makes calls in every tile. To repay those, a tile grows to at least this many records: the first number
 * if all members are copies, and else the second.
 */
const FEWEST_COPIED = 128;
const FEWEST_CONVERTED = 1024;
/** However long the records are, a tile is not grown past this, so that it stays in the second-level cache. */
const MOST_TILE_BYTES = 384 * 1024;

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
  const tile = new RecordTile(axes, placement.reach);
  const splits: RecordMember[] = [];
  const others: RecordMember[] = [];
  const merges: RecordMember[] = [];
  for (const member of members) {
    if (member.nest.op.family === COPY) merges.push(member);
    else if (member.nest.op.family === RECORDS) others.push(member);
    else {
      const { before, conversion, after } = onDenseArrays(member, tile);
      if (before) splits.push(before);
      others.push(conversion);
      if (after) merges.push(after);
    }
  }
  const where = { ...placement, reach: tile.reach };
  return tile.around([
    ...planCopies(splits, tile.axes, where),
    ...others.map((each) => planMember(each, tile.axes, where)),
    ...planCopies(merges, tile.axes, where),
  ]);
}
