import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectNoHazards } from "../../node/hazards.js";
import { runInProcess } from "../process.js";
import { skipWithout, withFolder } from "../programs.js";

test.for(["node-24", "deno-2.8", "bun"])("%s loses and misplaces no byte of a file or a pipe", (runtime, context) => {
  skipWithout(runtime, context);
  return expectNoHazards(runtime);
});

test("an older Deno is refused, and its file stays as it was", (context) => {
  skipWithout("deno-2.5", context);
  return withFolder(async (folder) => {
    const input = join(folder, "data");
    await writeFile(input, "abc");
    const flags = [`--allow-read=${input}`, `--allow-write=${input}`];
    const page = new URL("../../node/pages/refusals.ts", import.meta.url);
    expect(await runInProcess("deno-2.5", page, { input, flags })).toEqual(
      ["fileStore", "readRegion", "writeRegion"].map(
        (caller) => `UNSUPPORTED ${caller}: files need Deno 2.8 or later, got 2.5.6`,
      ),
    );
    expect(await readFile(input, "utf8")).toBe("abc");
  });
});
