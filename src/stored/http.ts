// Sends the requests for one URL, and tries again after failures that may pass.
import { RestrideError, fail } from "../core/errors.js";
import { type FinalUrl, Redirect } from "./redirect.js";
import { Reply, Transient, type Version } from "./reply.js";
import { UncachedFetch } from "./uncached-fetch.js";

const MOST_TRIES = 5;
/** The pause before the second try. It doubles after each one. */
const FIRST_PAUSE_MS = 100;
/** A server that asks for a longer pause is not tried again. */
const LONGEST_PAUSE_MS = 30_000;

export interface RangeRequest {
  readonly caller: string;
  readonly method: "GET" | "HEAD";
  /** The Range header without its "bytes=". */
  readonly range: string;
  readonly signal: AbortSignal | undefined;
  /** Ends the message of an error. */
  readonly advice?: string;
}

export class Resource {
  readonly #url: string;
  readonly #headers: Headers;
  readonly #fetch: UncachedFetch;
  readonly #redirect = new Redirect();
  readonly #version: Version = {};

  constructor(url: string, headers: Headers, send: typeof fetch) {
    this.#url = url;
    this.#headers = headers;
    this.#fetch = new UncachedFetch(send);
  }

  /** Resolves to what `use` makes of the reply. What it leaves of the body is not downloaded. */
  async request<T>(request: RangeRequest, use: (reply: Reply) => Promise<T> | T): Promise<T> {
    const { caller, method, range, signal, advice = "" } = request;
    const refuse = (code: RestrideError["code"], problem: string): never =>
      fail(code, caller, withoutQueries(`the reply to ${method} bytes=${range} of ${this.#url} ${problem}`) + advice);
    const useResponse = (response: Response): Promise<T> | T => use(new Reply(response, this.#version, refuse));

    // A final URL may be signed for one method, so only GETs share it.
    let final = method === "GET" ? this.#redirect.final : undefined;
    for (let tries = 1; ;) {
      signal?.throwIfAborted();
      try {
        return await this.#exchange(request, final, useResponse);
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof RestrideError && error.code === "DETACHED") throw error;
        if (final) {
          this.#redirect.failed(final);
          final = undefined;
          // An expired final URL may get any reply, or one that a browser hides. So go back to the caller's URL at
          // once, without counting a try.
          if (!(error instanceof Transient)) continue;
        }
        if (error instanceof RestrideError) throw error;
        // Random jitter keeps calls that failed together from being tried again together.
        const growing = FIRST_PAUSE_MS * 2 ** (tries - 1) * (1 - Math.random() / 4);
        const pauseMs = Math.max(growing, error instanceof Transient ? error.pauseMs : 0);
        if (tries === MOST_TRIES || pauseMs > LONGEST_PAUSE_MS)
          refuse("IO", `must arrive whole, got ${describe(error)} on try ${tries}`);
        await pause(pauseMs, signal);
        tries++;
      }
    }
  }

  /** One request: to `final` if there is one, and else to the caller's URL. */
  async #exchange<T>(
    request: RangeRequest,
    final: FinalUrl | undefined,
    use: (response: Response) => Promise<T> | T,
  ): Promise<T> {
    const { method, range, signal } = request;
    const url = final?.href ?? this.#url;
    // The caller's headers may hold a token, which is for the caller's origin alone.
    const headers = new Headers(
      !final || new URL(url).origin === new URL(this.#url).origin ? this.#headers : undefined,
    );
    const hasCallersHeaders = [...headers].length > 0;
    headers.set("Range", `bytes=${range}`);
    // Bun would ask for gzip. A browser drops this header, and asks for identity by itself.
    headers.set("Accept-Encoding", "identity");
    // Node's fetch leaves its listener on a signal, so each request has its own.
    const controller = new AbortController();
    const abort = (): void => controller.abort(signal?.reason);
    let response: Response | undefined;
    signal?.addEventListener("abort", abort);
    try {
      response = await this.#fetch.send(url, { method, headers, signal: controller.signal }, hasCallersHeaders);
      const result = await use(response);
      if (final) this.#redirect.worked(final);
      else if (method === "GET" && response.redirected) this.#redirect.followed(response.url);
      return result;
    } finally {
      signal?.removeEventListener("abort", abort);
      // A body that has failed has nothing to cancel, and rejects.
      await response?.body?.cancel().catch(() => undefined);
    }
  }
}

/**
 * Removes queries and fragments from the URLs in a message, since they may hold tokens. The runtime's errors quote URLs
 * too, also those of redirects.
 */
export function withoutQueries(text: string): string {
  return text.replace(/[?#]\S*/g, "");
}

function describe(error: unknown): string {
  if (error instanceof Transient) return error.message;
  const cause = error instanceof Error ? error.cause : undefined;
  return cause instanceof Error ? `${String(error)} (${String(cause)})` : String(error);
}

/** An abort ends it early. */
function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
    function end(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    }
  });
}
