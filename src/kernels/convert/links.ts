// The passes of a conversion in SIMD. Each has a kernel in assembly/convert, which knows only a few pairs of types.
import { isShortFloat } from "../../core/floats.js";
import {
  type Conversion,
  LOW,
  type NumberType,
  SUBTRACT,
  bytesOf,
  fitsFloat32,
  isInteger,
  isLong,
} from "./conversion.js";
import type { Link } from "./simd.js";

/**
 * The passes that lead from the source's dtype to the target's. The first `steady` factors are constant along each row,
 * so a pass that changes the type can apply them on the way. The others need a "compute" pass.
 */
export function linksOf(conversion: Conversion, steady: number): Link[] {
  const { source, target, table, factors, rounding, integers } = conversion;
  const to = target.dtype;
  const links: Link[] = [];
  let type: NumberType = source.dtype;
  let { single } = conversion;
  /** The factors that no pass applies yet. */
  let left = factors;

  /** Adds a pass to the type `next`, which applies the remaining factors at places below `applied`. */
  function add(kernel: Link["kernel"], next: NumberType, applied = 0): void {
    links.push({ kernel, from: type, to: next, single, factors: left.slice(0, applied) });
    left = left.map((factor, place) => (place < applied ? undefined : factor));
    type = next === "odd" ? "float32" : next;
  }

  if (table) add("lookUp", table.dtype);
  const isPlain = !rounding && !factors.some(Boolean);
  if (isPlain && table && type === to) return links;

  if (integers || (isPlain && isInteger(type) && isInteger(to) && /uint32|64/.test(type + to))) {
    // The "integers" kernel reads 32 or 64 bits, so narrower integers reach int32 by way of float32. A table of narrow
    // integers holds float32 already.
    if (bytesOf(type) < 4) add("convert", "float32");
    if (!isInteger(type)) add("convert", "int32");
    add("integers", bytesOf(to) < 4 ? "int32" : to);
    if (type !== to) for (const next of ["float32", to] as const) add("convert", next);
    return links;
  }

  // A uint32 source works in float32 only if it is packed samples narrow enough for that, and those fit int32 too.
  if (single && type === "uint32") type = "int32";
  // With no arithmetic, int32 can go to or from a narrow type through float32. float32 rounds only integers past 2^24,
  // which overflow every narrow type anyway, except bfloat16.
  single ||= isPlain && (type === "int32" ? fitsFloat32(to) && to !== "bfloat16" : to === "int32" && fitsFloat32(type));
  const working = single ? "float32" : "float64";
  // A "convert" pass cannot subtract from a short float, and from 64-bit integers only another one. The subtraction then
  // needs a "compute" pass, and so do the factors after it.
  const subtract = factors[SUBTRACT];
  if (subtract && (isShortFloat(type) || (isLong(type) && !isLong(subtract.dtype)))) steady = 0;
  // uint32 is written only from float64, so arithmetic that must be in float32 needs its own pass before that.
  const needsOwnPass =
    rounding > 0 || (single && to === "uint32") || factors.some((factor, place) => factor && place >= steady);

  if (bytesOf(type) <= 2) add("convert", "float32", single ? steady : 0);
  if (!single && !needsOwnPass && type === "int32" && to === "float32") type = "wideInt32";
  else if (type !== working) add("convert", working, steady);
  if (needsOwnPass) add("compute", working, factors.length);
  if (!single && bytesOf(to) <= 2) add("convert", "odd", LOW);
  if (single && to === "uint32") add("convert", "float64");
  if (type !== to || links.length === 0 || left.some(Boolean)) add("convert", to, LOW);
  return links;
}
