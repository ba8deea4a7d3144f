// A pool's workers, and how a phase is run with them.
import type { Phase } from "../exec/jobs.js";
import type { Modules } from "../memory/wasm.js";
import { SharedLists } from "./lists.js";
import {
  type Assignment,
  type Outcome,
  SETUP_ID,
  type Setup,
  hasJoined,
  newClaims,
  outputsOf,
  runShares,
} from "./protocol.js";
import { type Thread, startThread } from "./threads.js";
import { WORKER_SOURCE } from "./worker.generated.js";

/** The pending calls of a pool reject with this. */
export class WorkerDeath extends Error {
  constructor(cause: unknown) {
    super(`pool: a worker died, so the targets of pending calls are unspecified (${String(cause)})`, { cause });
  }
}

class PoolWorker {
  readonly number: number;
  death: WorkerDeath | undefined;
  readonly #thread: Thread;
  #awaited: { id: number; resolve(outcomes: readonly Outcome[]): void } | undefined;

  constructor(number: number) {
    this.number = number;
    this.#thread = startThread(WORKER_SOURCE, {
      onReport: ({ id, outcomes }) => {
        if (id === this.#awaited?.id) this.#awaited.resolve(outcomes);
      },
      onDeath: (cause) => void this.stop(cause),
    });
  }

  post(message: Setup | Assignment): void {
    this.#thread.post(message);
  }

  /**
   * Waits for the worker's outcomes of assignment `id`, which must have been posted in this turn of the event loop.
   * There are none if it dies. The worker keeps the process alive only during this wait.
   */
  async report(id: number): Promise<readonly Outcome[]> {
    this.#thread.hold(true);
    const outcomes = await new Promise<readonly Outcome[]>((resolve) => (this.#awaited = { id, resolve }));
    this.#awaited = undefined;
    this.#thread.hold(false);
    return outcomes;
  }

  async stop(cause?: unknown): Promise<void> {
    if (this.death) return;
    this.death = new WorkerDeath(cause);
    this.#thread.hold(true);
    this.#awaited?.resolve([]);
    await this.#thread.stop();
  }
}

export class Workers {
  readonly #all: readonly PoolWorker[];
  readonly #lists = new SharedLists();
  #lastId = SETUP_ID;

  constructor(all: readonly PoolWorker[]) {
    this.#all = all;
  }

  /** Starts as many of `count` as the runtime allows, which may be none. */
  static async start(count: number, modules: Modules, memory: WebAssembly.Memory): Promise<Workers> {
    const all: PoolWorker[] = [];
    try {
      for (let thread = 1; thread <= count; thread++) {
        all.push(new PoolWorker(thread));
        all[thread - 1].post({ thread, modules, memory });
      }
    } catch (cause) {
      // The last one may have started and then been refused the memory.
      await Promise.all(all.splice(0).map((worker) => worker.stop(cause)));
    }
    await Promise.all(all.map((worker) => worker.report(SETUP_ID)));
    return new Workers(all);
  }

  /** The living workers and the calling thread. */
  get threads(): number {
    let threads = 1;
    for (const worker of this.#all) if (!worker.death) threads++;
    return threads;
  }

  /**
   * The calling thread takes shares like any other, unless it `standsBack`, and then waits only for the workers that
   * came in time to take one. It settles once nothing is being written.
   */
  async run(phase: Phase, standsBack: boolean): Promise<unknown[]> {
    const called = this.#all.filter((worker) => !worker.death).slice(0, phase.inputs.length - 1);
    const assignment: Assignment = {
      id: ++this.#lastId,
      job: phase.job.name,
      arrays: phase.arrays.map(({ origin, length, dtype }) => ({ origin, length, dtype: dtype.name })),
      inputs: this.#lists.share(phase.inputs),
      claims: newClaims(this.#all.length + 1),
    };
    for (const worker of called) worker.post(assignment);

    const own = standsBack && called.length > 0 ? [] : runShares(phase, assignment.claims);
    const joined = called.filter((worker) => standsBack || hasJoined(assignment.claims, worker.number));
    const reports = await Promise.all(joined.map((worker) => worker.report(assignment.id)));
    for (const { death } of joined) if (death) throw death;
    return outputsOf(own.concat(...reports));
  }

  async stop(): Promise<void> {
    this.#lists.release();
    await Promise.all(this.#all.map((worker) => worker.stop()));
  }
}
