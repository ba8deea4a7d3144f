// The convert family: cuts a conversion into tiles, and plans each on the cheapest engine.
import { stackBytes } from "../../memory/scratch.js";
import { type Axis, SOURCE, TARGET, axis, axisOf, cellCount } from "../../nest/axis.js";
import type { Family, Nest, Op, Placement } from "../../nest/nest.js";
import { SCRATCH, type Step, cheaper, placedAt, series } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import { hostEngine } from "../copy/costs.js";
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
  js: (nest, placement) => planTiles(nest, (tile) => planRepeatsOnce(nest.op, tile, placement)),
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

/**
 * Along an axis on which every input is broadcast, as for a mosaic's constant or grey to RGB, all results are the same.
 * So each is worked out once, into scratch, and copied from there.
 */
function planRepeatsOnce(op: ConvertOp, tile: readonly Axis[], placement: Placement): Step {
  const varying = tile.filter(({ strides }) => strides.with(TARGET, 0).some(Boolean));
  if (varying.length === tile.length) return planOnHost(op, tile, placement);
  const { bytes } = op.cells[TARGET];
  const strideOf = (along: Axis): number =>
    varying.includes(along) ? bytes * cellCount(varying.slice(varying.indexOf(along) + 1)) : 0;
  const converted = varying.map((each) => axisOf(each.count, each.strides.with(TARGET, strideOf(each))));
  const copied = tile.map((each) => axis(each.count, strideOf(each), each.target));
  const steps = [
    placedAt(
      planOnHost(op, converted, placement),
      op.cells.map(() => 0),
      [...op.cells.keys()].with(TARGET, SCRATCH),
    ),
    placedAt(planCopy(copied, [field(0, 0, bytes)], hostEngine(placement)), [0, 0], [SCRATCH, TARGET]),
  ];
  return series(steps, stackBytes(bytes * cellCount(varying)));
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
