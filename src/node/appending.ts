// Refuses a write at a position to a file that is open to append, where the system would put the bytes at the end.
import { constants, fstatSync, ftruncateSync, readFileSync, writeSync } from "node:fs";
import { platform, versions } from "node:process";
import { fail } from "../core/errors.js";
import { type OpenFile, checkStillOpen, isHandle } from "./system-calls.js";

/**
 * So many trial writes must each lengthen the file by one byte. Another writer could cause that once by chance, but
 * hardly so often.
 */
const CONVINCING_TRIALS = 4;
const MOST_TRIALS = 32;

/** The handles, and the files of stores, that have passed. A bare number may be another file by the next call. */
const passed = new WeakSet<object>();

/** The caller is about to write at `position`. This may already write the first byte there, which `firstByte` gives. */
export function checkNotAppending(caller: string, file: OpenFile, position: number, firstByte: () => Uint8Array): void {
  const key = isHandle(file.given) ? file.given : file;
  if (passed.has(key)) return;
  const fd = checkStillOpen(caller, file);
  if (hasAppendFlag(fd) ?? appendsOnTrial(fd, position, firstByte()))
    fail(
      "INVALID_ARGUMENT",
      caller,
      `\`file\` must not be open to append for a write at position ${position}, got one that is; open it with "r+"`,
    );
  passed.add(key);
}

/** No runtime has `fcntl`, but Linux lists a descriptor's flags. Undefined where that list cannot be read. */
function hasAppendFlag(fd: number): boolean | undefined {
  // Deno would ask its user for permission, and grants /proc only with all permissions.
  if (platform !== "linux" || versions.deno !== undefined) return undefined;
  try {
    const octal = /^flags:\s*([0-7]+)$/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, "latin1"))?.[1];
    return octal === undefined ? undefined : (parseInt(octal, 8) & constants.O_APPEND) !== 0;
  } catch {
    return undefined;
  }
}

/**
 * Writes the byte at its position again and again. That lengthens a file at most once, unless it appends; then the
 * bytes are cut off again. They stay if someone else has appended meanwhile, since a cut would lose that data.
 */
function appendsOnTrial(fd: number, position: number, byte: Uint8Array): boolean {
  const sizeBefore = fstatSync(fd).size;
  for (let trials = 1, appended = 0, size = sizeBefore; trials <= MOST_TRIALS; trials++) {
    writeSync(fd, byte, 0, 1, position);
    const growth = fstatSync(fd).size - size;
    if (growth === 0) break;
    size += growth;
    if (growth === 1 && ++appended === CONVINCING_TRIALS) {
      if (size === sizeBefore + trials) ftruncateSync(fd, sizeBefore);
      return true;
    }
  }
  return false;
}
