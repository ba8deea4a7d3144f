// The options that every operation on stored data takes.
import { type Options, checkOptions, pickedOptions } from "../core/checks.js";
import { invalid } from "../core/errors.js";
import { LIMIT_NAMES, type Limits, checkSignal } from "./store.js";

/** After an error or an abort nothing is still running, and the target is unspecified. */
export interface StoredOptions extends Limits {
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /**
   * Called after each range or chunk. It counts the store's bytes, so gaps that are read count too, and for each chunk
   * the bytes of `chunkShape`. A save counts those of its target.
   */
  onProgress?(done: number, total: number): void;
}

/** What the arrays of one call share. */
export interface Settings {
  readonly caller: string;
  /** They are checked with each array, since they fall back on its own. */
  readonly limits: Options<keyof Limits>;
  readonly signal: AbortSignal | undefined;
  readonly progress: Progress;
}

const STORED_OPTIONS = [...LIMIT_NAMES, "signal", "onProgress"] as const;

/** Reads each option once. `own` has those of the operation itself, which are not checked yet. */
export function checkSettings<Key extends string>(
  caller: string,
  options: unknown,
  ownKeys: readonly Key[],
): { settings: Settings; own: Options<Key> } {
  // Reading absent options by name would take a fifth of a small load's time.
  if (options === undefined)
    return { settings: { caller, limits: {}, signal: undefined, progress: new Progress() }, own: {} };
  const given = checkOptions(caller, options, [...ownKeys, ...STORED_OPTIONS]);
  const { signal, onProgress } = given;
  if (onProgress !== undefined && typeof onProgress !== "function")
    invalid(caller, "onProgress", "a function", onProgress);
  const settings = {
    caller,
    limits: pickedOptions(given, LIMIT_NAMES),
    signal: checkSignal(caller, signal),
    progress: new Progress(onProgress as StoredOptions["onProgress"]),
  };
  return { settings, own: pickedOptions<Key>(given, ownKeys) };
}

export class Progress {
  readonly #report: StoredOptions["onProgress"];
  #done = 0;
  #total = 0;

  constructor(report?: StoredOptions["onProgress"]) {
    this.#report = report;
  }

  /** Begins a count towards the bytes that `total` gives. That may take time, so it is called only if they are reported. */
  start(total: () => number): void {
    this.#done = 0;
    if (this.#report) this.#total = total();
  }

  add(bytes: number): void {
    this.#done += bytes;
    this.#report?.call(undefined, this.#done, this.#total);
  }
}
