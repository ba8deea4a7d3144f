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

/** Runs the nest tile by tile. `planTile` is called once for each shape of tile, and for each part of a lookup. */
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
    const parts: PlacedStep[] = [];
    const whole = along.lookup ? 0 : Math.floor(along.count / count);
    if (whole) parts.push(placedAt(repeat(axisOf(whole, offsetsAt(along, count)), tileAt(0)), offsetsAt(along, 0)));
    for (let first = whole * count; first < along.count; first += count)
      parts.push(placedAt(tileAt(first), offsetsAt(along, first)));
    return series(parts);
  }
  return within(0, []);
}

/** How many indices of each axis a tile takes. It doubles along the operand whose runs fall furthest short. */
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
    // The axis that would lengthen those runs, and how much of the wanted length they have.
    let index = -1;
    let share = Infinity;
    for (let operand = 0; operand < orders.length; operand++) {
      let run = cells[operand].bytes;
      for (const each of orders[operand]) {
        run *= tile[each].count;
        if (tile[each].count === limits[each]) continue;
        if (run / goal.runs[operand] <= share) {
          index = each;
          share = run / goal.runs[operand];
        }
        break;
      }
    }
    if (index < 0 || (share >= 1 && 2 * bytes > goal.least)) break;
    const before = tile[index];
    // A remainder of a few indices would be a slow tile of its own.
    tile[index] = subAxis(before, 0, 2.25 * before.count >= limits[index] ? limits[index] : 2 * before.count);
    bytes = footprint(tile);
    if (bytes <= goal.most) continue;
    tile[index] = before;
    break;
  }
  return tile.map((each) => each.count);
}
