// Picks the path for a nest, by where its operands lie and what each path would cost.
import { SOURCE, TARGET, hasLookup } from "../nest/axis.js";
import { type Nest, type Placement, allowsSimd, nestBytes } from "../nest/nest.js";
import { simplified } from "../nest/simplify.js";
import { type Step, cheaper, shifted } from "../nest/steps.js";
import { canStage, isCriticalPitch, leastStagedCost, nextToStage, planStaged } from "./stager.js";

/**
 * The smallest transpose that goes through scratch to pad its rows. Higher lets rows evict each other; lower adds a
 * copy to transposes that fit the cache anyway. Measure with `npm run bench:sweep`.
 */
const LEAST_PADDED_BYTES = 64 * 1024;
/** So many rows can share a cache set without evicting each other. */
const CACHE_WAYS = 8;

export function planNest({ axes: given, op }: Nest, placement: Placement): Step {
  if (op.isOrdered) return choosePath({ axes: given, op }, placement);
  const { axes, offsets } = simplified(given, op.cells);
  return shifted(choosePath({ axes, op }, placement), offsets);
}

function choosePath(nest: Nest, placement: Placement): Step {
  const { simd, reach, forced } = placement;
  const { family } = nest.op;
  if (!simd || !allowsSimd(forced)) return family.js(nest, placement);
  if (family.stagesItself) return family.simd(nest, placement);
  if (!reach.includes("outside"))
    return reach[SOURCE] === "resident" && thrashes(nest)
      ? planStaged(nest, [SOURCE], placement, planNest)
      : family.simd(nest, placement);

  const operands = nextToStage(nest, placement);
  if (!operands) return family.js(nest, placement);
  // If other operands are staged already, this is a tile of a staged plan, whose whole cost the outer call compares.
  if (forced || reach.includes("staged")) return planStaged(nest, operands, placement, planNest);
  const direct = family.js(nest, placement);
  // Skip planning the staged path if it cannot win: for a thin selection, that would take longer than the move.
  if (direct.cost <= leastStagedCost(nest, placement)) return direct;
  return cheaper(direct, planStaged(nest, operands, placement, planNest));
}

/** Whether it is a transpose whose rows evict each other. That is quicker through scratch, where they are padded. */
function thrashes(nest: Nest): boolean {
  const { axes, op } = nest;
  const rows = axes.at(-1);
  const { bytes } = op.cells[SOURCE];
  return (
    rows !== undefined &&
    rows.count > CACHE_WAYS &&
    isCriticalPitch(rows.source) &&
    rows.target === op.cells[TARGET].bytes &&
    16 % bytes === 0 &&
    !hasLookup(axes) &&
    axes.some((each) => Math.abs(each.source) === bytes && each.count >= (bytes >= 8 ? 2 : 4)) &&
    nestBytes(nest) >= LEAST_PADDED_BYTES &&
    canStage(nest, SOURCE)
  );
}
