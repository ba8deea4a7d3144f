// Cases hold a seed in place of their input, and a checksum in place of their output.

function makeNoise(length: number, seed: number) {
  const bytes = new Uint8Array(length);
  const start = Math.imul(seed, 0x9e3779b9);
  for (let i = 0; i < length; i++) {
    let x = (i + start) | 0;
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    bytes[i] = Math.imul(x ^ (x >>> 13), 0xc2b2ae35) >>> 24;
  }
  return bytes;
}

/** By seed. A case asks for the same noise in every placement, and short noise is the start of long noise. */
const recentNoise = new Map<number, Uint8Array>();
const RECENT_SEEDS = 64;

/** A new array with the same bytes as `noise` in oracle/common.py. */
export function noise(length: number, seed: number) {
  let bytes = recentNoise.get(seed);
  if (!bytes || bytes.length < length) {
    if (recentNoise.size === RECENT_SEEDS) recentNoise.clear();
    recentNoise.set(seed, (bytes = makeNoise(length, seed)));
  }
  return bytes.slice(0, length);
}

/** Entry 256 * k + b is the remainder of the byte b followed by k zero bytes, so four bytes take one step. */
const REMAINDERS = Int32Array.from({ length: 4 * 256 }, (_, entry) => {
  let x = entry & 255;
  for (let bit = 0; bit < 8 * (1 + (entry >> 8)); bit++) x = x & 1 ? 0xedb88320 ^ (x >>> 1) : x >>> 1;
  return x;
});

const zlib = globalThis.process?.getBuiltinModule?.("node:zlib");

/** CRC-32: zlib's own where there is one, since it is several times as fast. */
export function crc(array: ArrayBufferView) {
  if (zlib?.crc32) return zlib.crc32(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const bytes = new DataView(array.buffer, array.byteOffset, array.byteLength);
  const length = array.byteLength;
  let x = -1;
  let at = 0;
  for (; at + 4 <= length; at += 4) {
    x ^= bytes.getInt32(at, true);
    x =
      REMAINDERS[768 + (x & 255)] ^
      REMAINDERS[512 + ((x >>> 8) & 255)] ^
      REMAINDERS[256 + ((x >>> 16) & 255)] ^
      REMAINDERS[x >>> 24];
  }
  for (; at < length; at++) x = REMAINDERS[(x ^ bytes.getUint8(at)) & 255] ^ (x >>> 8);
  return ~x >>> 0;
}
