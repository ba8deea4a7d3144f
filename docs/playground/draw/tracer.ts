// Has a worker trace the editor's text.
import type { Tracing } from "./tracing.js";

let idleWorker: Worker | undefined;

/** An abort ends the worker in the middle of its job, so that the next text does not wait for an outdated one. */
export function traceInWorker(text: string, signal: AbortSignal): Promise<Tracing> {
  const worker = idleWorker ?? new Worker("worker.js", { type: "module" });
  idleWorker = undefined;
  return new Promise((resolve, reject) => {
    const stop = (reason: Error) => {
      worker.terminate();
      reject(reason);
    };
    const abort = () => stop(signal.reason as Error);
    signal.addEventListener("abort", abort);
    worker.onerror = (event) => {
      event.preventDefault();
      stop(new Error(`The pictures could not be made: ${event.message ?? "worker.js did not load"}`));
    };
    worker.onmessage = ({ data }: MessageEvent<Tracing>) => {
      if (signal.aborted) return;
      signal.removeEventListener("abort", abort);
      idleWorker = worker;
      resolve(data);
    };
    worker.postMessage(text);
  });
}
