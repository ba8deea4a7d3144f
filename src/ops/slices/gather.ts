import { checkAxis, checkChoice, checkList, checkOptions } from "../../core/checks.js";
import type { DType } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import type { Integers, PlainArray } from "../../core/types.js";
import type { View } from "../../describe/view-type.js";
import { checkLike, checkView } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { COMBINATIONS, accumulateNest, canAccumulate } from "../../kernels/accumulate/family.js";
import { checkIndices } from "./indices.js";
import { type OutOfRange, checkRule } from "./out-of-range.js";
import { checkInto } from "./parts.js";
import { readRows, writeRows } from "./rows.js";

const GATHER_OPTIONS = ["axis", "outOfRange", "into"] as const;
const SCATTER_OPTIONS = ["axis", "outOfRange", "op"] as const;

/**
 * Copies the rows that `indices` names on `axis` (default 0) to `into`, which may overlap `base`, or else to a fresh
 * array. A skipped row keeps its value in `into`, and is zero in a fresh array. An index that is negative or past the
 * end is OUT_OF_BOUNDS, unless `outOfRange` says otherwise. `into` must have the result's shape (SIZE_MISMATCH) and
 * dtype (TYPE_MISMATCH).
 */
export function gather<D extends DType>(
  base: View<D>,
  indices: Integers | View,
  options?: { axis?: number; outOfRange?: OutOfRange; into?: View<NoInfer<D>> | PlainArray },
): View<D> {
  return gatherOn(CALLING_THREAD, base, indices, options);
}

export function gatherOn<D extends DType>(
  executor: Executor,
  base: View<D>,
  indices: unknown,
  options?: unknown,
): View<D> {
  const caller = "gather";
  const whole = checkView(caller, "base", base);
  const { axis: givenAxis = 0, outOfRange, into } = checkOptions(caller, options, GATHER_OPTIONS);
  const axis = checkAxis(caller, "axis", givenAxis, whole.lengths.length);
  const rule = checkRule(caller, outOfRange);
  const lengths = whole.lengths.slice();
  const list = checkList(caller, "indices", indices);
  lengths[axis] = list.length;
  const part = checkInto(caller, into, whole, lengths);
  const rows = checkIndices(caller, list, lengths[axis], axis, whole.lengths[axis], rule, part.backing);
  whole.checkAttached(caller, "base");
  part.checkAttached(caller, "into");
  readRows(executor, caller, whole, axis, rows, part);
  return part;
}

/**
 * Writes each row of `values` to the row of `base` that its index names on `axis` (default 0), in place and in the
 * list's order: the last duplicate wins a "replace" (the default), and all of them add. Integers wrap; "min" and "max"
 * give NaN if either side is. bool, complex and 16-bit floats take "replace" only (UNSUPPORTED). `values` may overlap
 * `base`. It fails as `gather` does, with `values` for `into`.
 */
export function scatter<D extends DType>(
  base: View<D>,
  indices: Integers | View,
  values: View<NoInfer<D>> | PlainArray,
  options?: { axis?: number; outOfRange?: OutOfRange; op?: "replace" | "add" | "min" | "max" },
): void {
  scatterOn(CALLING_THREAD, base, indices, values, options);
}

export function scatterOn(executor: Executor, base: View, indices: unknown, values: unknown, options?: unknown): void {
  const caller = "scatter";
  const whole = checkView(caller, "base", base);
  const { axis: givenAxis = 0, outOfRange, op: givenOp } = checkOptions(caller, options, SCATTER_OPTIONS);
  const axis = checkAxis(caller, "axis", givenAxis, whole.lengths.length);
  const rule = checkRule(caller, outOfRange);
  const name = checkChoice(caller, "op", givenOp, ["replace", ...COMBINATIONS] as const, "replace");
  const op = name === "replace" ? undefined : { combination: COMBINATIONS.indexOf(name), nestOf: accumulateNest };
  if (op && !canAccumulate(whole.element))
    fail("UNSUPPORTED", caller, `\`op\` must be "replace" for ${whole.dtype}, got "${name}"`);
  const lengths = whole.lengths.slice();
  const list = checkList(caller, "indices", indices);
  lengths[axis] = list.length;
  const part = checkLike(caller, "values", values, whole, lengths);
  whole.checkWritable(caller, "base");
  const rows = checkIndices(caller, list, lengths[axis], axis, whole.lengths[axis], rule, whole.backing);
  whole.checkAttached(caller, "base");
  part.checkAttached(caller, "values");
  writeRows(executor, caller, whole, axis, rows, part, op);
}
