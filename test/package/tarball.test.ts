// The package as a user gets it from `npm pack`.
import { cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CROSS_ORIGIN_ISOLATED, type Site, withChromium, withSite } from "../runtimes/browser.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { makeFolder, PROJECT, removeFolder, skipWithout } from "../runtimes/programs.js";
import {
  exampleResult,
  expectEntriesLoad,
  expectExampleRuns,
  installTarball,
  snippetOf,
  typeErrors,
} from "./install.js";

const MODULES = join(PROJECT, "node_modules");
const readmeSnippet = (language: string) => snippetOf("In Node, Deno or a page", language, "README.md");
let folder: string;
let project: string;

beforeAll(async () => {
  folder = await makeFolder();
  project = await installTarball(folder);
}, 300_000);
afterAll(() => removeFolder(folder));

test("it holds dist/ and no other code, and brings no other package", async () => {
  const installed = await readdir(join(project, "node_modules"));
  expect(installed.filter((name) => !name.startsWith("."))).toEqual(["restride"]);
  const files = await readdir(join(project, "node_modules/restride"));
  expect(files.filter((name) => name !== "README.md").sort()).toEqual(["LICENSE", "dist", "package.json"]);
});

test("Node imports it", () => expectExampleRuns(project, [...COMMANDS.node(), "import.js"]));
test("Node requires it", () => expectExampleRuns(project, [...COMMANDS.node(), "require.cjs"]));
test("import and require share every entry", () => expectEntriesLoad(project));
test("Deno imports it with no permissions", () => expectExampleRuns(project, [...COMMANDS.deno(), "import.js"]));
test("it works where there is no WebAssembly at all", () =>
  expectExampleRuns(project, [...COMMANDS.node(), "--jitless", "import.js"], "js"));

/** What the site's first page logs first in Chromium. */
function firstLogOf(site: Site) {
  return withSite(site, (url) =>
    withChromium(async (page) => {
      const logged = new Promise<string>((resolve, reject) => {
        page.on("pageerror", reject).on("console", (message) => message.type() === "log" && resolve(message.text()));
      });
      return (await Promise.all([logged, page.goto(url)]))[0];
    }),
  );
}

/** Each returns the files of a site. */
const BUNDLERS = {
  async esbuild() {
    const { outputFiles } = buildSync({ entryPoints: [join(project, "page.js")], bundle: true, write: false });
    return { "/index.html": await readFile(join(project, "index.html")), "/page.js": outputFiles[0].contents };
  },
  async Vite() {
    await execute(project, [...COMMANDS.node(), join(MODULES, "vite/bin/vite.js"), "build"]);
    const assets = await readdir(join(project, "dist/assets"));
    const paths = ["/index.html", ...assets.map((name) => `/assets/${name}`)];
    const files = await Promise.all(paths.map(async (path) => [path, await readFile(join(project, "dist", path))]));
    return Object.fromEntries(files);
  },
};

test.for(Object.keys(BUNDLERS))(
  "%s bundles it and its pool for Chromium with no settings",
  async (bundler, context) => {
    const files = await BUNDLERS[bundler]();
    skipWithout("chromium", context);
    const printed = await firstLogOf({ files, headers: CROSS_ORIGIN_ISOLATED });
    expect(JSON.parse(printed)).toEqual({ ...exampleResult(), threads: 2, corner: 7 });
  },
);

/** The installed dist/, as the files of a site that serves it under /restride/. */
async function servedPackage() {
  const dist = join(project, "node_modules/restride/dist");
  const names = (await readdir(dist)).filter((name) => /\.(js|ts)$/.test(name));
  const files = await Promise.all(names.map(async (name) => [`/restride/${name}`, await readFile(join(dist, name))]));
  return Object.fromEntries(files);
}

test("the manual's page runs in Chromium with no bundler", async (context) => {
  skipWithout("chromium", context);
  const files = { ...(await servedPackage()), "/index.html": snippetOf("A page with no bundler", "html") };
  expect(await firstLogOf({ files })).toBe("1 4 2 5 3 6");
});

test("the README's page runs in Chromium", async (context) => {
  skipWithout("chromium", context);
  const files = { ...(await servedPackage()), "/index.html": readmeSnippet("html") };
  expect(await firstLogOf({ files })).toBe("0 128 128 255");
});

test("a page with no bundler has the kernels and the pool", async (context) => {
  skipWithout("chromium", context);
  const imports = { restride: "/restride/index.js", "restride/parallel": "/restride/parallel.js" };
  const files = {
    ...(await servedPackage()),
    "/index.html": `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>
      <script type="module" src="page.js"></script>`,
    "/page.js": await readFile(join(project, "page.js")),
    "/example.js": await readFile(join(project, "example.js")),
  };
  const printed = await firstLogOf({ files, headers: CROSS_ORIGIN_ISOLATED });
  expect(JSON.parse(printed)).toEqual({ ...exampleResult(), threads: 2, corner: 7 });
});

/** Each calls `use` with the URL of the package's dist/, and with what Deno needs to be allowed to import from there. */
const PLACES = {
  async file(use) {
    const copy = join(folder, "copied");
    await cp(join(project, "node_modules/restride/dist"), copy, { recursive: true });
    return use(`${pathToFileURL(copy)}/`, []);
  },
  async http(use) {
    const files = await servedPackage();
    return withSite({ files }, (url) => use(`${url}restride/`, [`--allow-import=${new URL(url).host}`]));
  },
};

test.for(Object.keys(PLACES))("a lone Deno script runs and has full types, by %s URL", (place) =>
  PLACES[place](async (dist: string, permissions: string[]) => {
    const home = join(folder, `lone-${place}`);
    await mkdir(home);
    async function deno(command: string, script: string) {
      await writeFile(join(home, "main.ts"), script.replaceAll('"./restride/', `"${dist}`));
      const program = [...COMMANDS.deno().slice(0, 2), command, ...permissions, "main.ts"];
      return execute(home, program, { DENO_DIR: join(home, "cache") });
    }

    const snippet = snippetOf("A lone Deno script", "ts");
    expect(await deno("run", snippet)).toBe("1 4 2 5 3 6\n");
    expect(await deno("run", readmeSnippet("ts"))).toBe("1 4 2 5 3 6\n");
    await deno("check", snippet + (await readFile(join(project, "entries.ts"), "utf8")));
    await expect(deno("check", `${snippet}const bad: string = matrix.shape;`)).rejects.toThrow(
      "Type 'readonly number[]' is not assignable to type 'string'",
    );
  }),
);

const NODE_TYPES = { types: ["node"], typeRoots: [join(MODULES, "@types")] };
const SETTINGS = {
  "the DOM and a bundler": { lib: ["es2022", "dom"], module: "esnext", moduleResolution: "bundler" },
  "a web worker": { lib: ["es2022", "webworker"] },
  "Node's types": { lib: ["es2022"], ...NODE_TYPES },
  "no host's types": { lib: ["es2022"] },
};

test.for(Object.keys(SETTINGS))("typed programs compile under strict settings, with %s", async (name) => {
  expect(await typeErrors(project, join(MODULES, "typescript/bin/tsc"), SETTINGS[name])).toBe("");
});
