import { checkInteger, checkOptions, checkSafe } from "../core/checks.js";
import { fail } from "../core/errors.js";
import type { RegionLike } from "../describe/region.js";
import { CALLING_THREAD } from "../exec/executor.js";
import { detached, isLost } from "../memory/backing.js";
import { openCursor } from "../ops/cursor.js";
import type { PackOptions } from "../ops/pack.js";
import { batchesOf, moveJoined } from "./batches.js";
import { type File, checkFile, vectored } from "./system-calls.js";

/**
 * Writes all of the source's packed bytes to a file or a pipe, at `position` or else at the file's own. Resolves to the
 * byte count. Long runs are not copied, so leave the source alone until then. It rejects as `pack` fails, and with
 * the system's errors unchanged: EBADF if a FileHandle is closed meanwhile.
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
 * errors unchanged; then part of the target may be written.
 */
export function readRegion(
  file: File,
  target: RegionLike,
  options?: PackOptions & { position?: number },
): Promise<number> {
  return transfer("readRegion", file, target, options, false);
}

async function transfer(
  caller: string,
  file: unknown,
  region: unknown,
  options: unknown,
  writing: boolean,
): Promise<number> {
  checkFile(caller, file);
  const { byteOrder, position } = checkOptions(caller, options, ["byteOrder", "position"]);
  const start = position === undefined ? undefined : checkInteger(caller, "position", position, 0);
  const name = writing ? "source" : "target";
  const cursor = openCursor(CALLING_THREAD, caller, name, region, byteOrder);
  if (!writing) cursor.region.checkWritable(caller, name);
  const size = cursor.remaining;
  checkSafe(caller, "the last position", (start ?? 0) + size);

  let done = 0;
  for (const batch of batchesOf(caller, cursor)) {
    if (writing) moveJoined(caller, cursor, batch, true);
    for (let { arrays } = batch, end = done + batch.bytes; done < end;) {
      if (arrays.some(isLost)) detached(caller, name);
      const moved = await vectored(caller, file, writing, arrays, start === undefined ? null : start + done).finally(
        () => {
          // Bytes that were transferred while they were being written have kept their values.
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
  return size;
}

/** The arrays without their first `bytes` bytes. */
function after(arrays: Uint8Array[], bytes: number): Uint8Array[] {
  let [first, skipped] = [0, bytes];
  while (arrays[first].length > 0 && skipped >= arrays[first].length) skipped -= arrays[first++].length;
  return [
    skipped > 0 && arrays[first].length > 0 ? arrays[first].subarray(skipped) : arrays[first],
    ...arrays.slice(first + 1),
  ];
}
