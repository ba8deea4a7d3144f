// Chunks over a view in memory, which record their calls.
import { copy, view } from "../../src/index.js";
import { chunkedView } from "../../src/stored.js";

/**
 * Calls end out of order, and elements move at the end of a call. `present` gives a chunk, which is cut to the array, the
 * form that `read` returns.
 */
export function recordingChunks(array, chunkShape: number[], { present = (chunk) => chunk, ...more } = {}) {
  const log = { reads: [] as string[], writes: [] as string[], running: 0, mostRunning: 0 };
  const boxAt = (index: number[]) =>
    array.slice(...index.map((i, axis) => ({ start: i * chunkShape[axis], stop: (i + 1) * chunkShape[axis] })));
  async function call(calls: string[], index: number[], move: () => unknown) {
    const number = calls.push(String(index));
    log.mostRunning = Math.max(log.mostRunning, ++log.running);
    for (let turn = (7 * number) % 11; turn >= 0; turn--) await undefined;
    log.running--;
    return move();
  }
  const copyOf = (box) => view(box.toTypedArray(), { dtype: box.dtype, shape: box.shape });
  const chunks = chunkedView({
    dtype: array.dtype,
    shape: array.shape,
    chunkShape,
    read: (index) => call(log.reads, index, () => present(copyOf(boxAt(index)))),
    write: (index, chunk) =>
      call(log.writes, index, () => copy(chunk.slice(...boxAt(index).shape.map((stop) => ({ stop }))), boxAt(index))),
    ...more,
  });
  return { chunks, log };
}
