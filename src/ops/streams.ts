import { checkInteger, checkOptions } from "../core/checks.js";
import { freshArray } from "../core/dtypes.js";
import { fail } from "../core/errors.js";
import type { Bytes } from "../core/types.js";
import type { RegionLike } from "../describe/region.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { Backing, newBacking } from "../memory/backing.js";
import { openCursor } from "./cursor.js";
import type { PackOptions } from "./pack.js";

/**
 * V8 collects used chunks about 500 at a time, so higher makes a stream take more memory; lower pays the stream's
 * overhead more often. Measure this and the next with `npm run bench:pieces`.
 */
const DEFAULT_CHUNK_BYTES = 32 * 1024;
/**
 * Where a mosaic's parts alternate, as columns do, each chunk visits all of them, so it has at least this many bytes
 * for each. Higher makes chunks larger; lower spends the time on visits, and makes it quadratic.
 */
const BYTES_PER_INTERLEAVED_PART = 64;

/**
 * The source's packed bytes, in new arrays of `chunkBytes` and a last shorter one. The default is 32 KiB, or 64 bytes a part
 * for a mosaic of over 512 parts that take turns, as columns do. Each chunk is packed only when it is asked for. It fails at
 * once as `pack` does, and a buffer that detaches later errors the stream.
 *
 * @example
 * const stream = packStream(view(Uint8Array.of(1, 2, 3)).flip());
 * console.log(new Uint8Array(await new Response(stream).arrayBuffer()).join()); // 3,2,1
 */
export function packStream(
  source: RegionLike,
  options?: PackOptions & { chunkBytes?: number },
): ReadableStream<Uint8Array<ArrayBuffer>> {
  const caller = "packStream";
  const { byteOrder, chunkBytes } = checkOptions(caller, options, ["byteOrder", "chunkBytes"]);
  const given = chunkBytes === undefined ? undefined : checkInteger(caller, "chunkBytes", chunkBytes, 1);
  const cursor = openCursor(CALLING_THREAD, caller, "source", source, byteOrder);
  const most = given ?? Math.max(DEFAULT_CHUNK_BYTES, BYTES_PER_INTERLEAVED_PART * cursor.interleavedParts);
  return new ReadableStream<Uint8Array<ArrayBuffer>>(
    {
      pull(controller) {
        if (cursor.remaining > 0) {
          const chunk = freshArray(caller, "uint8", Math.min(most, cursor.remaining));
          cursor.advance(caller, Backing.over(chunk), true);
          controller.enqueue(chunk);
        }
        if (cursor.remaining === 0) controller.close();
      },
    },
    { highWaterMark: 0 },
  );
}

/**
 * Unpacks each chunk to its places in the target as it is written. Too many bytes, or closing on too few, errors the
 * stream with SIZE_MISMATCH, and what came before stays written. It fails at once as `unpack` does.
 *
 * @example
 * const data = new Uint8Array(3);
 * await new Blob([Uint8Array.of(1, 2, 3)]).stream().pipeTo(unpackStream(view(data).flip()));
 * console.log(data.join()); // 3,2,1
 */
export function unpackStream(target: RegionLike, options?: PackOptions): WritableStream<Bytes> {
  const caller = "unpackStream";
  const cursor = openCursor(
    CALLING_THREAD,
    caller,
    "target",
    target,
    checkOptions(caller, options, ["byteOrder"]).byteOrder,
  );
  cursor.region.checkWritable(caller, "target");
  const mismatch = (got: string): never =>
    fail("SIZE_MISMATCH", caller, `the stream must have the target's ${cursor.region.byteLength} bytes, got ${got}`);
  return new WritableStream<Bytes>({
    write(chunk) {
      const packed = newBacking(caller, "chunk", chunk);
      if (packed.length > cursor.remaining) mismatch(`at least ${cursor.offset + packed.length}`);
      cursor.advance(caller, packed, false);
    },
    close() {
      if (cursor.remaining > 0) mismatch(`${cursor.offset}`);
    },
  });
}
