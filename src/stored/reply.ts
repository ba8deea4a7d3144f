// Checks that a server's reply holds the bytes that were asked for. Across origins, a browser hides Content-Range,
// Content-Encoding and ETag unless the server exposes them, so each is checked where it is seen.
import type { ErrorCode } from "../core/errors.js";
import { checkKept } from "./store.js";

/** A failure that may pass. */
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
  readonly #response: Response;
  readonly #version: Version;
  readonly #fail: (code: ErrorCode, problem: string) => never;

  /** Throws `Transient` for a status that may pass. */
  constructor(response: Response, version: Version, fail: (code: ErrorCode, problem: string) => never) {
    const { status, headers } = response;
    if (status === 408 || status === 429 || status >= 500) {
      const after = headers.get("Retry-After");
      const pauseMs = after === null ? 0 : 1000 * Number(after) || Date.parse(after) - Date.now();
      throw new Transient(`the status ${status}${after ? ` with Retry-After ${after}` : ""}`, pauseMs || 0);
    }
    this.status = status;
    this.contentLength = wholeNumber(/^(\d+)$/, headers.get("Content-Length"));
    this.total = wholeNumber(/\/(\d+)$/, headers.get("Content-Range"));
    this.#response = response;
    this.#version = version;
    this.#fail = fail;
  }

  refuse(wanted: string, got: string | number): never {
    return this.#fail("IO", `must have ${wanted}, got ${got}`);
  }

  /** The headers must announce the start of the `most` bytes from `byteOffset` on. Returns how many they announce. */
  checkPart(byteOffset: number, most: number): number {
    const { status, contentLength } = this;
    const { headers } = this.#response;
    if (status === 200) this.#fail("UNSUPPORTED", "must have the status 206, got 200: the server ignores ranges");
    if (status !== 206) this.refuse("the status 206", status === 416 ? "416: the file ends before the range" : status);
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
    if (contentLength !== undefined && contentLength !== bytes)
      this.refuse(`the Content-Length ${bytes}`, contentLength);
    return bytes;
  }

  /** Reads from a file of `total` bytes into the start of `into`. Resolves to the number of bytes, at least 1. */
  async readPart(byteOffset: number, into: Uint8Array, total: number | undefined): Promise<number> {
    const { length } = into;
    const bytes = this.checkPart(byteOffset, length);
    if ((this.total ?? total) !== total) this.refuse(`a file of ${total} bytes`, `one of ${this.total}`);
    const reader = this.#response.body?.getReader();
    let done = 0;
    try {
      for (let chunk; (chunk = (await reader?.read())?.value); done += chunk.length) {
        if (done + chunk.length > bytes) this.refuse(`a body of ${bytes} bytes`, "more");
        checkKept("urlStore.read", "into", into, length);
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

function wholeNumber(pattern: RegExp, header: string | null): number | undefined {
  const value = Number(pattern.exec(header ?? "")?.[1]);
  return Number.isSafeInteger(value) ? value : undefined;
}
