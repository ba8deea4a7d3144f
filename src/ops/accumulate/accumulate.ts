import { checkChoice, checkOptions } from "../../core/checks.js";
import { DTYPES, type DTypeInfo } from "../../core/dtypes.js";
import { fail } from "../../core/errors.js";
import { crosses } from "../../mosaic/crossing.js";
import { type AnyRegion, BareArray, type RegionLike, checkRegion, piecesOf } from "../../describe/region.js";
import { forEachPair, isShaped } from "../../describe/shaped.js";
import { denseLike } from "../../describe/view.js";
import { CALLING_THREAD, type Executor } from "../../exec/executor.js";
import { COMBINATIONS, canAccumulate } from "../../kernels/accumulate/family.js";
import { checkCopy } from "../copy.js";
import { accumulatePieces } from "./forms.js";
import { accumulateView } from "../../move/accumulating.js";
import { shapedOverlap } from "../reduce/overlap.js";

/**
 * target = op(target, source), element by element, for any two regions that `copy` takes and that have one dtype
 * (TYPE_MISMATCH). The two may overlap. Integers wrap; "min" and "max" give NaN if either side is. bool, complex and
 * floats of under 32 bits are UNSUPPORTED. Where the target names an element twice, its value is unspecified.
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
  const lengths = from.lengths ?? to.lengths ?? [from.byteLength / element.bytes];
  const [values, places] = [from, to].map((side) =>
    side instanceof BareArray ? denseLike({ element, bigEndian: false, lengths }, side.backing, 0) : side,
  );
  if (
    isShaped(values) &&
    isShaped(places) &&
    !crosses({ source: values, target: places }) &&
    !shapedOverlap(values, places)
  )
    forEachPair(values, places, (a, b) => accumulateView(executor, a.view, b.view, combination));
  else accumulatePieces(executor, caller, piecesOf(from, "little"), piecesOf(to, "little"), element, combination);
}

/** The dtype of two regions that `copy` takes. Only empty ones may have none. */
function checkElement(caller: string, source: AnyRegion, target: AnyRegion): DTypeInfo | undefined {
  if (source.byteLength > 0 && !(source.element && target.element))
    fail("TYPE_MISMATCH", caller, `\`${source.element ? "target" : "source"}\` must have one dtype, got mixed types`);
  // A bare array may only be holding the other side's dtype.
  const follows = target.bare && (!source.bare || target.element === DTYPES.uint8 || source.element === DTYPES.float16);
  const { element } = follows ? source : target;
  if (element && !canAccumulate(element))
    fail(
      "UNSUPPORTED",
      caller,
      `\`${follows ? "source" : "target"}\` must hold integers, float32 or float64, got ${element.name}`,
    );
  return element;
}
