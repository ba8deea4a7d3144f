// What the tests of formats share.
import { readFileSync } from "node:fs";
import { crc } from "../conformance/bytes.js";

/** A file that `files/write.py` wrote. It lies at an odd offset, as in a pooled Buffer or an archive. */
export const fixture = (name: string) =>
  Buffer.concat([Buffer.of(0), readFileSync(new URL(`files/${name}`, import.meta.url))]).subarray(1);

export const jsonFixture = (name: string) => JSON.parse(fixture(name).toString());

/** An array as `files/write.py` describes it. */
export const summary = (array) => ({ dtype: array.dtype, shape: array.shape, crc: crc(array.toTypedArray()) });

/** A .npy file of version 3 with any header. */
export function npyFile(header: string | Uint8Array, dataBytes = 0) {
  const [prefix, text] = [Buffer.from("\x93NUMPY\x03\0\0\0\0\0", "latin1"), Buffer.from(header)];
  prefix.writeUInt32LE(text.length, 8);
  return Buffer.concat([prefix, text, Buffer.alloc(dataBytes)]);
}

export const npyDict = (descr: string, shape = "(1,)") =>
  `{'descr': ${descr}, 'fortran_order': False, 'shape': ${shape}}`;

/** A safetensors file with any header. */
export function safetensorsFile(header: string | Uint8Array | object, dataBytes = 0) {
  const isText = typeof header === "string" || header instanceof Uint8Array;
  const [prefix, text] = [Buffer.alloc(8), Buffer.from(isText ? header : JSON.stringify(header))];
  prefix.writeUInt32LE(text.length);
  return Buffer.concat([prefix, text, Buffer.alloc(dataBytes)]);
}
