// The running totals of a reduction. Each element of the result has one total in each of a few planes, such as a
// minimum and a maximum. The totals of two boxes of a source are merged plane by plane.
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { boxOf } from "../../describe/shaped.js";
import { type StridedView, freshView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { elementCount } from "../../form/strides.js";
import { canAccumulate } from "../../kernels/accumulate/family.js";
import type { NativeDType } from "../../kernels/accumulate/js.js";
import type { BestBlock } from "../../kernels/reduce/best.js";
import {
  MEAN,
  MIN,
  RANGE,
  SUM,
  findsPlace,
  identityOf,
  isAdded,
  pairOf,
  totalType,
} from "../../kernels/reduce/folding.js";
import { fillTotals } from "../../kernels/reduce/js.js";
import type { Backing } from "../../memory/backing.js";
import { accumulateTask } from "../../move/accumulating.js";
import { denseAs } from "./boxes.js";
import { DIGITS, type Digits, MOST_UNCARRIED, carryDigits } from "./digits.js";
import { mergePlaces } from "./merge-places.js";
import type { Reduction } from "./options.js";
import type { Terms } from "./split-axes.js";

/**
 * The most bytes of a plane in scratch. Higher overflows the second-level cache; lower makes more blocks. Measure with
 * `npm run bench -- reductions`.
 */
export const PLANE_BYTES = 128 * 1024;
/** In scratch, planes lie so many bytes apart. It is no multiple of a page, so that they share no cache set. */
export const APART = PLANE_BYTES + 320;

/** Which totals a reduction keeps. It is plain data. */
export interface Tally {
  /** What the kernels find: one of the kinds in src/kernels/reduce/folding.ts. */
  readonly kind: number;
  readonly dtype: NativeDType;
  /** For each plane, how it merges (SUM, MIN or MAX), and its total of no elements. Those of `findsPlace` merge together. */
  readonly planes: readonly { readonly kind: number; readonly start: number | bigint }[];
  /** Whether the first planes are the digits of one exact sum. A count is always the last plane. */
  readonly hasDigits: boolean;
}

/**
 * The totals that a reduction needs. A minimum or maximum with a filter keeps both bounds, since a minimum above its
 * maximum shows that every element was left out. A mean counts only if its totals may differ in that, or have no elements.
 */
export function tallyFor({ element, lengths }: Terms, reduction: Reduction): Tally {
  const { filter } = reduction;
  let { kind } = reduction;
  if (findsPlace(kind)) {
    // The planes of `Bests`. A place of -1 says that the others mean nothing yet.
    const count = comparedType(element).startsWith("float") ? 2 : 3;
    return {
      kind,
      dtype: "float64",
      planes: Array.from({ length: count }, () => ({ kind, start: -1 })),
      hasDigits: false,
    };
  }
  const terms = termCount(lengths, reduction);
  if (kind === MEAN && !filter && terms > 0) kind = SUM;
  else if (filter && !isAdded(kind)) kind = RANGE;
  const dtype = totalType(kind, readType(element));
  const hasDigits = (kind === SUM || kind === MEAN) && needsDigits(element, terms);
  const sums = (hasDigits ? DIGITS : 1) + Number(kind === MEAN);
  const kinds = isAdded(kind) ? new Array<number>(sums).fill(SUM) : (pairOf(kind) ?? [kind]);
  return {
    kind,
    dtype,
    planes: kinds.map((each) => ({ kind: each, start: startOf(each, element, dtype) })),
    hasDigits,
  };
}

/** The dtype in which elements are compared to find a place. It holds each value exactly. */
export function comparedType({ name, kind, bytes }: DTypeInfo): BestBlock["dtype"] {
  if (bytes === 8 && kind !== "float") return name as "int64" | "uint64";
  return kind === "float" ? (bytes === 8 ? "float64" : "float32") : bytes === 4 ? "float64" : "float32";
}

/** The dtype in which the kernels read an element. It holds each value exactly. */
export function readType(element: DTypeInfo): NativeDType {
  return canAccumulate(element) ? (element.name as NativeDType) : element.kind === "bool" ? "uint8" : "float32";
}

/** Whether a sum of so many elements could be rounded in one float64, though they are integers. */
export function needsDigits({ kind, bytes }: DTypeInfo, terms: number): boolean {
  return kind !== "float" && terms > Math.floor(2 ** (53 - 8 * bytes));
}

/**
 * The total of no elements. bool and float8_e4m3fn are read as dtypes of a wider range, whose extremes they cannot
 * hold, so their bounds start at the ends of their own range.
 */
function startOf(kind: number, element: DTypeInfo, total: NativeDType): number | bigint {
  if (kind === MIN && element === DTYPES.bool) return 1;
  if (kind !== SUM && element === DTYPES.float8_e4m3fn) return kind === MIN ? 448 : -448;
  return identityOf(kind, total);
}

/** The shape of the result, with 1 on the reduced axes. */
export function keptLengths(lengths: readonly number[], { reduced }: Reduction): number[] {
  return lengths.map((length, axis) => (reduced[axis] ? 1 : length));
}

/** How many elements each total takes. */
export function termCount(lengths: readonly number[], { reduced }: Reduction): number {
  return lengths.reduce((count, length, axis) => (reduced[axis] ? count * length : count), 1);
}

/** The totals for a box of the result. `first`, `count` and `apart` count totals in the backing. */
export class Totals implements Digits {
  /** Each is without gaps, and has stride 0 on the axes of length 1. */
  readonly planes: readonly StridedView[];
  readonly first: number;
  readonly count: number;
  readonly apart: number;
  /** No digit has taken more terms than this since the last carry. */
  #uncarried = 0;

  /** They start as the totals of no elements, from the address `at` on, with axes ordered as by the strides `like`. */
  constructor(
    readonly tally: Tally,
    like: readonly number[],
    lengths: readonly number[],
    readonly backing: Backing,
    at: number,
    bytesApart: number,
  ) {
    const element = DTYPES[tally.dtype];
    this.first = at / element.bytes;
    this.count = elementCount(lengths);
    this.apart = bytesApart / element.bytes;
    this.planes = tally.planes.map(({ start }, i) => {
      fillTotals(backing, at + i * bytesApart, this.count, tally.dtype, start);
      return denseAs(like, lengths, element, backing, at + i * bytesApart);
    });
  }

  /** Totals in a new array, which outlast the work in scratch. */
  static fresh(caller: string, tally: Tally, like: readonly number[], lengths: readonly number[]): Totals {
    const { backing, strides } = freshView(caller, tally.dtype, [tally.planes.length, elementCount(lengths)]);
    return new Totals(tally, like, lengths, backing, 0, strides[0]);
  }

  /** Takes in the planes of other totals, which are carried, and whose box starts at `corner`. */
  merge(executor: Executor, planes: readonly StridedView[], corner: readonly number[]): void {
    if (findsPlace(this.tally.kind))
      return mergePlaces(
        executor,
        planes,
        this.planes.map((plane) => boxOf(plane, corner, planes[0].lengths)),
      );
    this.makeRoom(1);
    planes.forEach((plane, i) =>
      executor.run(accumulateTask(plane, boxOf(this.planes[i], corner, plane.lengths), this.tally.planes[i].kind)),
    );
  }

  /**
   * Carries the digits if `terms` more terms could make one inexact. Call it before adding them. `terms` is at most
   * MOST_UNCARRIED.
   */
  makeRoom(terms: number): void {
    if (this.#uncarried + terms > MOST_UNCARRIED) this.carry();
    this.#uncarried += terms;
  }

  /** Carries between the digits of exact sums. For other totals it does nothing. */
  carry(): void {
    if (this.tally.hasDigits && this.#uncarried > 0) carryDigits(this);
    this.#uncarried = 0;
  }
}
