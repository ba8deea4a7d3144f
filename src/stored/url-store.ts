import { checkInteger, checkOptions } from "../core/checks.js";
import { fail, invalid, show } from "../core/errors.js";
import { Resource, withoutQueries } from "./http.js";
import { type Store, checkAccess, checkKept, checkSignal } from "./store.js";

// `HeadersInit` and `typeof fetch`, in a way that also compiles in a project without the DOM's types.
type HostHeaders = typeof globalThis extends { Headers: new (init?: infer Init) => unknown } ? Init : never;
type HostFetch = typeof globalThis extends { fetch: infer Fetch } ? Fetch : never;

/**
 * A store that reads by HTTP ranges. Its length is `byteLength`, or else asked of the server, which `signal` can stop.
 * A server that ignores ranges is UNSUPPORTED, without a download of the whole. Dropped connections, 429 and 5xx are
 * tried again four times, with growing pauses. Any other wrong reply is IO, as is a file that has changed. Messages
 * leave out the URL's query.
 *
 * @example
 * const store = await urlStore(new URL("matrix.raw", server)); // The file has the bytes 1, 2, 3, 4.
 * const matrix = storedView(store, { shape: [2, 2] });
 * console.log((await load(matrix.slice(1))).toTypedArray().join()); // 3,4
 */
export async function urlStore(
  url: string | URL,
  options?: { byteLength?: number; headers?: HostHeaders; fetch?: HostFetch; signal?: AbortSignal },
): Promise<Store> {
  const caller = "urlStore";
  const given = checkOptions(caller, options, ["byteLength", "headers", "fetch", "signal"]);
  const { byteLength: givenLength, fetch: send = fetch } = given;
  if (typeof send !== "function") invalid(caller, "fetch", "a function", send);
  const known = givenLength === undefined ? undefined : checkInteger(caller, "byteLength", givenLength, 0);
  const signal = checkSignal(caller, given.signal);
  const resource = new Resource(checkUrl(url), checkHeaders(given.headers), send as typeof fetch);
  signal?.throwIfAborted();
  const byteLength = known ?? (await askLength(resource, signal));
  return {
    byteLength,
    limits: { gapBytes: 64 * 1024, maxBytes: 2 * 1024 * 1024, concurrency: 16 },
    async read(byteOffset: number, into: Uint8Array, options?: { signal?: AbortSignal }): Promise<void> {
      const signal = checkSignal(READ, options?.signal);
      checkAccess(READ, byteLength, byteOffset, "into", into);
      // A server may send the start of a range, and say so.
      for (let done = 0, { length } = into; done < length;) {
        checkKept(READ, "into", into, length);
        done += await readSome(resource, byteLength, byteOffset + done, into.subarray(done, length), signal);
      }
    },
  };
}

const READ = "urlStore.read";
/** No range from the start of a file is shorter, because Vite takes "bytes=0-0" for the whole file. */
const FIRST_BYTES = 2;

/** The absolute URL. It throws its own error, since the runtime's would show the query and any password. */
function checkUrl(url: unknown): string {
  // A URL may come from another realm, such as an iframe, so it is known by its tag.
  const isUrl = (url as { [Symbol.toStringTag]?: unknown } | undefined)?.[Symbol.toStringTag] === "URL";
  if (typeof url !== "string" && !isUrl) invalid("urlStore", "url", "a string or a URL", url);
  try {
    return new Request(String(url)).url;
  } catch {
    const shown = show(withoutQueries(String(url).split("?")[0]).replace(/\/\/[^/]*@/, "//...@"));
    return fail("INVALID_ARGUMENT", "urlStore", `\`url\` must be a URL with no user or password, got ${shown}`);
  }
}

/** It throws its own error, since the runtime's would show the headers' values, which may be secret. */
function checkHeaders(headers: unknown): Headers {
  try {
    return new Headers(headers as HeadersInit | undefined);
  } catch {
    return fail("INVALID_ARGUMENT", "urlStore", "`headers` must have valid names and values, got one that is not");
  }
}

/** A GET comes first: it shows that the server takes ranges, and a signed URL may allow nothing else. */
async function askLength(resource: Resource, signal: AbortSignal | undefined): Promise<number> {
  const request = { caller: "urlStore", method: "GET", range: `0-${FIRST_BYTES - 1}`, signal } as const;
  const told = await resource.request(request, async (reply) => {
    const { status, contentLength, isWholeFile } = reply;
    const total = isWholeFile ? contentLength : reply.total;
    // An empty file has no first byte. Servers say so in either way.
    if (total === 0 && (status === 416 || isWholeFile)) return 0;
    if (status === 416) return "short";
    // What looks like a whole file of just these bytes may be a range whose Content-Range is hidden.
    if (total === undefined || (isWholeFile && total === FIRST_BYTES && reply.mayHideHeaders)) {
      reply.checkRange(0, Math.min(FIRST_BYTES, contentLength ?? Infinity), undefined);
      return "hidden";
    }
    // A body that is left unread may cost the connection.
    const most = Math.min(FIRST_BYTES, total);
    await reply.readRange(0, most, total, new Uint8Array(most));
    return total;
  });
  if (told === "short") return askShortLength(resource, signal);
  return told === "hidden" ? askHiddenLength(resource, signal) : told;
}

/** The server refused the first two bytes. So the file is empty, or it has one and no range may pass its end. */
function askShortLength(resource: Resource, signal: AbortSignal | undefined): Promise<number> {
  return resource.request({ caller: "urlStore", method: "GET", range: "0-", signal }, (reply) =>
    reply.status === 416 && !reply.total ? 0 : reply.readRange(0, 1, 1, new Uint8Array(1)),
  );
}

/**
 * Finds the length where a browser hides Content-Range, from the Content-Length of a HEAD, which is never hidden. It
 * asks for the range "0-", since with any range a browser also refuses compression.
 */
async function askHiddenLength(resource: Resource, signal: AbortSignal | undefined): Promise<number> {
  const caller = "urlStore";
  const advice = "; pass `byteLength`, or have the server expose Content-Range";
  const length = await resource.request({ caller, method: "HEAD", range: "0-", signal, advice }, (reply) => {
    const { status, contentLength } = reply;
    if (status !== 200 && status !== 206) reply.refuse("the status 200 or 206", status);
    return reply.total ?? (contentLength || reply.refuse("a Content-Length", contentLength ?? "none"));
  });
  // That may be the length of a partial or compressed body. Check it: a range from the last byte on has exactly one
  // byte only if the length is true.
  await resource.request({ caller, method: "GET", range: `${length - 1}-`, signal, advice }, (reply) =>
    reply.readRange(length - 1, 1, length, new Uint8Array(1)),
  );
  return length;
}

/** Resolves to the number of bytes that it put at the start of `into`. */
async function readSome(
  resource: Resource,
  total: number,
  byteOffset: number,
  into: Uint8Array,
  signal: AbortSignal | undefined,
): Promise<number> {
  const { length } = into;
  const end = byteOffset + length;
  if (end < FIRST_BYTES && end < total) {
    const first = new Uint8Array(FIRST_BYTES);
    await readSome(resource, total, 0, first, signal);
    checkKept(READ, "into", into, length);
    into[0] = first[0];
    return 1;
  }
  const range = end < FIRST_BYTES ? "0-" : `${byteOffset}-${end - 1}`;
  return resource.request({ caller: READ, method: "GET", range, signal }, (reply) =>
    reply.readRange(byteOffset, length, total, into),
  );
}
