// The recipes of docs/stored.md, on files that NumPy and safetensors wrote.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { load } from "restride/stored";
import { expect, test } from "vitest";
import { range } from "../helpers.js";
import { runInBrowser } from "../runtimes/browser.js";
import { skipWithout } from "../runtimes/programs.js";
import { withQuirkyServer } from "../stored/server.js";
import { blocksOf, moduleOf } from "./blocks.js";

const pathOf = (name: string) => fileURLToPath(new URL(`stored/${name}`, import.meta.url));

function recipe(words: string, more = "") {
  const { heading, code } = blocksOf("docs/stored.md").find((each) => each.heading.includes(words));
  return moduleOf(heading, code + more);
}

const PLANE = { shape: [3, 5], values: range(15).map((i) => 20 * Math.floor(i / 5) + 10 + (i % 5)) };
const npy = recipe(
  ".npy",
  `export default async function run(index, file) {
    const plane = await planeOf(file, index);
    return { dtype: plane.dtype, shape: plane.shape, values: [...plane.toTypedArray()] };
  }`,
);

test("a plane of a .npy file that is picked in Chromium", async (context) => {
  skipWithout("chromium", context);
  const plane = await runInBrowser(npy, { input: 2, pick: pathOf("column-major-big.npy") });
  expect(plane).toEqual({ dtype: "int16", ...PLANE });
});

test("other kinds of .npy file", async () => {
  const { default: run } = await import(npy.href);
  const planeOf = (name: string) => run(2, new Blob([readFileSync(pathOf(name))]));
  expect(await planeOf("row-major.npy")).toEqual({ dtype: "float32", ...PLANE });
  expect(await planeOf("version-2.npy")).toEqual({ dtype: "uint8", ...PLANE });
  await expect(planeOf("text.npy")).rejects.toThrow("`dtype`");
});

test("one tensor of a safetensors file over HTTP", () =>
  withQuirkyServer(
    async (url, log) => {
      const { openSafetensors } = await import(recipe("safetensors").href);
      const tensor = await openSafetensors(`${url}/a/plain`);
      const weight = await load(tensor("weight"));
      expect([weight.shape, [...weight.toTypedArray()]]).toEqual([[3, 4, 5], range(60).map((i) => i / 4)]);
      expect(log["/a/plain"].count).toBe(4);
      expect([(await load(tensor("bias"))).get(1), (await load(tensor("ids"))).get(6)]).toEqual([-2, 6n]);
    },
    readFileSync(pathOf("model.safetensors")),
  ));
