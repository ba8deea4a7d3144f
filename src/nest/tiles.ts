// Cuts a nest into tiles that suit a cache or scratch.
import { MOST_LISTED } from "../memory/workspace.js";
import { type Axis, axisOf, cellCount, fastestFirst, offsetsAt, subAxis } from "./axis.js";
import type { Cell } from "./nest.js";
import { type PlacedStep, type Step, placedAt, repeat, series } from "./steps.js";

export interface TileGoal {
  /** How long the tile's runs should be in each operand, in bytes. Operands past the list's end do not count. */
  readonly runs: readonly number[];
  /** A tile grows to `least` bytes even when its runs are long enough, and never past `most`. */
  readonly least: number;
  readonly most: number;
  /** The bytes that a tile takes up, where that is not those of its widest cells. */
  readonly footprint?: (tile: readonly Axis[]) => number;
  /** The most indices of an axis that a tile may take. */
  readonly longest?: (along: Axis) => number;
}

/**
 * A plan that runs the nest tile by tile. `planTile` is called once for each shape of tile, and for each range of a
 * lookup.
 */
export function tiled(
  axes: readonly Axis[],
  cells: readonly Cell[],
  goal: TileGoal,
  planTile: (tile: Axis[]) => Step,
): Step {
  const counts = chooseTile(axes, cells, goal);

  function within(index: number, tile: Axis[]): Step {
    if (index === axes.length) return planTile(tile);
    const along = axes[index];
    const count = counts[index];
    if (count === 1) return repeat(along, within(index + 1, tile));
    if (count === along.count) return within(index + 1, [...tile, along]);

    function tileAt(first: number): Step {
      const length = Math.min(count, along.count - first);
      return within(index + 1, length > 1 || along.lookup ? [...tile, subAxis(along, first, length)] : tile);
    }
    const steps: PlacedStep[] = [];
    const whole = along.lookup ? 0 : Math.floor(along.count / count);
    if (whole) steps.push(placedAt(repeat(axisOf(whole, offsetsAt(along, count)), tileAt(0)), offsetsAt(along, 0)));
    for (let first = whole * count; first < along.count; first += count)
      steps.push(placedAt(tileAt(first), offsetsAt(along, first)));
    return series(steps);
  }
  return within(0, []);
}

/**
 * How many indices of each axis a tile takes. Starting from one cell, it doubles the tile again and again, each time on
 * the axis that lengthens the runs which are furthest below their goal.
 */
function chooseTile(axes: readonly Axis[], cells: readonly Cell[], goal: TileGoal): number[] {
  const widest = cells.reduce((most, { bytes }) => Math.max(most, bytes), 0);
  const footprint = goal.footprint ?? ((tile: readonly Axis[]): number => widest * cellCount(tile));
  const limits = axes.map((each) =>
    Math.min(each.count, each.lookup ? MOST_LISTED : (goal.longest?.(each) ?? Infinity)),
  );
  if (footprint(axes.map((each, i) => subAxis(each, 0, limits[i]))) <= goal.least) return limits;

  const tile = axes.map((each) => subAxis(each, 0, 1));
  const orders = goal.runs.map((_, operand) => fastestFirst(axes, operand));
  for (let bytes = footprint(tile); ;) {
    // Find the operand whose runs have the smallest fraction of their wanted length, and the axis that lengthens them.
    let index = -1;
    let fraction = Infinity;
    for (let operand = 0; operand < orders.length; operand++) {
      let run = cells[operand].bytes;
      for (const each of orders[operand]) {
        run *= tile[each].count;
        if (tile[each].count === limits[each]) continue;
        if (run / goal.runs[operand] <= fraction) {
          index = each;
          fraction = run / goal.runs[operand];
        }
        break;
      }
    }
    if (index < 0 || (fraction >= 1 && 2 * bytes > goal.least)) break;
    const before = tile[index];
    // Take the whole axis if doubling would leave only a few indices, which would make a slow tile of their own.
    tile[index] = subAxis(before, 0, 2.25 * before.count >= limits[index] ? limits[index] : 2 * before.count);
    bytes = footprint(tile);
    if (bytes <= goal.most) continue;
    tile[index] = before;
    break;
  }
  return tile.map((each) => each.count);
}
