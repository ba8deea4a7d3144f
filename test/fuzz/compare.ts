// Comparisons that are quick enough to make millions of.
import { Buffer } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { print } from "./calls.js";

export function same(what: string, got: unknown, wanted: unknown) {
  if (got !== wanted && !isDeepStrictEqual(got, wanted))
    throw new Error(`${what} is ${print(got)}, and should be ${print(wanted)}`);
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView) {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function sameBytes(what: string, got: ArrayBufferView, wanted: ArrayBufferView) {
  const [a, b] = [bytesOf(got), bytesOf(wanted)];
  if (Buffer.compare(a, b) === 0) return;
  same(`the byte length of ${what}`, a.length, b.length);
  const at = a.findIndex((byte, i) => byte !== b[i]);
  same(`byte ${at} of ${what}`, a[at], b[at]);
}
