// The convert family: cuts a conversion into tiles, and plans each on the cheapest engine.
import { type Axis, SOURCE, cellCount } from "../../nest/axis.js";
import { type Family, type Nest, type Op, type Placement, cell } from "../../nest/nest.js";
import { type Step, cheaper } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import { type Conversion, FACTORS, GROUP, bytesOf, workingType } from "./conversion.js";
import { planBySet, planInJavaScript, planInSimd } from "./passes.js";

export interface ConvertOp extends Op, Conversion {}

export const CONVERT: Family<ConvertOp> = {
  name: "convert",
  simd: (nest, placement) => planTiles(nest, (tile) => planInReach(nest.op, tile, placement)),
  js: (nest, placement) => planTiles(nest, (tile) => planOnHost(nest.op, tile, placement)),
};

/** If it is scaled, the axes have a stride for FACTORS too. The two sides are apart unless it is `inPlace`. */
export function convertNest(axes: readonly Axis[], conversion: Conversion): Nest<ConvertOp> {
  const cells = [cell("read", bytesOf(conversion.from)), cell("write", bytesOf(conversion.to))];
  if (conversion.scaled) cells.push(cell("fetch", 16));
  return { axes, op: { family: CONVERT, cells, ...conversion } };
}

/** A tile of this many bytes in its widest type stays in the second-level cache, with its copies in scratch. */
const TILE_BYTES = 128 * 1024;
/** So many scales and biases fit in the list at the start of scratch. */
const MOST_FACTORS = 2048;

function planTiles({ axes, op }: Nest<ConvertOp>, planTile: (tile: Axis[]) => Step): Step {
  const widest = bytesOf(workingType(op.from, op.to));
  const goal: TileGoal = {
    runs: [256, 256],
    least: TILE_BYTES,
    most: 2 * TILE_BYTES,
    footprint: (tile) => widest * cellCount(tile),
    longest: (along) => (along.strides[FACTORS] ? MOST_FACTORS : Infinity),
  };
  return tiled(axes, op.cells, goal, planTile);
}

function planOnHost(op: ConvertOp, tile: readonly Axis[], { forced }: Placement): Step {
  const bySet = forced === "js" ? undefined : planBySet(op, tile);
  return bySet && forced === "runs" ? bySet : cheaper(bySet, planInJavaScript(op, tile));
}

function planInReach(op: ConvertOp, tile: readonly Axis[], { reach, forced }: Placement): Step {
  const loops = planInJavaScript(op, tile);
  if (cellCount(tile) < GROUP) return loops;
  const simd = planInSimd(op, tile, op.inPlace && reach[SOURCE] === "resident");
  return forced ? simd : cheaper(simd, loops);
}
