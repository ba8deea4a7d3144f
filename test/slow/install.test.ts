// Each of these installs the dev dependencies anew, so it needs the registry or npm's cache.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { copyProject, expectEntriesLoad, expectExampleRuns, installFrom, typeErrors } from "../package/install.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { withFolder } from "../runtimes/programs.js";

const OLDEST_TYPESCRIPT = "typescript@5.7.2";

test("the package installs from a git URL, and the oldest TypeScript that it supports reads its types", () =>
  withFolder(async (folder) => {
    const repository = await copyProject(folder);
    const git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false"];
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Test"]]) await execute(repository, [...git, ...args]);

    const project = await installFrom(`git+${pathToFileURL(repository)}`, folder);
    await expectExampleRuns(project, [...COMMANDS.node(), "import.js"]);
    await expectExampleRuns(project, [...COMMANDS.deno(), "import.js"]);
    await expectEntriesLoad(project);

    const tools = join(folder, "tools");
    await execute(folder, ["npm", "install", "--prefix", tools, "--no-audit", "--prefer-offline", OLDEST_TYPESCRIPT]);
    const tsc = join(tools, "node_modules/typescript/bin/tsc");
    for (const resolution of [{}, { module: "esnext", moduleResolution: "node10" }])
      expect(await typeErrors(project, tsc, { lib: ["es2022", "dom"], ...resolution })).toBe("");
  }));

test("`npm start` works alone in a fresh clone", () =>
  withFolder(async (folder) => {
    const clone = await copyProject(folder);
    const output = await execute(clone, ["npm", "start"]);
    expect(await readdir(join(clone, "demo-output"))).toEqual(["scan.npy", "scan.png"]);
    expect(output).toMatch(/loop +restride +speed-up/);
    for (const job of ["Crop", "Summarise", "Resize", "Convert"])
      expect(output).toMatch(new RegExp(`${job}.* [\\d.]+ [mµ]s +[\\d.]+ [mµ]s +[\\d.]+×`));
  }));
