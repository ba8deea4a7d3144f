// Runs code in real browsers, on pages served from this machine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromium, type Page } from "playwright-core";
import { pathOf, PROJECT, withFolder } from "./programs.js";

export const CROSS_ORIGIN_ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
/** Without 'wasm-unsafe-eval' or 'unsafe-eval', a page can compile neither WebAssembly nor strings. */
export const STRICT_CSP = { "Content-Security-Policy": "default-src 'self'" };

export interface Site {
  /** By path, as in `{ "/index.html": "…" }`. */
  files: Record<string, string | Uint8Array>;
  headers?: Record<string, string>;
  onPost?: (body: string) => void;
}

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".ts": "application/typescript",
  ".css": "text/css",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};
const LOOPBACK = "127.0.0.1";

/** Serves `site` on a free port for as long as `use` runs. */
export async function withSite<T>({ files, headers, onPost }: Site, use: (url: string) => Promise<T>): Promise<T> {
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      onPost?.(await text(request));
      response.end();
      return;
    }
    const path = (request.url ?? "/").replace(/\?.*/, "").replace(/\/$/, "/index.html");
    const type = CONTENT_TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(path in files ? 200 : 404, { ...headers, "Content-Type": `${type}; charset=utf-8` });
    response.end(files[path]);
  });
  await once(server.listen(0, LOOPBACK), "listening");
  try {
    return await use(`http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`);
  } finally {
    server.close().closeAllConnections();
  }
}

/** A blank page in a new headless Chromium that can reach this machine only. */
export async function withChromium<T>(use: (page: Page) => Promise<T>): Promise<T> {
  const browser = await chromium.launch({
    executablePath: pathOf("chromium"),
    args: ["--disable-gpu", "--no-proxy-server", `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${LOOPBACK}`],
  });
  try {
    return await use(await browser.newPage());
  } finally {
    await browser.close();
  }
}

/** Each keeps `url` open until `report` arrives, and rejects if the page or the browser dies first. */
const VISITORS = {
  chromium: (url: string, report: Promise<string>, pick?: string) =>
    withChromium((page) => {
      const died = new Promise<never>((_, reject) => {
        page.on("pageerror", reject).on("crash", () => reject(new Error("the page crashed")));
        page
          .goto(url, { waitUntil: "commit" })
          .then(() => (pick === undefined ? undefined : page.setInputFiles("input", pick)))
          .catch(reject);
      });
      return Promise.race([report, died]);
    }),

  // Playwright drives only its own build of Firefox.
  firefox: (url: string, report: Promise<string>) =>
    withFolder(async (profile) => {
      const settings = { "network.dns.disabled": true, "network.proxy.type": 0, "dom.max_script_run_time": 0 };
      const lines = Object.entries(settings).map(([name, value]) => `user_pref("${name}", ${value});\n`);
      await writeFile(join(profile, "user.js"), lines);
      const flags = ["--headless", "--no-remote", "--profile", profile, url];
      const firefox = spawn(pathOf("firefox"), flags, { stdio: "ignore" });
      const exited = once(firefox, "exit");
      try {
        return await Promise.race([report, exited.then(() => Promise.reject(new Error("Firefox ended early")))]);
      } finally {
        firefox.kill();
        await exited;
      }
    }),
};

/** A module with all that it imports. "restride" is the built package. */
export async function bundled(contents: string, resolveDir: string): Promise<string> {
  const tsconfig = join(PROJECT, "tsconfig.json");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir },
    tsconfig,
    bundle: true,
    format: "esm",
    write: false,
  });
  return outputFiles[0].text;
}

export interface PageOptions {
  browser?: keyof typeof VISITORS;
  headers?: Site["headers"];
  input?: unknown;
  /** The path of a file that a user picks, in Chromium. The default export gets the `File` after `input`. */
  pick?: string;
}

/**
 * Bundles `module`, calls its default export with `input` in a page, and resolves to what that returns or
 * rejects with what it throws. Input and result travel as JSON. In the module, "restride" is the built package.
 */
export async function runInBrowser(module: URL, options: PageOptions = {}): Promise<unknown> {
  const { browser = "chromium", headers, input, pick } = options;
  const path = fileURLToPath(module);
  const contents = `
    const picker = document.querySelector("input");
    const picked = async () => {
      if (picker?.files.length === 0) await new Promise((resolve) => (picker.onchange = resolve));
      return picker ? [picker.files[0]] : [];
    };
    import(${JSON.stringify(path)})
      .then(async (module) => JSON.stringify({ result: await module.default(${JSON.stringify(input)}, ...(await picked())) }))
      .catch((error) => JSON.stringify({ error: error + "\\n" + error?.stack }))
      .then((body) => fetch("/", { method: "POST", body }));`;
  const files = {
    "/index.html": `<!doctype html>${pick ? '<input type="file">' : ""}<script type="module" src="page.js"></script>`,
    "/page.js": await bundled(contents, dirname(path)),
  };

  let onPost: Site["onPost"];
  const report = new Promise<string>((resolve) => (onPost = resolve));
  const body = await withSite({ files, headers, onPost }, (url) => VISITORS[browser](url, report, pick));
  const { result, error } = JSON.parse(body) as { result?: unknown; error?: string };
  if (error !== undefined) throw new Error(`in ${browser}: ${error}`);
  return result;
}
