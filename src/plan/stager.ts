// Brings operands within the kernels' reach: tile by tile, through scratch. Measure the thresholds with `npm run
// bench:sweep`.
import { CACHE_LINE } from "../core/sizes.js";
import { type EngineChoice, engineFor, itemCost, longestBridgedGap } from "../kernels/copy/costs.js";
import { planCopy } from "../kernels/copy/family.js";
import { field } from "../kernels/copy/fields.js";
import { stackBytes } from "../memory/scratch.js";
import {
  type Axis,
  SOURCE,
  TARGET,
  axis,
  axisOf,
  cellCount,
  fastestFirst,
  hasLookup,
  isListed,
  reachOf,
} from "../nest/axis.js";
import { type Cell, type Nest, type Op, type Placement, isWritten } from "../nest/nest.js";
import { SCRATCH, type PlacedStep, type Step, placedAt, series } from "../nest/steps.js";
import { tiled } from "../nest/tiles.js";

/** The usual size of a tile. Higher pushes its two sides out of the second-level cache; lower takes more calls. */
const TILE_BYTES = 128 * 1024;
/**
 * A transpose's tile may grow to these sizes to get long runs: the first if it is read, the second if it is written.
 * Higher takes more scratch and cache; lower leaves short runs, which copy slowly.
 */
const MOST_READ_BYTES = 1152 * 1024;
const MOST_WRITTEN_BYTES = 4608 * 1024;
/**
 * An operand of up to this size that the loops come back to is staged once, whole. Higher crowds the cache; lower
 * stages it again for each tile.
 */
const LONGEST_WHOLE = 256 * 1024;
/**
 * The nanoseconds of the steps around even the smallest tile. Higher keeps small moves in JavaScript that staging would
 * win; lower plans staging in vain.
 */
const STAGING_COST = 150;
/**
 * Bytes by which a written tile is shifted in scratch. Large arrays start 0 or 16 bytes into a cache line. Without the
 * shift their rows could lie 16 bytes past the tile's, modulo a page, and AMD processors copy such runs ten times
 * slower.
 */
const WRITTEN_SKEW = 32;

/** Rows this far apart share a few cache sets, and evict each other when read across. */
export function isCriticalPitch(pitch: number): boolean {
  return pitch % 1024 === 0 && pitch !== 0;
}

/**
 * Whether an operand can pass through scratch. One that is written goes back in whole runs, so its cell must have no
 * gap.
 */
export function canStage({ axes, op }: Nest, operand: number): boolean {
  const { access, low, high, hasGaps } = op.cells[operand];
  const canFollow = op.family.stageListed !== undefined || !axes.some((each) => isListed(each, operand));
  return high - low <= TILE_BYTES && (access === "read" || !hasGaps) && canFollow;
}

/**
 * Which operands to stage next, of those outside the kernels' memory. The order, from the outermost loop in, is: small
 * operands that the loops come back to, then written ones, then the rest. Undefined if any cannot be staged.
 */
export function nextToStage(nest: Nest, { reach }: Placement): number[] | undefined {
  const outside = [...reach.keys()].filter((operand) => reach[operand] === "outside");
  if (!outside.every((operand) => canStage(nest, operand))) return undefined;
  const whole = outside.filter((operand) => staysWhole(nest, operand));
  const written = outside.filter((operand) => isWritten(nest.op.cells[operand]));
  return whole.length ? whole : written.length ? written : outside;
}

function staysWhole({ axes, op }: Nest, operand: number): boolean {
  const isRevisited = axes.some((each) => each.strides[operand] === 0 || isListed(each, operand));
  return isRevisited && layOut(axes, op.cells[operand], operand, false).bytes <= LONGEST_WHOLE;
}

/** What it costs to copy the operands that lie outside, in their longest runs. No staged plan is cheaper. */
export function leastStagedCost({ axes, op }: Nest, { reach }: Placement): number {
  let cost = STAGING_COST;
  for (let operand = 0; operand < reach.length; operand++) {
    if (reach[operand] !== "outside") continue;
    const { rows, runBytes } = layOut(axes, op.cells[operand], operand, false);
    cost += cellCount(rows) * itemCost(engineFor("host", runBytes, 1), runBytes, 1);
  }
  return cost;
}

