// Sends the requests for one URL, and tries again after failures that may pass.
import { RestrideError, fail } from "../core/errors.js";
import { Reply, Transient, type Version } from "./reply.js";

const MOST_TRIES = 5;
/** It doubles after each try. */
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
  readonly #fetch: typeof fetch;
  readonly #version: Version = {};

  constructor(url: string, headers: Headers, send: typeof fetch) {
    this.#url = url;
    this.#headers = headers;
    this.#fetch = send;
  }

  /** Resolves to what `use` makes of the reply. What it leaves of the body is not downloaded. */
  async request<T>(request: RangeRequest, use: (reply: Reply) => Promise<T> | T): Promise<T> {
    const { caller, method, range, signal, advice = "" } = request;
    const refuse = (code: RestrideError["code"], problem: string): never =>
      fail(code, caller, withoutQueries(`the reply to ${method} bytes=${range} of ${this.#url} ${problem}`) + advice);

    for (let tries = 1; ; tries++) {
      signal?.throwIfAborted();
      try {
        return await this.#exchange(request, (response) => use(new Reply(response, this.#version, refuse)));
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof RestrideError) throw error;
        // Chance keeps calls that failed together from coming back together.
        const growing = FIRST_PAUSE_MS * 2 ** (tries - 1) * (1 - Math.random() / 4);
        const pauseMs = Math.max(growing, error instanceof Transient ? error.pauseMs : 0);
        if (tries === MOST_TRIES || pauseMs > LONGEST_PAUSE_MS)
          refuse("IO", `must arrive whole, got ${describe(error)} on try ${tries}`);
        await pause(pauseMs, signal);
      }
    }
  }

  async #exchange<T>(request: RangeRequest, use: (response: Response) => Promise<T> | T): Promise<T> {
    const { method, range, signal } = request;
    const headers = new Headers(this.#headers);
    headers.set("Range", `bytes=${range}`);
    // Node's fetch leaves its listener on a signal, so each request has its own.
    const controller = new AbortController();
    const abort = (): void => controller.abort(signal?.reason);
    // A browser's fetch refuses to be called as a method.
    const send = this.#fetch;
    let response: Response | undefined;
    signal?.addEventListener("abort", abort);
    try {
      // Through its cache, Chromium sends the requests for one URL one after another.
      response = await send(this.#url, { method, headers, cache: "no-store", signal: controller.signal });
      return await use(response);
    } finally {
      signal?.removeEventListener("abort", abort);
      // A body that has failed has nothing to cancel, and rejects.
      await response?.body?.cancel().catch(() => undefined);
    }
  }
}

/** A query may hold a token. The runtime's errors quote URLs too, also those of redirects. */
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
