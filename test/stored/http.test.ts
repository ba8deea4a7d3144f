import { inspect } from "node:util";
import { load, ranges, save, storedView, urlStore } from "restride/stored";
import { expect, test, vi } from "vitest";
import { noise } from "../conformance/bytes.js";
import { runInBrowser } from "../runtimes/browser.js";
import { runInProcess } from "../runtimes/process.js";
import { skipWithout } from "../runtimes/programs.js";
import { FILE_BYTES, FILE_SEED } from "./pages/http.js";
import { FILE, sendRange, withQuirkyServer, withServer } from "./server.js";

const RIGHT = /^right$/;
const OUTCOMES = {
  plain: RIGHT,
  chunked: RIGHT,
  capped: RIGHT,
  empty: /^0 bytes$/,
  "empty-200": /^0 bytes$/,
  "no-head": RIGHT,
  token: RIGHT,
  redirected: RIGHT,
  "whole-as-200": RIGHT,
  "part-as-200": RIGHT,
  "part-as-200-shifted": /^IO .* must have the Content-Range/,
  "part-as-200-of-all": /^IO .* Content-Length 8000, got 120000/,
  "refuses-past-end-hidden": RIGHT,
  "ignores-ranges": /^UNSUPPORTED urlStore: .* ignores ranges/,
  "ignores-ranges-later": /^UNSUPPORTED urlStore.read: .* ignores ranges/,
  hidden: RIGHT,
  "hidden-no-head": /^IO .* got 403; pass `byteLength`/,
  "hidden-capped": /^IO .* pass `byteLength`/,
  "hidden-compressed": /^IO .* (Content-(Encoding|Length)|Failed to fetch)/,
  "unknown-total": RIGHT,
  shifted: /^IO .* must have the Content-Range/,
  widened: /^IO .* must have the Content-Range/,
  garbled: /^IO .* got pages 1 to 3/,
  // Chromium refuses a compressed part by itself.
  compressed: /^IO .* (no Content-Encoding, got gzip|Failed to fetch)/,
  "compresses-on-request": RIGHT,
  short: /^IO .* Content-Length 8000, got 7999/,
  "short-chunked": /^IO .* got 7999 of 8000 bytes on try 5/,
  "long-chunked": /^IO .* a body of 8000 bytes, got more/,
  emptied: /^IO .* got 416/,
  grown: /^IO .* a file of 120000 bytes, got one of 120001/,
  "new-etag": /^IO .* ETag .* the file has changed/,
  "weak-etag": RIGHT,
  "new-date": /^IO .* Last-Modified .* the file has changed/,
  missing: /^IO urlStore: the reply to GET bytes=0-1 of http:\S+\/missing must have the status 206, got 404$/,
  "busy-at-first": RIGHT,
  "busy-for-a-second": RIGHT,
  "busy-for-an-hour": /^IO .* 503 with Retry-After 3600 on try 1/,
  broken: /^IO .* got the status 500 on try 5/,
  "drops-at-first": RIGHT,
  drops: /^IO .* on try 5/,
  "drops-at-once": /^IO .* on try 5/,
  stalls: /^TimeoutError$/,
};

const PAGE = new URL("pages/http.ts", import.meta.url);
const CLIENTS = {
  node: (input) => runInProcess("node", PAGE, { input }),
  deno: (input) => runInProcess("deno", PAGE, { input, flags: ["--allow-net=127.0.0.1"] }),
  bun: (input) => runInProcess("bun", PAGE, { input }),
  chromium: (input) => runInBrowser(PAGE, { input }),
};

test.concurrent.for(Object.keys(CLIENTS))(
  "every server gives %s the right bytes or a clear error",
  (client, context) => {
    if (client === "chromium" || client === "bun") skipWithout(client, context);
    return withQuirkyServer(async (url, log) => {
      const outcomes = await CLIENTS[client]({ url: `${url}/${client}`, quirks: Object.keys(OUTCOMES) });
      const wanted = Object.entries(OUTCOMES).map(([quirk, pattern]) => [quirk, expect.stringMatching(pattern)]);
      context.expect(outcomes).toEqual(Object.fromEntries(wanted));
      context.expect(JSON.stringify(outcomes)).not.toContain("secret");
      const counts = ["no-head", "missing", "broken"].map((quirk) => log[`/${client}/${quirk}`].count);
      context.expect(counts).toEqual([5, 1, 5]);
      // The sockets' own buffers take a few megabytes.
      context.expect(log[`/${client}/ignores-ranges`].bytes).toBeLessThan(2 ** 26);
    });
  },
);

test("a refusal and an abort close their connections", () =>
  withQuirkyServer(async (url, log) => {
    await expect(urlStore(`${url}/a/ignores-ranges`)).rejects.toMatchObject({ code: "UNSUPPORTED" });
    await vi.waitUntil(() => log["/a/ignores-ranges"].open === 0, 10_000);

    const controller = new AbortController();
    const loading = load(storedView(await urlStore(`${url}/a/stalls`)), { maxBytes: 100, signal: controller.signal });
    await vi.waitUntil(() => log["/a/stalls"].open === 16, 10_000);
    controller.abort("enough");
    await expect(loading).rejects.toBe("enough");
    await vi.waitUntil(() => log["/a/stalls"].open === 0, 10_000);
    expect(log["/a/stalls"].count).toBe(17);
  }));

test("a given length saves a request, and must be the file's", () =>
  withQuirkyServer(async (url, log) => {
    const store = await urlStore(new URL(`${url}/a/hidden-no-head`), { byteLength: FILE_BYTES });
    expect(log).toEqual({});
    expect((await load(storedView(store))).toTypedArray()).toEqual(noise(FILE_BYTES, FILE_SEED));
    const short = await urlStore(`${url}/a/plain`, { byteLength: 10 });
    await expect(load(storedView(short))).rejects.toThrow("a file of 10 bytes, got one of 120000");
  }));

