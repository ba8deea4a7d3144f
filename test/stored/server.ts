// A server of one file that misbehaves as real ones do. A URL is /CLIENT/QUIRK, and each has its own count of requests.
import { once } from "node:events";
import { type RequestListener, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { noise } from "../conformance/bytes.js";
import { FILE_BYTES, FILE_SEED } from "./pages/http.js";

export const FILE = noise(FILE_BYTES, FILE_SEED);
const ENDLESS_BYTES = 2 ** 32;

function answer(file: Uint8Array, range: string) {
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(range);
  const [start, end] = [Number(first), Math.min(last ? Number(last) + 1 : Infinity, file.length)];
  const headers = { ETag: '"1"', "Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*" };
  if (start >= end) return { status: 416, headers: { ...headers, "Content-Range": `bytes */${file.length}` } };
  const contentRange = `bytes ${start}-${end - 1}/${file.length}`;
  return {
    status: 206,
    start,
    end,
    headers: { ...headers, "Content-Range": contentRange },
    body: file.subarray(start, end),
  };
}

const changed = (reply, headers, more = {}) => ({ ...reply, headers: { ...reply.headers, ...headers }, ...more });
/** Only a browser hides headers, so they are left out for the others. */
const hidden = (reply, { origin }) =>
  changed(
    reply,
    origin ? { "Access-Control-Expose-Headers": undefined } : { "Content-Range": undefined, ETag: undefined },
  );
const capped = ({ start, end }) => answer(FILE, `bytes=${start}-${Math.min(end, start + 3000) - 1}`);
const failed = (reply, status: number, headers = {}) => changed(reply, headers, { status, body: undefined });
/** Tornado's rule. */
const wholeAs200 = (reply, file: Uint8Array) =>
  reply.body?.length === file.length ? changed(reply, { "Content-Range": undefined }, { status: 200 }) : reply;
const zipped = (reply) => changed(reply, { "Content-Encoding": "gzip" }, { body: gzipSync(reply.body) });

/**
 * Each changes the right reply. `count` is the number of earlier requests, so the first one asks for the length. A
 * reply may be `chunked`, `endless` or `stalled`, or have a `dropAfter` of bytes.
 */
const QUIRKS = {
  plain: (reply) => reply,
  chunked: (reply) => ({ ...reply, chunked: true }),
  capped,
  empty: (_, { range }) => answer(new Uint8Array(0), range),
  "empty-200": (reply) => failed(reply, 200, { "Content-Range": undefined }),
  "no-head": (reply, { method }) => (method === "HEAD" ? failed(reply, 403) : reply),
  token: (reply, { headers }) => (headers.authorization === "Bearer key" ? reply : failed(reply, 401)),
  redirected: (reply) => failed(reply, 302, { Location: "plain?signature=secret" }),
  "whole-as-200": (reply, { file }) => wholeAs200(reply, file),
  "whole-as-200-hidden": (reply, { file, headers }) => hidden(wholeAs200(reply, file), headers),
  "part-as-200": (reply) => (reply.body ? { ...reply, status: 200 } : reply),
  "part-as-200-shifted": (reply, request) => ({ ...QUIRKS.shifted(reply, request), status: 200 }),
  "part-as-200-of-all": (reply, { count }) => (count ? { ...reply, status: 200, body: FILE } : reply),
  "refuses-past-end": (reply, { file, range }) =>
    Number(range.split("-")[1]) >= file.length ? answer(file, `bytes=${file.length}-`) : reply,
  "refuses-past-end-hidden": (reply, request) => hidden(QUIRKS["refuses-past-end"](reply, request), request.headers),
  "ignores-ranges": (reply) => changed(reply, { "Content-Range": undefined }, { status: 200, endless: true }),
  "ignores-ranges-later": (reply, request) => (request.count ? QUIRKS["ignores-ranges"](reply) : reply),
  hidden: (reply, { headers }) => hidden(reply, headers),
  "hidden-no-head": (reply, request) => hidden(QUIRKS["no-head"](reply, request), request.headers),
  "hidden-capped": (reply, { headers }) => hidden(capped(reply), headers),
  "hidden-compressed": (reply, { count, headers }) => hidden(count > 2 ? zipped(reply) : reply, headers),
  "unknown-total": (reply) => changed(reply, { "Content-Range": reply.headers["Content-Range"].replace(/\d+$/, "*") }),
  shifted: (reply, { count }) => (count ? answer(FILE, `bytes=${reply.start + 1}-${reply.end}`) : reply),
  widened: (reply, { count }) => (count ? answer(FILE, `bytes=${reply.start}-`) : reply),
  garbled: (reply) => changed(reply, { "Content-Range": "pages 1 to 3" }),
  compressed: (reply, { count }) => (count ? zipped(reply) : reply),
  "compresses-on-request": (reply, { headers }) => (/gzip/.test(headers["accept-encoding"]) ? zipped(reply) : reply),
  short: (reply, { count }) => (count ? { ...reply, body: reply.body.subarray(1) } : reply),
  "short-chunked": (reply, request) => ({ ...QUIRKS.short(reply, request), chunked: true }),
  "long-chunked": (reply, { count }) => (count ? { ...reply, body: FILE.subarray(reply.start), chunked: true } : reply),
  emptied: (reply, { count, range }) => (count ? answer(new Uint8Array(0), range) : reply),
  grown: (reply, { count, range }) => (count ? answer(noise(FILE_BYTES + 1, 2), range) : reply),
  "new-etag": (reply, { count }) => changed(reply, { ETag: `"${count > 2}"` }),
  "weak-etag": (reply, { count }) => changed(reply, { ETag: count ? 'W/"1"' : '"1"' }),
  "new-date": (reply, { count }) =>
    changed(reply, { ETag: undefined, "Last-Modified": new Date(count * 1e9).toUTCString() }),
  missing: (reply) => failed(reply, 404),
  "busy-at-first": (reply, { count }) =>
    [429, 503, 0, 500, 502][count] ? failed(reply, [429, 503, 0, 500, 502][count]) : reply,
  "busy-for-a-second": (reply, { age }) => (age < 900 ? failed(reply, 429, { "Retry-After": "1" }) : reply),
  "busy-for-an-hour": (reply) => failed(reply, 503, { "Retry-After": "3600" }),
  broken: (reply) => failed(reply, 500),
  "drops-at-first": (reply, { count }) => ({ ...reply, dropAfter: [0, undefined, 100, 0][count] }),
  drops: (reply, { count }) => ({ ...reply, dropAfter: count ? 100 : undefined }),
  "drops-at-once": (reply) => ({ ...reply, dropAfter: 0 }),
  stalls: (reply, { count }) => ({ ...reply, stalled: count > 0 }),
};

function send(response, { status, headers, body = new Uint8Array(0), chunked, endless, stalled, dropAfter }, seen) {
  if (dropAfter === 0) return response.destroy();
  const all = { ...headers, "Content-Length": chunked ? undefined : endless ? ENDLESS_BYTES : body.length };
  response.writeHead(
    status,
    Object.entries(all).filter(([, value]) => value !== undefined),
  );
  if (dropAfter) return response.write(body.subarray(0, dropAfter), () => response.destroy());
  if (stalled) return response.write(body.subarray(0, 1));
  if (!endless) return response.end(body);
  const pour = () => {
    do seen.bytes += FILE.length;
    while (response.write(FILE));
  };
  response.on("drain", pour);
  return pour();
}

/** Serves on a free port of this machine for as long as `use` runs. */
export async function withServer<T>(listener: RequestListener, use: (url: string) => Promise<T>): Promise<T> {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close().closeAllConnections();
  }
}

/** The right reply to a request for a range of the file, with further `headers`. */
export const sendRange = (response, range: string, headers = {}) =>
  send(response, changed(answer(FILE, range), headers), {});

/** `log` has, by path, the requests so far, those that are still open, and the bytes of endless replies. */
export function withQuirkyServer<T>(use: (url: string, log) => Promise<T>, file = FILE): Promise<T> {
  const log = {};
  const listener: RequestListener = ({ method, url, headers }, response) => {
    if (method === "OPTIONS")
      return response
        .writeHead(204, { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "authorization, range" })
        .end();
    const [path] = url.split("?");
    const seen = (log[path] ??= { count: 0, open: 0, bytes: 0, since: Date.now() });
    const request = { file, method, headers, range: headers.range, count: seen.count++, age: Date.now() - seen.since };
    seen.open++;
    response.on("close", () => seen.open--);
    return send(response, QUIRKS[path.split("/")[2]](answer(file, headers.range), request), seen);
  };
  return withServer(listener, (url) => use(url, log));
}
