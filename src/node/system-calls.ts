// One vectored read or write on a file.
import { readv, writev } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { invalid } from "../core/errors.js";

/** A file descriptor, or an object that has one, as a FileHandle does. */
export type File = number | { fd: number };

/** Linux moves under 2 GiB in one call, and Node counts the result in 32 bits. */
export const MOST_CALL_BYTES = 2 ** 30;
const LONGEST_WAIT_MS = 16;

/** The file's descriptor as it is now. Once a file is closed, the system gives its number to the next. */
export function checkFile(caller: string, file: unknown): number {
  const fd = typeof file === "object" && file !== null && "fd" in file ? file.fd : file;
  return typeof fd === "number" && fd === (fd | 0) && fd >= 0
    ? fd
    : invalid(caller, "file", "an open file or its descriptor", fd);
}

/** Resolves to the bytes moved, which may be fewer than the arrays have. A null `position` is the file's own. */
export async function vectored(
  caller: string,
  file: unknown,
  writing: boolean,
  arrays: Uint8Array[],
  position: number | null,
): Promise<number> {
  for (let waitMs = 1; ; waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS)) {
    try {
      return await systemCall(caller, file, writing, arrays, position as number);
    } catch (error) {
      // A non-blocking pipe that is not ready says EAGAIN, and Node has no way to wait on a bare descriptor.
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }
}

async function systemCall(
  caller: string,
  file: unknown,
  writing: boolean,
  arrays: Uint8Array[],
  position: number,
): Promise<number> {
  // A handle's `close` waits for its own methods, so its descriptor cannot go to another file under them.
  if (isHandle(file))
    return writing
      ? (await file.writev(arrays, position)).bytesWritten
      : (await file.readv(arrays, position)).bytesRead;
  return new Promise((resolve, reject) =>
    (writing ? writev : readv)(checkFile(caller, file), arrays, position, (error, bytes) =>
      error ? reject(error) : resolve(bytes),
    ),
  );
}

function isHandle(file: unknown): file is FileHandle {
  const { readv, writev } = file as Partial<FileHandle>;
  return typeof readv === "function" && typeof writev === "function";
}
