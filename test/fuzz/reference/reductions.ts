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

/** Whether a dtype holds a whole number. */
const holdsWhole = (dtype: string, value: number) =>
  isEqual(valueOf(dtype, TYPES[dtype].array.of(wordFor(dtype, value))[0]), value);

/** The shape of the result, with 1 on the reduced axes. `block` has the length that each total takes on each axis. */
export const blockCounts = (shape: number[], block: number[]) =>
  shape.map((length, axis) => (block[axis] === Infinity ? 1 : Math.ceil(length / block[axis])));

/** For each total, the elements that it takes, in row-major order. A `block` of Infinity reduces the axis whole. */
function groupsOf(values, shape: number[], block: number[]) {
  const counts = blockCounts(shape, block);
  const strides = denseStrides(counts, 1);
  const steps = shape.map((length, axis) =>
    progression(length).map((i) => Math.floor(i / block[axis]) * strides[axis]),
  );
  const groups = Array.from({ length: product(counts) }, () => []);
  outerSum(0, steps).forEach((total, i) => groups[total].push(values[i]));
  return groups;
}

function placeOfBest(group, takesPart, op: string) {
  let best = -1;
  group.forEach((value, place) => {
    if (!takesPart(value) || Number.isNaN(group[best])) return;
    if (best < 0 || Number.isNaN(value) || (op === "argmin" ? value < group[best] : value > group[best])) best = place;
  });
  return best;
}

/** The `words` of a result of the dtype `to`, or the code of a `refusal`. `values` are the elements in row-major order. */
export function reduced(dtype: string, values, shape: number[], block: number[], op: string, options, to: string) {
  const ignore = [options.ignore ?? []].flat();
  const nearest = (value) => valueOf(dtype, TYPES[dtype].array.of(wordFor(dtype, value))[0]);
  // A value that float8_e4m3fn can only saturate to matches nothing.
  const ignored = isFloat(dtype)
    ? ignore.filter((value) => !(dtype === "float8_e4m3fn" && Math.abs(Number(value)) > 464)).map(nearest)
    : ignore.filter((value) => holds(dtype, value));
  const skipsNaN = isFloat(dtype) && (options.skipNaN || ignored.some(Number.isNaN));
  const takesPart = (value) => (Number.isNaN(value) ? !skipsNaN : !ignored.some((each) => isEqual(value, each)));
  const groups = groupsOf(values, shape, block);
  const resultOf = (wordAt) => ({ words: TYPES[to].array.from(groups, (_, i) => wordAt(i)) });

  if (op.startsWith("arg")) {
    const places = product(shape.filter((_, axis) => block[axis] === Infinity));
    const mayBeNothing = options.skipNaN || ignore.length > 0 || places === 0;
    const isHeld = [...progression(places), ...(mayBeNothing ? [-1] : [])].every((place) => holdsWhole(to, place));
    return isHeld ? resultOf((i) => wordFor(to, placeOfBest(groups[i], takesPart, op))) : { refusal: "TYPE_MISMATCH" };
  }
  const taken = groups.map((group) => group.filter(takesPart));
  if (op === "count") return resultOf((i) => wordFor(to, taken[i].length));
  const sums = () =>
    taken.map((group) =>
      isFloat(dtype) ? group.reduce((a, b) => a + b, 0) : group.reduce((a, b) => a + BigInt(b), 0n),
    );
  if (op === "add") {
    const totals = sums();
    if (isFloat(dtype) || to === "float64") return resultOf((i) => wordFor(to, totals[i]));
    if (isFloat(to)) return resultOf((i) => wordFor(to, shortened(totals[i])));
    return totals.every((total) => holds(sumType(dtype), total))
      ? resultOf((i) => wordFor(to, totals[i]))
      : { refusal: "LIMIT" };
  }

  const isMissing = taken.map((group) => group.length === 0 && (skipsNaN || ignored.length > 0));
  const missing = isFloat(to) ? NaN : ignore.find((value) => holds(to, value));
  if (missing === undefined && isMissing.includes(true)) return { refusal: "INVALID_ARGUMENT" };
  const start = op !== "max" ? nearest(Infinity) : dtype === "bool" ? 0 : nearest(-Infinity);
  const totals = op === "mean" ? sums() : taken.map((group) => group.reduce((a, b) => COMBINE[op](a, b), start));
  return resultOf((i) => {
    if (isMissing[i]) return wordFor(to, missing);
    if (op !== "mean") return converted(dtype, to, wordFor(dtype, totals[i]));
    // In an integer, the mean of an empty axis is what the minimum is.
    if (taken[i].length === 0 && !isFloat(to)) return converted(dtype, to, wordFor(dtype, start));
    return converted("float64", to, Number(totals[i]) / taken[i].length);
  });
}
