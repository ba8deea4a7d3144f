// Resizing and mixing: into a new array, into a column-major one, and between mosaics.
import { holds, same, throws } from "../assertions.js";
import { finiteArray, follow, halves } from "../inputs.js";

/** A `wanted` of null stands for NaN. */
export function near(what: string, got: number, wanted: number | null, tolerance: number) {
  if (wanted === null ? !Number.isNaN(got) : !(Math.abs(got - wanted) <= tolerance))
    throw new Error(`${what}: got ${got}, wanted ${wanted} ± ${tolerance}`);
}

/** Checks the values that a case has sampled, and the mean of all. Returns all the values. */
export function checkSamples(what: string, result, { shape, at, values, mean, tolerance }) {
  same(`${what} shape`, result.shape, shape);
  const got = result.toTypedArray();
  at.forEach((place, k) => near(`${what}[${place}]`, got[place], values[k], tolerance));
  near(`${what} mean`, got.reduce((sum, x) => sum + x, 0) / got.length, mean, tolerance);
  return got;
}

/** `sum` is `resize` or `mix`, and `fresh` calls it for a new array. */
async function checkSums(trial, sum, fresh) {
  const { api, given } = trial;
  const { seed, expect } = given;
  const source = follow(finiteArray(trial, given.dtype, given.shape, seed), given.steps);
  const wanted = checkSamples("fresh", await fresh(source), expect);
  const [turned, joined] = ["F", "C"].map((order) => finiteArray(trial, given.target, expect.shape, 1, order));
  await sum(source, turned, given.options);
  await sum(halves(api, source, seed), halves(api, joined, seed >> 3), given.options);
  for (const [what, target] of Object.entries({ turned, joined })) {
    const got = checkSamples(what, target, expect);
    const far = got.findIndex((x, i) => !(Math.abs(x - wanted[i]) <= 2 * expect.tolerance));
    if (far >= 0) near(`${what}[${far}] beside the fresh result`, got[far], wanted[far], 2 * expect.tolerance);
  }
}

export const resizes = {
  file: "resizes",
  check(trial) {
    const { api, given } = trial;
    return checkSums(trial, api.resize, (source) =>
      api.resize(source, given.expect.shape, { ...given.options, dtype: given.target }),
    );
  },
  rules: {
    "nearest keeps every bit"({ resize }) {
      const odd = 2n ** 62n + 1n;
      holds(resize(BigInt64Array.of(odd, -7n), [4], { filter: "nearest" }).toTypedArray(), [odd, odd, -7n, -7n]);
    },
    "a flat image stays flat"({ view, resize }) {
      for (const filter of ["linear", "cubic", "lanczos", "area"])
        for (const level of [1, 255]) {
          const image = view(new Uint8Array(97 * 61).fill(level), { shape: [97, 61] });
          holds(new Set(resize(image, [13, 150], { filter }).toTypedArray()), [level]);
        }
    },
    "the two sides may overlap"({ view, resize }) {
      const data = Float32Array.of(1, 2, 0, 0);
      resize(view(data).slice({ stop: 2 }), view(data), { filter: "area" });
      holds(data, [1, 1, 2, 2]);
    },
    "shapes and filters are checked"({ view, resize }) {
      throws("another rank", "SIZE_MISMATCH", () => resize(view(new Uint8Array(4)), [2, 2]));
      throws("from nothing", "SIZE_MISMATCH", () => resize(view(new Uint8Array(0)), [2]));
      throws("an unknown filter", "INVALID_ARGUMENT", () => resize(view(new Uint8Array(4)), [2], { filter: "best" }));
    },
  },
};

export const mixes = {
  file: "mixes",
  check(trial) {
    const { api, given } = trial;
    return checkSums(trial, api.mix, (source) => api.mix(source, given.target, given.options));
  },
  rules: {
    "a matrix has a weight for each input"({ view, mix }) {
      const pixels = view(new Uint8Array(6), { shape: [2, 3] });
      throws("two for three", "SIZE_MISMATCH", () => mix(pixels, "uint8", { matrix: [1, 1] }));
    },
  },
};
