// From one sparse format to another: a stable counting sort of the entries.
import { DTYPES, freshArray } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { StridedView } from "../../describe/view.js";
import type { Executor } from "../../exec/executor.js";
import type { Offsets } from "../../form/form.js";
import { copyRun } from "../../kernels/copy/runs.js";
import type { Backing } from "../../memory/backing.js";
import { writeRows } from "../slices/rows.js";
import type { Input } from "./input.js";
import { IntegerReader } from "./integers.js";
import { type Result, storeIndex } from "./result.js";

export function reformat(executor: Executor, caller: string, input: Input, result: Result): void {
  const { count, shape, element, data } = input;
  const keys = indicesOn(caller, input, result.axis);
  const others = indicesOn(caller, input, 1 - result.axis);
  const pointers = freshArray(caller, "float64", shape[result.axis] + 1);
  const isSorted = countKeys(keys, pointers);
  if (pointers[pointers.length - 1] !== count) fail("INVALID_ARGUMENT", caller, "`source` changed during the call");

  const entries = result.allocate(pointers);
  const { int32, dtype } = entries.indices;
  if (isSorted) {
    copyRun(data, 0, entries.data, 0, data.length);
    if (dtype.bytes === 4 && result.base === 0) int32.set(others);
    else for (let k = 0; k < count; k++) storeIndex(int32, dtype.bytes, k, others[k] + result.base);
    return;
  }
  // Each key gives way to its entry's place.
  const places = count < 2 ** 31 && keys instanceof Int32Array ? keys : freshArray(caller, "float64", count);
  placeIndices(keys, others, pointers, places, entries.indices, result.base);
  const [sorted, given] = [entries.data, data].map(
    (backing) => new StridedView({ backing, element, bigEndian: false, readOnly: false }, 0, [count], [element.bytes]),
  );
  writeRows(executor.now, caller, sorted, 0, { entries: places, least: 0, most: count - 1, places: undefined }, given);
}

/** Makes `pointers[i]` the number of keys below i, and returns whether the keys never fall. */
function countKeys(keys: Offsets, pointers: Float64Array): boolean {
  let isSorted = true;
  for (let k = 0, before = 0; k < keys.length; before = keys[k++]) {
    if (keys[k] < before) isSorted = false;
    pointers[keys[k] + 1]++;
  }
  for (let i = 1; i < pointers.length; i++) pointers[i] += pointers[i - 1];
  return isSorted;
}

/** Gives each entry the next place of its key, and stores its other index there. */
function placeIndices(
  keys: Offsets,
  others: Offsets,
  next: Float64Array,
  places: Offsets,
  { int32, dtype }: Backing,
  base: number,
): void {
  for (let k = 0; k < keys.length; k++) storeIndex(int32, dtype.bytes, (places[k] = next[keys[k]]++), others[k] + base);
}

/** Each entry's index on one axis, from 0, in a list that nobody else can change. */
function indicesOn(caller: string, input: Input, axis: number): Offsets {
  const { count, base, shape, compressed } = input;
  const indices = freshArray(caller, shape[axis] < 2 ** 31 ? "int32" : "float64", count);
  const given = axis === input.axis ? input.major : input.minor;
  const list = new IntegerReader(given);
  if (compressed && axis === input.axis)
    for (let line = 0, k = 0; line < shape[axis]; line++)
      for (const end = Math.min(list.get(line + 1) - base, count); k < end; k++) indices[k] = line;
  else if (given.dtype === DTYPES.int32 && base === 0) indices.set(given.int32);
  else for (let k = 0; k < count; k++) indices[k] = list.get(k) - base;
  return indices;
}
