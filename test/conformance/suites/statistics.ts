// Statistics of a derived view, and of the same elements as a mosaic.
import { holds, same, throws } from "../assertions.js";
import { halves } from "../inputs.js";
import { checksum, sourceOf } from "./quantisings.js";
import { checkSamples, near } from "./weighted.js";

async function check(trial) {
  const { api, given } = trial;
  const { leaving, expect } = given;
  const options = { ...leaving, ...given.options };
  const whole = sourceOf(trial);
  for (const source of [whole, halves(api, whole, given.seed)]) {
    for (const op of ["count", "max", "argmin", "argmax"])
      if (op in expect) same(op, checksum(await api.reduce(source, { ...options, op })), expect[op]);
    same("minMax", checksum((await api.minMax(source, options)).max), expect.max);
    checkSamples("mean", await api.reduce(source, { ...options, op: "mean" }), expect.mean);
    const { counts, edges } = await api.histogram(source, { ...given.bins, ignore: leaving.ignore });
    same("histogram", [checksum(counts), checksum(edges)], [expect.counts, expect.edges]);
    for (const [k, x] of (await api.quantile(source, given.q, leaving)).entries())
      near(`quantile ${given.q[k]}`, x, expect.quantiles[k], 1e-9 * (1 + Math.abs(x)));
  }
}

const rules = {
  "the finite range"({ minMax }) {
    const { min, max } = minMax(Float32Array.of(2, -Infinity, NaN, 7, Infinity), {
      ignore: [NaN, -Infinity, Infinity],
    });
    holds([min.get(), max.get()], [2, 7]);
  },
  "a mean never wraps"({ reduce }) {
    holds(reduce(new BigInt64Array(4).fill(2n ** 62n), { op: "mean" }).toTypedArray(), [2 ** 62]);
  },
  "bins and fractions are checked"({ histogram, quantile }) {
    throws("too many bins", "LIMIT", () => histogram(new Uint8Array(1), { bins: 2 ** 30 }));
    throws("a percentage", "INVALID_ARGUMENT", () => quantile(new Uint8Array(1), 98));
  },
  "of nothing"({ reduce, quantile }) {
    holds([quantile(new Float32Array(0), 0.5)], [NaN]);
    holds(
      ["mean", "count", "argmax"].map((op) => reduce(new Float32Array(0), { op }).get()),
      [NaN, 0, -1],
    );
  },
};

export const statistics = { file: "statistics", check, rules };
