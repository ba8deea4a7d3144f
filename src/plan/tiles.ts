// Cuts a nest into tiles that suit a cache or a scratch slot.
import { type Axis, type Nest, type Side, axis, cellBytes, cellCount, field, partOf } from "./nest.js";
import { LIST_SLOT } from "./scratch.js";
import { type Part, type Step, part, repeat, series } from "./steps.js";

export interface TileGoal {
  /** How long the tile's runs should be on each side, in bytes. */
  readonly sourceRun: number;
  readonly targetRun: number;
  /** A tile grows to `least` bytes even when its runs are long enough, and never past `most`. */
  readonly least: number;
  readonly most: number;
  /** The bytes that a tile takes up, where that is not just those it moves. */
  readonly footprint?: (tile: Nest) => number;
}

export const MOST_LOOKUPS = LIST_SLOT.bytes / 4;

/** The indices of the axes by their strides on one side, the shortest first and 0 last. A lookup goes by its reach. */
export function fastestFirst(axes: readonly Axis[], side: Side): number[] {
  const steps = ({ lookup }: Axis): number => (lookup?.side === side ? lookup.most - lookup.least : 1);
  const pace = (each: Axis): number => Math.abs(steps(each) * each[side]) || Number.MAX_VALUE;
  return axes.map((_, i) => axes.length - 1 - i).sort((a, b) => pace(axes[a]) - pace(axes[b]));
}

/** How many indices of each axis a tile takes. It doubles along whichever side's runs fall furthest short. */
export function chooseTile({ axes, fields }: Nest, goal: TileGoal): number[] {
  const cell = cellBytes(fields);
  const footprint = (tile: Axis[]): number => goal.footprint?.({ axes: tile, fields }) ?? cell * cellCount(tile);
  const resized = (each: Axis, count: number): Axis => axis(count, each.source, each.target, each.lookup);
  const limits = axes.map((each) => (each.lookup ? Math.min(each.count, MOST_LOOKUPS) : each.count));
  if (footprint(axes.map((each, i) => resized(each, limits[i]))) <= goal.least) return limits;

  const tile = axes.map((each) => resized(each, 1));
  /** The axis that would lengthen a side's runs, and how much of the wanted length they have. */
  function progress(order: number[], wanted: number): [index: number, share: number] {
    let bytes = cell;
    for (const index of order) {
      bytes *= tile[index].count;
      if (tile[index].count < limits[index]) return [index, bytes / wanted];
    }
    return [-1, Infinity];
  }
  const [sourceOrder, targetOrder] = [fastestFirst(axes, "source"), fastestFirst(axes, "target")];
  for (let bytes = footprint(tile); ;) {
    const [source, target] = [progress(sourceOrder, goal.sourceRun), progress(targetOrder, goal.targetRun)];
    const [index, share] = source[1] < target[1] ? source : target;
    if (index < 0 || (share >= 1 && 2 * bytes > goal.least)) break;
    const before = tile[index];
    // A remainder of a few indices would be a slow tile of its own.
    tile[index] = resized(before, 2.25 * before.count >= limits[index] ? limits[index] : 2 * before.count);
    bytes = footprint(tile);
    if (bytes <= goal.most) continue;
    tile[index] = before;
    break;
  }
  return tile.map((each) => each.count);
}

/** Runs the nest tile by tile. `planTile` is called once for each shape of tile, and for each part of a lookup. */
export function tiled({ axes, fields }: Nest, counts: readonly number[], planTile: (tile: Nest) => Step): Step {
  function within(outer: readonly Axis[]): Step {
    if (outer.length === axes.length)
      return planTile({ axes: outer.filter((each) => each.count > 1 || each.lookup), fields });
    const [along, count] = [axes[outer.length], counts[outer.length]];
    if (count === along.count) return within([...outer, along]);

    const from = (first: number, step: Step): Part => {
      const shift = (side: Side): number => (along.lookup?.side === side ? 0 : first * along[side]);
      return part(step, shift("source"), shift("target"));
    };
    const tileAt = (first: number): Step =>
      within([...outer, partOf(along, first, Math.min(count, along.count - first))]);
    if (along.lookup && count === 1) return repeat(along, within([...outer, axis(1, 0, 0)]));
    if (along.lookup)
      return series(
        Array.from({ length: Math.ceil(along.count / count) }, (_, i) => from(i * count, tileAt(i * count))),
      );

    const whole = Math.floor(along.count / count);
    const parts = [from(0, repeat(axis(whole, count * along.source, count * along.target), tileAt(0)))];
    if (whole * count < along.count) parts.push(from(whole * count, tileAt(whole * count)));
    return series(parts);
  }
  return within([]);
}

/** Cuts fields longer than `most` bytes, a multiple of 16, into an axis of such pieces and a rest. */
export function inShortFields(nest: Nest, most: number, planNest: (short: Nest) => Step): Step {
  if (nest.fields.every((each) => each.bytes <= most) && cellBytes(nest.fields) <= 2 * most) return planNest(nest);
  const parts = nest.fields.flatMap(({ source, target, bytes, swap }) => {
    const rest = bytes % most;
    const pieces = { axes: [...nest.axes, axis((bytes - rest) / most, most, most)], fields: [field(0, 0, most, swap)] };
    return [
      ...(bytes > rest ? [part(planNest(pieces), source, target)] : []),
      ...(rest
        ? [
            part(
              planNest({ axes: nest.axes, fields: [field(0, 0, rest, swap)] }),
              source + bytes - rest,
              target + bytes - rest,
            ),
          ]
        : []),
    ];
  });
  return series(parts);
}
