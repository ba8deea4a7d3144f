// Guards for arguments. Each takes the public function's name and the argument's, and builds a message only on failure.
import { freshArray } from "./dtypes.js";
import { detached, fail, invalid, show } from "./errors.js";
import { Handle } from "./handle.js";
import { leaseOf } from "./leases.js";

export const MAX_RANK = 32;

export type Options<Key extends string> = { readonly [K in Key]?: unknown };
const NO_OPTIONS = Object.freeze({});

/**
 * Checks that `value` is absent, or a plain object with `known` keys only. It is not copied, so read each option once:
 * it may be a getter.
 */
export function checkOptions<Key extends string>(
  caller: string,
  value: unknown,
  known: readonly Key[],
  name = "options",
): Options<Key> {
  if (value === undefined) return NO_OPTIONS;
  if (typeof value !== "object" || value === null || Array.isArray(value) || ArrayBuffer.isView(value))
    invalid(caller, name, "a plain object", value);
  let hasKeys = false;
  for (const key in value)
    if (known.includes(key as Key)) hasKeys = true;
    else if ((value as Options<string>)[key] !== undefined)
      fail("INVALID_ARGUMENT", caller, `\`${name}\` has the unknown key ${show(key)}; it takes ${known.join(", ")}`);
  // A promise, a map or a buffer has no keys, and would pass for empty options. Each has a tag.
  if (!hasKeys && Symbol.toStringTag in value) invalid(caller, name, "a plain object", value);
  return value;
}

/** The options as plain fields, each read once, so that they can be handed on in several sets. */
export function pickedOptions<Key extends string>(options: Options<Key>, known: readonly Key[]): Options<Key> {
  const picked: { [K in Key]?: unknown } = {};
  for (const key of known) picked[key] = options[key];
  return picked;
}

/** A safe integer of at least `least`. -0 becomes 0. */
export function checkInteger(caller: string, name: string, value: unknown, least = -Infinity): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return (value as number) || 0;
  if (Number.isInteger(value) && (value as number) >= least)
    fail("LIMIT", caller, `\`${name}\` must be within +/-(2^53 - 1), got ${show(value)}`);
  return invalid(caller, name, least === -Infinity ? "an integer" : `an integer of at least ${least}`, value);
}

/** For a size or bound that was computed: doubles are exact only up to 2^53 - 1. -0 becomes 0. */
export function checkSafe(caller: string, what: string, value: number): number {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value || 0;
  return fail("LIMIT", caller, `${what} must be within +/-(2^53 - 1), got ${value}`);
}

export function checkChoice<T>(caller: string, name: string, value: unknown, choices: readonly T[], absent?: T): T {
  if (value === undefined && absent !== undefined) return absent;
  if (choices.includes(value as T)) return value as T;
  return invalid(caller, name, `one of ${choices.map(show).join(", ")}`, value);
}

/** Absent is false. */
export function checkFlag(caller: string, name: string, value: unknown): boolean {
  if (value === undefined || typeof value === "boolean") return value === true;
  return invalid(caller, name, "true or false", value);
}

/** A negative axis counts from the end. */
export function checkAxis(caller: string, name: string, value: unknown, rank: number): number {
  const axis = value as number;
  if (Number.isInteger(axis) && axis >= -rank && axis < rank) return axis < 0 ? axis + rank : axis || 0;
  return invalid(
    caller,
    name,
    rank ? `an axis from ${-rank} to ${rank - 1}, since the array has ${rank}` : "an axis, and the view has none",
    value,
  );
}

/** A list of axes without repeats. */
export function checkAxes(caller: string, name: string, value: unknown, rank: number): number[] {
  const axes = checkPerAxis(caller, name, value);
  if (axes.length > rank) invalid(caller, name, `at most the array's ${rank} axes`, axes);
  for (let i = 0; i < axes.length; i++) {
    axes[i] = checkAxis(caller, name, axes[i], rank);
    if (axes.indexOf(axes[i]) < i) invalid(caller, name, "without repeats", value);
  }
  return axes;
}

/**
 * Refuses arguments after the one called `last`, since the caller meant something by them that would not happen. Some
 * mean nothing and are ignored: falsy values, empty objects, the value `harmless`, and the index and list that `map`
 * and `forEach` pass to a callback, as in `names.map(layout.field, layout)`.
 */
