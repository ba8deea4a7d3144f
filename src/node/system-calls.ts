// The file that a caller gave, and one read or write on it.
import { type Stats, fstatSync, read, readv, write, writev } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { platform, versions } from "node:process";
import { fail, invalid } from "../core/errors.js";

/** A `file` argument, as it was when the call was made. */
export interface OpenFile {
  readonly given: unknown;
  readonly fd: number;
  readonly stats: Stats;
}

/** Linux moves under 2 GiB in one call, and Node counts the result in 32 bits. */
export const MOST_CALL_BYTES = 2 ** 30;
/** The longest pause before a pipe that was not ready is tried again. Higher adds latency; lower wakes more often. */
const LONGEST_WAIT_MS = 16;

/**
 * Deno only imitates `readv` and `writev`, through a copy of all the arrays. Up to 2.9.5 its `readv` also misplaces the
 * bytes after a short read, and never returns at the end of a file. So there each call moves one array.
 */
export const HAS_VECTORED_CALLS = versions.deno === undefined;
/**
 * Deno repeats a write until the array is done, and an EAGAIN on the way hides how far it came. So such a write can be
 * tried again only on a pipe, which takes up to `ATOMIC_PIPE_BYTES` (PIPE_BUF) whole or not at all.
 */
const HIDES_SHORT_WRITES = versions.deno !== undefined;
const ATOMIC_PIPE_BYTES = platform === "linux" ? 4096 : 512;
/** An older Deno seeks and then writes, so a call at a position moves the file's own, and two at once mix their bytes. */
const LEAST_DENO = "2.8";

/** Checks the `file` argument of a public function, and that the runtime can be trusted with it. */
export function checkFile(caller: string, file: unknown): OpenFile {
  const { deno } = versions;
  if (deno !== undefined && deno.localeCompare(LEAST_DENO, "en", { numeric: true }) < 0)
    fail("UNSUPPORTED", caller, `files need Deno ${LEAST_DENO} or later, got ${deno}`);
  const fd = descriptorOf(caller, file);
  return { given: file, fd, stats: fstatSync(fd) };
}

/** Returns the descriptor, unless its object has been closed since: the system gives its number to the next file. */
export function checkStillOpen(caller: string, { given, fd }: OpenFile): number {
  descriptorOf(caller, given);
  return fd;
}

function descriptorOf(caller: string, file: unknown): number {
  const fd = typeof file === "object" && file !== null && "fd" in file ? file.fd : file;
  return typeof fd === "number" && fd === (fd | 0) && fd >= 0
    ? fd
    : invalid(caller, "file", "an open file or its descriptor", fd);
}

/** Resolves to the bytes moved, which may be fewer than the arrays have. A null `position` is the file's own. */
export async function moveSome(
  caller: string,
  file: OpenFile,
  writing: boolean,
  arrays: Uint8Array[],
  position: number | null,
): Promise<number> {
  const isAllOrError = writing && HIDES_SHORT_WRITES;
  const isPipe = file.stats.isFIFO();
  const first = isAllOrError && isPipe ? arrays[0].subarray(0, ATOMIC_PIPE_BYTES) : arrays[0];
  for (let waitMs = 1; ; waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS)) {
    try {
      return await (HAS_VECTORED_CALLS
        ? vectoredCall(caller, file, writing, arrays, position as number)
        : plainCall(caller, file, writing, first, position));
    } catch (error) {
      // A non-blocking pipe that is not ready says EAGAIN, and Node has no way to wait on a bare descriptor.
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN" || (isAllOrError && !isPipe)) throw error;
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }
}

async function vectoredCall(
  caller: string,
  file: OpenFile,
  writing: boolean,
  arrays: Uint8Array[],
  position: number,
): Promise<number> {
  const { given } = file;
  if (isHandle(given))
    return writing
      ? (await given.writev(arrays, position)).bytesWritten
      : (await given.readv(arrays, position)).bytesRead;
  return new Promise((resolve, reject) =>
    (writing ? writev : readv)(checkStillOpen(caller, file), arrays, position, (error, bytes) =>
      error ? reject(error) : resolve(bytes),
    ),
  );
}

async function plainCall(
  caller: string,
  file: OpenFile,
  writing: boolean,
  array: Uint8Array,
  position: number | null,
): Promise<number> {
  const { given } = file;
  if (isHandle(given))
    return writing
      ? (await given.write(array, 0, array.length, position)).bytesWritten
      : (await given.read(array, 0, array.length, position)).bytesRead;
  return new Promise((resolve, reject) => {
    const fd = checkStillOpen(caller, file);
    const settle = (error: Error | null, bytes: number): void => (error ? reject(error) : resolve(bytes));
    if (writing) write(fd, array, 0, array.length, position, settle);
    else read(fd, array, 0, array.length, position, settle);
  });
}

/**
 * Whether it is a FileHandle. Its own methods are preferred, since `close` waits for them, and so the descriptor cannot
 * pass to another file during a call.
 */
export function isHandle(file: unknown): file is FileHandle {
  const { readv, writev } = file as Partial<FileHandle>;
  return typeof readv === "function" && typeof writev === "function";
}
