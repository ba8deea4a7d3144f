// The options of a conversion, and the method of working that they call for.
import { type Options, checkAxis, checkChoice, checkList } from "../../core/checks.js";
import { DTYPES, type DTypeInfo, arrayOver, freshArray, ownDType } from "../../core/dtypes.js";
import { fail, invalid, show } from "../../core/errors.js";
import { Handle } from "../../core/handle.js";
import type { Ignored } from "../../core/ignored.js";
import { ViewHandle } from "../../describe/view-handle.js";
import type { View } from "../../describe/view-type.js";
import { StridedView } from "../../describe/view.js";
import { broadcastStrides } from "../../form/strides.js";
import {
  BIAS,
  DIVIDE,
  LOW,
  type Method,
  type Numbers,
  ROUNDINGS,
  type RealDType,
  SCALE,
  SUBTRACT,
  ZERO_POINT,
  fitsFloat32,
  isInteger,
  isLong,
} from "../../kernels/convert/conversion.js";
import { type Exact, inWorkingType, isWhole } from "../../kernels/convert/exact.js";
import { Backing, backingOf } from "../../memory/backing.js";
import type { Scaling } from "../../move/small.js";
import type { Strided } from "../../move/tasks.js";
import { checkMissing } from "./missing.js";
import { type Choice, type Evidence, chooseMethod, wholesOf } from "./whole-factors.js";

/**
 * A list has one number for each index of `axis`, which it requires. A view, of any real dtype, is broadcast to the
 * conversion's shape; with `axis`, a view of one axis lies along it. Numbers and lists must be finite; views are not
 * checked.
 */
export type Factor = number | bigint | ArrayLike<number> | View;

/**
 * The steps go in this order, each rounded to the working type, and an absent one is skipped: `table`, `subtract`,
 * `scale`, `divide`, `bias`, `clamp`, rounding, `zeroPoint`, saturation. A whole `subtract` is taken from an integer
 * exactly, before any rounding. Between integers of any widths, whole factors give the exact result, which then
 * saturates; but see `divide`.
 */
export interface ConvertOptions {
  /** For an unsigned source of up to 16 bits, exactly 2^bits entries. They and their dtype stand in for the source's. */
  table?: ArrayBufferView;
  /** A zero point or a mean. */
  subtract?: Factor;
  scale?: Factor;
  /**
   * A true division in the working type. Between integers of which one has 64 bits, with whole factors, the exact
   * quotient is rounded. As a number or a list it holds no 0.
   */
  divide?: Factor;
  bias?: Factor;
  /** Whole, for an integer target. With `divide` it is ONNX's QuantizeLinear. A NaN becomes the zero point. */
  zeroPoint?: Factor;
  axis?: number;
  /** `x < low ? low : x > high ? high : x`, so NaN and -0 stay. */
  clamp?: readonly [number, number];
  /** For an integer target only. "nearest" (default) is half to even. */
  rounding?: "nearest" | "truncate" | "floor" | "ceil";
  /** Works in float64 also where float32 would be chosen. */
  precision?: "float64";
  /** Source elements that match skip every step, and become `fill`. */
  ignore?: Ignored;
  /**
   * A value of the target's dtype, checked as by `View.set`. It needs `ignore`. It is NaN by default for a float target,
   * and else required.
   */
  fill?: number | bigint | boolean;
}

export const CONVERT_OPTIONS = [
  "scale",
  "bias",
  "axis",
  "subtract",
  "clamp",
  "rounding",
  "precision",
  "table",
  "divide",
  "zeroPoint",
  "ignore",
  "fill",
] as const;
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

/** What is known while the factors are checked. */
interface Context {
  readonly caller: string;
  readonly prefix: string;
  readonly lengths: readonly number[];
  readonly axis: number;
  readonly single: boolean;
  /** Whether the conversion is done before the user's arrays can change, so that it may read them where they lie. */
  readonly isImmediate: boolean;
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
  const wholeSource = isInteger(source) || source === "bool";
  const context = { caller, prefix, lengths, axis, single, isImmediate };

