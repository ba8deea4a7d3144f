// From complete totals to the results of a reduction.
import { DTYPES, type DTypeInfo, freshArray } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { heldBy } from "../../core/ignored.js";
import { constantView } from "../../describe/constant.js";
import { handleOf } from "../../describe/view-handle.js";
import { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import { COUNT, MAX, MEAN, RANGE, SUM, findsPlace } from "../../kernels/reduce/folding.js";
import { FIND_EMPTY } from "../../kernels/reduce/loops.generated.js";
import { Backing } from "../../memory/backing.js";
import { workspaceFor } from "../../memory/home.js";
import { scratchOf } from "../../memory/scratch.js";
import { copyApart } from "../../move/move.js";
import type { ConvertOptions } from "../convert/options.js";
import { denseAs } from "./boxes.js";
import { convertView } from "./context.js";
import { digitsToFloats, digitsToLongs } from "./digits.js";
import type { Reduction } from "./options.js";
import type { Terms } from "./split-axes.js";
import { PLANE_BYTES, type Totals, needsDigits, termCount } from "./totals.js";

/** A reduction whose arguments have been checked. */
export interface Work {
  readonly caller: string;
  readonly source: Terms;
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

/** Whether `writeResults` refuses some values of a source whose totals take up to `terms` elements. */
export function mayRefuse(source: DTypeInfo, terms: number, reduction: Reduction, result: DTypeInfo): boolean {
  const { kind, filter } = reduction;
  if (kind === SUM) return result.kind !== "float" && needsDigits(source, terms);
  return kind !== COUNT && !findsPlace(kind) && filter !== undefined && missingValue(reduction, result) === undefined;
}

/**
 * Writes finished totals to `results`, which are the boxes of `work.results` that they cover. It may overwrite the
 * totals.
 */
export function writeResults(executor: Executor, work: Work, totals: Totals, results: readonly StridedView[]): void {
  const { caller, reduction } = work;
  const { kind } = reduction;
  if (isQuickerInFloat32(work, totals)) return writeByFloat32(executor, work, totals, results[0]);
  if (kind === SUM) return convertView(executor, caller, sumsFor(work, totals), results[0]);
  if (kind === COUNT || findsPlace(kind)) return convertView(executor, caller, totals.planes[0], results[0]);
  if (kind === MEAN && totals.tally.hasDigits) {
    totals.carry();
    digitsToFloats(totals, false);
  }
  const options = kind === MEAN ? divisionOf(work, totals) : undefined;
  const planes = kind === MAX && totals.tally.kind === RANGE ? totals.planes.slice(1) : totals.planes;
  // A mean of nothing is 0 / 0, which is all that a float needs.
  const isMarked = reduction.filter !== undefined && (kind !== MEAN || results[0].element.kind !== "float");
  const hasEmpty = isMarked && nextEmpty(totals, 0) < totals.count;
  results.forEach((result, i) => {
    if (hasEmpty) copyApart(executor, withMissing(executor, work, totals, planes[i], options), result);
    else convertView(executor, caller, planes[i], result, options);
  });
}

/** A whole number up to this is exact in float32, and its quotient by another rounds there to the integer that it should. */
const MOST_IN_FLOAT32 = 2 ** 23;

/** From float64 to a narrow integer takes several times as long as from float32, since it must guard against rounding twice. */
function isQuickerInFloat32({ source, reduction, results }: Work, { tally, count }: Totals): boolean {
  const { element } = results[0];
  if (element.kind === "float" || element.bytes > 2 || 8 * count > PLANE_BYTES) return false;
  const terms = termCount(source.lengths, reduction);
  if (findsPlace(tally.kind)) return terms <= MOST_IN_FLOAT32;
  return (
    tally.kind === SUM && source.element.kind !== "float" && terms * 2 ** (8 * source.element.bytes) <= MOST_IN_FLOAT32
  );
}

function writeByFloat32(executor: Executor, work: Work, totals: Totals, result: StridedView): void {
  const [wholes] = totals.planes;
  scratchOf(workspaceFor([totals.backing], 0)).borrow(4 * totals.count, (backing, at) => {
    const floats = denseAs(wholes.strides, wholes.lengths, DTYPES.float32, backing, at);
    convertView(executor, work.caller, wholes, floats);
    convertView(
      executor,
      work.caller,
      floats,
      result,
      work.reduction.kind === MEAN ? divisionOf(work, totals) : undefined,
    );
  });
}

/** The conversion that turns sums into means. */
function divisionOf({ source, reduction }: Work, { tally, planes }: Totals): ConvertOptions {
  if (tally.kind === MEAN) return { divide: handleOf(planes[planes.length - 1]) };
  const terms = termCount(source.lengths, reduction);
  // Multiplying is quicker, and for a power of two it is the same.
  return 2 ** Math.round(Math.log2(terms)) === terms ? { scale: 1 / terms } : { divide: terms };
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
 * The value that marks a minimum, maximum or mean whose elements were all left out: NaN in floats, and else the first value of
 * `ignore` that the result's dtype can hold. Undefined if there is none.
 */
function missingValue({ ignore }: Reduction, result: DTypeInfo): number | bigint | boolean | undefined {
  if (result.kind === "float") return NaN;
  const held = ignore.map((value) => heldBy(result, value)).find((value) => value !== undefined);
  return result.kind === "bool" && held !== undefined ? held === 1 : held;
}

/**
 * The index of the first total from `index` on that took no element, or `count` if there is none. The totals have both
 * bounds or a count, and are numbered in memory order.
 */
function nextEmpty({ tally, backing, first, count, apart }: Totals, index: number): number {
  if (tally.kind === MEAN) {
    const counts = backing.float64;
    const firstCount = first + (tally.planes.length - 1) * apart;
    while (index < count && counts[firstCount + index] > 0) index++;
    return index;
  }
  return FIND_EMPTY[tally.dtype](backing.elements(tally.dtype), first + index, first + count, apart) - first;
}

/** A copy of one plane, converted to the result's dtype, with the missing value wherever nothing was left. */
function withMissing(
  executor: Executor,
  work: Work,
  totals: Totals,
  plane: StridedView,
  options: ConvertOptions | undefined,
): StridedView {
  const { caller, reduction } = work;
  const { element } = work.results[0];
  const value = missingValue(reduction, element);
  if (value === undefined)
    invalid(
      caller,
      "ignore",
      `a value of ${element.name}, to mark in \`into\` where nothing is left`,
      reduction.ignore.length > 1 ? reduction.ignore : reduction.ignore[0],
    );
  const word = (["uint8", "uint16", "uint32", "uint64"] as const)[Math.log2(element.bytes)];
  const missing = constantView(caller, "ignore", value, element, []).backing.elements(word)[0];
  const words = freshArray(caller, word, totals.count);
  const copy = denseAs(plane.strides, plane.lengths, element, Backing.over(words), 0);
  convertView(executor, caller, plane, copy, options);
  for (let i = nextEmpty(totals, 0); i < totals.count; i = nextEmpty(totals, i + 1)) words[i] = missing;
  return copy;
}
