// Makes the task of an op on strided operands, and finds its nest in the cache.
import type { DTypeInfo } from "../core/dtypes.js";
import type { Task } from "../exec/executor.js";
import type { Backing } from "../memory/backing.js";
import { type Axis, axisOf } from "../nest/axis.js";
import type { Nest } from "../nest/nest.js";
import { cached } from "../plan/cache.js";
import { type Key, type KeyData, keyOf } from "../plan/key.js";

/** How the elements of an operand are stored. */
export interface ElementType {
  readonly element: DTypeInfo;
  readonly bigEndian: boolean;
}

/** An operand of a task. `at` is the address of the element whose indices are all 0, and strides are bytes. */
export interface StridedOperand extends ElementType {
  readonly backing: Backing;
  readonly at: number;
  readonly strides: readonly number[];
}

/** A view, as the engine sees it. */
export interface Strided extends StridedOperand {
  readonly lengths: readonly number[];
}

/**
 * Makes an op's nest from its loops, the types of its operands and the op's own settings. These three and the function
 * itself are the nest's key, so a nest cannot depend on something that its key lacks. It should be declared at the top
 * level of a module: a new closure is a new key.
 */
export type NestMaker<S> = (axes: Axis[], types: readonly ElementType[], settings: S) => Nest;

/** What changes from call to call without changing the plan. `Frame` describes the fields. */
export type TaskExtras = Pick<Task, "list" | "argument">;

/** The task that steps through all the operands at once, over `lengths`, none of which is 0. */
export function stridedTask<S extends KeyData<S>>(
  makeNest: NestMaker<S>,
  settings: S,
  lengths: readonly number[],
  operands: readonly StridedOperand[],
  extras?: TaskExtras,
): Task {
  const key = keyOf(makeNest, settings);
  key.addNumber(lengths.length);
  key.addNumbers(lengths);
  const backings = new Array<Backing>(operands.length);
  const addresses = new Array<number>(operands.length);
  for (let i = 0; i < operands.length; i++) {
    backings[i] = operands[i].backing;
    addresses[i] = operands[i].at;
    addOperand(key, operands[i]);
  }
  const nest = cached(key, () => {
    const axes = lengths.map((count, k) =>
      axisOf(
        count,
        operands.map(({ strides }) => strides[k]),
      ),
    );
    return makeNest(
      axes,
      operands.map(({ element, bigEndian }) => ({ element, bigEndian })),
      settings,
    );
  });
  return { nest, backings, addresses, list: extras?.list, argument: extras?.argument };
}

/** Adds how an operand's elements are stored, and how far apart, but not where. */
export function addOperand(key: Key, { element, bigEndian, strides }: StridedOperand): void {
  key.addNumber(bigEndian ? ~element.code : element.code);
  key.addNumbers(strides);
}

/** The width of the words to reverse between two operands of one dtype, or 1. */
export function swapBetween(a: ElementType, b: ElementType): number {
  return a.bigEndian === b.bigEndian ? 1 : a.element.wordBytes;
}