  const factors: StridedView[] = [];
  const given = [subtract, scale, divide, bias, zeroPoint];
  let present = 0;
  const areIntegers = isInteger(source) && isInteger(target);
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
    else if (!(value instanceof ViewHandle))
      integers &&= (arrayOver(factor.dtype, factor.buffer, factor.byteOffset, lengths[axis]) as Float64Array).some(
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
        single: choice.single,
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

function fits({ element, bits }: Numbers): boolean {
  return bits ? bits <= 24 : fitsFloat32(element.name as RealDType);
}

/** Whether the working type holds a whole number. */
function holds(single: boolean, value: Exact): boolean {
  const rounded = single ? Math.fround(Number(value)) : Number(value);
  return rounded >= value && rounded <= value;
}

/**
 * Numbers that lie next to each other from `at` on, as a view of the conversion's shape. They run along `axis`, and are
 * broadcast on the others. With an `axis` of -1 there is one number.
 */
function alongAxis({ lengths }: Context, backing: Backing, at: number, element: DTypeInfo, axis: number): StridedView {
  const strides = lengths.map((_, i) => (i === axis ? element.bytes : 0));
  return new StridedView({ backing, element, bigEndian: false, readOnly: true }, at, lengths, strides);
}

/**
 * Numbers and short lists are stored one after another in blocks of this size, and never overwritten. Higher makes a
 * prepared transfer keep more memory alive; lower allocates more often, which costs more than a small conversion.
 * Measure with `npm run bench -- calls`.
 */
const FACTOR_BLOCK_BYTES = 2048;
let block: Backing | undefined;
let blockUsed = FACTOR_BLOCK_BYTES;

/** A view of room for the numbers along `axis`, or with -1 for one. */
function roomFor(context: Context, element: DTypeInfo, axis: number): StridedView {
  const count = axis < 0 ? 1 : context.lengths[axis];
  if (8 * count > FACTOR_BLOCK_BYTES)
    return alongAxis(context, Backing.over(freshArray(context.caller, element.name, count)), 0, element, axis);
  if (!block || blockUsed + 8 * count > FACTOR_BLOCK_BYTES) {
    block = Backing.over(new Uint8Array(FACTOR_BLOCK_BYTES));
    blockUsed = 0;
  }
  blockUsed += 8 * count;
  return alongAxis(context, block, blockUsed - 8 * count, element, axis);
}

/**
 * A single number as a factor. A whole one is stored as a 64-bit integer if `asLong` is set or a float64 cannot hold
 * it; any other as a float64.
 */
function checkNumber(context: Context, name: string, value: Exact, asLong: boolean): StridedView {
  const isDouble = typeof value === "number" || holds(false, value);
  const keepsLong = (asLong || !isDouble) && isWhole(value) && value >= -(2 ** 63) && value < 2 ** 64;
  if (!keepsLong && !isDouble)
    fail("LIMIT", context.caller, `\`${name}\` must fit in 64 bits or in a float64, got ${show(value)}`);
  const factor = roomFor(context, keepsLong ? (value < 0 ? DTYPES.int64 : DTYPES.uint64) : DTYPES.float64, -1);
  if (keepsLong) factor.backing.words.setBigInt64(factor.at, BigInt(value), true);
  else factor.backing.float64[factor.at / 8] = Number(value);
  return factor;
}

/** Checks a number that is the factor at `place`, or the entry at `index` of its list. */
function checkValue(caller: string, name: string, place: number, value: Exact, index?: number): void {
  let rule: string | undefined;
  if (typeof value === "number" && !Number.isFinite(value)) rule = "finite";
  else if (place === DIVIDE && !value) rule = "other than 0";
  else if (place === ZERO_POINT && !isWhole(value)) rule = "whole";
  if (rule) invalid(caller, index === undefined ? name : `${name}[${index}]`, rule, value);
}

/** Adding eight at a time is three times as quick as testing each entry. */
function sumOf(list: Float32Array | Float64Array): number {
  let sum = 0;
  let i = 0;
  for (const end = list.length - 7; i < end; i += 8)
    sum += list[i] + list[i + 1] + list[i + 2] + list[i + 3] + (list[i + 4] + list[i + 5] + list[i + 6] + list[i + 7]);
  for (; i < list.length; i++) sum += list[i];
  return sum;
}

/** A view or a list as a factor. With `isExact`, whole numbers in a list are not rounded to float32. */
function checkMany(context: Context, name: string, place: number, original: unknown, isExact: boolean): StridedView {
  const value = Handle.open(original);
  const { caller, lengths, axis, single } = context;
  if (value instanceof StridedView) return checkFactorView(context, name, value as StridedView);
  if (typeof value !== "object" || value === null || !("length" in value))
    invalid(caller, name, "a number, a list of numbers or a view", original);
  const list = checkList(caller, name, value);
  const { length } = list;
  if (axis < 0) invalid(caller, context.prefix + "axis", `given, since \`${name}\` is a list`, undefined);
  if (length !== lengths[axis])
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${name}\` must have one entry for each of the ${lengths[axis]} indices of \`axis\`, got ${length}`,
    );
  const working = single ? DTYPES.float32 : DTYPES.float64;
  const own = ArrayBuffer.isView(list) ? ownDType(list) : undefined;
  if (context.isImmediate && own && (own === working || fits({ element: own }))) {
    const backing = backingOf(caller, name, list);
    // Only a list that may hold a bad value is examined entry by entry. A NaN or an infinity shows in the sum.
    if (
      place === DIVIDE ||
      (own.kind === "float" && (place === ZERO_POINT || !Number.isFinite(sumOf(list as Float32Array))))
    )
      for (let i = 0; i < length; i++) checkValue(caller, name, place, list[i] as number, i);
    return alongAxis(context, backing, 0, own, axis);
  }

  const factor = roomFor(context, DTYPES.float64, axis);
  const copy = factor.backing.float64;
  const first = factor.at / 8;
  let narrows = single;
  for (let i = 0; i < length; i++) {
    const item = list[i];
    if (typeof item !== "number") invalid(caller, `${name}[${i}]`, "a number", item);
    checkValue(caller, name, place, item, i);
    if (isExact && isWhole(item)) narrows &&= Math.fround(item) === item;
    copy[first + i] = item;
  }
  if (!narrows) return factor;
  for (let i = 0, floats = factor.backing.float32; i < length; i++) floats[2 * first + i] = copy[first + i];
  return alongAxis(context, factor.backing, factor.at, working, axis);
}

function checkFactorView({ caller, lengths, axis }: Context, name: string, factor: StridedView): StridedView {
  checkReal(caller, name, factor);
  const after = factor.lengths.length === 1 && axis >= 0 ? lengths.slice(axis + 1) : [];
  const strides = broadcastStrides(factor, lengths.slice(0, lengths.length - after.length));
  if (!strides)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${name}\` must broadcast to the shape ${show(lengths)}, got ${show(factor.lengths)}`,
    );
  factor.checkAttached(caller, name);
  return new StridedView(factor, factor.at, lengths, [...strides, ...after.map(() => 0)]);
}

