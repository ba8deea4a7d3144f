// What a library must offer to be timed. Each is called as its own users would, with plain arrays in and out.
import { createRequire } from "node:module";
import type { Box, Part } from "../task.js";
import type { Numbers } from "../workload.js";

/** A call does one part. It writes the part's target, or else returns arrays that hold what the job's outputs should. */
export type Call = () => Results | Promise<Results>;
type Results = ArrayLike<number>[] | undefined;

export interface Peer {
  name: string;
  /** Undefined if the library has no way to do it. With `isPrepared` it may make its views ahead of the call. */
  prepare(part: Part, isPrepared: boolean): Call | undefined | Promise<Call | undefined>;
}

/** The packages are installed only for this benchmark, so each user of one declares the types that it needs. */
export const load = createRequire(import.meta.url);

export const isWhole = ({ shape, size }: Box) => shape.every((length, axis) => length === size[axis]);

/** "float32" and the like. */
export const dtypeOf = (array: Numbers) => array[Symbol.toStringTag].replace("Array", "").toLowerCase();
