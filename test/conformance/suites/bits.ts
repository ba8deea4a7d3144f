// Samples that are unpacked from noise, and then others that are packed into it.
import { holds, same, throws } from "../assertions.js";
import { crc, noise } from "../bytes.js";
import { finiteArray, ramp, withFactors } from "../inputs.js";

async function check(trial) {
  const { api, given, place } = trial;
  const { dtype, shape, seed, expect } = given;
  const options = { ...given.layout, ...withFactors(trial) };
  const packed = place(noise(given.length, seed));
  const values = finiteArray(trial, dtype, shape, 1, given.order);
  await api.unpackBits(packed, values, options);
  same("unpackBits", crc(values.toTypedArray()), expect.unpacked);
  await api.copy(finiteArray(trial, dtype, shape, seed + 1), values);
  same("packBits' length", (await api.packBits(values, { ...options, into: packed })).length, given.length);
  same("packBits", crc(packed), expect.packed);
}

const rules = {
  "the bit order is never guessed, and the length must fit"({ unpackBits }) {
    const unpack = (length: number, options) => () => unpackBits(new Uint8Array(length), new Uint8Array(8), options);
    throws("no bitOrder", "INVALID_ARGUMENT", unpack(1, { bits: 1 }));
    throws("a byte too many", "SIZE_MISMATCH", unpack(2, { bits: 1, bitOrder: "big" }));
    throws("past the end", "OUT_OF_BOUNDS", unpack(1, { bits: 1, bitOrder: "big", bitOffset: 1 }));
  },
  "GGUF's Q4_0 is one call"({ view, unpackBits }) {
    const first = [0x00, 0x38, ...ramp(Uint8Array, 16).map((x) => x | 0xf0)];
    const blocks = Uint8Array.from([...first, 0x00, 0x40, ...new Uint8Array(16).fill(0x09)]);
    const weights = new Float32Array(64);
    const scale = view(blocks, { dtype: "float16", shape: [2, 1, 1], byteStrides: [18, 0, 0] });
    const nibbles = { bits: 4, bitOrder: "little", bitOffset: 16, bitStrides: [144, 4, 8] };
    unpackBits(blocks, view(weights, { shape: [2, 2, 16] }), { ...nibbles, subtract: 8, scale });
    holds(
      [0, 15, 16, 32, 48].map((i) => weights[i]),
      [-4, 3.5, 3.5, 2, -16],
    );
  },
};

export const bits = { file: "bits", check, rules };
