// A whole job is work that users bring, on plain arrays, beside the loop that they would write instead.
// Its views are made inside the timed call, as a user would make them. Its loop takes the arrays as arguments,
// which engines optimise better than variables of a closure.
import { Random } from "../random.js";
import type { Job, Workload } from "../workload.js";

export interface JobGroup {
  /** Multiples of the loops' speed: the geometric mean to reach, and the least for any one job. */
  goal: { mean: number; least: number };
  jobs: Workload[];
}

export function job<Sizes extends number[]>(
  name: string,
  build: (...sizes: Sizes) => Job,
  ...sizes: NoInfer<Sizes>
): Workload {
  return { name: `${name} ${sizes.join("x")}`, isWholeJob: true, build: () => build(...sizes) };
}

export const HD = 1920 * 1080;
export const RGB = { stop: 3 };
/** Four of these bytes are the float 0.75, so what a job adds to it shows. */
export const SMALL_POISON = 0x3f;

const random = new Random(1);

/** Random, and other ones at each call. */
export const bytes = (length: number) => random.bytes(length);

export const shorts = (length: number) => new Int16Array(bytes(2 * length).buffer);

/** Between `low` and `high`. */
export function doubles(length: number, low = -1, high = 1): Float64Array {
  const [draws, array] = [new Uint16Array(bytes(2 * length).buffer), new Float64Array(length)];
  for (let i = 0; i < length; i++) array[i] = low + (draws[i] / 65536) * (high - low);
  return array;
}

export const floats = (length: number, low?: number, high?: number) => new Float32Array(doubles(length, low, high));
