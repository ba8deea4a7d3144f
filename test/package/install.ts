// Makes clean copies of the project, and projects that depend on it.
import { cp, mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { readPage } from "../docs/blocks.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { PROJECT } from "../runtimes/programs.js";

const NOT_IN_A_CLONE = /^(\.git|node_modules|dist|demo-output|.*\.generated\.ts|.*\.run\.mjs)$/;

/** The project as a fresh clone has it, but with the changes that are not yet committed. */
export async function copyProject(parent: string) {
  const copy = join(parent, "restride");
  await cp(PROJECT, copy, { recursive: true, filter: (path) => !NOT_IN_A_CLONE.test(basename(path)) });
  return copy;
}

/** A new project that holds `programs/`, and has installed the package from `source`. */
export async function installFrom(source: string, parent: string) {
  const project = join(parent, "user");
  await mkdir(project);
  await writeFile(join(project, "package.json"), JSON.stringify({ name: "user", private: true, type: "module" }));
  await cp(new URL("programs", import.meta.url), project, { recursive: true });
  await execute(project, ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source]);
  return project;
}

/** A new project in `folder` that has installed what `npm pack` makes. */
export async function installTarball(folder: string) {
  // Packing builds dist/ anew, which must not happen under the other tests.
  const copy = await copyProject(folder);
  await symlink(join(PROJECT, "node_modules"), join(copy, "node_modules"), "junction");
  // The kernels are slow to compile, so they are reused here. The install from git builds them too.
  await cp(join(PROJECT, "src/kernels"), join(copy, "src/kernels"), { recursive: true });
  await execute(copy, ["npm", "pack", "--pack-destination", folder]);
  const tarball = (await readdir(folder)).find((name) => name.endsWith(".tgz"));
  return installFrom(join(folder, tarball), folder);
}

/** The code in `language` under a heading of the manual. */
export function snippetOf(heading: string, language: string, page = "docs/install.md") {
  const section = readPage(page)
    .split(/^## /m)
    .find((text) => text.startsWith(heading));
  return section.split("```" + language + "\n")[1].split("```")[0];
}

/** What programs/example.js computes. */
export const exampleResult = (backend = "simd") => ({
  backend,
  odd: [1, 3, 5, 7],
  planes: true,
  error: "OUT_OF_BOUNDS",
});

export async function expectExampleRuns(project: string, command: string[], backend?: string) {
  expect(JSON.parse(await execute(project, command))).toEqual(exampleResult(backend));
}

export async function expectEntriesLoad(project: string) {
  const { exports } = JSON.parse(await readFile(join(PROJECT, "package.json"), "utf8"));
  const names = Object.keys(exports).flatMap((path) => (exports[path].default ? `restride${path.slice(1)}` : []));
  const output = await execute(project, [...COMMANDS.node(), "entries.cjs", ...names]);
  expect(JSON.parse(output)).toEqual(names);
}

/** What the compiler at `tsc` says about the typed programs, under strict settings and these. */
export async function typeErrors(project: string, tsc: string, settings: object) {
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    skipDefaultLibCheck: true,
    skipLibCheck: false,
    noEmit: true,
    target: "es2022",
    module: "nodenext",
    types: [],
    ...settings,
  };
  await writeFile(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["typed"] }));
  return execute(project, [...COMMANDS.node(), tsc]);
}
