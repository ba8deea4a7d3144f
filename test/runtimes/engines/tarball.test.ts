// The package from `npm pack`, in the engines that .ci/run installs.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { exampleResult, expectExampleRuns, installTarball, snippetOf } from "../../package/install.js";
import { testConformance } from "../conformance.js";
import { COMMANDS } from "../process.js";
import { makeFolder, removeFolder, skipWithout } from "../programs.js";
import { runInWorkerd } from "../workerd.js";

let folder: string;
let project: string;

beforeAll(async () => {
  folder = await makeFolder();
  project = await installTarball(folder);
}, 300_000);
afterAll(() => removeFolder(folder));

test.for(["import.js", "require.cjs"])("Node 24 runs %s", (program, context) => {
  skipWithout("node-24", context);
  return expectExampleRuns(project, [...COMMANDS["node-24"](), program]);
});

test("workerd runs the kernels in wasm, loads from a Blob, and has a pool of one thread", async (context) => {
  skipWithout("workerd", context);
  const printed = await runInWorkerd(project, 'export { default } from "./worker.js";');
  expect(JSON.parse(printed)).toEqual({
    ...exampleResult(),
    ranInWasm: true,
    gathered: 9,
    grown: [2, 1],
    threads: 1,
    flipped: [7, 6, 5],
  });
});

test("the manual's Worker answers in workerd", async (context) => {
  skipWithout("workerd", context);
  await writeFile(join(project, "manual.js"), snippetOf("Cloudflare Workers", "js"));
  const program = `
    import worker from "./manual.js";
    export default {
      async test() {
        const request = new Request("http://localhost/", { method: "POST", body: Uint8Array.of(0x21, 0xf3) });
        console.log(new Float32Array(await (await worker.fetch(request)).arrayBuffer()).join(" "));
      },
    };`;
  expect(await runInWorkerd(project, program)).toBe("-7 -6 -5 7\n");
});

testConformance("workerd", { needs: "workerd", backend: "simd" }, async (page, input) => {
  const program = `
    import main from ${JSON.stringify(fileURLToPath(page))};
    const input = JSON.parse(${JSON.stringify(JSON.stringify(input))});
    export default { test: async () => console.log(JSON.stringify(await main(input))) };`;
  return JSON.parse(await runInWorkerd(project, program));
});
