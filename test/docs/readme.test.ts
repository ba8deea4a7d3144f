// The README's recipe. manual.test.ts runs its examples, and test/package/tarball.test.ts its snippets for Deno and a page.
import { expect, test } from "vitest";
import { writeNpy } from "../../src/formats.js";
import { view } from "../../src/index.js";
import { withQuirkyServer } from "../stored/server.js";
import { blocksOf, moduleOf } from "./blocks.js";

const { code } = blocksOf("README.md").find(({ code }) => code.includes("greyPlane"));
const { greyPlane } = await import(moduleOf("readme plane", code).href);

test("a plane of a remote volume is stretched between its percentiles, also with a NaN or a flat plane", async () => {
  // The second plane counts from 0 to 100, so its percentiles are 2 and 98.
  const values = new Float32Array(2 * 102).fill(7);
  values.set([...Array(101).keys(), NaN], 102);
  const file = writeNpy(view(values, { shape: [2, 6, 17] }));
  const [flat, ramp] = await withQuirkyServer(
    (url) => Promise.all([0, 1].map((index) => greyPlane(`${url}/readme/plain`, index))),
    file,
  );
  expect(ramp.shape).toEqual([6, 17]);
  expect([0, 2, 26, 98, 100, 101].map((i) => ramp.asTypedArray()[i])).toEqual([0, 0, 64, 255, 255, 0]);
  expect(new Set(flat.asTypedArray())).toEqual(new Set([0]));
});
