// The files that restride writes for Python to open. With a folder as its argument, this saves them there.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { convert, pad, view } from "restride";
import { npyHeader, writeNpy, writeSafetensors } from "restride/formats";

const INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"];
const IN_BOTH_FORMATS = ["bool", ...INTEGERS, "float16", "float32", "float64"];

const ramp = Float32Array.from({ length: 24 }, (_, i) => i);
const volume = view(ramp, { shape: [2, 3, 4] });
const inDTypes = (dtypes) => Object.fromEntries(dtypes.map((dtype) => [dtype, convert(volume, dtype)]));

const inBoth = {
  ...inDTypes(IN_BOTH_FORMATS),
  complex64: view(ramp, { dtype: "complex64" }),
  bare: Int16Array.of(-1, 2, 3),
  turned: volume.transpose(2, 0, 1).flip(1),
  "big-endian": view(Uint8Array.of(9, 1, 2, 3, 4), { dtype: "int16", byteOffset: 1, byteOrder: "big" }),
  broadcast: volume.slice(0, 1).broadcastTo([3, 4]),
  padded: pad(volume, 1, { value: -1 }),
  "no axes": volume.slice(1, 2, 3),
  empty: volume.slice(null, { stop: 0 }),
  // Their headers have lengths on both sides of a multiple of 64.
  ...Object.fromEntries(
    Array.from({ length: 22 }, (_, more) => [`rank ${more + 1}`, view(ramp, { shape: [...Array(more).fill(1), 24] })]),
  ),
};

/** By the name of the file, without ".npy". */
export const ARRAYS = {
  ...inBoth,
  complex128: view(ramp, { dtype: "complex128" }),
  "column-major": volume.transpose(),
};
export const TENSORS = { ...inBoth, ...inDTypes(["bfloat16", "float8_e4m3fn", "float8_e5m2"]), '"é\n😀': ramp };
export const METADATA = { format: "pt", '"},\n': "é\\" };

export const FILES = {
  ...Object.fromEntries(Object.entries(ARRAYS).map(([name, array]) => [`${name}.npy`, writeNpy(array)])),
  "column-major.npy": Buffer.concat([
    npyHeader({ dtype: "float32", shape: [4, 3, 2], order: "F" }),
    new Uint8Array(ramp.buffer),
  ]),
  "all.safetensors": writeSafetensors(TENSORS, { metadata: METADATA }),
  "none.safetensors": writeSafetensors({}),
};

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const [name, bytes] of Object.entries(FILES)) writeFileSync(join(process.argv[2], name), bytes);
