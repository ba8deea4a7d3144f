// The package as a user gets it from `npm pack`.
import { cp, readdir, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CROSS_ORIGIN_ISOLATED, withChromium, withSite } from "../runtimes/browser.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { makeFolder, PROJECT, removeFolder, skipWithout } from "../runtimes/programs.js";
import {
  copyProject,
  exampleResult,
  expectEntriesLoad,
  expectExampleRuns,
  installFrom,
  typeErrors,
} from "./install.js";

const MODULES = join(PROJECT, "node_modules");
let folder: string;
let project: string;

beforeAll(async () => {
  folder = await makeFolder();
  // Packing builds dist/ anew, which must not happen under the other tests.
  const copy = await copyProject(folder);
  await symlink(MODULES, join(copy, "node_modules"), "junction");
  // The kernels are slow to compile, so they are reused here. The install from git builds them too.
  await cp(join(PROJECT, "src/kernels"), join(copy, "src/kernels"), { recursive: true });
  await execute(copy, ["npm", "pack", "--pack-destination", folder]);
  const tarball = (await readdir(folder)).find((name) => name.endsWith(".tgz"));
  project = await installFrom(join(folder, tarball), folder);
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
    const printed = await withSite({ files, headers: CROSS_ORIGIN_ISOLATED }, (url) =>
      withChromium(async (page) => {
        const logged = new Promise<string>((resolve, reject) => {
          page.on("pageerror", reject).on("console", (message) => message.type() === "log" && resolve(message.text()));
        });
        return (await Promise.all([logged, page.goto(url)]))[0];
      }),
    );
    expect(JSON.parse(printed)).toEqual({ ...exampleResult(), threads: 2, corner: 7 });
  },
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
