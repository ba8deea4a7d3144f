// The copy family: cuts a copy into calls, and picks the cheapest kernel for each.
import type { Axis } from "../../nest/axis.js";
import type { Family, Nest, Op } from "../../nest/nest.js";
import { simplified } from "../../nest/simplify.js";
import { type Step, cheaper, shifted } from "../../nest/steps.js";
import { type TileGoal, tiled } from "../../nest/tiles.js";
import { type EngineChoice, hostEngine } from "./costs.js";
import { type Copy, type Field, cellsOf, withLongestField } from "./fields.js";
import { planFill } from "./fill.js";
import { planSweeps } from "./sweep.js";
import { planSwizzle } from "./swizzle.js";
import { planTranspose, transposedAxis } from "./transpose.js";

export interface CopyOp extends Op {
  readonly fields: readonly Field[];
}

export const COPY: Family<CopyOp> = {
  name: "copy",
  simd: ({ axes, op }) => planCalls({ axes, fields: op.fields }, "simd"),
  js: ({ axes, op }, placement) => planCalls({ axes, fields: op.fields }, hostEngine(placement)),
};

/**
 * In bytes. A longer run becomes an axis of its nest, so that tiles and shares can cut it. If this is higher, they have
 * coarser cells to work with; if lower, more nests have an extra axis to plan. `npm run bench:sweep -- --kind copies`
 * measures this and the other thresholds of this file.
 */
export const LONGEST_FIELD = 1024;

/** No axis has a lookup. A lone field lies at offset 0, and several are each at most LONGEST_FIELD. */
export function copyNest(given: readonly Axis[], givenFields: readonly Field[]): Nest<CopyOp> {
  const { axes, fields } = withLongestField({ axes: given, fields: givenFields }, LONGEST_FIELD);
  return { axes, op: { family: COPY, cells: cellsOf(fields), fields } };
}

/** For other plans that have a copy as a step. The engine reaches both sides, and no axis has a lookup. */
export function planCopy(given: readonly Axis[], fields: readonly Field[], choice: EngineChoice): Step {
  const { axes, offsets } = simplified(given, cellsOf(fields));
  return shifted(planCalls({ axes, fields }, choice), offsets);
}

/**
 * About how much one kernel call moves. If this is higher, a call's work leaves the second-level cache, and the engine
 * waits longer to swap in optimised code, which it does between calls. If lower, more time goes on calls.
 */
export const CALL_BYTES = 256 * 1024;
/**
 * The source rows in a tile of a transpose, which reads down a column of cache lines. More lines would not fit the
 * first-level cache, and fewer make the target's runs short.
 */
const TRANSPOSED_ROWS = 512;

function planCalls(given: Copy, choice: EngineChoice): Step {
  const copy = withLongestField(given, given.fields[0].swap > 1 ? CALL_BYTES : Infinity);
  const { axes, fields } = copy;
  return tiled(axes, cellsOf(fields), callGoal(copy, choice), (tile) =>
    planCall(withLongestField({ axes: tile, fields }, Infinity), choice),
  );
}

function callGoal(copy: Copy, choice: EngineChoice): TileGoal {
  if (choice === "simd" && transposedAxis(copy) >= 0)
    return { runs: [2048, TRANSPOSED_ROWS * copy.fields[0].bytes], least: CALL_BYTES, most: 5 * CALL_BYTES };
  return { runs: [512, 512], least: CALL_BYTES, most: 1.5 * CALL_BYTES };
}

function planCall(tile: Copy, choice: EngineChoice): Step {
  // Four channels of 32 bits need no swizzle to be transposed.
  const swizzles = choice === "simd" && !(tile.fields[0].bytes === 4 && transposedAxis(tile) >= 0);
  const swizzle = swizzles ? planSwizzle(tile) : undefined;
  if (choice === "runs" || tile.axes.length === 0) return swizzle ?? planSweeps(tile, choice);
  const special = cheaper(swizzle, planFill(tile, choice) ?? planTranspose(tile, choice));
  if (special && tile.axes.length <= 3) return special;
  // With many short axes those kernels may have to be called too often.
  return cheaper(special, planSweeps(tile, choice));
}
