// A sparse matrix that the caller gave. It is not trusted, and is checked whole before any of it is used.
import { checkChoice, checkIntegers, checkPerAxis } from "../../core/checks.js";
import { DTYPES, type DTypeInfo, checkDType, holdsDType } from "../../core/dtypes.js";
import { fail, invalid } from "../../core/errors.js";
import { boundsOf } from "../../kernels/lists/bounds.js";
import { Backing, backingOf } from "../../memory/backing.js";
import { IntegerReader } from "./integers.js";
import { FORMATS } from "./types.js";

/** The lists may be the caller's own, which another thread can still change: what is read must be safe whatever it is. */
export interface Input {
  readonly shape: readonly number[];
  readonly element: DTypeInfo;
  readonly base: number;
  /** The number of stored values. */
  readonly count: number;
  /** Whether `major` has pointers, and not an index for each entry. */
  readonly compressed: boolean;
  /** The axis of `major`; `minor` has the indices on the other. */
  readonly axis: number;
  readonly major: Backing;
  readonly minor: Backing;
  /** Aligned for its elements. */
  readonly data: Backing;
}

/** `checkRest` reads the other arguments. That may run the caller's code, so it comes before the lists are checked. */
export function checkInput<Rest>(
  caller: string,
  name: string,
  value: unknown,
  checkRest: (element: DTypeInfo, shape: readonly number[]) => Rest,
): [Input, Rest] {
  if (typeof value !== "object" || value === null || !("format" in value))
    invalid(
      caller,
      name,
      `${name === "source" ? "a view or " : ""}a sparse matrix with a format, a shape and data`,
      value,
    );
  const given = value as Record<string, unknown>;
  const field = (key: string): string => `${name}.${key}`;
  const format = checkChoice(caller, field("format"), given.format, FORMATS);
  const shape = checkPerAxis(caller, field("shape"), given.shape, 0, 2);
  const base = checkChoice(caller, field("indexBase"), given.indexBase, [0, 1], 0);
  const [compressed, axis] = [format !== "coo", format === "csc" ? 1 : 0];
  const [majorKey, minorKey] = compressed ? ["indptr", "indices"] : ["row", "col"];
  const [major, minor] = [majorKey, minorKey].map((key) => checkList(caller, field(key), given[key]));
  const [stored, { dtype }] = [backingOf(caller, field("data"), given.data), given];
  const element = dtype === undefined ? stored.dtype : checkDType(caller, field("dtype"), dtype);
  if (stored.dtype !== DTYPES.uint8 && !holdsDType(stored.dtype, element))
    fail(
      "TYPE_MISMATCH",
      caller,
      `\`${field("data")}\` must be an array for ${element.name}, got one of ${stored.dtype.name}`,
    );
  const rest = checkRest(element, shape);

  const count = minor.length / minor.dtype.bytes;
  for (const [key, backing, length, wanted] of [
    [minorKey, minor, count, count],
    ["data", stored, stored.length / element.bytes, count],
    [majorKey, major, major.length / major.dtype.bytes, compressed ? shape[axis] + 1 : count],
  ] as const) {
    backing.checkAttached(caller, field(key));
    if (length !== wanted)
      fail("SIZE_MISMATCH", caller, `\`${field(key)}\` must have ${wanted} entries, got ${length}`);
  }
  if (compressed) checkPointers(caller, field(majorKey), major, base, count);
  else checkIndices(caller, field(majorKey), major, base, shape[0]);
  checkIndices(caller, field(minorKey), minor, base, shape[1 - axis]);
  const data = stored.origin % element.wordBytes === 0 ? stored : Backing.over(new Uint8Array(stored.bytes));
  return [{ shape, element, base, count, compressed, axis, major, minor, data }, rest];
}

/** A typed array stays where it is, since a copy could be far larger than the result. */
function checkList(caller: string, name: string, value: unknown): Backing {
  if (ArrayBuffer.isView(value) && Symbol.iterator in value) {
    const backing = backingOf(caller, name, value);
    if (backing.dtype !== DTYPES.float16) return backing;
  }
  const { buffer, byteLength } = checkIntegers(caller, name, value);
  return new Backing(buffer, 0, byteLength, DTYPES.float64);
}

function checkPointers(caller: string, name: string, list: Backing, base: number, count: number): void {
  const pointers = new IntegerReader(list);
  let before = base;
  for (let i = 0; i < pointers.length; i++) {
    const pointer = pointers.get(i);
    if (!Number.isInteger(pointer) || pointer < before || (i === 0 && pointer !== base))
      invalid(
        caller,
        `${name}[${i}]`,
        i ? `an integer of at least the ${before} before it` : `the index base, ${base}`,
        pointer,
      );
    before = pointer;
  }
  if (before !== count + base)
    fail(
      "SIZE_MISMATCH",
      caller,
      `\`${name}[${pointers.length - 1}]\` must be ${count + base} for ${count} stored values, got ${before}`,
    );
}

function checkIndices(caller: string, name: string, list: Backing, base: number, length: number): void {
  if (list.dtype === DTYPES.int32) {
    const [least, most] = boundsOf(list.int32);
    if (least >= base && most < length + base) return;
  }
  const indices = new IntegerReader(list);
  for (let i = 0; i < indices.length; i++) {
    const index = indices.get(i);
    if (!Number.isInteger(index)) invalid(caller, `${name}[${i}]`, "an integer", index);
    if (index < base || index >= length + base) {
      const range = length ? `from ${base} to ${length + base - 1}` : "on its axis, which is empty";
      fail("OUT_OF_BOUNDS", caller, `\`${name}[${i}]\` must lie ${range}, got ${index}`);
    }
  }
}
