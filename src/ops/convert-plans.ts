// A memory of recent conversion plans. It holds no buffers.
import { type Factor, type Factors, NO_FACTORS, NUMBER_TYPES } from "../plan/convert/conversion.js";
import { type Template, planConversion } from "../plan/convert/planner.js";
import { mix } from "../plan/form.js";
import { axis } from "../plan/nest.js";
import type { Placement } from "../plan/placement.js";
import type { Step } from "../plan/steps.js";
import { isShared } from "../run/wasm.js";
import type { Request } from "./convert-checks.js";

interface Entry {
  /** All that the template depends on. */
  readonly key: readonly number[];
  readonly template: Template;
  factors: Factors | undefined;
  plan: Step;
}

/** Each key has one place, and takes it from whoever had it. The length is a power of two. */
export type PlanCache = (Entry | undefined)[];

/** The request is not empty. */
export function planFor(request: Request, placement: Placement, inPlace: boolean, cache: PlanCache): Step {
  const { source, target, factors, listed } = request;
  const { lengths } = source;
  // Only a conversion without factors has a use for it.
  const typed = !factors && isTyped(source) && isTyped(target);
  const flags =
    Number(source.bigEndian) + 2 * Number(target.bigEndian) + (inPlace ? 4 : 0) + (factors ? 8 : 0) + (typed ? 16 : 0);
  const key = [placement.id, NUMBER_TYPES.indexOf(source.dtype), NUMBER_TYPES.indexOf(target.dtype), flags, listed];
  for (let i = 0; i < lengths.length; i++) key.push(lengths[i], source.strides[i], target.strides[i]);
  let hash = 0;
  for (const number of key) hash = mix(hash, number);
  const place = mix(hash, 0) & (cache.length - 1);

  const entry = cache[place];
  if (entry && same(entry.key, key)) {
    if (
      factors &&
      entry.factors &&
      !(same(entry.factors.scales, factors.scales) && same(entry.factors.biases, factors.biases))
    )
      entry.plan = entry.template(factors);
    entry.factors = factors;
    return entry.plan;
  }
  const axes = lengths.map((count, i) => axis(count, source.strides[i], target.strides[i]));
  const template = planConversion(
    {
      from: source.dtype,
      to: target.dtype,
      bigSource: source.bigEndian,
      bigTarget: target.bigEndian,
      scaled: factors !== undefined,
      typed,
      inPlace,
      listed: listed < 0 ? undefined : axes[listed],
      axes: axes.filter((_, i) => i !== listed),
    },
    placement,
  );
  const plan = template(factors ?? NO_FACTORS);
  cache[place] = { key, template, factors, plan };
  return plan;
}

/** On shared memory `set` goes element by element. */
function isTyped({ buffer, byteOffset, strides, element }: Request["source"]): boolean {
  let bits = byteOffset;
  for (const stride of strides) bits |= stride;
  return (bits & (element.bytes - 1)) === 0 && !isShared(buffer);
}

function same(a: Factor, b: Factor): boolean {
  if (a === b && typeof a !== "number") return true;
  if (typeof a === "number" || typeof b === "number") return Object.is(a, b);
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}
