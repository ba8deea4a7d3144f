// A plan is a tree of steps: plain data, with no memory in it. Each step runs at a source and a target address.
import type { FactorList, NumberType } from "./convert/conversion.js";
import type { Offsets } from "./form.js";
import type { Axis, Lookup } from "./nest.js";

/** What runs a kernel: wasm, JavaScript loops, or one `TypedArray.set` for each run. */
export type Engine = "simd" | "js" | "runs";

interface Estimated {
  /** Roughly, in nanoseconds. Only for comparing plans. */
  readonly cost: number;
}

/** Items of `bytes` bytes in two loops. Only `inner` can have a lookup. */
export interface Sweep extends Estimated {
  readonly kind: "sweep";
  readonly engine: Engine;
  readonly bytes: number;
  readonly swap: number;
  readonly inner: Axis;
  readonly outer: Axis;
}

/** Each row of the target becomes `count` copies of one source item. */
export interface Fill extends Estimated {
  readonly kind: "fill";
  readonly engine: Engine;
  readonly bytes: number;
  readonly swap: number;
  readonly count: number;
  readonly outer: Axis;
}

/** Words of `width` bytes. `rows` is contiguous in the target and `columns` in the source. */
export interface Transpose extends Estimated {
  readonly kind: "transpose";
  readonly engine: Engine;
  readonly width: number;
  readonly swap: number;
  readonly rows: Axis;
  readonly columns: Axis;
  readonly outer: Axis;
}

/** The swizzle kernels of assembly/channels.ts. Their JavaScript twins are sweeps and transposes. */
export interface Swizzle extends Estimated {
  readonly kind: "swizzle";
  readonly engine: "simd";
  readonly kernel: "shuffle" | "deinterleave" | "interleave";
  /** The kernel's steps, and the bytes from one group to the next on each side. */
  readonly inner: Axis;
  readonly planes: Axis;
  readonly outer: Axis;
  /** Sixteen byte indices, as four words. */
  readonly mask: readonly number[];
}

/** Run i lies at `offsets[i]` on one side, and from `starts[i]` to `starts[i + 1]` on the packed side. */
export interface Ragged extends Estimated {
  readonly kind: "ragged";
  readonly engine: Engine;
  /** Whether the packed side is the target. */
  readonly packing: boolean;
  readonly swap: number;
  readonly offsets: Offsets;
  readonly starts: Offsets;
  /** A power of two that divides every offset and start. */
  readonly grain: number;
}

/** target = source × scale + bias, in three loops. Unless it is "js", `inner` is contiguous and little-endian. */
export interface Convert extends Estimated {
  readonly kind: "convert";
  readonly engine: Engine;
  readonly from: NumberType;
  readonly to: NumberType;
  readonly bigSource: boolean;
  readonly bigTarget: boolean;
  /** Whether it works in float32. */
  readonly single: boolean;
  readonly inner: Axis;
  readonly rows: Axis;
  readonly outer: Axis;
  /** `scale` and `bias` are for "all". For "rows" and "elements", `table` has them along `rows` or `inner`. */
  readonly scaling: "none" | "all" | "rows" | "elements";
  readonly scale: number;
  readonly bias: number;
  /** `period` scales and GROUP more, as they come round again; then the biases likewise. */
  readonly period: number;
  readonly table: FactorList | undefined;
}

/** A sweep that combines each element of its items with the one in its place. accumulate.ts numbers `op` and `type`. */
export interface Accumulate extends Estimated {
  readonly kind: "accumulate";
  readonly engine: Engine;
  readonly op: number;
  readonly type: number;
  /** The target's byte order; only the JavaScript loops take "big". */
  readonly bigEndian: boolean;
  readonly bytes: number;
  /** Its lookup is on the target's side. */
  readonly inner: Axis & { readonly lookup: Lookup };
  readonly outer: Axis;
}

export interface Repeat extends Estimated {
  readonly kind: "repeat";
  readonly along: Axis;
  readonly body: Step;
}

/** A step, this many bytes further on each side. */
export interface Part {
  readonly step: Step;
  readonly source: number;
  readonly target: number;
}

export interface Series extends Estimated {
  readonly kind: "series";
  readonly parts: readonly Part[];
}

/** `first` moves from the source to byte `at` of the scratch block, and `second` from there to the target. */
export interface Via extends Estimated {
  readonly kind: "via";
  readonly first: Step;
  readonly at: number;
  readonly second: Step;
}

export type Step = Sweep | Fill | Transpose | Swizzle | Ragged | Convert | Accumulate | Repeat | Series | Via;

/** What the interpreter takes to reach a step. */
export const STEP_COST = 25;

export function repeat(along: Axis, body: Step): Step {
  if (along.count === 1 && !along.lookup) return body;
  return { kind: "repeat", cost: along.count * body.cost + STEP_COST, along, body };
}

/** The outermost axis comes first. */
export function repeatAll(axes: readonly Axis[], body: Step): Step {
  return axes.reduceRight((inner, along) => repeat(along, inner), body);
}

export function series(parts: readonly Part[]): Step {
  if (parts.length === 1 && parts[0].source === 0 && parts[0].target === 0) return parts[0].step;
  return { kind: "series", cost: parts.reduce((sum, each) => sum + each.step.cost, STEP_COST), parts };
}

export function part(step: Step, source: number, target: number): Part {
  return { step, source, target };
}

export function shifted(step: Step, source: number, target: number): Step {
  return series([part(step, source, target)]);
}

export function via(first: Step, at: number, second: Step): Step {
  return { kind: "via", cost: first.cost + second.cost + STEP_COST, first, at, second };
}
