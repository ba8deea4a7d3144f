// `histogram` and `quantile`, from a list of all the values.
import { TYPES } from "./dtypes.js";
import { isFloat, valueOf, wordFor } from "./values.js";

/** The values that take part, as float64. */
function takingPart(dtype: string, values, { ignore = [], skipNaN = false }): number[] {
  const nearest = (value) => valueOf(dtype, TYPES[dtype].array.of(wordFor(dtype, value))[0]);
  // A value that float8_e4m3fn can only saturate to matches nothing.
  const given = [ignore].flat().filter((value) => !(dtype === "float8_e4m3fn" && Math.abs(Number(value)) > 464));
  const ignored = isFloat(dtype) ? given.map(nearest) : given;
  const skipsNaN = skipNaN || given.some(Number.isNaN);
  const isLeftOut = (x) => (Number.isNaN(x) ? skipsNaN : ignored.some((each) => each <= x && each >= x));
  return Array.from(values)
    .filter((x) => !isLeftOut(x))
    .map(Number);
}

export function histogramOf(dtype: string, values, options) {
  const { bins = 256, range } = options;
  const finite = Float64Array.from(takingPart(dtype, values, options).filter(Number.isFinite)).sort();
  let [low, high] = (range ?? (finite.length ? [finite[0], finite.at(-1)] : [0, 1])).map((end) => end + 0);
  if (low === high) [low, high] = [low - 0.5, high + 0.5];
  // A range that is wider than the greatest float64 is worked out at half its size.
  const unit = high - low === Infinity ? 2 : 1;
  const edgeAt = (i: number) => Math.min(unit * (low / unit + i * ((high / unit - low / unit) / bins)), high);
  const edges = Float64Array.from({ length: bins + 1 }, (_, i) => (i === bins ? high : i ? edgeAt(i) : low));
  const counts = new Float64Array(bins);
  let bin = 0;
  for (const x of finite) {
    while (bin < bins - 1 && x >= edges[bin + 1]) bin++;
    if (x >= low && x <= high) counts[bin]++;
  }
  return { counts, edges };
}

/** Either zero is given as 0. */
export function quantilesOf(dtype: string, values, fractions: number[], options) {
  const sorted = Float64Array.from(takingPart(dtype, values, options)).sort();
  if (sorted.length === 0 || Number.isNaN(sorted.at(-1))) return fractions.map(() => NaN);
  return fractions.map((q) => {
    const place = q * (sorted.length - 1);
    const [a, b, t] = [sorted[Math.floor(place)], sorted[Math.ceil(place)], place - Math.floor(place)];
    if (a === b) return a + 0;
    if (b - a === Infinity) return a * (1 - t) + b * t;
    return (t < 0.5 ? a + (b - a) * t : b - (b - a) * (1 - t)) + 0;
  });
}
