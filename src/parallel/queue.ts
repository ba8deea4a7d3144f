// Runs a pool's calls one after another.
import type { Phases } from "../run/jobs.js";
import { type Crew, WorkerDeath } from "./crew.js";
import { isSplittingForced } from "./splitting.js";

interface Call {
  readonly phases: Pick<Phases<unknown>, "next">;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  next?: Call;
}

const NOTHING: Call["phases"] = { next: () => ({ done: true, value: undefined }) };

export class Queue {
  readonly #crew: Crew;
  /** The call that is running, and the end of the line behind it. */
  #first: Call | undefined;
  #last: Call | undefined;

  constructor(crew: Crew) {
    this.#crew = crew;
  }

  /** `phases` has not begun. With nothing ahead of it, it begins now. */
  add<Result>(phases: Pick<Phases<Result>, "next">): Promise<Result> {
    return new Promise((resolve, reject) => {
      const call: Call = { phases, resolve, reject };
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
    return this.add(NOTHING).catch(() => undefined);
  }

  async #drain(): Promise<void> {
    for (let call; (call = this.#first); this.#first = call.next) {
      try {
        let state = call.phases.next();
        while (!state.done) state = call.phases.next(await this.#crew.run(state.value, isSplittingForced()));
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
