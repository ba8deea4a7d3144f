import { checkChoice, checkOptions } from "../../core/checks.js";
import type { DTypeInfo } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { asArrays, leadingSide } from "../../describe/check-array.js";
import { type AnyRegion, type RegionLike, checkRegion, piecesOf } from "../../describe/region.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { COMBINATIONS, canAccumulate } from "../../kernels/accumulate/family.js";
import { accumulating } from "../../move/accumulating.js";
import { moveOf } from "../../move/move.js";
import { readPackedFirst } from "../../move/read-first.js";
import { PackedRange } from "../../move/regions.js";
import { checkCopy } from "../copy.js";
import { runMove } from "../run-move.js";
import { accumulateRegions } from "./forms.js";

/**
 * target = op(target, source), element by element, for any two regions that `copy` takes and that have one dtype
 * (TYPE_MISMATCH). The two may overlap. Integers wrap; "min" and "max" give NaN if either side is. bool, complex and
 * floats of under 32 bits are UNSUPPORTED. Where the target names an element twice, its value is unspecified.
 *
 * @example
 * const totals = Float32Array.of(10, 20);
 * accumulate(Float32Array.of(1, 2), totals, { op: "add" });
 * console.log(totals.join()); // 11,22
 */
export function accumulate(source: RegionLike, target: RegionLike, options: { op: "add" | "min" | "max" }): void {
  accumulateOn(CALLING_THREAD, source, target, options);
}

export function accumulateOn(executor: Executor, source: unknown, target: unknown, options: unknown): void {
  const caller = "accumulate";
  const from = checkRegion(caller, "source", source);
  const to = checkRegion(caller, "target", target);
  const op = checkChoice(caller, "op", checkOptions(caller, options, ["op"]).op, COMBINATIONS);
  checkCopy(caller, from, to);
  const element = checkElement(caller, from, to);
  if (!element || from.byteLength === 0) return;

  const combination = COMBINATIONS.indexOf(op);
  const arrays = asArrays(from, to);
  if (arrays) return runMove(executor, caller, moveOf(arrays[0], arrays[1], accumulating(combination)));
  const values = new PackedRange(piecesOf(from, "little"));
  const places = new PackedRange(piecesOf(to, "little"));
  readPackedFirst(executor, caller, values, places, (safeExecutor, safe) =>
    accumulateRegions(safeExecutor, caller, safe, places, element, combination),
  );
}

/** The dtype of two regions that `copy` takes. Only empty ones may have none. */
function checkElement(caller: string, source: AnyRegion, target: AnyRegion): DTypeInfo | undefined {
  if (source.byteLength > 0 && !(source.element && target.element))
    fail("TYPE_MISMATCH", caller, `\`${source.element ? "target" : "source"}\` must have one dtype, got mixed types`);
  const leading = leadingSide(source, target);
  const { element } = leading;
  if (element && !canAccumulate(element))
    fail(
      "UNSUPPORTED",
      caller,
      `\`${leading === source ? "source" : "target"}\` must hold integers, float32 or float64, got ${element.name}`,
    );
  return element;
}
