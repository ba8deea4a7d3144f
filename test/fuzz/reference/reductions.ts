// `reduce`, one element at a time.
import { TYPES, denseStrides, outerSum, product, progression } from "./dtypes.js";
import { COMBINE, isFloat, valueOf, wordFor } from "./values.js";

export const sumType = (dtype: string) => (isFloat(dtype) ? "float64" : dtype.startsWith("uint") ? "uint64" : "int64");

/** The words of the result. `values` are the elements in row-major order. */
export function reduced(dtype: string, values, shape: number[], axes: number[], op: string, { ignore, skipNaN }) {
  const nearest = (value) => valueOf(dtype, TYPES[dtype].array.of(wordFor(dtype, value))[0]);
  // A value that float8_e4m3fn can only saturate to matches nothing.
  const saturates = dtype === "float8_e4m3fn" && Math.abs(Number(ignore)) > 464;
  const ignored = isFloat(dtype) && ignore !== undefined && !saturates ? nearest(ignore) : ignore;
  const skipsNaN = skipNaN || Number.isNaN(ignore);
  const kept = shape.map((length, axis) => (axes.includes(axis) ? 1 : length));
  const strides = denseStrides(kept, 1).map((stride, axis) => (axes.includes(axis) ? 0 : stride));
  const places = outerSum(
    0,
    shape.map((length, axis) => progression(length, strides[axis])),
  );

  const cast = op === "add" && !isFloat(dtype) ? BigInt : (value) => value;
  const least = dtype === "bool" ? 0 : nearest(-Infinity);
  const totals = new Array(product(kept)).fill(op === "add" ? cast(0) : op === "min" ? nearest(Infinity) : least);
  values.forEach((value, i) => {
    // Between a number and a bigint, only these comparisons tell that they are equal.
    const isLeftOut = Number.isNaN(value) ? skipsNaN : value <= ignored && value >= ignored;
    if (!isLeftOut) totals[places[i]] = COMBINE[op](totals[places[i]], cast(value));
  });
  if (op === "add") return TYPES[sumType(dtype)].array.from(totals);
  return TYPES[dtype].array.from(totals, (total) => wordFor(dtype, total));
}
