// `reduce`, one element at a time.
import { TYPES, denseStrides, outerSum, product, progression } from "./dtypes.js";
import { COMBINE, converted, isFloat, valueOf, wordFor } from "./values.js";

export const sumType = (dtype: string) => (isFloat(dtype) ? "float64" : dtype.startsWith("uint") ? "uint64" : "int64");

/** Between a number and a bigint, only these comparisons tell that they are equal. */
const isEqual = (a, b) => a <= b && a >= b;
const holds = (dtype: string, value) => value !== undefined && isEqual(wordFor(dtype, value), value);

/** A double that any narrower float rounds as it would the bigint: the bits past the first 40 become one. */
function shortened(value: bigint) {
  const magnitude = value < 0 ? -value : value;
  const unit = 2n ** BigInt(Math.max(magnitude.toString(2).length - 40, 0));
  const rest = magnitude % unit;
  return Math.sign(Number(value)) * Number(magnitude - rest + (rest ? unit / 2n : 0n));
}

/** The `words` of a result of the dtype `to`, or the code of a `refusal`. `values` are the elements in row-major order. */
export function reduced(dtype: string, values, shape: number[], axes: number[], op: string, options, to: string) {
  const { ignore, skipNaN } = options;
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
  const canDrop = isFloat(dtype) ? skipsNaN || (ignore !== undefined && !saturates) : holds(dtype, ignore);
  const isMissing = totals.map(() => canDrop);
  values.forEach((value, i) => {
    if (Number.isNaN(value) ? skipsNaN : isEqual(value, ignored)) return;
    totals[places[i]] = COMBINE[op](totals[places[i]], cast(value));
    isMissing[places[i]] = false;
  });

  const resultOf = (wordAt) => ({ words: TYPES[to].array.from(totals, wordAt) });
  if (op !== "add") {
    if (!isFloat(to) && !holds(to, ignore) && isMissing.includes(true)) return { refusal: "INVALID_ARGUMENT" };
    const missing = isFloat(to) ? NaN : ignore;
    return resultOf((total, i) => (isMissing[i] ? wordFor(to, missing) : converted(dtype, to, wordFor(dtype, total))));
  }
  if (isFloat(dtype) || to === "float64") return resultOf((total) => wordFor(to, total));
  if (isFloat(to)) return resultOf((total) => wordFor(to, shortened(total)));
  if (!totals.every((total) => holds(sumType(dtype), total))) return { refusal: "LIMIT" };
  return resultOf((total) => wordFor(to, total));
}
