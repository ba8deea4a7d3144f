import { build } from "esbuild";
import { expect, test } from "vitest";
import { COMMANDS, execute } from "../runtimes/process.js";
import { PROJECT } from "../runtimes/programs.js";

/** dist/index.js and its chunks, each with what it imports. */
const { inputs } = (
  await build({
    absWorkingDir: PROJECT,
    entryPoints: ["dist/index.js"],
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    metafile: true,
    write: false,
  })
).metafile;

test("the main entry imports nothing from Node, nor from any package", () => {
  expect(Object.values(inputs).flatMap(({ imports }) => imports.filter(({ external }) => external))).toEqual([]);
});

test("an uncaught error does not fill the terminal with minified code", async () => {
  const program = `import { view } from "restride"; view(3);`;
  const { message } = await execute(PROJECT, [...COMMANDS.node(), "--input-type=module", "-e", program]).catch(
    (e) => e,
  );
  expect(message).toContain("RestrideError: view:");
  expect(message.length).toBeLessThan(4000);
});