export function checkReal(caller: string, name: string, { element }: Numbers): void {
  if (element.kind === "complex")
    fail("UNSUPPORTED", caller, `\`${name}\` must have a real dtype, got ${element.name}`);
}

function checkClamp(caller: string, name: string, value: unknown): number[] {
  const list = checkList(caller, name, value);
  const low = list[0];
  const high = list[1];
  if (list.length === 2 && typeof low === "number" && typeof high === "number" && low <= high) return [low, high];
  return invalid(caller, name, "[low, high], two numbers in order", value);
}

/** A copy of the table. Entries of fewer than 4 bytes become float32, which holds them. */
function checkTable(
  caller: string,
  name: string,
  value: unknown,
  { element, bits = 8 * element.bytes }: Numbers,
): Backing {
  if (!ArrayBuffer.isView(value)) invalid(caller, name, "a typed array", value);
  if (element.kind !== "unsigned" || bits > 16)
    invalid(caller, name, `absent, since the source is not unsigned with up to 16 bits but ${element.name}`, value);
  const { dtype, bytes } = backingOf(caller, name, value);
  const length = bytes.length / dtype.bytes;
  if (length !== 2 ** bits) fail("SIZE_MISMATCH", caller, `\`${name}\` must have ${2 ** bits} entries, got ${length}`);
  const kept = dtype.bytes < 4 ? DTYPES.float32 : dtype;
  const copy = freshArray(caller, kept.name, length) as Float32Array;
  copy.set(dtype === DTYPES.uint8 ? bytes : (value as Float32Array));
  return new Backing(copy.buffer, 0, copy.byteLength, kept);
}
