// Picks the path for a nest, by where its two sides lie and what each path would cost.
import type { EngineChoice } from "./costs.js";
import { planKernels, transposedAxis } from "./kernels.js";
import { type Nest, cellBytes, cellCount, simplified } from "./nest.js";
import { type Placement, isResident } from "./placement.js";
import { canStage, isCriticalPitch, planStaged, stagesRunByRun } from "./staging.js";
import { type Step, shifted } from "./steps.js";

/** Staging takes at least this long, in nanoseconds, so cheaper plans need no rival. */
const LEAST_STAGED_COST = 200;
/** A smaller transpose stays in the cache whatever its pitch. */
const LEAST_PADDED_BYTES = 64 * 1024;
const CACHE_WAYS = 8;

/** A plan that is used only once should pass a `leastStagedCost` that repays planning twice. */
export function planNest(given: Nest, placement: Placement, leastStagedCost = LEAST_STAGED_COST): Step {
  const nest = simplified(given);
  return shifted(
    isResident(placement) ? planResident(nest) : planOutside(nest, placement, leastStagedCost),
    nest.source,
    nest.target,
  );
}

/** What moves bytes that the wasm kernels do not reach. */
export function hostEngine({ forced }: Placement): EngineChoice {
  return forced === "js" || forced === "runs" ? forced : "host";
}

function inReach(tile: Nest): Step {
  return planKernels(tile, "simd");
}

/** A transpose at a critical pitch is quicker through padded scratch. */
function planResident(nest: Nest): Step {
  const rows = nest.axes.at(-1);
  const thrashes = rows && rows.count > CACHE_WAYS && isCriticalPitch(rows.source) && transposedAxis(nest) >= 0;
  const large = cellCount(nest.axes) * cellBytes(nest.fields) >= LEAST_PADDED_BYTES;
  return thrashes && large ? planStaged(nest, "source", "simd", inReach) : inReach(nest);
}

function planOutside(nest: Nest, placement: Placement, leastStagedCost: number): Step {
  const { simd, source, target, forced } = placement;
  const direct = planKernels(nest, hostEngine(placement));
  const worthTrying = forced ? forced === "staged" : direct.cost > leastStagedCost && !stagesRunByRun(nest, placement);
  if (!simd || !worthTrying || !(source || canStage(nest, "source")) || !(target || canStage(nest, "target")))
    return direct;

  const fromSource = source ? planResident : (tile: Nest): Step => planStaged(tile, "source", "host", inReach);
  const staged = target ? fromSource(nest) : planStaged(nest, "target", "host", fromSource);
  return forced || staged.cost < direct.cost ? staged : direct;
}