test("pauses grow, and an abort ends one", async () => {
  vi.useFakeTimers();
  try {
    const times: number[] = [];
    const fetch = async () => (times.push(Date.now()), new Response(null, { status: 503 }));
    const failing = expect(urlStore("http://127.0.0.1/", { fetch })).rejects.toMatchObject({ code: "IO" });
    await vi.runAllTimersAsync();
    await failing;
    const pauses = times.slice(1).map((time, i) => time - times[i]);
    expect(pauses.map((ms) => Math.ceil(Math.log2(ms / 100)) || 0)).toEqual([0, 1, 2, 3]);

    const controller = new AbortController();
    const opening = urlStore("http://127.0.0.1/", { fetch, signal: controller.signal });
    await vi.advanceTimersByTimeAsync(1);
    controller.abort("enough");
    await expect(opening).rejects.toBe("enough");
    expect([times.length, vi.getTimerCount()]).toEqual([6, 0]);
  } finally {
    vi.useRealTimers();
  }
});

test.for(["Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994", "7"])(
  "Retry-After %s is the same moment in every time zone",
  async (after) => {
    try {
      for (const zone of ["America/New_York", "Asia/Tokyo"]) {
        vi.stubEnv("TZ", zone);
        vi.useFakeTimers({ now: Date.UTC(1994, 10, 6, 8, 49, 30) });
        expect(new Date().getHours()).not.toBe(8);
        const times: number[] = [];
        const fetch = async () =>
          new Response(
            "",
            times.push(Date.now()) === 1 ? { status: 429, headers: { "Retry-After": after } } : { status: 404 },
          );
        const failing = expect(urlStore("http://127.0.0.1/", { fetch })).rejects.toThrow("got 404");
        await vi.runAllTimersAsync();
        await failing;
        expect(times[1] - times[0]).toBe(7000);
      }
    } finally {
      vi.useRealTimers().unstubAllEnvs();
    }
  },
);

test("urlStore reads its arguments when it is called", () => {
  const seen = new Set<string>();
  return withServer(
    ({ url, headers }, response) => (seen.add(`${url} ${headers.authorization}`), sendRange(response, headers.range)),
    async (origin) => {
      for (const headers of [{ Authorization: "one" }, new Headers({ Authorization: "one" })]) {
        const [url, options] = [new URL(`${origin}/one`), { headers }];
        const opening = urlStore(url, options);
        url.pathname = "/two";
        if (headers instanceof Headers) headers.set("Authorization", "two");
        else headers.Authorization = "two";
        Object.assign(options, { byteLength: 1, fetch: null, signal: AbortSignal.abort() });
        expect((await load(storedView(await opening))).toTypedArray()).toEqual(FILE);
      }
      expect([...seen]).toEqual(["/one one"]);
    },
  );
});

test("a read fills the bytes that `into` had when it was called", () =>
  withQuirkyServer(async (url) => {
    const store = await urlStore(`${url}/a/capped`);
    const buffer = new ArrayBuffer(4000, { maxByteLength: 5000 });
    const reading = store.read(0, new Uint8Array(buffer), {});
    buffer.resize(5000);
    await reading;
    expect(new Uint8Array(buffer)).toEqual(Uint8Array.of(...FILE.subarray(0, 4000), ...new Uint8Array(1000)));
  }));

test("load, save and ranges read their options when they are called", async () => {
  const lengths: number[] = [];
  const call = async (_, bytes: Uint8Array) => void lengths.push(bytes.fill(7).length);
  const stored = storedView({ byteLength: 12, read: call, write: call });
  const change = (options) =>
    Object.assign(options, { maxBytes: 1, into: new Uint8Array(12), signal: AbortSignal.abort(), onProgress: null });

  const into = new Uint8Array(12);
  const progress: number[] = [];
  const settings = () => ({ maxBytes: 4, concurrency: 1, onProgress: (done: number) => progress.push(done) });
  const [toLoad, toSave, toList] = [{ ...settings(), into }, settings(), { maxBytes: 4 }];
  const loading = load(stored, toLoad);
  change(toLoad);
  expect(await loading).toBe(into);
  const saving = save(into, stored, toSave);
  change(toSave);
  await saving;
  const listed = ranges(stored, toList);
  change(toList);
  expect([lengths, progress, [...listed].length, into]).toEqual([
    [4, 4, 4, 4, 4, 4],
    [4, 8, 12, 4, 8, 12],
    3,
    new Uint8Array(12).fill(7),
  ]);
});

test.for([
  ["no url?token=secret", {}, '`url` must be a URL with no user or password, got "no url"'],
  ["http://me:secret@127.0.0.1/a", {}, 'got "http://...@127.0.0.1/a"'],
  [7, {}, "`url` must be a string or a URL, got 7"],
  ["http://127.0.0.1/", { headers: { a: "sec\0ret secret" } }, "`headers`"],
  ["http://127.0.0.1/", { byteLength: 1.5 }, "`byteLength`"],
  ["http://127.0.0.1/", { fetch: 1 }, "`fetch`"],
  ["http://127.0.0.1/", { method: "GET" }, "unknown key"],
])("%s with %j is refused, and no secret is shown", async ([url, options, message]) => {
  const fetch = vi.fn();
  const error = await urlStore(url, { fetch, ...options }).catch((thrown) => thrown);
  expect([error.code, error.message, fetch.mock.calls]).toEqual([
    "INVALID_ARGUMENT",
    expect.stringContaining(message),
    [],
  ]);
  expect(inspect(error)).not.toContain("secret");
});
