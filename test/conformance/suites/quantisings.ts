// Conversions that divide, add a zero point or ignore values: to a new array, and from a mosaic to a column-major one.
import { holds, same, throws } from "../assertions.js";
import { crc, noise } from "../bytes.js";
import { finiteArray, follow, halves, product } from "../inputs.js";

const NAN_STAND_IN = 12345.5;
const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** Coarse values repeat, and among floats 5 may stand for NaN. As `values_of` in oracle/quantisings.py. */
export function sourceOf(trial) {
  const { dtype, shape, seed, coarse, nans, steps } = trial.given;
  if (!coarse) return follow(finiteArray(trial, dtype, shape, seed), steps);
  const values = ARRAYS[dtype].from(noise(product(shape), seed), (x) => (nans && x % coarse === 5 ? NaN : x % coarse));
  return follow(trial.api.view(trial.place(new Uint8Array(values.buffer)), { dtype, shape }), steps);
}

/** Of the values as float64, so that neither a NaN's bits nor the sign of 0 matters. */
export function checksum(array) {
  const values = new Float64Array(array.toTypedArray?.() ?? array);
  for (let i = 0; i < values.length; i++) values[i] = Number.isNaN(values[i]) ? NAN_STAND_IN : values[i] + 0;
  return crc(values);
}

async function check(trial) {
  const { api, given } = trial;
  const source = sourceOf(trial);
  const options = { ...given.options, ignore: given.options.ignore?.map(Number) };
  same("fresh", checksum(await api.convert(source, given.target, options)), given.expect);
  const target = finiteArray(trial, given.target, source.shape, 1, "F");
  await api.convertAll([[halves(api, source, given.seed), target, options]]);
  same("from a mosaic", checksum(target), given.expect);
}

const rules = {
  "the zero point follows rounding"({ convert }) {
    const levels = convert(Float32Array.of(1, 3, 5, -1, NaN), "uint8", { divide: 2, zeroPoint: 127 });
    holds(levels, [127, 129, 129, 127, 127]);
  },
  "a fill value becomes NaN, and back"({ convert }) {
    holds(convert(Int16Array.of(3, -32768, -4), "float32", { scale: 0.5, ignore: -32768 }), [1.5, NaN, -2]);
    holds(convert(Float32Array.of(0, NaN, 2.5), "int16", { scale: 100, ignore: NaN, fill: -32768 }), [0, -32768, 250]);
    throws("no fill", "INVALID_ARGUMENT", () => convert(new Float32Array(1), "int16", { ignore: NaN }));
  },
  "nanoseconds become milliseconds exactly"({ convert }) {
    const times = BigInt64Array.of(1700000000000999999n, -1n);
    holds(convert(times, "int64", { divide: 1e6, rounding: "floor" }), [1700000000000n, -1n]);
  },
};

export const quantisings = { file: "quantisings", check, rules };
