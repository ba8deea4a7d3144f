// A store in memory that records its calls, and the plain reference for `ranges`.
import { cursor } from "../../src/index.js";

/** Calls end out of order. Bytes move at the end of a call, so a buffer that is reused too early shows. With `takesRows` it has `moveRows`, as a file has. */
export function recordingStore(memory: Uint8Array, takesRows = false) {
  const log = { reads: [] as number[][], writes: [] as number[][], running: 0, mostRunning: 0 };
  async function call(calls: number[][], byteOffset: number, bytes: Uint8Array, move: (stored: Uint8Array) => void) {
    calls.push([byteOffset, bytes.length]);
    log.mostRunning = Math.max(log.mostRunning, ++log.running);
    for (let turn = byteOffset % 5; turn >= 0; turn--) await undefined;
    move(memory.subarray(byteOffset, byteOffset + bytes.length));
    log.running--;
  }
  const read = (byteOffset: number, into: Uint8Array) =>
    call(log.reads, byteOffset, into, (stored) => into.set(stored));
  const write = (byteOffset: number, from: Uint8Array) =>
    call(log.writes, byteOffset, from, (stored) => stored.set(from));
  for (const method of takesRows ? [read, write] : [])
    method.moveRows = ({ byteOffset, at, rowBytes, count, storedStride, memoryStride }, array: Uint8Array) =>
      Promise.all(
        Array.from({ length: count }, (_, i) =>
          method(byteOffset + i * storedStride, array.subarray(at + i * memoryStride).subarray(0, rowBytes)),
        ),
      );
  return { log, byteLength: memory.length, read, write };
}

/** Ones at the bytes that `describe` selects of an array. */
export function marksOf(length: number, describe: (data: Uint8Array) => object) {
  const marks = new Uint8Array(length);
  for (const run of cursor(describe(marks)).segments()) run.fill(1);
  return marks;
}

/** Each marked byte joins the range before it if the limits allow. Ranges are [byteOffset, byteLength]. */
export function plainRanges(marks: Uint8Array, { gapBytes, maxBytes }) {
  const found: number[][] = [];
  for (let at = 0, last; at < marks.length; at++) {
    if (!marks[at]) continue;
    if (last && at - last[0] - last[1] <= gapBytes && at - last[0] < maxBytes) last[1] = at + 1 - last[0];
    else found.push((last = [at, 1]));
  }
  return found;
}

export const asPairs = (ranges: Iterable<{ byteOffset: number; byteLength: number }>) =>
  Array.from(ranges, ({ byteOffset, byteLength }) => [byteOffset, byteLength]);
