// The passes of a conversion in SIMD. Each has a kernel in assembly/convert, which knows only a few pairs of types.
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

/** The first `steady` factors stay the same over each row, so that a pass which changes the type can apply them. */
export function linksOf(conversion: Conversion, steady: number): Link[] {
  const { source, target, table, factors, rounding, integers } = conversion;
  const to = target.dtype;
  const links: Link[] = [];
  let type: NumberType = source.dtype;
  let { single } = conversion;
  /** The factors that no pass has yet. */
  let left = factors;

  function add(kernel: Link["kernel"], next: NumberType, applied = 0): void {
    links.push({ kernel, from: type, to: next, single, factors: left.slice(0, applied) });
    left = left.map((factor, place) => (place < applied ? undefined : factor));
    type = next === "odd" ? "float32" : next;
  }

  if (table) add("lookUp", table.dtype);
  const isPlain = !rounding && !factors.some(Boolean);
  if (isPlain && table && type === to) return links;

  if (integers || (isPlain && isInteger(type) && isInteger(to) && /uint32|64/.test(type + to))) {
    // A table of narrow integers is float32 already.
    if (bytesOf(type) < 4) add("convert", "float32");
    if (!isInteger(type)) add("convert", "int32");
    add("integers", bytesOf(to) < 4 ? "int32" : to);
    if (type !== to) for (const next of ["float32", to] as const) add("convert", next);
    return links;
  }

  // Samples that fit float32 fit int32 too.
  if (single && type === "uint32") type = "int32";
  // With nothing to compute, float32 gives the same for an int32: one that it rounds saturates all but bfloat16.
  single ||= isPlain && (type === "int32" ? fitsFloat32(to) && to !== "bfloat16" : to === "int32" && fitsFloat32(type));
  const working = single ? "float32" : "float64";
  // Such a pass subtracts only from bytes, or else a whole number from a long, which is then kept as a long too.
  if (factors[SUBTRACT] && !(single ? type.endsWith("int8") : isLong(type) && isLong(factors[SUBTRACT].dtype)))
    steady = 0;
  // Only float64 goes to uint32, which is too late for arithmetic in float32.
  const needsOwnPass =
    rounding > 0 || (single && to === "uint32") || factors.some((factor, place) => factor && place >= steady);

  if (bytesOf(type) <= 2) add("convert", "float32", single ? steady : 0);
  if (type !== working) add("convert", working, steady);
  if (needsOwnPass) add("compute", working, factors.length);
  if (!single && bytesOf(to) <= 2) add("convert", "odd", LOW);
  if (single && to === "uint32") add("convert", "float64");
  if (type !== to || links.length === 0 || left.some(Boolean)) add("convert", to, LOW);
  return links;
}
