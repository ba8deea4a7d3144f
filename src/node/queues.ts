// Transfers that use a file's own position take several system calls each, so they run one after another.
import type { OpenFile } from "./system-calls.js";

/** When the last work in each queue will have ended. A queue is here only while it has work. */
const queueEnds = new Map<string, Promise<void>>();

/** Runs `work` once all earlier work in the descriptor's queue has ended, well or not. With none, it starts at once. */
export async function inCallOrder(file: OpenFile, writing: boolean, work: () => Promise<void>): Promise<void> {
  const queue = queueOf(file, writing);
  const earlier = queueEnds.get(queue);
  let end!: () => void;
  const ended = new Promise<void>((resolve) => (end = resolve));
  queueEnds.set(queue, ended);
  try {
    if (earlier) await earlier;
    await work();
  } finally {
    if (queueEnds.get(queue) === ended) queueEnds.delete(queue);
    end();
  }
}

/** When the work that is now in the descriptor's queue will have ended, if there is any. */
export function endOfQueue(file: OpenFile, writing: boolean): Promise<void> | undefined {
  return queueEnds.get(queueOf(file, writing));
}

/**
 * The key of a descriptor's queue. Reads and writes of a file share one position, and so one queue. A pipe, a socket or
 * a terminal has a queue for each, since a read may be waiting for the answer to a later write. The inode is in the key
 * because a closed file's descriptor number is reused.
 */
function queueOf({ fd, stats }: OpenFile, writing: boolean): string {
  const direction = stats.isFile() || stats.isBlockDevice() ? "both" : writing ? "write" : "read";
  return `${fd} ${stats.dev} ${stats.ino} ${direction}`;
}
