// Runs a pool's calls one after another.
import type { Phase, Phases } from "../exec/jobs.js";
import { WorkerDeath } from "./workers.js";

interface Pending {
  readonly phases: Pick<Phases<unknown>, "next">;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  next?: Pending;
}

const NO_PHASES: Pending["phases"] = { next: () => ({ done: true, value: undefined }) };

export class Queue {
  readonly #run: (phase: Phase) => Promise<unknown[]>;
  /** The call that is running, and the end of the line behind it. */
  #first: Pending | undefined;
  #last: Pending | undefined;

  constructor(run: (phase: Phase) => Promise<unknown[]>) {
    this.#run = run;
  }

  /** Whether a call that is added now must wait. */
  get isBusy(): boolean {
    return this.#last !== undefined;
  }

  /** `phases` has not begun. With nothing ahead of it, it begins now. */
  add<Result>(phases: Pick<Phases<Result>, "next">): Promise<Result> {
    return new Promise((resolve, reject) => {
      const call: Pending = { phases, resolve, reject };
      const ahead = this.#last;
      this.#last = call;
      if (ahead) ahead.next = call;
      else {
        this.#first = call;
        void this.#drain();
      }
    });
  }

  /** Resolves once the calls made so far have settled. */
  drained(): Promise<unknown> {
    return this.add(NO_PHASES).catch(() => undefined);
  }

  async #drain(): Promise<void> {
    for (let call; (call = this.#first); this.#first = call.next) {
      try {
        let state = call.phases.next();
        while (!state.done) state = call.phases.next(await this.#run(state.value));
        call.resolve(state.value);
      } catch (error) {
        call.reject(error);
        // The calls behind it would read what it left half written.
        if (error instanceof WorkerDeath) while (call.next) (call = call.next).reject(error);
      }
    }
    this.#last = undefined;
  }
}
