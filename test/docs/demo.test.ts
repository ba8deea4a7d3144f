// What `npm start` prints and leaves. test/slow/install.test.ts runs the command itself, in a fresh clone.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readNpy } from "../../src/formats.js";
import { withChromium, withSite } from "../runtimes/browser.js";
import { COMMANDS, execute } from "../runtimes/process.js";
import { PROJECT, makeFolder, removeFolder, skipWithout } from "../runtimes/programs.js";

/** Levels of the picture at (x, y), and their mean over all of it, from the same steps in NumPy and Pillow. */
const LEVELS = [
  { x: 5, y: 5, level: 8 },
  { x: 417, y: 400, level: 111 },
  { x: 300, y: 120, level: 150 },
  { x: 120, y: 300, level: 23 },
  { x: 650, y: 520, level: 77 },
  { x: 520, y: 650, level: 156 },
];
const MEAN_LEVEL = 70.286;

let folder: string;
let printed: string;

beforeAll(async () => {
  folder = await makeFolder();
  printed = await execute(PROJECT, [...COMMANDS.node(), "scripts/run.mjs", "scripts/demo.ts", join(folder, "new")]);
});
afterAll(() => removeFolder(folder));

test("it times each step beside a loop, and says where the picture is", () => {
  const steps = [...printed.matchAll(/^(\w+).* [\d.]+ [mµ]s +[\d.]+ [mµ]s +[\d.]+×$/gm)].map(([, verb]) => verb);
  expect(steps).toEqual(["Crop", "Summarise", "Summarise", "Resize", "Convert", "Colour"]);
  expect(printed).toContain(`Open ${join(folder, "new", "scan.png")}`);
});

test("it leaves a .npy volume", () => {
  const { dtype, shape } = readNpy(readFileSync(join(folder, "new/scan.npy")));
  expect({ dtype, shape }).toEqual({ dtype: "int16", shape: [128, 384, 384] });
});

test("Chromium decodes its PNG to the picture that NumPy and Pillow make", async (context) => {
  skipWithout("chromium", context);
  const files = { "/index.html": "<!doctype html>", "/scan.png": readFileSync(join(folder, "new/scan.png")) };
  const picture = await withSite({ files }, (url) =>
    withChromium(async (page) => {
      await page.goto(url);
      return page.evaluate(async (places) => {
        const bitmap = await createImageBitmap(await (await fetch("scan.png")).blob());
        const { width, height } = bitmap;
        const canvas = new OffscreenCanvas(width, height).getContext("2d");
        canvas.drawImage(bitmap, 0, 0);
        const { data } = canvas.getImageData(0, 0, width, height);
        // The palette's red, green and blue add up to three times the level.
        const levels = Array.from(
          { length: width * height },
          (_, i) => (data[4 * i] + data[4 * i + 1] + data[4 * i + 2]) / 3,
        );
        const mean = levels.reduce((sum, level) => sum + level) / levels.length;
        return { width, height, mean, levels: places.map(({ x, y }) => levels[y * width + x]) };
      }, LEVELS);
    }),
  );
  expect([picture.width, picture.height]).toEqual([800, 800]);
  expect(picture.mean).toBeCloseTo(MEAN_LEVEL, 1);
  LEVELS.forEach(({ level }, k) => expect(Math.abs(picture.levels[k] - level)).toBeLessThanOrEqual(1));
});
