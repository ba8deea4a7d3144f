// The way into planning, with a memory of recent plans. Forms and plans hold no buffers, so neither does this.
import { type Form, LIGHT_WEIGHT, USED_ONCE, mix, sameForm } from "./form.js";
import { join } from "./join.js";
import type { Placement } from "./placement.js";
import type { Step } from "./steps.js";

interface Entry {
  readonly source: Form;
  readonly target: Form;
  readonly placement: Placement;
  readonly plan: Step | undefined;
}

/** Each pair of forms has one place in a cache, and takes it from whoever had it. */
type Cache = (Entry | undefined)[];

const newCache = (size: number): Cache => new Array<undefined>(size).fill(undefined);
const lightPlans = newCache(512);
/** Plans that refer to long lists live no longer than the form that owns the list. */
const heavyPlans = new WeakMap<Form, Cache>();

function cacheFor(heavier: Form): Cache {
  if (heavier.weight <= LIGHT_WEIGHT) return lightPlans;
  if (heavier.kind === "loop") return cacheFor(heavier.child);
  let cache = heavyPlans.get(heavier);
  if (!cache) heavyPlans.set(heavier, (cache = newCache(16)));
  return cache;
}

/** The forms are not empty. Undefined if they do not line up or both swap: then the move needs a window. */
export function planMove(source: Form, target: Form, placement: Placement): Step | undefined {
  if (source.weight === USED_ONCE || target.weight === USED_ONCE) return newPlan(source, target, placement);
  const cache = cacheFor(source.weight > target.weight ? source : target);
  const place = mix(mix(mix(placement.id, source.hash), target.hash), 0) & (cache.length - 1);
  const entry = cache[place];
  if (entry?.placement === placement && sameForm(entry.source, source) && sameForm(entry.target, target))
    return entry.plan;
  const plan = newPlan(source, target, placement);
  cache[place] = { source, target, placement, plan };
  return plan;
}

function newPlan(source: Form, target: Form, placement: Placement): Step | undefined {
  return source.swaps && target.swaps ? undefined : join(source, target, placement);
}
