// From the options of a conversion to the method of working that they call for.
import { type Options, checkAxis, checkChoice } from "../../core/checks.js";
import { arrayOver, ownDType } from "../../core/dtypes.js";
import { invalid } from "../../core/errors.js";
import { ViewHandle } from "../../describe/view-handle.js";
import type { StridedView } from "../../describe/view.js";
import {
  BIAS,
  LOW,
  type Method,
  type Numbers,
  ROUNDINGS,
  type RealDType,
  SCALE,
  SUBTRACT,
  isInteger,
  isLong,
} from "../../kernels/convert/conversion.js";
import { type Exact, inWorkingType, isWhole } from "../../kernels/convert/exact.js";
import type { Scaling } from "../../move/small.js";
import type { Strided } from "../../move/tasks.js";
import { alongAxis, checkClamp, checkMany, checkNumber, checkTable, checkValue, fits, holds } from "./factors.js";
import { checkMissing } from "./missing.js";
import type { CONVERT_OPTIONS } from "./options.js";
import { type Choice, type Evidence, chooseMethod, wholesOf } from "./whole-factors.js";

/** A factor's "place" is its index here. The two ends of `clamp` have the next places. */
const FACTOR_NAMES = ["subtract", "scale", "divide", "bias", "zeroPoint"] as const;

/** How a conversion computes, as plain data. */
export interface Formula extends Method {
  /** Bit i is set if the factor whose place is i is present. */
  readonly present: number;
  readonly tableBytes: number;
}

/** The checked options of a conversion. */
export interface Recipe {
  readonly formula: Formula;
  /** Those that are present, and then the table, which has strides of 0. All have the conversion's shape. */
  readonly factors: readonly StridedView[];
  /** Present if a scale and a bias that are plain numbers are all that there is to do. */
  readonly scaling: Scaling | undefined;
  /** As in `Choice`. */
  readonly evidence: Evidence | undefined;
}

/**
 * Reads each of CONVERT_OPTIONS once, for a conversion of the shape `lengths` between real dtypes. That may run the
 * user's code, so the caller checks afterwards that its two sides are attached. Lists and the table are copied, unless
 * it `isImmediate`.
 */
