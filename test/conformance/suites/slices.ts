// Windows and index lists: both are read from an array, and then written to it.
import { holds, refuses, same, throws } from "../assertions.js";
import { crc } from "../bytes.js";
import { baseArray, filled, ramp } from "../inputs.js";

/** `readName` and `writeName` are the names of the two answers in the case. A refusal must change neither side. */
async function readThenWrite(trial, { readName, read, writeName, write }) {
  const { api, given } = trial;
  const { expect } = given;
  const base = baseArray(trial);
  const part = filled(trial, expect.shape, 1);
  if (expect.error) {
    const before = [crc(base.memory), crc(part.memory)];
    await refuses(readName, expect.error, () => read(base.view, part.view));
    await refuses(writeName, expect.error, () => write(base.view, part.view));
    return same("untouched", [crc(base.memory), crc(part.memory)], before);
  }

  await read(base.view, part.view);
  same(readName, crc(part.memory), expect[readName]);
  // What is skipped keeps its old value in `into`, but is zero in a fresh result.
  if (given.outOfRange !== "skip")
    same(`${readName}, fresh`, crc(await api.pack(await read(base.view, undefined))), expect[readName]);
  await write(base.view, filled(trial, expect.shape, 1).view);
  same(writeName, crc(base.memory), expect[writeName]);
}

function checkSlice(trial) {
  const { api, given } = trial;
  const { axis, start, size, ring, outOfRange } = given;
  return readThenWrite(trial, {
    readName: "sliced",
    read: (base, into) => api.dynamicSlice(base, { axis, start, size, ring, outOfRange, into }),
    writeName: "updated",
    write: (base, update) => api.dynamicUpdateSlice(base, update, { axis, start, ring, outOfRange }),
  });
}

function checkGather(trial) {
  const { api, given } = trial;
  const { axis, outOfRange, op } = given;
  const lists = [[...given.indices], Int32Array.from(given.indices), BigInt64Array.from(given.indices, BigInt)];
  const indices = lists[given.seed % lists.length];
  return readThenWrite(trial, {
    readName: "gathered",
    read: (base, into) => api.gather(base, indices, { axis, outOfRange, into }),
    writeName: "scattered",
    write: (base, values) => api.scatter(base, indices, values, { axis, outOfRange, op }),
  });
}

const sliceRules = {
  "a window may be empty, or lap a ring"({ view, dynamicSlice, dynamicUpdateSlice }) {
    const base = view(ramp(Uint8Array, 3));
    holds(dynamicSlice(base, { start: 3, size: 0 }).shape, [0]);
    holds(dynamicSlice(base, { start: 2, size: 5, ring: true }).toTypedArray(), [2, 0, 1, 2, 0]);
    dynamicUpdateSlice(base, view(Uint8Array.of(5, 6, 7, 8)), { start: 2, ring: true });
    holds(base.toTypedArray(), [6, 7, 8]);
  },
};

const gatherRules = {
  "a skipped index gives zero"({ view, gather }) {
    holds(gather(view(Uint8Array.of(4)), [0, 1], { outOfRange: "skip" }).toTypedArray(), [4, 0]);
  },
  "64-bit indices are not cut"({ view, gather }) {
    throws("gather", "OUT_OF_BOUNDS", () => gather(view(new Uint8Array(4)), [2n ** 32n + 1n]));
  },
  "rows can be reordered in place"({ view, gather }) {
    const rows = view(ramp(Uint8Array, 3));
    holds(gather(rows, [2, 0, 1], { into: rows }).toTypedArray(), [2, 0, 1]);
  },
  "a signalling NaN keeps its bits"({ view, gather, pack }) {
    const bits = BigUint64Array.of(0x7ff0000000000001n);
    holds(new BigUint64Array(pack(gather(view(bits, { dtype: "float64" }), [0])).buffer), [...bits]);
  },
  "min and max keep NaN"({ view, scatter }) {
    for (const op of ["min", "max"]) {
      const data = Float32Array.of(1, NaN);
      scatter(view(data), [0, 1], view(Float32Array.of(NaN, 1)), { op });
      holds(data, [NaN, NaN]);
    }
  },
};

export const slices = { file: "slices", check: checkSlice, rules: sliceRules };
export const gathers = { file: "gathers", check: checkGather, rules: gatherRules };
