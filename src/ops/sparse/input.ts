// A sparse matrix that the caller gave. Here its arrays are checked; reader.ts checks what it reads of them.
import { checkChoice, checkIntegers, checkList, checkPerAxis } from "../../core/checks.js";
import { DTYPES, type DTypeInfo, checkDType } from "../../core/dtypes.js";
import { fail, invalid, showCount } from "../../core/errors.js";
import { IntegerList } from "../../kernels/sparse/entries.js";
import type { Selection } from "../../kernels/sparse/find.js";
import { Backing, backingOf } from "../../memory/backing.js";
import type { Path } from "../../nest/nest.js";
import { checkSelection } from "./selection.js";
import { FORMATS } from "./types.js";

/**
 * A matrix, and what is selected of it. A line is a column for "csc", and else a row. `lengths`, `selections` and
 * `lists` each have two entries, indexed by `side`: 0 for the lines' axis, and 1 for the other. The arrays may be the
 * caller's own, which another thread can change at any time.
 */
export interface Input {
  readonly caller: string;
  readonly name: string;
  readonly forced: Path | undefined;
  readonly element: DTypeInfo;
  readonly base: number;
  /** The number of stored values. */
  readonly count: number;
  /** Whether the first list has a pointer for each line, and not a line for each entry. */
  readonly compressed: boolean;
  /** The matrix's axis that numbers the lines: 1 for "csc", and else 0. */
  readonly axis: number;
  readonly lengths: readonly number[];
  readonly selections: readonly Selection[];
  readonly lists: readonly IntegerList[];
  /** Aligned for its elements. */
  readonly data: Backing;
}

export function arraysOf({ lists, data }: Input): Backing[] {
  return [lists[0].backing, lists[1].backing, data];
}

/** The fields that have the lists. */
export function listNames(compressed: boolean): string[] {
  return compressed ? ["indptr", "indices"] : ["row", "col"];
}

/** `checkRest` reads the other arguments, given the result's shape. That may run the caller's code. */
export function checkInput<Rest>(
  caller: string,
  name: string,
  value: unknown,
  rows: unknown,
  columns: unknown,
  forced: Path | undefined,
  checkRest: (element: DTypeInfo, shape: readonly number[]) => Rest,
): { input: Input; rest: Rest } {
  if (typeof value !== "object" || value === null || !("format" in value))
    invalid(
      caller,
      name,
      `${name === "source" ? "a view, a mosaic or " : ""}a sparse matrix with a format, a shape and data`,
      value,
    );
  const given = value as Record<string, unknown>;
  const format = checkChoice(caller, `${name}.format`, given.format, FORMATS);
  const shape = checkPerAxis(caller, `${name}.shape`, given.shape, 0, 2);
  const base = checkChoice(caller, `${name}.indexBase`, given.indexBase, [0, 1], 0);
  const compressed = format !== "coo";
  const axis = format === "csc" ? 1 : 0;
  const keys = listNames(compressed);
  const majorName = `${name}.${keys[0]}`;
  const minorName = `${name}.${keys[1]}`;
  const dataName = `${name}.data`;
  const major = checkIndexList(caller, majorName, given[keys[0]]);
  const minor = checkIndexList(caller, minorName, given[keys[1]]);
  const stored = backingOf(caller, dataName, given.data);
  const { dtype } = given;
  const element = dtype === undefined ? stored.dtype : checkDType(caller, `${name}.dtype`, dtype);
  if (!stored.isBareBytes && !stored.holds(element))
    fail(
      "TYPE_MISMATCH",
      caller,
      `\`${dataName}\` must be an array for ${element.name}, got one of ${stored.dtype.name}`,
    );
  const down = checkSelection(caller, "rows", rows, shape[0]);
  const across = checkSelection(caller, "columns", columns, shape[1]);
  const rest = checkRest(element, [down.length, across.length]);

  const count = minor.length / minor.dtype.bytes;
  minor.checkAttached(caller, minorName);
  checkLength(caller, dataName, stored, element, count);
  checkLength(caller, majorName, major, major.dtype, compressed ? shape[axis] + 1 : count);
  const data = stored.origin % element.wordBytes === 0 ? stored : Backing.over(new Uint8Array(stored.bytes));
  const selections = axis ? [across, down] : [down, across];
  const lengths = axis ? [shape[1], shape[0]] : shape;
  const lists = [new IntegerList(major), new IntegerList(minor)];
  return {
    input: { caller, name, forced, element, base, count, compressed, axis, lengths, selections, lists, data },
    rest,
  };
}

/** A typed array stays where it is, since a copy could be far larger than the result. */
function checkIndexList(caller: string, name: string, value: unknown): Backing {
  const list = ArrayBuffer.isView(value) ? value : checkList(caller, name, value);
  if (ArrayBuffer.isView(list) && Symbol.iterator in list) {
    const backing = backingOf(caller, name, list);
    if (backing.dtype !== DTYPES.float16) return backing;
  }
  const { buffer, byteLength } = checkIntegers(caller, name, list);
  return new Backing(buffer, 0, byteLength, DTYPES.float64);
}

function checkLength(caller: string, name: string, list: Backing, { bytes }: DTypeInfo, wanted: number): void {
  list.checkAttached(caller, name);
  if (list.length !== wanted * bytes)
    fail("SIZE_MISMATCH", caller, `\`${name}\` must have ${wanted} entries, got ${showCount(list.length, bytes)}`);
}
