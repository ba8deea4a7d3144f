// What a case of the sweep is, and the arrays that cases are made of.
import * as restride from "../../../src/index.js";
import type { Tolerance } from "../compare.js";
import { product } from "../task.js";
import { ARRAYS, type Alloc, type ElementType, type Numbers, input } from "../workload.js";
import type { Random } from "../random.js";

export type Path = "staged" | "runs" | "js";

export interface Case {
  name: string;
  /** Of the larger side, gaps left out. */
  bytes: number;
  library: (operations: typeof restride) => unknown;
  loop: () => void;
  /** Both must fill these alike: to the byte, unless there is a tolerance. */
  outputs: Numbers[];
  tolerance?: Tolerance;
  /** Paths to force, as a check on the planner's choice. */
  paths?: Path[];
  explain?: () => string;
}

/** Makes a case of about `bytes`. */
export type Maker = (random: Random, bytes: number, alloc: Alloc) => Case;

export const widthOf = (dtype: ElementType) => ARRAYS[dtype].BYTES_PER_ELEMENT;
export const isFloat = (dtype: ElementType) => dtype.startsWith("float");
export const denseStrides = (shape: number[]) => shape.map((_, axis) => product(shape.slice(axis + 1)));

/** The least and the greatest value. */
export function limitsOf(dtype: ElementType): [number, number] {
  if (isFloat(dtype)) return [-Infinity, Infinity];
  const count = 2 ** (8 * widthOf(dtype));
  return dtype.startsWith("u") ? [0, count - 1] : [-count / 2, count / 2 - 1];
}

/** One array, described both to the library and to a loop. */
export interface Side {
  name: string;
  view: restride.View;
  array: Numbers;
  /** In elements. */
  strides: number[];
}

const SHORT_LENGTHS = [1, 2, 3, 4, 5];

/** One to four axes with about `elements` in all. One axis is long, and most of the others are short. */
export function randomShape(random: Random, elements: number): number[] {
  const rank = random.pick([1, 2, 2, 2, 3, 3, 4]);
  const long = random.below(rank);
  const otherLength = () =>
    random.chance(0.6) ? random.pick(SHORT_LENGTHS) : Math.round(random.between(6, elements ** 0.4 + 6));
  const shape = Array.from({ length: rank }, (_, axis) => (axis === long ? 1 : otherLength()));
  shape[long] = Math.ceil(elements / product(shape));
  return shape;
}

let arraysMade = 0;

/** Random values, other ones for each array of a case. Floats lie between 0 and 1. */
export function values(alloc: Alloc, dtype: ElementType, length: number): Numbers {
  return input(alloc, dtype, length, isFloat(dtype) ? 2 ** -32 : 1, arraysMade++ % 16);
}

export function denseSide(alloc: Alloc, dtype: ElementType, shape: number[]): Side {
  const array = values(alloc, dtype, product(shape));
  return { name: dtype, view: restride.view(array, { shape }), array, strides: denseStrides(shape) };
}

/** Most often row-major; else with its axes stored in another order, or with a gap after each row. */
export function randomSide(random: Random, alloc: Alloc, dtype: ElementType, shape: number[]): Side {
  const form = shape.length > 1 ? random.pick(["dense", "dense", "dense", "permuted", "gaps"]) : "dense";
  if (form === "dense") return denseSide(alloc, dtype, shape);
  const order = form === "permuted" ? random.permutation(shape.length) : [...shape.keys()];
  const stored = order.map((axis) => shape[axis]);
  if (form === "gaps") stored[stored.length - 1] += 1 + random.below(3);
  const strides = shape.map((_, axis) => denseStrides(stored)[order.indexOf(axis)]);
  const array = values(alloc, dtype, product(stored));
  return {
    name: `${dtype} (strides ${strides.join(", ")})`,
    view: restride.view(array, { shape, strides }),
    array,
    strides,
  };
}
