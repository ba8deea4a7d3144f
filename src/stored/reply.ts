// Checks that a server's reply holds the bytes that were asked for. Across origins, a browser hides Content-Range,
// Content-Encoding and ETag unless the server exposes them, so each is checked where it is seen.
import type { ErrorCode } from "../core/errors.js";
import { checkKept } from "./store.js";

/** A failure that may be over by the next try. */
export class Transient extends Error {
  /** How long the server asked to be left alone. */
  readonly pauseMs: number;

  constructor(got: string, pauseMs = 0) {
    super(got);
    this.pauseMs = pauseMs;
  }
}

/** What the first replies said about the file. */
export type Version = { [Header in "ETag" | "Last-Modified"]?: string };

export class Reply {
  readonly status: number;
  readonly contentLength: number | undefined;
  /** The file's length, by Content-Range. */
  readonly total: number | undefined;
  /** A 200 with no Content-Range in sight: its body is the whole file, whatever range was asked for. */
  readonly isWholeFile: boolean;
  /** Whether a browser may have hidden headers. */
  readonly mayHideHeaders: boolean;
  readonly #response: Response;
  readonly #version: Version;
  readonly #fail: (code: ErrorCode, problem: string) => never;

  /** Throws `Transient` for a status that may pass. */
  constructor(response: Response, version: Version, fail: (code: ErrorCode, problem: string) => never) {
    const { status, headers } = response;
    if (status === 408 || status === 429 || status >= 500) {
      const after = headers.get("Retry-After");
      throw new Transient(
        `the status ${status}${after ? ` with Retry-After ${after}` : ""}`,
        after ? pauseOf(after) : 0,
      );
    }
    this.status = status;
    this.contentLength = wholeNumber(/^(\d+)$/, headers.get("Content-Length"));
    this.total = wholeNumber(/\/(\d+)$/, headers.get("Content-Range"));
    this.isWholeFile = status === 200 && !headers.has("Content-Range");
    this.mayHideHeaders = response.type === "cors";
    this.#response = response;
    this.#version = version;
    this.#fail = fail;
  }

  refuse(wanted: string, got: string | number): never {
    return this.#fail("IO", `must have ${wanted}, got ${got}`);
  }

  /**
   * Checks that the headers announce the `most` bytes from `byteOffset` on, or the first few of them, in a file of
   * `total` bytes if that is known. Returns how many they announce.
   */
  checkRange(byteOffset: number, most: number, total: number | undefined): number {
    const { status, contentLength, isWholeFile } = this;
    const { headers } = this.#response;
    // Tornado answers with 200 where the range covers the file.
    if (isWholeFile && (byteOffset > 0 || (contentLength ?? total ?? Infinity) > most))
      this.#fail("UNSUPPORTED", "must have the status 206, got 200: the server ignores ranges");
    if (status !== 206 && status !== 200)
      this.refuse("the status 206", status === 416 ? "416: the file ends before the range" : status);
    const encoding = headers.get("Content-Encoding");
    if (encoding && encoding.toLowerCase() !== "identity") this.refuse("no Content-Encoding", encoding);
    this.#checkVersion();

    const range = headers.get("Content-Range");
    let bytes = most;
    if (range !== null) {
      const [, first, last] = (/^bytes[ =](\d+)-(\d+)\/(?:\d+|\*)$/i.exec(range) ?? []).map(Number);
      bytes = last + 1 - first;
      if (first !== byteOffset || bytes < 1 || bytes > most || last >= (this.total ?? Infinity))
        this.refuse(`the Content-Range bytes ${byteOffset}-${byteOffset + most - 1}`, range);
    }
    const told = isWholeFile ? contentLength : this.total;
    if (told !== undefined && total !== undefined && told !== total)
      this.refuse(`a file of ${total} bytes`, `one of ${told}`);
    if (contentLength !== undefined && contentLength !== bytes)
      this.refuse(`the Content-Length ${bytes}`, contentLength);
    return bytes;
  }

  /**
   * As `checkRange`, and reads the bytes into the start of `into`, which had `most` bytes when the read was asked for.
   * Resolves to their number, at least 1.
   */
  async readRange(byteOffset: number, most: number, total: number, into: Uint8Array): Promise<number> {
    const bytes = this.checkRange(byteOffset, most, total);
    const reader = this.#response.body?.getReader();
    let done = 0;
    try {
      for (let chunk; (chunk = (await reader?.read())?.value); done += chunk.length) {
        if (done + chunk.length > bytes) this.refuse(`a body of ${bytes} bytes`, "more");
        checkKept("urlStore.read", "into", into, most);
        into.set(chunk, done);
      }
    } finally {
      reader?.releaseLock();
    }
    if (done < bytes) throw new Transient(`${done} of ${bytes} bytes`);
    return bytes;
  }

  /** Copies of one file on several servers may differ in their dates, so a date counts only where there is no ETag. */
  #checkVersion(): void {
    const { headers } = this.#response;
    const header = headers.has("ETag") ? "ETag" : "Last-Modified";
    // A proxy may mark an ETag as weak.
    const now = headers.get(header)?.replace(/^W\//, "");
    const before = (this.#version[header] ??= now);
    if (now !== undefined && now !== before) this.refuse(`the ${header} ${before}`, `${now}: the file has changed`);
  }
}

/** The milliseconds that a Retry-After asks for, as seconds or as a date. 0 if it is neither. */
function pauseOf(retryAfter: string): number {
  // An asctime date, "Sun Nov  6 08:49:37 1994", names no zone, and `Date.parse` would take it for local time.
  const date = /:\d\d \d{4}$/.test(retryAfter) ? `${retryAfter} GMT` : retryAfter;
  return 1000 * Number(retryAfter) || Date.parse(date) - Date.now() || 0;
}

function wholeNumber(pattern: RegExp, header: string | null): number | undefined {
  const value = Number(pattern.exec(header ?? "")?.[1]);
  return Number.isSafeInteger(value) ? value : undefined;
}
