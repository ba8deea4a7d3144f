// Brings one side of a nest within the kernels' reach: tile by tile, through a slot of the scratch block.
import type { EngineChoice } from "./costs.js";
import { planKernels } from "./kernels.js";
import { type Axis, type Nest, type Side, axis, cellBounds, field, fillsTarget, isPlainList, reachOf } from "./nest.js";
import type { Placement } from "./placement.js";
import { SOURCE_SLOT, TARGET_SLOT } from "./scratch.js";
import { type Step, shifted, via } from "./steps.js";
import { type TileGoal, chooseTile, fastestFirst, inShortFields, tiled } from "./tiles.js";

const KiB = 1024;
/** Both sides of a window stay in the second-level cache. Only transposes grow past it, to get long runs. */
const WINDOW_BYTES = 128 * KiB;
/** Reading through a gap of the source is cheaper than starting another run, up to here. */
const LONGEST_BRIDGED_GAP = 768;
const LONGEST_STAGED_LOOKUP = 256 * KiB;
const CACHE_LINE = 64;

/** How a tile lies in scratch: as runs that keep their inner strides, one for each index of the `rows` axes. */
interface Staged {
  /** The tile's axes as the kernel sees them. */
  readonly axes: Axis[];
  /** The axes of the copy between the side itself and scratch. */
  readonly rows: Axis[];
  /** The first run, relative to the tile. */
  readonly low: number;
  readonly runBytes: number;
  readonly bytes: number;
}

/** Rows this far apart share a few cache sets, and evict each other when read across. */
export function isCriticalPitch(pitch: number): boolean {
  return pitch % KiB === 0 && pitch !== 0;
}

/** Whether staging would only copy each listed run once more. A small source can be staged whole. */
export function stagesRunByRun(nest: Nest, { source, target }: Placement): boolean {
  if (!isPlainList(nest)) return false;
  const [least, most] = reachOf(nest.axes[0], "source");
  return nest.axes[0].lookup?.side === "target" ? !target : !source && most - least > LONGEST_STAGED_LOOKUP;
}

/** A target is written back in whole runs, so its cell must have no gap. */
export function canStage({ fields }: Nest, side: Side): boolean {
  if (fields.length === 1) return true;
  const [low, high] = cellBounds(fields, side);
  return high - low <= WINDOW_BYTES && (side === "source" || fillsTarget(fields));
}

/** `copier` moves the runs between `side` and scratch; `planRest` plans a tile whose `side` is in scratch. */
export function planStaged(nest: Nest, side: Side, copier: EngineChoice, planRest: (tile: Nest) => Step): Step {
  const slot = side === "source" ? SOURCE_SLOT : TARGET_SLOT;
  const transposes = fastestFirst(nest.axes, "source")[0] !== fastestFirst(nest.axes, "target")[0];
  const stage = (tile: Nest): Staged => staged(tile, side, transposes);
  const goal = {
    ...runsFor(nest, side, copier),
    least: WINDOW_BYTES,
    most: slot.bytes,
    footprint: (tile: Nest) => stage(tile).bytes,
  };

  function planTile(tile: Nest): Step {
    const { axes, rows, low, runBytes } = stage(tile);
    const copy = planKernels({ axes: rows, fields: [field(0, 0, runBytes)] }, copier);
    const rest = planRest({ axes, fields: tile.fields });
    return side === "source"
      ? via(shifted(copy, low, 0), slot.at, shifted(rest, -low, 0))
      : via(shifted(rest, 0, -low), slot.at, shifted(copy, 0, low));
  }
  return inShortFields(nest, WINDOW_BYTES, (short) => tiled(short, chooseTile(short, goal), planTile));
}

/** A band that `set` brings in is kept flat. One that the kernels bring in gains more from longer runs. */
function runsFor({ fields }: Nest, side: Side, copier: EngineChoice): Pick<TileGoal, "sourceRun" | "targetRun"> {
  if (side === "target") return { sourceRun: 4 * KiB, targetRun: 4 * KiB };
  if (copier !== "simd") return { sourceRun: 4 * KiB, targetRun: 256 };
  return { sourceRun: 8 * KiB, targetRun: Math.max(128 * fields[0].bytes, 256) };
}

function staged(tile: Nest, side: Side, transposes: boolean): Staged {
  const axes = [...tile.axes];
  const rows: Axis[] = [];
  let [low, high] = cellBounds(tile.fields, side);
  let bytes = high - low;

  function extendsRun(along: Axis): boolean {
    const stride = Math.abs(along[side]);
    if (along.lookup?.side === side) {
      const [least, most] = reachOf(along, side);
      return side === "source" && bytes + most - least <= LONGEST_STAGED_LOOKUP;
    }
    if (transposes && isCriticalPitch(stride)) return false;
    return side === "source" ? stride <= bytes + LONGEST_BRIDGED_GAP : stride === bytes;
  }

  for (const index of fastestFirst(axes, side)) {
    const along = axes[index];
    if (along[side] === 0 || (along.count === 1 && !along.lookup)) continue;
    if (rows.length === 0 && extendsRun(along)) {
      const [least, most] = reachOf(along, side);
      low += least;
      high += most;
      bytes = high - low;
      continue;
    }
    // An odd number of cache lines from row to row spreads the rows over all sets.
    const pitch = bytes < 4 * CACHE_LINE ? bytes : (Math.ceil(bytes / CACHE_LINE) | 1) * CACHE_LINE;
    const [own, other] = along.lookup?.side === side ? [along.lookup, undefined] : [undefined, along.lookup];
    rows.unshift(
      side === "source" ? axis(along.count, along.source, pitch, own) : axis(along.count, pitch, along.target, own),
    );
    axes[index] =
      side === "source" ? axis(along.count, pitch, along.target, other) : axis(along.count, along.source, pitch, other);
    bytes = pitch * along.count;
  }
  return { axes, rows, low, runBytes: high - low, bytes };
}
