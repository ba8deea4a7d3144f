// The least that makes a PNG file. restride has no codecs, so Node's zlib compresses.
import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import { type View, pack, pad } from "restride";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
/** 8 bits a sample, RGBA, and the defaults for compression, filtering and interlacing. */
const RGBA_8 = Uint8Array.of(8, 6, 0, 0, 0);

function bigEndian(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([bigEndian(body.length - type.length), body, bigEndian(crc32(body))]);
}

/** `pixels` is row-major, of shape [height, width, 4]. */
export function encodePng(pixels: View<"uint8">): Buffer {
  const [height, width] = pixels.shape;
  // Each row starts with a byte that names its filter, and 0 is none.
  const rows = pack(pad(pixels.reshape([height, -1]), [null, [1, 0]]));
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", bigEndian(width), bigEndian(height), RGBA_8),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND"),
  ]);
}
