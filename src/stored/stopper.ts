/**
 * An `AbortController` whose signal is made only if something asks for it. In Node, making one takes longer than all the
 * rest of a small load from a cache.
 */
export class Stopper {
  #controller: AbortController | undefined;
  #options: { readonly signal: AbortSignal } | undefined;
  #stopped: { readonly reason: unknown } | undefined;

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#stopped) this.#controller.abort(this.#stopped.reason);
    return this.#controller.signal;
  }

  /** For the user's `read` or `write`. Its getter is its own, so that a copy of it has the signal too. */
  get options(): { readonly signal: AbortSignal } {
    return (this.#options ??= optionsOf(this));
  }

  get isStopped(): boolean {
    return this.#stopped !== undefined;
  }

  stop(reason: unknown): void {
    this.#stopped ??= { reason };
    this.#controller?.abort(reason);
  }

  /** Forgets the signal, and with it the listeners that were left on it. It must not be in use. */
  renewSignal(): void {
    this.#controller = undefined;
  }

  throwIfStopped(): void {
    if (this.#stopped) throw this.#stopped.reason;
  }
}

function optionsOf(stopper: Stopper): { readonly signal: AbortSignal } {
  return {
    get signal() {
      return stopper.signal;
    },
  };
}
