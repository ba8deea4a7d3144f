// From one sparse format to another: a stable counting sort of the entries.
import { DTYPES, freshArray } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { StridedView } from "../../describe/view.js";
import { REPLACE, writeRows } from "../slices/rows.js";
import type { Input } from "./input.js";
import { IntegerReader } from "./integers.js";
import { type Result, storeIndex } from "./result.js";

export function reformat(caller: string, input: Input, result: Result): void {
  const { count, shape, element, data } = input;
  const keys = indicesOn(caller, input, result.axis);
  const others = indicesOn(caller, input, 1 - result.axis);
  const pointers = freshArray(caller, "float64", shape[result.axis] + 1);
  for (let k = 0; k < count; k++) pointers[keys[k] + 1]++;
  for (let i = 1; i < pointers.length; i++) pointers[i] += pointers[i - 1];
  if (pointers[pointers.length - 1] !== count) fail("INVALID_ARGUMENT", caller, "`source` changed during the call");

  const entries = result.allocate(pointers);
  const places = freshArray(caller, count < 2 ** 31 ? "int32" : "float64", count);
  for (let k = 0; k < count; k++) places[k] = pointers[keys[k]]++;
  const { base } = result;
  const { int32, dtype } = entries.indices;
  for (let k = 0; k < count; k++) storeIndex(int32, dtype.bytes, places[k], others[k] + base);
  const [sorted, given] = [entries.data, data].map(
    (backing) => new StridedView({ backing, element, bigEndian: false, readOnly: false }, 0, [count], [element.bytes]),
  );
  writeRows(caller, sorted, 0, { entries: places, least: 0, most: count - 1, places: undefined }, given, REPLACE);
}

/** Each entry's index on one axis, from 0, in a list that nobody else can change. */
function indicesOn(caller: string, input: Input, axis: number): Int32Array | Float64Array {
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
