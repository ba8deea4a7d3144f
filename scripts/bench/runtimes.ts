// Runs the suite in a process or a page of its own, on the files of dist/ as they are.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { type Plugin, build } from "esbuild";
import { CROSS_ORIGIN_ISOLATED, withChromium, withSite } from "../../test/runtimes/browser.js";
import { COMMANDS, execute } from "../../test/runtimes/process.js";
import { PROJECT, withFolder } from "../../test/runtimes/programs.js";
import type { Result } from "./measure.js";
import type { SuiteOptions } from "./suite.js";

export const DIST = join(PROJECT, "dist");

/** Resolves to the runtime's name and version. */
export type Runner = (options: SuiteOptions, report: (result: Result) => void) => Promise<string>;

/** By the package's URL. Timing first calls starts the same code hundreds of times. */
const bundles = new Map<string, string>();

/** A module that runs the suite and prints each result as a line of JSON. It finds the package at `distUrl`. */
async function bundle(options: SuiteOptions, distUrl: string): Promise<string> {
  const code = bundles.get(distUrl) ?? (await bundleSuite(distUrl));
  bundles.set(distUrl, code);
  return `const SUITE_OPTIONS = ${JSON.stringify(options)};\n${code}`;
}

async function bundleSuite(distUrl: string): Promise<string> {
  const contents = `
    import { runSuite } from "./scripts/bench/suite.ts";
    await runSuite(SUITE_OPTIONS, (result) => console.log(JSON.stringify(result)));`;
  const builtPackage: Plugin = {
    name: "built-package",
    setup: ({ onResolve }) =>
      onResolve({ filter: /^restride(\/|$)/ }, ({ path }) => ({
        path: `${distUrl}/${path.split("/")[1] ?? "index"}.js`,
        external: true,
      })),
  };
  const stdin = { contents, resolveDir: PROJECT };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false, plugins: [builtPackage] });
  return outputFiles[0].text;
}

function inProcess([program, ...args]: string[], ...[options, report]: Parameters<Runner>): Promise<void> {
  return withFolder(async (folder) => {
    const file = join(folder, "suite.mjs");
    writeFileSync(file, await bundle(options, pathToFileURL(DIST).href));
    const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };
    const child = spawn(program, [...args, file], { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
    createInterface(child.stdout).on("line", (line) => report(JSON.parse(line) as Result));
    const [code] = await once(child, "close");
    if (code !== 0) throw new Error("the benchmark's process failed");
  });
}

export const NODE_VERSION = `Node ${process.versions.node}`;

export async function denoVersion(): Promise<string> {
  const printed = await execute(PROJECT, [...COMMANDS.deno().slice(0, 2), "--version"]);
  return `Deno ${printed.split(" ")[1]}`;
}

export const RUNTIMES = {
  async node(options, report) {
    await inProcess(COMMANDS.node(), options, report);
    return NODE_VERSION;
  },

  async "no-wasm"(options, report) {
    await inProcess(COMMANDS.node(), { ...options, withoutWasm: true }, report);
    return `${NODE_VERSION} without WebAssembly${options.first ? "" : ", after every dtype was used"}`;
  },

  async deno(options, report) {
    await inProcess([...COMMANDS.deno(), `--allow-read=${DIST}`], options, report);
    return denoVersion();
  },

  async chromium(options, report) {
    const scripts = readdirSync(DIST).filter((name) => name.endsWith(".js"));
    const files = {
      ...Object.fromEntries(scripts.map((name) => [`/dist/${name}`, readFileSync(join(DIST, name))])),
      "/index.html": '<!doctype html><link rel="icon" href="data:,">',
      "/suite.js": await bundle(options, "/dist"),
    };
    return withSite({ files, headers: CROSS_ORIGIN_ISOLATED }, (url) =>
      withChromium(async (page) => {
        page.on("console", (message) => message.type() === "log" && report(JSON.parse(message.text()) as Result));
        await page.goto(url);
        await page.evaluate('import("/suite.js").then(() => {})');
        return `Chromium ${page.context().browser()?.version()}`;
      }),
    );
  },
} satisfies Record<string, Runner>;

export type Runtime = keyof typeof RUNTIMES;
