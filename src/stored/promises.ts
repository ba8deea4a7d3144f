// A user's `read` may answer at once. Such a chunk is used at once too, with no promise in between.

export type MaybePromise<T> = T | Promise<T>;

/** Calls `next` with the value: now, unless it is a promise of any library. */
export function andThen<T, Result>(value: T | PromiseLike<T>, next: (value: T) => Result): MaybePromise<Result> {
  const isPending = typeof (value as Partial<PromiseLike<T>> | undefined)?.then === "function";
  return isPending ? Promise.resolve(value).then(next) : next(value as T);
}

/** Settles as `promise` does, or rejects as soon as `signal` aborts. */
export function unlessAborted<T>(promise: Promise<T>, { signal }: { readonly signal: AbortSignal }): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
