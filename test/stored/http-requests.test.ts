// How many requests a load costs, where they go, and what they carry.
import { load, storedView, urlStore } from "restride/stored";
import { expect, test } from "vitest";
import { runInBrowser } from "../runtimes/browser.js";
import { skipWithout } from "../runtimes/programs.js";
import column from "./pages/column.js";
import { FILE, sendRange, withServer } from "./server.js";

const PAGE = new URL("pages/column.ts", import.meta.url);
const CLIENTS = { node: column, chromium: (input) => runInBrowser(PAGE, { input }) };
const HEADERS = { Authorization: "Bearer key", "X-Key": "key" };

const allow = (response, headers: string) =>
  response
    .writeHead(204, {
      "Access-Control-Allow-Origin": "*",
      "Access-Control-Allow-Headers": headers,
      "Access-Control-Max-Age": "600",
    })
    .end();

/**
 * A host that redirects to another, with a new signature each time. The other serves the file while `isValid` holds of
 * the request and of the number of earlier uses of its signature. Else it calls `refuse`.
 */
function withRedirect(isValid, refuse, use) {
  const seen = { redirects: 0, refusals: 0, authorised: 0, keyed: 0 };
  const uses = {};
  const withCors = (listener) => (request, response) =>
    request.method === "OPTIONS"
      ? allow(response, request.headers["access-control-request-headers"])
      : listener(request, response);
  const serve = ({ url, headers }, response) => {
    if (headers.authorization) seen.authorised++;
    if (headers["x-key"]) seen.keyed++;
    uses[url] ??= 0;
    if (isValid(headers, uses[url]++)) return sendRange(response, headers.range);
    seen.refusals++;
    return refuse(response);
  };
  return withServer(withCors(serve), (files) => {
    const redirect = ({ headers }, response) => {
      const Location = `${files}/file?signature=secret${seen.redirects++}`;
      response.writeHead(headers.authorization ? 302 : 401, { Location, "Access-Control-Allow-Origin": "*" }).end();
    };
    return withServer(withCors(redirect), (url) => use(url, seen));
  });
}

// Like those of real hosts, these have no CORS headers, so a browser sees only a failure.
const REFUSALS = {
  403: (response) => response.writeHead(403).end(),
  "a page": (response) => response.writeHead(200).end("Please sign in"),
  "a dropped connection": (response) => response.destroy(),
  503: (response) => response.writeHead(503).end(),
};

test.for(Object.keys(CLIENTS))("%s follows a redirect once, and again when it has expired", (client, context) => {
  if (client === "chromium") skipWithout("chromium", context);
  return withRedirect(
    (_, uses) => uses < 200,
    REFUSALS[403],
    async (url, seen) => {
      expect(await CLIENTS[client]({ urls: [url], rows: 300, headers: HEADERS })).toEqual([true]);
      // Those of the 16 requests that were on their way go back.
      expect(seen.refusals).toBeGreaterThan(0);
      expect(seen.refusals).toBeLessThanOrEqual(16);
      expect(seen.redirects).toBeLessThanOrEqual(1 + 2 * 16);
      // The runtime itself passes on all headers but Authorization where it follows a redirect.
      expect([seen.authorised, seen.keyed]).toEqual([0, seen.redirects]);
    },
  );
});

const loadInTurn = async (url: string) =>
  (
    await load(storedView(await urlStore(url, { headers: HEADERS })), { maxBytes: 1200, concurrency: 1 })
  ).toTypedArray();

test.for(Object.keys(REFUSALS))("each expiry that shows as %s costs one redirect", (refusal) =>
  withRedirect(
    (_, uses) => uses < 30,
    REFUSALS[refusal],
    async (url, seen) => {
      expect(await loadInTurn(url)).toEqual(FILE);
      expect(seen).toEqual({ redirects: 4, refusals: 3, authorised: 0, keyed: 4 });
    },
  ),
);

test.for([
  ["works once", (_, uses) => uses === 0],
  ["needs the caller's headers", (headers) => "x-key" in headers],
])("a final URL that %s is tried ever more rarely", ([, isValid]) =>
  withRedirect(isValid, REFUSALS[403], async (url, seen) => {
    expect(await loadInTurn(url)).toEqual(FILE);
    expect([seen.redirects, seen.refusals]).toEqual([101, 7]);
  }),
);

test("a final URL that fails for good is an error that does not show it", () => {
  let isGone = false;
  return withRedirect(
    () => !isGone,
    REFUSALS[403],
    async (url, seen) => {
      const store = await urlStore(url, { headers: HEADERS });
      isGone = true;
      await expect(load(storedView(store))).rejects.toThrow(`of ${url}/ must have the status 206, got 403`);
      expect([seen.redirects, seen.refusals]).toEqual([2, 2]);
    },
  );
});

test("a final URL of the caller's origin gets the caller's headers", () => {
  const seen: string[] = [];
  return withServer(
    ({ url, headers }, response) => {
      seen.push(`${url} ${headers.authorization}`);
      if (url === "/") response.writeHead(307, { Location: "/file" }).end();
      else sendRange(response, headers.range);
    },
    async (url) => {
      expect(await loadInTurn(url)).toEqual(FILE);
      expect(seen).toEqual(["/ Bearer key", ...Array(101).fill("/file Bearer key")]);
    },
  );
});

test("authorised reads in Chromium share a preflight, and run together", (context) => {
  skipWithout("chromium", context);
  const ALLOWED = { "/open": "authorization, range, cache-control", "/strict": "authorization, range" };
  const log = {};
  const listener = ({ method, url, headers }, response) => {
    const seen = (log[url] ??= { preflights: 0, gets: 0, held: [] });
    if (method === "OPTIONS") return (seen.preflights++, allow(response, ALLOWED[url]));
    // A cache that was asked would keep these replies.
    const reply = () => sendRange(response, headers.range, { "Cache-Control": "max-age=3600" });
    // The first four reads get no reply until all are there, so reads that took turns would never end.
    if (++seen.gets === 1 || seen.gets > 5) return reply();
    if (seen.held.push(reply) === 4) for (const release of seen.held) release();
  };
  return withServer(listener, async (url) => {
    const urls = [`${url}/open`, `${url}/open`, `${url}/strict`];
    const input = { urls, rows: 50, headers: { Authorization: "Bearer key" } };
    expect(await runInBrowser(PAGE, { input })).toEqual([true, true, true]);
    expect(log).toMatchObject({ "/open": { preflights: 1, gets: 102 }, "/strict": { preflights: 52, gets: 51 } });
  });
});
