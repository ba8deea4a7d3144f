// Checks a conversion's numbers, lists, views and table, and makes each a view of the conversion's shape.
import { checkList } from "../../core/checks.js";
import { DTYPES, type DTypeInfo, freshArray, ownDType } from "../../core/dtypes.js";
import { fail, invalid, show } from "../../core/errors.js";
import { Handle } from "../../core/handle.js";
import { StridedView } from "../../describe/view.js";
import { broadcastStrides, filled } from "../../form/strides.js";
import { DIVIDE, type Numbers, type RealDType, ZERO_POINT, fitsFloat32 } from "../../kernels/convert/conversion.js";
import { type Exact, isWhole } from "../../kernels/convert/exact.js";
import { Backing, backingOf } from "../../memory/backing.js";

/** What is known while the factors are checked. */
export interface Context {
  readonly caller: string;
  readonly prefix: string;
  readonly lengths: readonly number[];
  readonly axis: number;
  readonly single: boolean;
  /** Whether the conversion is done before the user's arrays can change, so that it may read them where they lie. */
  readonly isImmediate: boolean;
}

export function fits({ element, bits }: Numbers): boolean {
  return bits ? bits <= 24 : fitsFloat32(element.name as RealDType);
}

/** Whether the working type holds a whole number. */
export function holds(single: boolean, value: Exact): boolean {
  const rounded = single ? Math.fround(Number(value)) : Number(value);
  return rounded >= value && rounded <= value;
}

/**
 * Numbers that lie next to each other from `at` on, as a view of the conversion's shape. They run along `axis`, and are
 * broadcast on the others. With an `axis` of -1 there is one number.
 */
export function alongAxis(
  { lengths }: Context,
  backing: Backing,
  at: number,
  element: DTypeInfo,
  axis: number,
): StridedView {
  const strides = filled(lengths.length, 0);
  if (axis >= 0) strides[axis] = element.bytes;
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
export function checkNumber(context: Context, name: string, value: Exact, asLong: boolean): StridedView {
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
export function checkValue(caller: string, name: string, place: number, value: Exact, index?: number): void {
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
export function checkMany(
  context: Context,
  name: string,
  place: number,
  original: unknown,
  isExact: boolean,
): StridedView {
  const isArray = Array.isArray(original);
  const value = isArray ? original : Handle.open(original);
  const { caller, lengths, axis, single } = context;
  if (value instanceof StridedView) return checkFactorView(context, name, value as StridedView);
  if (!isArray && (typeof value !== "object" || value === null || !("length" in value)))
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

export function checkClamp(caller: string, name: string, value: unknown): number[] {
  const list = checkList(caller, name, value);
  const low = list[0];
  const high = list[1];
  if (list.length === 2 && typeof low === "number" && typeof high === "number" && low <= high) return [low, high];
  return invalid(caller, name, "[low, high], two numbers in order", value);
}

/** A copy of the table. Entries of fewer than 4 bytes become float32, which holds them. */
export function checkTable(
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
