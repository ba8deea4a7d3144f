// Starts a thread, in whichever way the runtime has.
import type { Assignment, Report, Setup } from "./protocol.js";

/** Asked for at run time, so that bundlers find nothing of Node's to resolve. Deno and Bun have it too. */
export function nodeThreads() {
  return globalThis.process?.getBuiltinModule?.("node:worker_threads");
}

export function coreCount(): number {
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  return globalThis.navigator?.hardwareConcurrency ?? os?.availableParallelism() ?? 1;
}

export interface Thread {
  post(message: Setup | Assignment): void;
  /** Whether it keeps the process alive. */
  hold(held: boolean): void;
  stop(): Promise<unknown>;
}

export interface Listener {
  onReport(report: Report): void;
  /** It may be called more than once. */
  onDeath(cause: unknown): void;
}

/** It throws where the runtime has no threads or forbids them. */
export function startThread(source: string, { onReport, onDeath }: Listener): Thread {
  const node = nodeThreads();
  if (node) {
    // The process's own flags, and NODE_OPTIONS, could preload code or change how the source is read.
    const worker = new node.Worker(source, { eval: true, execArgv: [], env: {} });
    worker.on("message", onReport).on("error", onDeath).on("messageerror", onDeath);
    worker.on("exit", (code) => onDeath(new Error(`it exited with code ${code}`)));
    return {
      post: (message) => worker.postMessage(message),
      hold: (held) => (held ? worker.ref() : worker.unref()),
      stop: async () => worker.terminate(),
    };
  }

  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<Report>) => onReport(data);
  worker.onerror = worker.onmessageerror = (event: Event) => {
    event.preventDefault();
    onDeath(new Error((event as ErrorEvent).message ?? event.type));
  };
  return {
    post: (message) => worker.postMessage(message),
    hold: () => undefined,
    async stop() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}
