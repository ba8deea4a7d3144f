// Keeps requests out of a browser's cache. Through it they could get the bytes of an older file, and Chromium would
// send those for one URL one after another.
//
// The plain way is `cache: "no-store"`, but then Chromium does not keep the answer to a CORS preflight either: 51
// authorised GETs cost 51 preflights. With the header "Cache-Control: no-cache" in its place they cost one, and still
// run together. That header needs a preflight itself, and the server's consent, so it goes only where there is one anyway.

export interface FetchOptions {
  readonly method: string;
  readonly headers: Headers;
  readonly signal: AbortSignal;
}

export class UncachedFetch {
  readonly #fetch: typeof fetch;
  /** Whether the server's preflight allows Cache-Control. The first reply tells. */
  #allowsHeader: boolean | undefined;

  constructor(send: typeof fetch) {
    this.#fetch = send;
  }

  async send(url: string, options: FetchOptions, hasCallersHeaders: boolean): Promise<Response> {
    // A browser's fetch refuses to be called as a method.
    const send = this.#fetch;
    const sendPlainly = (): Promise<Response> => send(url, { ...options, cache: "no-store" });
    const hasPreflight = hasCallersHeaders && leavesPageOrigin(url);
    if (!hasPreflight || this.#allowsHeader === false || options.headers.has("Cache-Control")) return sendPlainly();

    const headers = new Headers(options.headers);
    headers.set("Cache-Control", "no-cache");
    try {
      const response = await send(url, { ...options, headers });
      this.#allowsHeader = true;
      return response;
    } catch {
      options.signal.throwIfAborted();
      // A browser does not say why a request failed. The header was the cause if the request succeeds without it.
      const response = await sendPlainly();
      this.#allowsHeader ??= false;
      return response;
    }
  }
}

/** Only a browser's pages and workers have an origin. */
function leavesPageOrigin(url: string): boolean {
  const { origin } = globalThis as { origin?: string };
  return origin !== undefined && origin !== new URL(url).origin;
}
