// Cuts a plan into shares that can run in any order, or at once, and leave the same bytes.
import { type Axis, offsetOf, partOf } from "./nest.js";
import { type Series, type Step, repeat, series, shifted } from "./steps.js";
import { writeApart } from "./writes.js";

/** How finely to cut: shares of up to `cost` are left whole, and runs are cut at multiples of `bytes`, itself one of 16. */
export interface Grain {
  readonly cost: number;
  readonly bytes: number;
}

/** Between the steps at the top of a plan, or else through every kernel step of it: along a loop, or within its runs. */
const CUTS = ["between", "outer", "inner", "runs"] as const;
type Cut = (typeof CUTS)[number];
type Halves = readonly [Step, Step];

/** Writes that may hit one byte stay in one share, in their order. Each share runs at the plan's own addresses. */
export function sharesOf(plan: Step, grain: Grain): Step[] {
  if (plan.cost <= grain.cost) return [plan];
  for (const cut of CUTS) {
    const halves = halve(plan, cut, grain);
    if (halves && writeApart(...halves)) return halves.flatMap((half) => sharesOf(half, grain));
  }
  return [plan];
}

function halve(step: Step, cut: Cut, grain: Grain): Halves | undefined {
  if (step.kind === "series") return halveSeries(step, cut, grain);
  if (step.kind !== "repeat") return halveKernel(step, cut, grain);
  const { along, body } = step;
  if (cut === "between" && along.count > 1) return halveAxis(along, 1, (half) => repeat(half, body));
  const halves = halve(body, cut, grain);
  return halves && [repeat(along, halves[0]), repeat(along, halves[1])];
}

function halveSeries({ parts, cost }: Series, cut: Cut, grain: Grain): Halves | undefined {
  if (cut === "between" && parts.length > 1) {
    let middle = 1;
    for (let sum = parts[0].step.cost; middle < parts.length - 1 && 2 * sum + parts[middle].step.cost < cost; middle++)
      sum += parts[middle].step.cost;
    return [series(parts.slice(0, middle)), series(parts.slice(middle))];
  }
  const halves: Halves[] = [];
  for (const { step } of parts) {
    const both = halve(step, cut, grain);
    if (!both) return undefined;
    halves.push(both);
  }
  const side = (half: number): Step => series(parts.map((each, i) => ({ ...each, step: halves[i][half] })));
  return [side(0), side(1)];
}

/** The transpose kernels take no shorter side. */
const LEAST_TRANSPOSED = 4;

function halveKernel(step: Step, cut: Cut, grain: Grain): Halves | undefined {
  function along<Key extends string>(kernel: Step & Record<Key, Axis>, key: Key, least = 1): Halves | undefined {
    const whole: Axis = kernel[key];
    return halveAxis(whole, least, (half) => ({
      ...kernel,
      [key]: half,
      cost: (step.cost * half.count) / whole.count,
    }));
  }

  if (cut === "outer" && "outer" in step) return along(step, "outer");
  if (cut === "inner" && step.kind === "sweep") return along(step, "inner");
  if (cut === "inner" && step.kind === "transpose") return along(step, "columns", LEAST_TRANSPOSED);
  if (cut === "inner" && step.kind === "ragged" && step.offsets.length > 1) {
    const { offsets, starts } = step;
    const middle = offsets.length >> 1;
    const runs = (first: number, end: number): Step => ({
      ...step,
      cost: step.cost / 2,
      offsets: offsets.subarray(first, end),
      starts: starts.subarray(first, end + 1),
    });
    return [runs(0, middle), runs(middle, offsets.length)];
  }
  if (cut === "runs" && step.kind === "sweep" && step.bytes >= 2 * grain.bytes) {
    const middle = Math.floor(step.bytes / 2 / grain.bytes) * grain.bytes;
    const run = (bytes: number): Step => ({ ...step, bytes, cost: (step.cost * bytes) / step.bytes });
    return [run(middle), shifted(run(step.bytes - middle), middle, middle)];
  }
  return undefined;
}

function halveAxis(along: Axis, least: number, stepOver: (half: Axis) => Step): Halves | undefined {
  const middle = Math.floor(along.count / 2);
  if (middle < least) return undefined;
  const shift = (side: "source" | "target"): number =>
    along.lookup?.side === side ? 0 : offsetOf(along, side, middle);
  const second = stepOver(partOf(along, middle, along.count - middle));
  return [stepOver(partOf(along, 0, middle)), shifted(second, shift("source"), shift("target"))];
}
