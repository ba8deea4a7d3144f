// The convert family: cuts a conversion into tiles, and plans each on the cheapest engine.
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, SOURCE, cellCount } from "../../nest/axis.js";
import type { Family, Nest, Op, Placement } from "../../nest/nest.js";
import { SCRATCH, type Step, cheaper, placedAt, series } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import { planCopy } from "../copy/family.js";
import { field } from "../copy/fields.js";
import { planInSimd } from "./chain.js";
import { type Conversion, GROUP } from "./conversion.js";
import { planBySet, planInJavaScript } from "./js.js";

/** The operands after the target are the factors and the table. Source and target overlap only if it is `inPlace`. */
export interface ConvertOp extends Op, Conversion {}

export const CONVERT: Family<ConvertOp> = {
  name: "convert",
  simd: (nest, placement) => planTiles(nest, (tile) => planInReach(nest.op, tile, placement)),
  js: (nest, placement) => planTiles(nest, (tile) => planOnHost(nest.op, tile, placement)),
};

/**
 * A conversion with a table. The kernels read that from scratch, and it may be larger than a tile, so it is copied there
 * once, before the rest is staged.
 */
export const CONVERT_BY_TABLE: Family<ConvertOp> = {
  ...CONVERT,
  name: "table",
  stagesItself: true,
  simd(nest, placement) {
    const { axes, op } = nest;
    const { cells, tableBytes } = op;
    const table = cells.length - 1;
    const converting = placement.planner.plan({ axes, op: { ...op, family: CONVERT } }, placement);
    const steps = [
      placedAt(planCopy([], [field(0, 0, tableBytes)], "host"), [0, 0], [table, SCRATCH]),
      placedAt(
        converting,
        cells.map(() => 0),
        [...cells.keys()].with(table, SCRATCH),
      ),
    ];
    return series(steps, stackBytes(tableBytes));
  },
};

/**
 * The bytes of a tile in its working type. A larger tile leaves the second-level cache, with its copies in scratch, and
 * a smaller one takes more calls. `npm run bench:sweep -- --kind conversions` measures it.
 */
const TILE_BYTES = 128 * 1024;

function planTiles({ axes, op }: Nest<ConvertOp>, planTile: (tile: Axis[]) => Step): Step {
  const goal: TileGoal = {
    runs: [256, 256],
    least: TILE_BYTES,
    most: 2 * TILE_BYTES,
    footprint: (tile) => (op.single ? 4 : 8) * cellCount(tile),
  };
  return tiled(axes, op.cells, goal, planTile);
}

function planOnHost(op: ConvertOp, tile: readonly Axis[], { forced }: Placement): Step {
  const bySet = forced === "js" ? undefined : planBySet(op, tile);
  return bySet && forced === "runs" ? bySet : cheaper(bySet, planInJavaScript(op, tile));
}

function planInReach(op: ConvertOp, tile: readonly Axis[], { reach, forced }: Placement): Step {
  const loops = planInJavaScript(op, tile);
  if (cellCount(tile) < GROUP || op.tests) return loops;
  const simd = planInSimd(op, tile, op.inPlace && reach[SOURCE] === "resident");
  return forced ? simd : cheaper(simd, loops);
}
