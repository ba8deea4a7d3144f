// Remembers where a URL redirects to, so that the redirecting host does not get a request for every range.

/** The URL at the end of a chain of redirects. */
export interface FinalUrl {
  readonly href: string;
  /** Whether a request that went straight to it has succeeded. */
  hasWorked: boolean;
}

export class Redirect {
  #final: FinalUrl | undefined;
  /** How many final URLs in a row have failed without ever working. */
  #duds = 0;
  /** How many more redirects are followed without keeping their final URL. */
  #toSkip = 0;

  /** Where the next request can go straight to. */
  get final(): FinalUrl | undefined {
    return this.#final;
  }

  /** A request that was redirected to `href` has succeeded. */
  followed(href: string): void {
    if (this.#toSkip > 0) this.#toSkip--;
    else this.#final ??= { href, hasWorked: false };
  }

  worked(final: FinalUrl): void {
    final.hasWorked = true;
    this.#duds = 0;
  }

  /**
   * Forgets a final URL that failed. Most often its signature has expired, and the next one will work. But some never
   * work twice: they are signed for one range, or need the caller's headers. So after each one that never worked, about
   * twice as many redirects are followed before another is kept.
   */
  failed(final: FinalUrl): void {
    // Requests that ran together fail together, and only the first counts.
    if (final !== this.#final) return;
    this.#final = undefined;
    if (!final.hasWorked) this.#toSkip = 2 ** this.#duds++ - 1;
  }
}