export function checkRecipe(
  caller: string,
  {
    table,
    subtract,
    scale,
    divide,
    bias,
    zeroPoint,
    ignore,
    fill,
    axis: givenAxis,
    clamp,
    rounding: givenRounding,
    precision,
  }: Options<(typeof CONVERT_OPTIONS)[number]>,
  lengths: readonly number[],
  from: Numbers,
  to: Numbers,
  prefix = "",
  isImmediate = false,
): Recipe {
  const axis = givenAxis === undefined ? -1 : checkAxis(caller, prefix + "axis", givenAxis, lengths.length);
  const target = to.element.name as RealDType;
  if (precision !== undefined) checkChoice(caller, prefix + "precision", precision, ["float64"]);
  const rounding =
    givenRounding === undefined
      ? 0
      : ROUNDINGS.indexOf(checkChoice(caller, prefix + "rounding", givenRounding, ROUNDINGS));
  if (givenRounding !== undefined && !isInteger(target))
    invalid(caller, prefix + "rounding", `absent, since ${target} is no integer`, givenRounding);
  if (zeroPoint !== undefined && !isInteger(target))
    invalid(caller, prefix + "zeroPoint", `absent, since ${target} is no integer`, zeroPoint);
  const missing = checkMissing(caller, prefix, ignore, fill, from, to);
  const entries = table === undefined ? undefined : checkTable(caller, prefix + "table", table, from);
  const numbers = entries ? { element: ownDType(table as object) } : from;
  const source = numbers.element.name as RealDType;
  const single = !precision && fits(numbers) && fits(to);
  const wholeSource = numbers.element.kind !== "float";
  const context = { caller, prefix, lengths, axis, single, isImmediate };

  const factors: StridedView[] = [];
  const given = [subtract, scale, divide, bias, zeroPoint];
  let present = 0;
  const areIntegers = to.element.kind !== "float" && isInteger(source) && isInteger(target);
  const hasLongs = isLong(source) || isLong(target);
  let integers = areIntegers && hasLongs;
  let areNumbers = true;
  let tests = false;
  for (let place = 0; place < LOW; place++) {
    const value = given[place];
    if (value === undefined) continue;
    const isExact = place === SUBTRACT && wholeSource;
    const isNumber = typeof value === "number" || typeof value === "bigint";
    const name = prefix + FACTOR_NAMES[place];
    if (isNumber) checkValue(caller, name, place, value);
    const factor = isNumber
      ? checkNumber(context, name, value, isExact && isLong(source))
      : checkMany(context, name, place, value, isExact || areIntegers);
    factors.push(factor);
    present |= 1 << place;
    areNumbers &&= isNumber;
    if (isNumber) integers &&= isWhole(value);
    else if (integers && !(value instanceof ViewHandle))
      integers = (arrayOver(factor.dtype, factor.buffer, factor.byteOffset, lengths[axis]) as Float64Array).some(
        isWhole,
      );
    // `tests` makes the conversion examine each element's factors, in JavaScript. An exact subtraction needs that
    // unless the working type holds both numbers, or it takes one 64-bit integer from 64-bit elements, which the
    // kernels do.
    if (isExact && isNumber)
      tests = isWhole(value) && (isLong(source) ? !isLong(factor.dtype as RealDType) : !holds(single, value));
    else if (isExact) tests = isLong(source) || isLong(factor.dtype as RealDType) || (single && !fits(factor));
    // So does a 64-bit factor in float32, which the kernels would round twice: to float64, and then to float32.
    else tests ||= single && isLong(factor.dtype as RealDType);
  }
  // The kernels have no exact quotient, and their float64 does not hold every sum with a 64-bit target's zero point.
  tests ||= zeroPoint !== undefined && isLong(target);
  const testsIntegers = !areNumbers || divide !== undefined;
  if (clamp !== undefined) {
    for (const end of checkClamp(caller, prefix + "clamp", clamp))
      factors.push(checkNumber(context, "", single ? Math.fround(end) : end, false));
    present |= 3 << LOW;
  }
  // With no factors, integer arithmetic is needed only if both sides have 64 bits. Otherwise float64 is exact.
  integers &&= present > 0 || (isLong(source) && isLong(target));
  if (entries) factors.push(alongAxis(context, entries, 0, entries.dtype, -1));
  for (let i = 0; i < factors.length; i++) factors[i].checkAttached(caller, prefix + "options");

  let choice: Choice = { single, integers, tests: integers ? testsIntegers : tests, evidence: undefined };
  if (areIntegers && !hasLongs && present > 0 && divide === undefined) {
    const placed = byPlace(factors, present);
    const wholes = placed.map((factor, place) => wholesOf(factor, place, given[place] instanceof ViewHandle));
    choice = chooseMethod(
      { single, tests, sourceMost: mostOf(numbers), targetMost: mostOf(to), wholes },
      placed,
      false,
    );
  }
  const hasOtherSteps = (present & ~((1 << SCALE) | (1 << BIAS))) !== 0 || entries || rounding || missing;
  const onlyScales = areNumbers && !hasOtherSteps && !choice.integers;
  const scaling = onlyScales
    ? {
        scale: inWorkingType((scale ?? 1) as Exact, choice.single),
        bias: inWorkingType((bias ?? -0) as Exact, choice.single),
      }
    : undefined;
  const formula = {
    present,
    tableBytes: entries?.length ?? 0,
    single: choice.single,
    rounding,
    integers: choice.integers,
    tests: choice.tests,
    wholeSource,
    missing,
  };
  return { formula, factors, scaling, evidence: choice.evidence };
}

/** The same results, by the quickest method for the values that the factors have now. It serves one run. */
export function forPresentValues(recipe: Recipe, factors: readonly Strided[]): Recipe {
  if (!recipe.evidence) return recipe;
  const { single, integers, tests } = chooseMethod(recipe.evidence, byPlace(factors, recipe.formula.present), true);
  return { ...recipe, formula: { ...recipe.formula, single, integers, tests }, evidence: undefined };
}

/** The factors before LOW, each undefined if it is absent. */
function byPlace(factors: readonly Strided[], present: number): (Strided | undefined)[] {
  let next = 0;
  return FACTOR_NAMES.map((_, place) => (present & (1 << place) ? factors[next++] : undefined));
}

/** An upper bound on the magnitude of one side's integers. */
function mostOf({ element, bits = 8 * element.bytes }: Numbers): number {
  return 2 ** bits - 1;
}
