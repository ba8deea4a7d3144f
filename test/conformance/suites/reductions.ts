// Reductions of a derived view, which then takes an accumulation.
import { holds, refuses, same } from "../assertions.js";
import { crc } from "../bytes.js";
import { finiteArray, follow, ramp } from "../inputs.js";

async function check(trial) {
  const { api, given } = trial;
  const { dtype, seed, options, expect } = given;
  const base = finiteArray(trial, dtype, given.shape, seed);
  const source = follow(base, given.steps);
  const range = await api.minMax(source, options);
  for (const op of ["min", "max"]) same(`minMax ${op}`, crc(range[op].toTypedArray()), expect[op]);
  for (const op of ["add", "min", "max"]) {
    if (expect[op] === "LIMIT") {
      await refuses(op, "LIMIT", () => api.reduce(source, { ...options, op }));
      continue;
    }
    const result = await api.reduce(source, { ...options, op });
    same(`${op} shape`, result.shape, expect.shape);
    same(op, crc(result.toTypedArray()), expect[op]);
  }
  await api.accumulate(finiteArray(trial, dtype, source.shape, seed + 1), source, { op: given.op });
  same("accumulate", crc(base.toTypedArray()), expect.accumulated);
}

const rules = {
  "NaN, zeros, nodata and nothing"({ view, minMax }) {
    function range(values: number[], options?) {
      const { min, max } = minMax(view(Float32Array.from(values)), options);
      return [min.get(), max.get()];
    }
    holds(range([1, NaN, 3]).map(String), ["NaN", "NaN"]);
    holds(range([1, NaN, -3.4e38, 3], { skipNaN: true, ignore: -3.4e38 }), [1, 3]);
    holds(
      range([0, -0, 0]).map((x) => String(1 / x)),
      ["-Infinity", "Infinity"],
    );
    holds(range([1, NaN, 3], { ignore: NaN }), [1, 3]);
    holds(range([NaN, 7], { skipNaN: true, ignore: 7 }).map(String), ["NaN", "NaN"]);
    holds(range([]).map(String), ["Infinity", "-Infinity"]);
  },
  "accumulate takes a layout"({ region, vector, accumulate }) {
    const data = ramp(Int32Array, 5);
    accumulate(Int32Array.of(10, 20, 30), region(data, vector("int32", { count: 3, stride: 2 })), { op: "add" });
    holds(data, [10, 1, 22, 3, 34]);
  },
};

export const reductions = { file: "reductions", check, rules };