/** `planRest` plans a tile whose `operands` are in scratch. */
export function planStaged(
  nest: Nest,
  operands: readonly number[],
  placement: Placement,
  planRest: (tile: Nest, placement: Placement) => Step,
): Step {
  const { axes, op } = nest;
  const { cells } = op;
  const transposes = fastestFirst(axes, SOURCE)[0] !== fastestFirst(axes, TARGET)[0];
  const reach = placement.reach.map((each, operand) => (operands.includes(operand) ? "staged" : each));

  function planTile(tile: readonly Axis[]): Step {
    const before: PlacedStep[] = [];
    const after: PlacedStep[] = [];
    const sources = [...cells.keys()];
    const offsets = cells.map(() => 0);
    let held = 0;
    for (const operand of operands) {
      const { access } = cells[operand];
      const staged = layOut(tile, cells[operand], operand, transposes);
      const at = access === "read" ? held : held + WRITTEN_SKEW;
      const engine = placement.reach[operand] === "outside" ? "host" : "simd";
      if (access !== "write")
        before.push(placedAt(planRuns(staged, SOURCE, engine, op), [staged.low, at], [operand, SCRATCH]));
      if (access !== "read")
        after.push(placedAt(planRuns(staged, TARGET, engine, op), [at, staged.low], [SCRATCH, operand]));
      tile = staged.axes;
      sources[operand] = SCRATCH;
      offsets[operand] = at - staged.low;
      held += stackBytes(staged.bytes);
    }
    const rest = planRest({ axes: tile, op }, { ...placement, reach });
    return series([...before, placedAt(rest, offsets, sources), ...after], held);
  }

  if (operands.every((operand) => staysWhole(nest, operand))) return planTile(axes);
  const writes = isWritten(cells[operands[0]]);
  const goal = {
    runs: cells.map((_, operand) => (writes ? 4096 : runForReading(nest, operands, operand, placement))),
    least: TILE_BYTES,
    most: writes ? MOST_WRITTEN_BYTES : MOST_READ_BYTES,
    footprint: (tile: readonly Axis[]): number =>
      operands.reduce((sum, operand) => sum + layOut(tile, cells[operand], operand, transposes).bytes, 0),
  };
  // An operand that the loops come back to stays in the cache, and has no say in the tile's shape.
  for (const [operand, { access }] of cells.entries())
    if (access === "fetch" || (operand > TARGET && staysWhole(nest, operand))) goal.runs[operand] = 0;
  return tiled(axes, cells, goal, planTile);
}

/**
 * The run length in bytes to aim for in `operand`, for a tile that stages only reads. If `set` copies the tile in, the
 * other operands' runs are kept short; if the kernels do, longer runs pay on both sides.
 */
function runForReading({ op }: Nest, staged: readonly number[], operand: number, { reach }: Placement): number {
  if (reach[staged[0]] === "outside") return staged.includes(operand) ? 4096 : 256;
  return staged.includes(operand) ? 8192 : Math.max(128 * op.cells[operand].bytes, 256);
}

/** How one operand of a tile lies in scratch: as runs that keep their inner strides, one for each index of `rows`. */
interface Staged {
  /** The tile's axes as the kernel sees them. */
  readonly axes: Axis[];
  /** The axes from run to run, with the operand itself as the source and scratch as the target. */
  readonly rows: Axis[];
  /** The first run, relative to the tile. */
  readonly low: number;
  readonly runBytes: number;
  readonly bytes: number;
}

function layOut(tile: readonly Axis[], cell: Cell, operand: number, transposes: boolean): Staged {
  const axes = [...tile];
  const rows: Axis[] = [];
  let { low, high } = cell;
  let bytes = high - low;

  function extendsRun(along: Axis, least: number, most: number): boolean {
    const stride = Math.abs(along.strides[operand]);
    if (isListed(along, operand)) return cell.access === "read" && bytes + most - least <= LONGEST_WHOLE;
    if (transposes && isCriticalPitch(stride)) return false;
    return cell.access === "read" ? stride <= bytes + longestBridgedGap(bytes) : stride === bytes;
  }

  for (const index of fastestFirst(axes, operand)) {
    const along = axes[index];
    const { count, strides, lookup } = along;
    if (strides[operand] === 0 || (count === 1 && !lookup)) continue;
    const reach = reachOf(along, operand);
    if (rows.length === 0 && extendsRun(along, reach[0], reach[1])) {
      low += reach[0];
      high += reach[1];
      bytes = high - low;
      continue;
    }
    // An odd number of cache lines from row to row spreads the rows over all sets.
    const pitch = bytes < 4 * CACHE_LINE ? bytes : (Math.ceil(bytes / CACHE_LINE) | 1) * CACHE_LINE;
    const isOwn = isListed(along, operand);
    rows.unshift(axis(count, strides[operand], pitch, isOwn ? lookup : undefined));
    axes[index] = axisOf(count, strides.with(operand, pitch), isOwn ? undefined : lookup);
    bytes = pitch * count;
  }
  return { axes, rows, low, runBytes: high - low, bytes };
}

/** Plans the copy between an operand and scratch: into scratch if `side` is SOURCE, and out of it if TARGET. */
function planRuns({ rows, runBytes }: Staged, side: number, engine: EngineChoice, { family }: Op): Step {
  const axes = rows.map(({ count, strides, lookup }) =>
    axisOf(count, side === SOURCE ? strides : strides.toReversed(), lookup && { ...lookup, operand: side }),
  );
  return family.stageListed && hasLookup(axes)
    ? family.stageListed(axes, runBytes)
    : planCopy(axes, [field(0, 0, runBytes)], engine);
}
