import { fstatSync, readSync, writeSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { fail } from "../core/errors.js";
import {
  FILE_IDENTITIES,
  type MovesRows,
  type StoredRows,
  type Store,
  checkAccess,
  checkSignal,
  checkKept,
} from "../stored/store.js";
import { checkNotAppending } from "./appending.js";
import type { File } from "./file.js";
import { type OpenFile, MOST_CALL_BYTES, checkFile, checkStillOpen, moveSome } from "./system-calls.js";

/**
 * Calls of up to this many bytes block, which on a cached file is quicker than the thread pool. Higher gives up reading
 * side by side; lower pays the pool's latency for short calls. Measure this and the next two with `npm run
 * bench:stored`.
 */
const SHORT_CALL_BYTES = 1024 * 1024;
/**
 * Calls of up to this many bytes may block too, if the thread pool is idle or full. Higher stalls the event loop for
 * longer; lower leaves this thread idle.
 */
const LONGEST_BLOCKING_BYTES = 4 * 1024 * 1024;
/**
 * After blocking for this many milliseconds, the event loop gets a turn. Higher delays the program's other work; lower
 * spends more time on turns.
 */
const BLOCKING_MS = 2;

/**
 * A store that reads and writes a regular file at given positions. The caller opens, sizes and closes it, and the store
 * has the length that it had at this call. If it has shrunk since, any write is IO, as is a read of the lost bytes. A
 * write to a file that is open to append is INVALID_ARGUMENT. The system's errors are passed on unchanged.
 *
 * @example
 * import { open, writeFile } from "node:fs/promises";
 * await writeFile("matrix.raw", Uint8Array.of(1, 2, 3, 4));
 * const file = await open("matrix.raw");
 * const matrix = storedView(await fileStore(file), { shape: [2, 2] });
 * console.log((await load(matrix.slice(1))).toTypedArray().join()); // 3,4
 * await file.close();
 */
export function fileStore(file: File): Promise<Store> {
  return new Promise((resolve) => resolve(storeOf(checkFile("fileStore", file))));
}

function storeOf(file: OpenFile): Store {
  const { stats } = file;
  if (!stats.isFile())
    fail("INVALID_ARGUMENT", "fileStore", "`file` must be a regular file, got a folder, a pipe, a socket or a device");
  const byteLength = stats.size;
  // Each other core gets two calls, so that it has one to go on with while this thread is busy.
  const mostPooled = 2 * (availableParallelism() - 1);
  const checkWrite = writeCheckFor(file, byteLength);
  let pooled = 0;

  function methodFor(writing: boolean): Store["read"] & MovesRows {
    const caller = writing ? "fileStore.write" : "fileStore.read";
    function method(position: number, bytes: Uint8Array, options?: { signal?: AbortSignal }): Promise<void> | void {
      checkAccess(caller, byteLength, position, writing ? "from" : "into", bytes);
      const signal = checkSignal(caller, options?.signal);
      signal?.throwIfAborted();
      const fd = checkStillOpen(caller, file);
      const { length } = bytes;
      if (writing && length > 0) checkWrite(caller, position, bytes, 0);
      const isLong = length > SHORT_CALL_BYTES;
      // A short call always blocks. One of middle length blocks if no call is on the thread pool and the event loop is
      // not yet due a turn, or if the pool already has enough calls.
      if (!isLong || (length <= LONGEST_BLOCKING_BYTES && (pooled === 0 ? !turnIfDue() : pooled >= mostPooled))) {
        blocking(caller, fd, writing, position, bytes, 0, length);
        return isLong ? (pooled > 0 ? setImmediate() : undefined) : turnIfDue();
      }
      pooled++;
      return onThreadPool(caller, file, writing, position, bytes, signal).finally(() => pooled--);
    }
    method.moveRows = (
      { byteOffset, at, rowBytes, count, storedStride, memoryStride }: StoredRows,
      array: Uint8Array,
    ) => {
      const fd = checkStillOpen(caller, file);
      if (writing) checkWrite(caller, byteOffset, array, at);
      for (let i = 0; i < count; i++)
        blocking(caller, fd, writing, byteOffset + i * storedStride, array, at + i * memoryStride, rowBytes);
      return turnIfDue();
    };
    return method;
  }
  const limits = { gapBytes: 8 * 1024, maxBytes: 2 * 1024 * 1024, concurrency: 4 };
  const store = { byteLength, limits, read: methodFor(false), write: methodFor(true) };
  // A file's number can have 64 bits, and is 0 or absent where the system has none.
  const { dev, ino } = fstatSync(file.fd, { bigint: true });
  if (ino) FILE_IDENTITIES.set(store, `${dev}:${ino}`);
  return store;
}

/**
 * Gives the check that comes before each write, whose first byte is `array[at]`. Without it the system would fill a file
 * that has shrunk with zeros, and put the bytes of one that appends at its end.
 */
function writeCheckFor(
  file: OpenFile,
  byteLength: number,
): (caller: string, position: number, array: Uint8Array, at: number) => void {
  const { fd } = file;
  const lastByte = new Uint8Array(1);
  let isReadable = true;

  /**
   * Whether the file still has its last byte. In Deno this takes 1.6 us where `fstat` takes 14, but it fails on a file
   * that is open only to write.
   */
  function readsLastByte(): boolean {
    try {
      return isReadable && readSync(fd, lastByte, 0, 1, byteLength - 1) === 1;
    } catch {
      return (isReadable = false);
    }
  }
  return (caller, position, array, at) => {
    if (!readsLastByte() && fstatSync(fd).size < byteLength) endedEarly(caller, byteLength - 1);
    checkNotAppending(caller, file, position, () => array.subarray(at, at + 1));
  };
}

let turn: { readonly dueAt: number; readonly taken: Promise<void> } | undefined;

/** The event loop's next turn, if calls have kept it waiting for long enough. */
function turnIfDue(): Promise<void> | undefined {
  const now = performance.now();
  turn ??= { dueAt: now + BLOCKING_MS, taken: setImmediate().then(() => (turn = undefined)) };
  return now < turn.dueAt ? undefined : turn.taken;
}

/** Moves `length` bytes of the array, from `at` on. */
function blocking(
  caller: string,
  fd: number,
  writing: boolean,
  position: number,
  array: Uint8Array,
  at: number,
  length: number,
): void {
  const call: (fd: number, array: Uint8Array, at: number, length: number, position: number) => number = writing
    ? writeSync
    : readSync;
  for (let done = 0; done < length;)
    done += call(fd, array, at + done, length - done, position + done) || endedEarly(caller, position + done);
}

async function onThreadPool(
  caller: string,
  file: OpenFile,
  writing: boolean,
  position: number,
  bytes: Uint8Array,
  signal: AbortSignal | undefined,
): Promise<void> {
  for (let done = 0, { length } = bytes; done < length;) {
    signal?.throwIfAborted();
    const chunk = bytes.subarray(done, done + MOST_CALL_BYTES);
    const moved = await moveSome(caller, file, writing, [chunk], position + done).finally(() =>
      checkKept(caller, writing ? "from" : "into", bytes, length),
    );
    done += moved || endedEarly(caller, position + done);
  }
}

function endedEarly(caller: string, position: number): never {
  fail("IO", caller, `\`file\` must keep the length that it had, but it has no byte ${position}`);
}
