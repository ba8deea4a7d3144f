// From complete totals to the results of a reduction.
import { DTYPES, type DTypeInfo, freshArray } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { heldBy } from "../../core/ignored.js";
import { constantView } from "../../describe/constant.js";
import type { AnyShaped } from "../../describe/shaped.js";
import { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { MAX, RANGE, SUM } from "../../kernels/reduce/folding.js";
import { FIND_EMPTY } from "../../kernels/reduce/loops.generated.js";
import { Backing } from "../../memory/backing.js";
import { copyApart } from "../../move/move.js";
import { denseAs } from "./boxes.js";
import { digitsToFloats, digitsToLongs } from "./digits.js";
import { convertView } from "./fold.js";
import type { Reduction } from "./options.js";
import { type Totals, tallyFor } from "./totals.js";

/** A reduction whose arguments have been checked. */
export interface Work {
  readonly caller: string;
  readonly source: AnyShaped;
  readonly reduction: Reduction;
  /**
   * One, or for a range the minima and the maxima. They have the source's shape with 1 on the reduced axes and one real
   * dtype, and do not overlap the source.
   */
  readonly results: readonly StridedView[];
}

export function sumElement({ kind }: DTypeInfo): DTypeInfo {
  return kind === "float" ? DTYPES.float64 : kind === "unsigned" ? DTYPES.uint64 : DTYPES.int64;
}

/** Whether `writeResults` refuses some values of such a source. */
export function mayRefuse(source: AnyShaped, reduction: Reduction, result: DTypeInfo): boolean {
  if (reduction.kind === SUM) return result.kind !== "float" && tallyFor(source, reduction).hasDigits;
  return reduction.filter !== undefined && missingValue(reduction, result) === undefined;
}

/**
 * Writes finished totals to `results`, which are the boxes of `work.results` that they cover. It may overwrite the
 * totals.
 */
export function writeResults(executor: Executor, work: Work, totals: Totals, results: readonly StridedView[]): void {
  const { caller, reduction } = work;
  if (reduction.kind === SUM) return convertView(executor, caller, sumsFor(work, totals), results[0]);
  const bounds = reduction.kind === MAX && totals.tally.kind === RANGE ? totals.planes.slice(1) : totals.planes;
  const hasEmpty = reduction.filter !== undefined && nextEmpty(totals, 0) < totals.count;
  results.forEach((result, i) => {
    if (hasEmpty) copyApart(executor, withMissing(executor, work, totals, bounds[i]), result);
    else convertView(executor, caller, bounds[i], result);
  });
}

/** The sums in a dtype whose conversion to the result's gives the true value, rounded once or saturated. */
function sumsFor({ caller, source, results }: Work, totals: Totals): StridedView {
  const [sums] = totals.planes;
  if (!totals.tally.hasDigits) return sums;
  totals.carry();
  if (results[0].element.kind === "float") {
    digitsToFloats(totals, results[0].element !== DTYPES.float64);
    return sums;
  }
  const element = sumElement(source.element);
  const unfit = digitsToLongs(totals, element.kind === "signed");
  if (unfit !== undefined)
    fail("LIMIT", caller, `a sum of \`source\` must fit in ${element.name} unless \`into\` has floats, got ${unfit}`);
  const { backing, at, lengths, strides } = sums;
  return new StridedView({ backing, element, bigEndian: false, readOnly: true }, at, lengths, strides);
}

/**
 * The value that marks a minimum or maximum whose elements were all left out: NaN in floats, and else `ignore`.
 * Undefined if the result's dtype cannot hold that.
 */
function missingValue({ ignore }: Reduction, result: DTypeInfo): number | bigint | boolean | undefined {
  if (result.kind === "float") return NaN;
  const held = heldBy(result, ignore);
  return result.kind === "bool" && held !== undefined ? held === 1 : held;
}

/**
 * The index of the first total from `index` on that took no element, or `count` if there is none. The totals have both
 * bounds, and are counted in memory order.
 */
function nextEmpty({ tally, backing, first, count, apart }: Totals, index: number): number {
  return FIND_EMPTY[tally.dtype](backing.elements(tally.dtype), first + index, first + count, apart) - first;
}

/** A copy of one plane of bounds in the result's dtype, with the missing value wherever nothing was left. */
function withMissing(executor: Executor, work: Work, totals: Totals, bounds: StridedView): StridedView {
  const { caller, reduction } = work;
  const { element } = work.results[0];
  const value = missingValue(reduction, element);
  if (value === undefined)
    invalid(
      caller,
      "ignore",
      `a value of ${element.name}, to mark in \`into\` where nothing is left`,
      reduction.ignore,
    );
  const word = (["uint8", "uint16", "uint32", "uint64"] as const)[Math.log2(element.bytes)];
  const missing = constantView(caller, "ignore", value, element, []).backing.elements(word)[0];
  const words = freshArray(caller, word, totals.count);
  const copy = denseAs(bounds.strides, bounds.lengths, element, Backing.over(words), 0);
  convertView(executor, caller, bounds, copy);
  for (let i = nextEmpty(totals, 0); i < totals.count; i = nextEmpty(totals, i + 1)) words[i] = missing;
  return copy;
}