export function checkNoMore(caller: string, last: string, more: readonly unknown[], harmless?: unknown): void {
  if (more.length === 0) return;
  const list = more[more.length - 1];
  if (more.length > 1 && typeof list === "object" && (typeof more.at(-2) === "number" || isKeyed(list))) return;
  for (const each of more)
    if (each && each !== harmless && !(typeof each === "object" && isEmptyRecord(each)))
      fail("INVALID_ARGUMENT", caller, `\`${last}\` must be the last argument, got ${show(each)} after it`);
}

/** The options among the arguments after the first. The index and the list that `map` passes are none. */
export function unmappedOptions(rest: readonly unknown[]): unknown {
  return typeof rest[0] === "number" && Array.isArray(rest[1]) ? undefined : rest[0];
}

function isKeyed(value: unknown): boolean {
  return value instanceof Map || value instanceof Set;
}

function isEmptyRecord(value: object): boolean {
  return !(Symbol.toStringTag in value) && Object.values(value).every((each) => each === undefined);
}

/** A view, which serves as a list if it has one axis of integers. */
export interface ListLike {
  asList(caller: string, name: string): ArrayLike<unknown>;
}

/** An array, a typed array or the like; its items are not looked at. */
export function checkList(caller: string, name: string, value: unknown): ArrayLike<unknown> {
  if (Array.isArray(value)) return value as unknown[];
  const inner = Handle.open(value);
  const list: Partial<ArrayLike<unknown> & ListLike> = typeof inner === "object" && inner !== null ? inner : {};
  const { length } = list;
  if (length === undefined && typeof list.asList === "function") return list.asList(caller, name);
  if (!Number.isSafeInteger(length) || (length as number) < 0) invalid(caller, name, "a list", value);
  if (ArrayBuffer.isView(value) && (0 in value ? leaseOf(value)?.hasEnded : isDetached(value))) detached(caller, name);
  return value as ArrayLike<unknown>;
}

/** Tells a detached or out-of-bounds array from an empty one: only those make `at` or a new view throw. */
export function isDetached(data: ArrayBufferView | ArrayBufferLike): boolean {
  try {
    if (!ArrayBuffer.isView(data)) new Uint8Array(data, 0, 0);
    else if (Symbol.iterator in data) Uint8Array.prototype.at.call(data, 0);
    else return data.byteLength < 0;
    return false;
  } catch {
    return true;
  }
}

/** Item `index` of an integer list, which may be a bigint. */
function checkItem(caller: string, name: string, index: number, item: unknown, least = -Infinity): number {
  const value = typeof item === "bigint" ? Number(item) : item;
  if (Number.isSafeInteger(value) && (value as number) >= least) return (value as number) || 0;
  return checkInteger(caller, `${name}[${index}]`, value, least);
}

/** A copy of a list with one integer per axis: `rank` of them, if that is given. */
export function checkPerAxis(caller: string, name: string, value: unknown, least = -Infinity, rank?: number): number[] {
  const list = checkList(caller, name, value);
  const { length } = list;
  if (rank !== undefined && length !== rank)
    fail("INVALID_ARGUMENT", caller, `\`${name}\` must have one entry for each of ${rank} axes, got ${length}`);
  if (length > MAX_RANK) fail("LIMIT", caller, `\`${name}\` may have at most ${MAX_RANK} axes, got ${length}`);
  const copy = new Array<number>(length);
  for (let i = 0; i < length; i++) copy[i] = checkItem(caller, name, i, list[i], least);
  return copy;
}

/** A copy of an integer list of any length. */
export function checkIntegers(caller: string, name: string, value: unknown, least = -Infinity): Float64Array {
  const list = checkList(caller, name, value);
  const copy = freshArray(caller, "float64", list.length);
  for (let i = 0; i < copy.length; i++) copy[i] = checkItem(caller, name, i, list[i], least);
  return copy;
}

/** Of two options that say the same thing in other units, exactly one must be given. Returns whether it is the second. */
export function checkEither(
  caller: string,
  names: readonly [string, string],
  first: unknown,
  second: unknown,
): boolean {
  if ((first === undefined) !== (second === undefined)) return first === undefined;
  const got = first === undefined ? "neither" : "both";
  return fail("INVALID_ARGUMENT", caller, `give one of \`${names[0]}\` and \`${names[1]}\`, got ${got}`);
}
