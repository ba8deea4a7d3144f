// A group is an op made of nests, as for the fields of a record. Its members are tiled and staged together.
import { type Axis, axisOf, cellCount, fastestFirst, hasLookup, isListed } from "../../nest/axis.js";
import { type Cell, type Family, type Nest, type Op, type Placement, operandBounds } from "../../nest/nest.js";
import { type PlacedStep, type Step, placedAt, repeatAll, series } from "../../nest/steps.js";
import { tiled } from "../../nest/tiles.js";

/** A nest whose operand i lies `offsets[i]` bytes into operand `operands[i]` of its group, or else into operand i. */
export interface Member {
  readonly nest: Nest;
  readonly offsets: readonly number[];
  readonly operands?: readonly number[];
}

export interface GroupOp extends Op {
  readonly members: readonly Member[];
}

// `npm run bench:sweep -- --kind mosaics` measures both thresholds.

/**
 * With more members than this, a group is not tiled: each member is planned once and repeated. If this is higher,
 * planning takes longer, since each member is planned for each shape of tile. If lower, more groups make a call for
 * every member at every index.
 */
export const MOST_TILED_MEMBERS = 64;
/**
 * The members come back to the same cache lines. A larger tile loses those in between, and a smaller one takes more
 * calls.
 */
const TILE_BYTES = 32 * 1024;

export const GROUPS: Family<GroupOp> = { name: "group", simd: planGroup, js: planGroup };

/** The members run in any order at each index of `axes`. Those that share an operand use it in the same way. */
export function groupNest(axes: readonly Axis[], members: readonly Member[]): Nest<GroupOp> {
  const touched: Cell[][] = [];
  for (const { nest, offsets, operands } of members)
    for (let i = 0; i < offsets.length; i++) (touched[operands?.[i] ?? i] ??= []).push(wholeCell(nest, i, offsets[i]));
  return { axes, op: { family: GROUPS, cells: touched.map(union), members } };
}

/** All that a nest touches of one operand, as a cell at `offset`. */
function wholeCell(nest: Nest, operand: number, offset: number): Cell {
  const { axes, op } = nest;
  const { access, bytes, hasGaps } = op.cells[operand];
  const [low, high] = operandBounds(nest, operand);
  let run = hasGaps ? NaN : bytes;
  for (const index of fastestFirst(axes, operand)) {
    const { count, strides } = axes[index];
    if (Math.abs(strides[operand]) === run && !isListed(axes[index], operand)) run *= count;
  }
  const touched = Math.min(bytes * cellCount(axes), high - low);
  return { access, low: offset + low, high: offset + high, bytes: touched, hasGaps: run !== high - low };
}

function union(cells: Cell[]): Cell {
  const { access, low } = cells.sort((a, b) => a.low - b.low)[0];
  let high = low;
  let bytes = 0;
  let hasGaps = false;
  for (const each of cells) {
    hasGaps ||= each.hasGaps || each.low > high;
    high = Math.max(high, each.high);
    bytes += each.bytes;
  }
  return { access, low, high, bytes: Math.min(bytes, high - low), hasGaps };
}

export function planGroup({ axes, op }: Nest<GroupOp>, placement: Placement): Step {
  const { members, cells } = op;
  const planTile = (tile: readonly Axis[]): Step => series(members.map((each) => planMember(each, tile, placement)));
  const takesAxes = ({ nest }: Member): boolean => nest.op.family !== GROUPS && !hasLookup(nest.axes);
  if (members.length > MOST_TILED_MEMBERS || !members.every(takesAxes) || hasLookup(axes))
    return repeatAll(axes, planTile([]));
  return tiled(axes, cells, { runs: cells.map(() => 256), least: TILE_BYTES, most: 2 * TILE_BYTES }, planTile);
}

/** One member at every index of a tile. */
export function planMember(
  { nest, offsets, operands }: Member,
  tile: readonly Axis[],
  placement: Placement,
): PlacedStep {
  const own = <T>(list: readonly T[]): readonly T[] => operands?.map((operand) => list[operand]) ?? list;
  const where = operands ? { ...placement, reach: own(placement.reach) } : placement;
  const axes = tile.map(({ count, strides }) => axisOf(count, own(strides)));
  const { planner } = placement;
  const step = tile.length
    ? planner.plan({ axes: [...axes, ...nest.axes], op: nest.op }, where)
    : planner.planOnce(nest, where);
  return placedAt(step, offsets, operands);
}
