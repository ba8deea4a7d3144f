// A mosaic, a mask and an index array give what a view and a list give. The cases only supply the arrays' shapes.
import { holds, same, throws } from "../assertions.js";
import { crc, noise } from "../bytes.js";
import { baseArray, filled, ramp } from "../inputs.js";

/** The same elements as two parts, cut across the axis that `seed` picks. */
function halves({ concat }, view, seed: number) {
  const axis = seed % view.shape.length;
  const part = (range) => view.slice(...view.shape.map((_, i) => (i === axis ? range : null)));
  const cut = view.shape[axis] >> 1;
  return concat([part({ stop: cut }), part({ start: cut })], { axis });
}

function sameElements(what: string, got, wanted) {
  same(what, crc(got.toTypedArray()), crc(wanted.toTypedArray()));
}

async function check(trial) {
  const { api, given } = trial;
  const { seed, shape } = given;
  const { view } = baseArray(trial);
  const mosaic = halves(api, view, seed);
  const axis = (seed >> 2) % shape.length;
  const length = shape[axis];

  const list = Int32Array.from(noise(6, seed), (byte) => Math.floor((byte * length) / 256));
  const taken = await api.gather(mosaic, api.view(list, { shape: [2, 3] }), { axis });
  same("shape", taken.shape, shape.toSpliced(axis, 1, 2, 3));
  sameElements("an index array", taken, await api.gather(view, list, { axis }));

  const mask = noise(length, seed).map((byte) => byte & 1);
  const rows = [...mask.keys()].filter((index) => mask[index]);
  const values = await api.gather(view, rows, { axis });
  sameElements("a mask", await api.gather(view, api.view(mask, { dtype: "bool" }), { axis }), values);

  const window = { axis, start: length >> 1, ring: true };
  const lap = { ...window, size: length };
  sameElements("a window", await api.dynamicSlice(mosaic, lap), await api.dynamicSlice(view, lap));

  const wanted = filled(trial, shape, 1).view;
  const got = filled(trial, shape, 1).view;
  await api.dynamicUpdateSlice(wanted, view, window);
  await api.dynamicUpdateSlice(halves(api, got, seed >> 4), mosaic, window);
  sameElements("an update", got, wanted);
  await api.scatter(wanted, rows, values, { axis });
  await api.scatter(halves(api, got, seed >> 5), Array.from(mask, Boolean), values, { axis });
  sameElements("a scatter", got, wanted);
}

const rules = {
  "a palette by labels"({ view, gather }) {
    const palette = view(ramp(Uint8Array, 6), { shape: [3, 2] });
    const colours = gather(palette, view(Uint8Array.of(2, 0, 1, 1), { shape: [2, 2] }));
    same("shape", colours.shape, [2, 2, 2]);
    holds(colours.toTypedArray(), [4, 5, 0, 1, 2, 3, 2, 3]);
  },
  "a bare base, and masks"({ gather, toDense }) {
    holds(gather(Float32Array.of(5, 6, 7), [true, false, true]).toTypedArray(), [5, 7]);
    throws("a short mask", "SIZE_MISMATCH", () => gather(new Float32Array(3), [true]));
    const data = Float32Array.of(10, 20, 30);
    const matrix = { format: "csr", shape: [3, 2], indptr: [0, 1, 2, 3], indices: [0, 1, 0], data };
    holds(toDense(matrix, { rows: [false, true, true] }).toTypedArray(), [0, 20, 30, 0]);
  },
  "NumPy's notation"({ view, stack }) {
    const cube = view(ramp(Uint8Array, 24), { shape: [2, 3, 4] });
    holds(cube.slice("-1", "::-2", "1:-1").toTypedArray(), [21, 22, 13, 14]);
    holds(stack([cube]).slice("...", 0, ":1").toTypedArray(), [0, 12]);
    for (const axes of [["1:2:3:4"], ["a"], [""], ["...", "..."], ["::0"]])
      throws(String(axes), "INVALID_ARGUMENT", () => cube.slice(...axes));
  },
};

export const composition = { file: "gathers", check, rules };
