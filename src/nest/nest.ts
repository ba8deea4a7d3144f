// A nest is work as loops that step through all operands at once, around an op. All numbers are bytes.
import { type Axis, cellCount, reachOf } from "./axis.js";
import type { Step } from "./steps.js";

/**
 * What an op does with an operand. "update" reads it and then writes it. "fetch" is for numbers such as scales: they
 * are never staged, the op's own steps read them with JavaScript wherever they lie, and a pool may send its workers a
 * copy.
 */
export type Access = "read" | "write" | "update" | "fetch";

/** The bytes of one operand that an op touches at one index of the loops. They lie within [low, high). */
export interface Cell {
  readonly access: Access;
  readonly low: number;
  readonly high: number;
  readonly bytes: number;
  readonly hasGaps: boolean;
}

/** What happens at each index. A family adds its own fields, which are plain data, so that a worker can be sent them. */
export interface Op {
  readonly family: Family;
  /** One for each operand. */
  readonly cells: readonly Cell[];
  /** Whether its work depends on what came before, so that its axes are not reordered, flipped or merged. */
  readonly isOrdered?: boolean;
}

/** Axes go from the outermost in. None is empty, and at most one has a lookup. */
export interface Nest<O extends Op = Op> {
  readonly axes: readonly Axis[];
  readonly op: O;
}

/** The kernels for one kind of op. Each function is given a simplified nest, and returns steps with their cost. */
export interface Family<O extends Op = Op> {
  readonly name: string;
  /** Whether `simd` takes operands wherever they lie, and stages them in its own steps. */
  readonly stagesItself?: boolean;
  /** Plans the nest for wasm kernels. Every operand lies in their memory, unless the family `stagesItself`. */
  simd(nest: Nest<O>, placement: Placement): Step;
  /** The twin, with the same results, for operands that lie anywhere. */
  js(nest: Nest<O>, placement: Placement): Step;
  /** Copies runs of `bytes` along axes with a lookup. Without it, an operand that has a lookup is not staged. */
  stageListed?(rows: readonly Axis[], bytes: number): Step;
}

/** The four ways to run a nest. */
export type Path = "resident" | "staged" | "runs" | "js";

/** Whether a forced path, or none, leaves the SIMD kernels free to run. */
export function allowsSimd(forced: Path | undefined): boolean {
  return forced !== "js" && forced !== "runs";
}

/** Where an operand lies: outside the kernels' memory, inside it, or there as a staged copy. */
export type Reach = "outside" | "resident" | "staged";

/** All that a family needs for a plan, beside the nest. */
export interface Placement {
  /** Whether there are wasm kernels to call. */
  readonly simd: boolean;
  /** One for each operand. */
  readonly reach: readonly Reach[];
  /** A path that tests and benchmarks ask for. It is taken wherever it is possible, whatever it costs. */
  readonly forced: Path | undefined;
  readonly planner: Planner;
}

/** How a family plans the nests inside its own op, as a group plans its members. */
export interface Planner {
  plan(nest: Nest, placement: Placement): Step;
  /** The same, for a nest that comes up again and again. Its plan is kept for as long as the nest is. */
  planOnce(nest: Nest, placement: Placement): Step;
}

/** A nest that is some of another's work, and starts at these offsets in that one's operands. */
export interface Share {
  readonly nest: Nest;
  readonly offsets: readonly number[];
}

/** A cell that is one run. */
export function cell(access: Access, bytes: number): Cell {
  return { access, low: 0, high: bytes, bytes, hasGaps: false };
}

export function isWritten({ access }: Cell): boolean {
  return access === "write" || access === "update";
}

/** The bytes of the widest cell at every index. */
export function nestBytes({ axes, op }: Nest): number {
  let widest = 0;
  for (const { bytes } of op.cells) widest = Math.max(widest, bytes);
  return widest * cellCount(axes);
}

/** The nest touches one operand within [low, high). */
export function operandBounds({ axes, op }: Nest, operand: number): [low: number, high: number] {
  let { low, high } = op.cells[operand];
  for (const along of axes) {
    const reach = reachOf(along, operand);
    low += reach[0];
    high += reach[1];
  }
  return [low, high];
}
