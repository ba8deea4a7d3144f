// What a workload is, and the data that workloads are made of.
import type * as restride from "restride";
import type { Tolerance } from "./compare.js";
import { Random } from "./random.js";
import type { Task } from "./task.js";

export const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};
export type ElementType = keyof typeof ARRAYS;
export type Numbers<D extends ElementType = ElementType> = restride.ArrayOf<D, ArrayBufferLike>;
export type Alloc = <D extends ElementType>(dtype: D, length: number) => Numbers<D>;

export const allocPlain: Alloc = <D extends ElementType>(dtype: D, length: number) =>
  new ARRAYS[dtype](length) as Numbers<D>;

/** The functions that the package and a pool both have. */
export const OPERATIONS = [
  "copy",
  "pack",
  "unpack",
  "convert",
  "resize",
  "mix",
  "dynamicSlice",
  "dynamicUpdateSlice",
  "gather",
  "scatter",
  "countNonzeros",
  "toSparse",
  "toDense",
] as const;

/** The forms that write to a target. Inference below would take the last overload, which returns a fresh array. */
interface WeightedSums {
  resize: (source: restride.View, target: restride.View, options?: restride.ResizeOptions) => unknown;
  mix: (source: restride.View, target: Numbers, options: restride.MixOptions) => unknown;
}

/** A pool's return promises. */
export type Operations = WeightedSums & {
  [Name in Exclude<(typeof OPERATIONS)[number], keyof WeightedSums>]: (
    ...args: typeof restride extends Record<Name, (...args: infer Args) => unknown> ? Args : unknown[]
  ) => unknown;
};

export interface Job {
  /** Returns what the operation returns. It makes its views and regions itself, as a user would. */
  library: () => unknown;
  loop: () => void;
  /** Both must fill these alike, whatever they held before. */
  outputs: ArrayBufferView[];
  /** Without one they must be alike to the byte. */
  tolerance?: Tolerance;
  /** The byte that the outputs hold before a check, for a job that adds to them. */
  poison?: number;
  /** The same job for other libraries. */
  task?: Task;
}

/** Least speed-ups over the tuned loop. */
export interface Targets {
  arena: number;
  plain: number;
}

export interface Workload {
  name: string;
  /** Its loop is the obvious one, not a tuned one, and it runs on plain arrays only. */
  isWholeJob?: boolean;
  targets?: Targets;
  /** The least speed-up in an arena over a native library, by its name. */
  nativeTargets?: Record<string, number>;
  /** The least speed-ups on plain arrays over the fastest npm library and the fastest native one. */
  rivalTargets?: { npm: number; native: number };
  /** Called once for each place that arrays can lie in, and must make the same data each time. */
  build(alloc: Alloc, operations: Operations): Job;
}

export type Builder<Sizes extends number[]> = (alloc: Alloc, operations: Operations, ...sizes: Sizes) => Job;

export function workload<Sizes extends number[]>(
  name: string,
  builder: Builder<Sizes>,
  sizes: NoInfer<Sizes>,
  targets?: Targets,
  nativeTargets?: Workload["nativeTargets"],
): Workload {
  return {
    name: `${name} ${sizes.join("x")}`,
    targets,
    nativeTargets,
    build: (alloc, operations) => builder(alloc, operations, ...sizes),
  };
}

/** All of them if there is no filter, or if one names a group that they are in; else those whose name contains one. */
export function select(workloads: Workload[], groups: string[], filters: string[]): Workload[] {
  const words = filters.map((filter) => filter.toLowerCase());
  if (!words.length || words.some((word) => groups.includes(word))) return workloads;
  return workloads.filter(({ name }) => words.some((word) => name.toLowerCase().includes(word)));
}

export const words = (array: ArrayBufferView) => new Int32Array(array.buffer, array.byteOffset, array.byteLength >> 2);
export const bytesOf = (array: ArrayBufferView) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

/** Long inputs repeat after this many elements. It is a prime, so that a wrong stride does not land on equal values. */
const PERIOD = 65521;

/** Random 32-bit integers times `scale`. Random bits would include NaNs, whose bits not every library keeps. */
export function input<D extends ElementType>(alloc: Alloc, dtype: D, length: number, scale = 1, seed = 1): Numbers<D> {
  const array = alloc(dtype, length);
  array.set(new Float64Array(new Random(seed).words(Math.min(length, PERIOD))).map((x) => x * scale));
  for (let filled = PERIOD; filled < length; filled *= 2) array.copyWithin(filled, 0, filled);
  return array;
}
