// Past the caches, some processors gain a fifth to a half when a kernel helps their prefetcher: by moving a row as
// several streams, or by fetching a target ahead. Others lose as much, and wasm cannot tell which it runs on. So now and
// then a tile goes the other way, and is timed against the tile before it. The bytes come out the same either way.
import type { Workspace } from "./workspace.js";

/** `helps` is 1 or 0. */
export type HelpedCall<S> = (step: S, workspace: Workspace, from: number, to: number, helps: number) => void;

/** It takes so many lost trials to unseat a settled choice. About one call in 33 then goes the other way. */
const LONGEST_LEAD = 4;
const GOLDEN_RATIO = 1.618034;

/** An audio worklet has only `Date`. With a coarse clock most trials are ties. */
const now = (): number => (globalThis.performance ?? Date).now();

/** Chooses for one kernel. It counts wins and not times, so that a page fault or a pause costs one trial. */
export class Trials {
  /** The wins of helping, less its losses. */
  #lead = 0;
  #callsToWait = 0;
  /** Even waits could fall on the same tile of each row. `Math.random` may be a sequence that the user has seeded. */
  #jitter = 0;
  /** The step that was just timed in the leading way, and its milliseconds. */
  #timed: object | undefined;
  #time = 0;

  run<S extends object>(call: HelpedCall<S>, step: S, workspace: Workspace, from: number, to: number): void {
    const leader = this.#lead >= 0;
    if (this.#callsToWait > 0) {
      this.#callsToWait--;
      return call(step, workspace, from, to, Number(leader));
    }
    const challenges = this.#timed === step;
    const helps = leader !== challenges;
    const start = now();
    call(step, workspace, from, to, Number(helps));
    const time = now() - start;
    if (challenges) {
      const vote = Math.sign(helps ? this.#time - time : time - this.#time);
      this.#lead = Math.max(-LONGEST_LEAD, Math.min(LONGEST_LEAD, this.#lead + vote));
      this.#jitter = (this.#jitter + GOLDEN_RATIO) % 1;
      this.#callsToWait = Math.floor(this.#jitter * (4 << Math.abs(this.#lead)));
      this.#timed = undefined;
    } else [this.#timed, this.#time] = [step, time];
  }
}
