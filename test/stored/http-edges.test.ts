// The first and last bytes of files, and files of hardly any, on servers that treat those ranges in their own ways.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createServer, preview } from "vite";
import { expect, test } from "vitest";
import { noise } from "../conformance/bytes.js";
import { runInBrowser } from "../runtimes/browser.js";
import { skipWithout, withFolder } from "../runtimes/programs.js";
import edges from "./pages/edges.js";
import { FILE_BYTES, FILE_SEED } from "./pages/http.js";
import { withQuirkyServer } from "./server.js";

const LENGTHS = [0, 1, 2, 3, FILE_BYTES];
const CLIENTS = {
  node: edges,
  chromium: (input) => runInBrowser(new URL("pages/edges.ts", import.meta.url), { input }),
};

test.for(Object.keys(CLIENTS))("%s reads from Vite's dev and preview servers", (client, context) => {
  if (client === "chromium") skipWithout("chromium", context);
  return withFolder(async (root) => {
    // The preview server compresses text if the request allows it.
    const files = LENGTHS.flatMap((length) => ["bin", "txt"].map((type) => [`${length}.${type}`, length] as const));
    for (const folder of ["public", "dist"]) {
      await mkdir(join(root, folder));
      for (const [name, length] of files) await writeFile(join(root, folder, name), noise(length, FILE_SEED));
    }
    const address = { host: "127.0.0.1", port: 0 };
    const config = { root, configFile: false, logLevel: "silent", server: address, preview: address } as const;
    const servers = [await (await createServer(config)).listen(), await preview(config)];
    try {
      const urls = servers.map((server) => server.resolvedUrls.local[0]);
      expect(await CLIENTS[client](urls.flatMap((url) => files.map(([name, length]) => [url + name, length])))).toEqual(
        [],
      );
    } finally {
      await Promise.all(servers.map((server) => server.close()));
    }
  });
});

const QUIRKS = ["plain", "chunked", "hidden", "part-as-200"].concat(
  ["whole-as-200", "refuses-past-end"].flatMap((quirk) => [quirk, `${quirk}-hidden`]),
);

test.for(Object.keys(CLIENTS))("%s reads the edges of files from other servers", async (client, context) => {
  if (client === "chromium") skipWithout("chromium", context);
  /** Starts a server for each of the lengths, and then reads from them all. */
  const readAll = ([length, ...others]: number[], files) =>
    length === undefined
      ? CLIENTS[client](files)
      : withQuirkyServer(
          (url) => readAll(others, [...files, ...QUIRKS.map((quirk) => [`${url}/a/${quirk}`, length])]),
          noise(length, FILE_SEED),
        );
  expect(await readAll(LENGTHS, [])).toEqual([]);
});
