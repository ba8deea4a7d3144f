import { checkInteger, checkOptions, checkSafe } from "../core/checks.js";
import { detached, fail } from "../core/errors.js";
import { whileHolding } from "../core/leases.js";
import type { RegionLike } from "../describe/region.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { Backing, isLost } from "../memory/backing.js";
import { type RegionCursor, openCursor } from "../ops/cursor.js";
import type { PackOptions } from "../ops/pack.js";
import { checkNotAppending } from "./appending.js";
import { batchesOf, moveJoined } from "./batches.js";
import type { File } from "./file.js";
import { endOfQueue, inCallOrder } from "./queues.js";
import { type OpenFile, checkFile, moveSome } from "./system-calls.js";

/**
 * Writes all of the source's packed bytes to a file or a pipe, at `position` or else at the file's own. Resolves to the
 * byte count. Long runs are not copied, so leave the source alone until then. It rejects as `pack` fails, and with
 * the system's errors unchanged: EBADF if a FileHandle is closed meanwhile.
 *
 * Calls on one descriptor with no `position` each stay whole, and run in the order in which they were made. With a
 * `position`, a file that is open to append is INVALID_ARGUMENT.
 *
 * @example
 * import { open, readFile } from "node:fs/promises";
 * const file = await open("reversed.raw", "w");
 * await writeRegion(file, view(Uint8Array.of(1, 2, 3)).flip());
 * await file.close();
 * console.log((await readFile("reversed.raw")).join()); // 3,2,1
 */
export function writeRegion(
  file: File,
  source: RegionLike,
  options?: PackOptions & { position?: number },
): Promise<number> {
  return transfer("writeRegion", file, source, options, true);
}

/**
 * Fills the target from a file or a pipe, at `position` or else at the file's own, and reads no further. Resolves to
 * the byte count. It rejects as `unpack` fails, with SIZE_MISMATCH at an early end of file, and with the system's
 * errors unchanged; then some of the target may be written. Calls with no `position` keep their order, as those of
 * `writeRegion` do.
 *
 * @example
 * import { open, writeFile } from "node:fs/promises";
 * await writeFile("samples.raw", Uint8Array.of(7, 8));
 * const [file, data] = [await open("samples.raw"), new Uint8Array(4)];
 * await readRegion(file, view(data).slice("::2"));
 * console.log(data.join()); // 7,0,8,0
 * await file.close();
 */
export function readRegion(
  file: File,
  target: RegionLike,
  options?: PackOptions & { position?: number },
): Promise<number> {
  return transfer("readRegion", file, target, options, false);
}

/** The checked arguments of one call. */
interface FileTransfer {
  readonly caller: string;
  /** The name of the region's argument, for errors. */
  readonly name: string;
  readonly file: OpenFile;
  readonly cursor: RegionCursor;
  readonly writing: boolean;
  readonly start: number | undefined;
}

/** Every argument is read before the first wait. */
async function transfer(
  caller: string,
  given: unknown,
  region: unknown,
  options: unknown,
  writing: boolean,
): Promise<number> {
  const file = checkFile(caller, given);
  const { byteOrder, position } = checkOptions(caller, options, ["byteOrder", "position"]);
  const start = position === undefined ? undefined : checkInteger(caller, "position", position, 0);
  const name = writing ? "source" : "target";
  const cursor = openCursor(CALLING_THREAD, caller, name, region, byteOrder);
  if (!writing) cursor.region.checkWritable(caller, name);
  const size = cursor.remaining;
  checkSafe(caller, "the last position", (start ?? 0) + size);

  const move = (): Promise<void> =>
    whileHolding(cursor.region.backings(), () => moveAll({ caller, name, file, cursor, writing, start }));
  if (start === undefined) await inCallOrder(file, writing, move);
  else {
    if (writing && size > 0) {
      // The check may watch the file's length, which earlier writes without a position would be changing.
      const earlier = endOfQueue(file, writing);
      if (earlier) await earlier;
      checkNotAppending(caller, file, start, () => firstByte(caller, cursor));
    }
    await move();
  }
  return size;
}

function firstByte(caller: string, cursor: RegionCursor): Uint8Array {
  const byte = new Uint8Array(1);
  cursor.advance(caller, Backing.over(byte), true);
  cursor.seek(0);
  return byte;
}

async function moveAll({ caller, name, file, cursor, writing, start }: FileTransfer): Promise<void> {
  // The call may have waited in a queue.
  cursor.region.checkAttached(caller, name);
  const size = cursor.remaining;
  let done = 0;
  for (const batch of batchesOf(caller, cursor)) {
    if (writing) moveJoined(caller, cursor, batch, true);
    for (let { arrays } = batch, end = done + batch.bytes; done < end;) {
      if (arrays.some(isLost)) detached(caller, name);
      const moved = await moveSome(caller, file, writing, arrays, start === undefined ? null : start + done).finally(
        () => {
          // A buffer that was transferred during a write was still written correctly. One that was read into, or that
          // may have shrunk, is an error.
          if (arrays.some((array) => isLost(array) && (!writing || (array.buffer as ArrayBuffer).resizable)))
            detached(caller, name);
        },
      );
      if (moved === 0)
        fail("SIZE_MISMATCH", caller, `\`file\` must have room or data for the ${name}'s ${size} bytes, got ${done}`);
      done += moved;
      arrays = done < end ? after(arrays, moved) : [];
    }
    if (!writing) moveJoined(caller, cursor, batch, false);
  }
  if (!writing) cursor.region.checkAttached(caller, name);
}

/** The arrays without their first `bytes` bytes. */
function after(arrays: Uint8Array[], bytes: number): Uint8Array[] {
  let first = 0;
  let skipped = bytes;
  while (arrays[first].length > 0 && skipped >= arrays[first].length) skipped -= arrays[first++].length;
  return [
    skipped > 0 && arrays[first].length > 0 ? arrays[first].subarray(skipped) : arrays[first],
    ...arrays.slice(first + 1),
  ];
}
