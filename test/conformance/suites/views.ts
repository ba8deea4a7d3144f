import { holds, same, throws } from "../assertions.js";
import { crc } from "../bytes.js";
import { baseArray, filled, follow, ramp } from "../inputs.js";

async function checkView(trial) {
  const { api, given } = trial;
  const { expect, steps } = given;
  const base = baseArray(trial);
  if (expect.error) return throws("steps", expect.error, () => follow(base.view, steps));

  const view = follow(base.view, steps);
  same("shape", view.shape, expect.shape);
  same("isContiguous", [view.isContiguous("C"), view.isContiguous("F")], [expect.contiguousC, expect.contiguousF]);
  same("pack", crc(await api.pack(view)), expect.packed);
  same("pack big-endian", crc(await api.pack(view, { byteOrder: "big" })), expect.packedBig);
  const big = api.view(base.memory, { dtype: given.dtype, shape: given.shape, order: given.order, byteOrder: "big" });
  same("big-endian view", crc(follow(big, steps).toTypedArray()), expect.packedBig);
  same("toTypedArray F", crc(view.toTypedArray({ order: "F" })), expect.packedF);
  for (const [order, wanted] of Object.entries({ C: expect.packed, F: expect.packedF })) {
    const target = filled(trial, expect.shape, 2, order);
    await api.copy(view, target.view);
    same(`copy to ${order}`, crc(target.memory), wanted);
  }

  // A broadcast view is no target.
  if (expect.unpacked === undefined) return;
  await api.copy(filled(trial, expect.shape, 1).view, view);
  same("copy into", crc(base.memory), expect.unpacked);
}

async function checkOverlap(trial) {
  const { api, given } = trial;
  const { memory, view } = baseArray(trial);
  await api.copy(follow(view, given.source), follow(view, given.target));
  same("copy", crc(memory), given.expect.copied);
}

const rules = {
  "a view stays inside its data"({ view }) {
    throws("view", "OUT_OF_BOUNDS", () => view(new Uint8Array(4), { shape: [2], strides: [-1] }));
  },
  "copy never guesses"({ view, copy, pack }) {
    const big = view(new Float32Array(2), { byteOrder: "big" });
    const column = view(new Uint8Array(2), { shape: [2, 1] });
    throws("shapes", "SIZE_MISMATCH", () => copy(column, view(new Uint8Array(4), { shape: [2, 2] })));
    throws("a uint8 view", "TYPE_MISMATCH", () => copy(view(new Uint8Array(4)), new Float32Array(1)));
    throws("bytes into big-endian", "TYPE_MISMATCH", () => copy(new Uint8Array(8), big));
    throws("pack of big-endian", "INVALID_ARGUMENT", () => pack(big));
  },
  "a bare array matches the dtypes it holds"({ view, copy }) {
    const data = new Uint16Array(2);
    copy(Uint16Array.of(1, 2), view(data, { dtype: "bfloat16" }));
    holds(data, [1, 2]);
  },
  "only section uses lower bounds"({ view }) {
    const array = view(ramp(Int32Array, 6), { lowerBounds: [-2] });
    holds([array.get(0), ...array.section([3, -1, -2]).toTypedArray()], [0, 5, 3, 1]);
  },
};

export const views = { file: "views", check: checkView, rules };
export const overlaps = { file: "overlaps", check: checkOverlap, rules: {} };
