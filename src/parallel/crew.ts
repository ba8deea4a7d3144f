// A pool's workers, and how a batch is run with them.
import type { Batch } from "../run/jobs.js";
import { SharedLists } from "./lists.js";
import {
  type Order,
  type Outcome,
  SETUP_ID,
  type Setup,
  hasJoined,
  newBoard,
  outputsOf,
  runShares,
} from "./protocol.js";
import { type Thread, startThread } from "./threads.js";
import { WORKER_SOURCE } from "./worker-source.js";

/** The pending calls of a pool reject with this. */
export class WorkerDeath extends Error {
  constructor(cause: unknown) {
    super(`pool: a worker died, so the targets of pending calls are unspecified (${String(cause)})`, { cause });
  }
}

class Member {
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

  post(message: Setup | Order): void {
    this.#thread.post(message);
  }

  /** Its outcomes for order `id`, which was posted in this same turn; none if it dies. Only this wait holds the process. */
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

export class Crew {
  readonly #members: readonly Member[];
  readonly #lists = new SharedLists();
  #lastId = SETUP_ID;

  constructor(members: readonly Member[]) {
    this.#members = members;
  }

  /** Starts as many of `workers` as the runtime allows, which may be none. */
  static async start(workers: number, module: WebAssembly.Module, memory: WebAssembly.Memory): Promise<Crew> {
    const members: Member[] = [];
    try {
      for (let thread = 1; thread <= workers; thread++) {
        members.push(new Member(thread));
        members[thread - 1].post({ thread, module, memory });
      }
    } catch (cause) {
      // The last one may have started and then been refused the memory.
      await Promise.all(members.splice(0).map((member) => member.stop(cause)));
    }
    await Promise.all(members.map((member) => member.report(SETUP_ID)));
    return new Crew(members);
  }

  /** The living workers and the calling thread. */
  get threads(): number {
    let threads = 1;
    for (const member of this.#members) if (!member.death) threads++;
    return threads;
  }

  /**
   * The calling thread takes shares like any other, unless it `standsBack`, and then waits only for the workers that
   * came in time to take one. It settles once nothing is being written.
   */
  async run(batch: Batch, standsBack: boolean): Promise<unknown[]> {
    const called = this.#members.filter((member) => !member.death).slice(0, batch.inputs.length - 1);
    const order: Order = {
      id: ++this.#lastId,
      job: batch.job.name,
      arrays: batch.arrays.map(({ origin, length, dtype }) => ({ origin, length, dtype: dtype.name })),
      inputs: this.#lists.share(batch.inputs),
      board: newBoard(this.#members.length + 1),
    };
    for (const member of called) member.post(order);

    const own = standsBack && called.length > 0 ? [] : runShares(batch, order.board);
    const joined = called.filter((member) => standsBack || hasJoined(order.board, member.number));
    const reports = await Promise.all(joined.map((member) => member.report(order.id)));
    for (const { death } of joined) if (death) throw death;
    return outputsOf(own.concat(...reports));
  }

  async stop(): Promise<void> {
    await Promise.all(this.#members.map((member) => member.stop()));
  }
}
