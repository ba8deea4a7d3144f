// Conversions with every option: to a new array, to a given one, and to two at once.
import { holds, same, throws } from "../assertions.js";
import { crc } from "../bytes.js";
import { ITEM_SIZE, finiteArray, finiteBytes, follow, ramp, withFactors } from "../inputs.js";

async function check(trial) {
  const { api, given } = trial;
  const { seed, expect } = given;
  const source = follow(finiteArray(trial, given.source, given.shape, seed), given.steps);
  const options = withFactors(trial);
  if (given.table)
    options.table = new Float32Array(finiteBytes("float32", 256 ** ITEM_SIZE[given.source], seed + 1).buffer);
  same("fresh", crc((await api.convert(source, given.target, options)).toTypedArray()), expect.converted);
  const targets = ["C", "F", "C"].map((order, k) => finiteArray(trial, given.target, source.shape, k, order));
  await api.convert(source, targets[0], options);
  await api.convertAll(targets.slice(1).map((target) => [source, target, options]));
  for (const [k, target] of targets.entries()) same(`target ${k}`, crc(target.toTypedArray()), expect.converted);
}

const rules = {
  "a bare array takes the other side's shape"({ view, convert }) {
    const floats = new Float32Array(4);
    convert(view(ramp(Uint8Array, 4), { shape: [2, 2] }).transpose(), floats);
    holds(floats, [0, 2, 1, 3]);
    throws("a short target", "SIZE_MISMATCH", () => convert(view(floats), new Uint8Array(2)));
  },
  "64-bit integers stay exact"({ convert }) {
    const result = convert(BigInt64Array.of(1700000000123n, 2n ** 62n), "int64", { scale: 1e6 });
    holds(result.toTypedArray(), [1700000000123000000n, 2n ** 63n - 1n]);
  },
  "a whole zero point is exact"({ convert }) {
    const times = BigInt64Array.of(1700000000000000001n, 1700000000000000100n);
    holds(convert(times, "float64", { subtract: 1700000000000000000n }).toTypedArray(), [1, 100]);
  },
  "a 1-D view lies along `axis`, as a list does"({ view, convert }) {
    const ones = view(Uint8Array.of(1, 1, 1, 1), { shape: [2, 2] });
    holds(convert(ones, "float32", { scale: view(Float32Array.of(2, 3)), axis: 0 }).toTypedArray(), [2, 2, 3, 3]);
  },
  "float8 overflows as its format does"({ convert }) {
    holds(convert(Float32Array.of(1e6, -Infinity, 448), "float8_e4m3fn").toTypedArray(), [0x7e, 0xfe, 0x7e]);
    holds(convert(Float32Array.of(1e6, 57344), "float8_e5m2").toTypedArray(), [0x7c, 0x7b]);
  },
  "a table has an entry for every value"({ convert }) {
    throws("table", "SIZE_MISMATCH", () => convert(Uint8Array.of(1), "float32", { table: new Float32Array(255) }));
  },
};

export const conversions = { file: "conversions", check, rules };
