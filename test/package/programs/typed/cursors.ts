import { cursor, type Cursor, iovec, packStream, type Region, unpackStream, type Bytes } from "restride";
import { readRegion, writeRegion } from "restride/node";
import { typeOf } from "./expect.js";

const list = iovec([new Uint8Array(4), iovec([] as const)]);
typeOf(list).is<Region>();

const at = cursor(list, { byteOrder: "big" });
typeOf(at).is<Cursor>();
at.seek(at.offset + at.remaining);
typeOf(at.read(new Float32Array(1)) + at.write(new ArrayBuffer(1))).is<number>();
typeOf(at.segments({ maxBytes: 1, maxCount: 1 })).is<Uint8Array[]>();
// @ts-expect-error: only `seek` sets the offset
at.offset = 0;

typeOf(packStream(list, { chunkBytes: 1024 })).is<ReadableStream<Uint8Array<ArrayBuffer>>>();
typeOf(unpackStream(list)).is<WritableStream<Bytes>>();
typeOf(writeRegion(1, list, { position: 0, byteOrder: "big" })).is<Promise<number>>();
typeOf(readRegion({ fd: 0 }, list)).is<Promise<number>>();
