// Each of these installs the dev dependencies anew, so it needs the registry or npm's cache.
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { copyProject, expectEntriesLoad, expectExampleRuns, installFrom } from "../package/install.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { withFolder } from "../runtimes/programs.js";

test("the package installs from a git URL", () =>
  withFolder(async (folder) => {
    const repository = await copyProject(folder);
    const git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false"];
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Test"]]) await execute(repository, [...git, ...args]);

    const project = await installFrom(`git+${pathToFileURL(repository)}`, folder);
    await expectExampleRuns(project, [...COMMANDS.node(), "import.js"]);
    await expectExampleRuns(project, [...COMMANDS.deno(), "import.js"]);
    await expectEntriesLoad(project);
  }));

test("`npm start` works alone in a fresh clone", () =>
  withFolder(async (folder) => {
    expect(await execute(await copyProject(folder), ["npm", "start"])).toContain("GB/s");
  }));
