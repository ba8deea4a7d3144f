// A plan is a tree of steps: data, with no memory in it. Each step runs at one address in each of its operands.
import type { Backing } from "../memory/backing.js";
import type { Binary } from "../memory/wasm.js";
import type { Axis } from "./axis.js";
import type { Frame } from "./frame.js";

/** What runs a kernel: wasm, JavaScript loops, or one `TypedArray.set` for each run. */
export type Engine = "simd" | "js" | "runs";

export interface Kernel<Params = unknown> {
  readonly engine: Engine;
  /** The module that a "simd" kernel calls. */
  readonly wasm?: Binary;
  /**
   * Works out a call's arguments from its "fetch" operands and addresses. A caller may keep the result, and pass it to
   * `run` as `fetched`, while those stay the same.
   */
  fetch?(params: Params, frame: Frame): unknown[];
  /** The first two operands come as arguments, and any others in `frame`. */
  run(
    params: Params,
    source: Backing,
    from: number,
    target: Backing,
    to: number,
    frame: Frame,
    fetched?: unknown[],
  ): void;
}

interface Estimated {
  /** Roughly, in nanoseconds, without waiting for memory. Only for comparing plans. */
  readonly cost: number;
  /** The bytes of scratch that it needs, with the steps inside it. */
  readonly scratch: number;
}

/** One call of a kernel. `label` and `loops` are for `explain`. */
export interface Call extends Estimated {
  readonly kind: "call";
  readonly kernel: Kernel;
  readonly params: unknown;
  readonly label: string;
  readonly loops: readonly Axis[];
}

export interface Repeat extends Estimated {
  readonly kind: "repeat";
  readonly along: Axis;
  readonly body: Step;
}

/** In place of an operand's number: the scratch that the series holds. */
export const SCRATCH = -1;

/**
 * A step in a series. Its operand i lies `offsets[i]` bytes into the series' operand `operands[i]`, or into operand i
 * if there are no `operands`.
 */
export interface PlacedStep {
  readonly step: Step;
  readonly offsets: readonly number[];
  readonly operands: readonly number[] | undefined;
}

/** Steps in order. */
export interface Series extends Estimated {
  readonly kind: "series";
  readonly steps: readonly PlacedStep[];
  /** The bytes of scratch that it holds while its steps run. */
  readonly held: number;
}

export type Step = Call | Repeat | Series;

/**
 * The nanoseconds that the interpreter takes to reach a step. Higher favours plans with few calls even where their
 * loops are slower; lower, plans with many small calls. Measure with `npm run bench:sweep`.
 */
const STEP_COST = 25;

export function call<Params>(
  kernel: Kernel<Params>,
  params: Params,
  cost: number,
  label: string,
  loops: readonly Axis[],
): Step {
  return { kind: "call", cost: STEP_COST + cost, scratch: 0, kernel, params, label, loops };
}

export function repeat(along: Axis, body: Step): Step {
  if (along.count === 1 && !along.lookup) return body;
  return { kind: "repeat", cost: along.count * body.cost + STEP_COST, scratch: body.scratch, along, body };
}

/** The outermost axis comes first. */
export function repeatAll(axes: readonly Axis[], body: Step): Step {
  return axes.reduceRight((inner, along) => repeat(along, inner), body);
}

export function placedAt(step: Step, offsets: readonly number[], operands?: readonly number[]): PlacedStep {
  return { step, offsets, operands };
}

export function series(steps: readonly PlacedStep[], held = 0): Step {
  const first = steps[0];
  if (steps.length === 1 && !held && !first.operands && first.offsets.every((offset) => offset === 0))
    return first.step;
  let cost = STEP_COST;
  let inside = 0;
  for (const { step } of steps) {
    cost += step.cost;
    inside = Math.max(inside, step.scratch);
  }
  return { kind: "series", cost, scratch: held + inside, steps, held };
}

export function shifted(step: Step, offsets: readonly number[]): Step {
  return series([placedAt(step, offsets)]);
}

/** The cheaper of two plans for the same work. If one is undefined, it is the other. */
export function cheaper<S extends Step | undefined>(one: Step | undefined, other: S): Step | S {
  return one && !(other && other.cost < one.cost) ? one : other;
}

export function forEachCall(step: Step, visit: (call: Call) => void): void {
  if (step.kind === "call") visit(step);
  else if (step.kind === "repeat") forEachCall(step.body, visit);
  else for (const each of step.steps) forEachCall(each.step, visit);
}
