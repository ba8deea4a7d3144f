// The playground's picture panel, in Chromium.
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { strToU8, zipSync } from "fflate";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { range } from "../helpers.js";
import { bundled } from "../runtimes/browser.js";
import { PROJECT, withFolder } from "../runtimes/programs.js";
import { PHONE, expectNoSidewaysScroll, settled, test, texts } from "./playground-page.js";

/** `descr` is in Python's notation, with its quotes. */
function npy(descr: string, shape: number[], data: ArrayBufferView = new Uint8Array(), order = "C"): Buffer {
  const fortran = order === "F" ? "True" : "False";
  const header = `{'descr': ${descr}, 'fortran_order': ${fortran}, 'shape': (${shape.map((n) => `${n},`).join("")})}\n`;
  const start = `\x93NUMPY\x01\x00${String.fromCharCode(header.length, 0)}${header}`;
  return Buffer.concat([Buffer.from(start, "latin1"), new Uint8Array(data.buffer)]);
}

/** Writes bytes that are 0 but for a 77 at the index `at`. They are a hole in the file, and take no room on the disk. */
function sparseFile(path: string, shape: number[], order: string, at: number): string {
  const header = npy("'|u1'", shape, undefined, order);
  const file = openSync(path, "w");
  writeSync(file, header);
  writeSync(file, Uint8Array.of(77), 0, 1, header.length + at);
  ftruncateSync(file, header.length + shape.reduce((count, length) => count * length));
  closeSync(file);
  return path;
}

async function pick(page: Page, content: Uint8Array, name = "mine.npy") {
  await page.setInputFiles("#file", { name, mimeType: "", buffer: Buffer.from(content) });
  await settled(page);
}

/** By the ids of the menus. */
async function choose(page: Page, choices: Record<string, string>) {
  for (const [id, value] of Object.entries(choices)) await page.selectOption(`#${id}`, value);
  await settled(page);
}

/** The RGBA in the middle of each cell, with the picture cut into so many rows and columns. */
const coloursOf = (page: Page, rows: number, columns: number) =>
  page.$eval(
    "canvas",
    (canvas, [down, across]) =>
      Array.from({ length: down * across }, (_, i) => {
        const x = (((i % across) + 0.5) * canvas.width) / across;
        const y = ((Math.floor(i / across) + 0.5) * canvas.height) / down;
        return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
      }),
    [rows, columns],
  );
const grey = (level: number) => [level, level, level, 255];
const CLEAR = [0, 0, 0, 0];
const PLAIN_LOOK = { palette: "Grey", filter: "nearest", stretch: "lowest to highest" };
const barCounts = (page: Page) =>
  page.$$eval("#bars span", (bars) => bars.map(({ title }) => Number(title.split(": ")[1])));

test("it shows any plane of a volume, with the levels that a loop gives", async ({ page }) => {
  const shape = [5, 6, 7];
  const valueAt = (i: number, j: number, k: number) => ((i * 42 + j * 7 + k) ** 2 % 1009) - 500;
  const data = Int16Array.from(range(210), (at) => valueAt(at % 5, Math.floor(at / 5) % 6, Math.floor(at / 30)));
  async function expectPlane(rows: number, columns: number, at: (row: number, column: number) => number) {
    const values = range(rows).flatMap((row) => range(columns).map((column) => at(row, column)));
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const levels = values.map((value) => grey(Math.round((255 * (value - low)) / (high - low))));
    expect(await coloursOf(page, rows, columns)).toEqual(levels);
    expect(await texts(page, "#least, #greatest")).toEqual([`${low}`, `${high}`]);
    const bins = values.map((value) => Math.min(Math.floor((64 * (value - low)) / (high - low)), 63));
    expect(await barCounts(page)).toEqual(range(64).map((bin) => bins.filter((each) => each === bin).length));
  }
  await pick(page, npy("'>i2'", shape, Buffer.from(data.buffer).swap16(), "F"));
  await choose(page, PLAIN_LOOK);
  expect(await page.textContent("#file-facts")).toBe("mine.npy: int16 [5, 6, 7], 489 bytes");
  await expectPlane(6, 7, (j, k) => valueAt(2, j, k));
  await choose(page, { rows: "2" });
  await expectPlane(7, 6, (k, j) => valueAt(2, j, k));
  await choose(page, { columns: "0" });
  // The second index lies past the axis, and is not taken.
  for (const index of ["5", "6"]) await page.fill('#indices [type="number"]', index);
  await settled(page);
  await expectPlane(7, 5, (k, i) => valueAt(i, 5, k));
  expect(await page.textContent("#canvas-caption")).toBe("A plane of 7 × 5, resized to 512 × 366.");
});

test("missing values are clear, and take no part in the stretch", async ({ page }) => {
  await pick(page, npy("'<f4'", [2, 3], Float32Array.of(NaN, 1, 2, -Infinity, -9999.9, 6)));
  await choose(page, PLAIN_LOOK);
  await page.fill("#missing", "-9999.9");
  expect(await coloursOf(page, 2, 3)).toEqual([CLEAR, grey(0), grey(51), CLEAR, CLEAR, grey(255)]);
  expect(await page.textContent("#bars-caption")).toMatch(/of 3 values.* 3 more are missing.* from 1 to 6\.$/);

  await pick(page, npy("'<f8'", [1, 2], Float64Array.of(NaN, NaN)));
  expect(await coloursOf(page, 1, 2)).toEqual([CLEAR, CLEAR]);
  expect(await page.textContent("#bars-caption")).toContain("Every value");
  await pick(page, npy("'<i8'", [1, 2], BigInt64Array.of(7n, 7n)));
  expect(await coloursOf(page, 1, 2)).toEqual([grey(0), grey(0)]);

  // Of 0 to 100, the 10% and 90% quantiles are 10 and 90.
  await pick(page, npy("'|u1'", [1, 101], Uint8Array.from(range(101))));
  await choose(page, { stretch: "10% to 90%" });
  const colours = await coloursOf(page, 1, 101);
  expect([0, 10, 26, 90, 100].map((value) => colours[value])).toEqual([0, 0, 51, 255, 255].map(grey));
});

test("a dropped photo opens in its own colours, and one channel can be seen alone", async ({ page }) => {
  const pixels = range(25).map((i) => [10 * i, 255 - i, i, 255]);
  const isTaken = await page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], "photo.npy"));
      const options = { dataTransfer, bubbles: true, cancelable: true };
      return ["dragover", "drop"].map((type) => !document.body.dispatchEvent(new DragEvent(type, options)));
    },
    [...npy("'|u1'", [5, 5, 4], Uint8Array.from(pixels.flat()))],
  );
  await choose(page, { filter: "nearest" });
  expect([isTaken, await coloursOf(page, 5, 5)]).toEqual([[true, true], pixels]);
  await choose(page, { channels: "", palette: "Grey" });
  expect(await coloursOf(page, 5, 5)).toEqual(
    range(25).map((i) => expect.toBeOneOf([Math.floor, Math.ceil].map((round) => grey(round((255 * i) / 24))))),
  );
});

test("the code that it shows gives its picture and its histogram", async ({ page }) => {
  const names = ["restride", "restride/formats", "restride/stored"];
  const imports = names.map((name, i) => `import * as module${i} from "${name}";`).join("");
  const library = `${imports} globalThis.modules = { ${names.map((name, i) => `"${name}": module${i}`)} };`;
  await page.addScriptTag({ content: `{ ${await bundled(library, PROJECT)} }` });
  const pictures = new Set();

  async function expectAgreement(file: Buffer) {
    const { code } = transformSync(await page.textContent("#picture-code"), { loader: "ts", format: "cjs" });
    const [shown, made, counts] = await page.evaluate(
      async ([text, base64]) => {
        const module = { exports: { draw: undefined } };
        new Function("module", "require", text)(module, (name: string) => globalThis.modules[name]);
        const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
        const canvas = document.createElement("canvas");
        const { counts: found } = await module.exports.draw(new Blob([bytes]), canvas);
        return [document.querySelector("canvas").toDataURL(), canvas.toDataURL(), [...found]];
      },
      [code, file.toString("base64")],
    );
    expect(made === shown, code).toBe(true);
    expect(counts).toEqual(await barCounts(page));
    pictures.add(shown);
  }

  const settings: Record<string, string>[] = [
    { samples: "Scan: int16 volume", rows: "2", columns: "0", filter: "lanczos", size: "224" },
    { samples: "Island: float32, NaN", palette: "Heat", stretch: "10% to 90%", filter: "cubic" },
    { samples: "Rings: uint8 RGB", filter: "area", size: "64" },
  ];
  for (const choices of settings) {
    await choose(page, { samples: choices.samples });
    await choose(page, choices);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    await expectAgreement(readFileSync(await download.path()));
  }

  const data = Uint8Array.from(range(2 * 3 * 5 * 6), (i) => (i * i) % 200);
  const records = npy(`[('pad', '|u1'), ('say "hi"', '|u1')]`, [3, 5, 6], data);
  await pick(page, records);
  await page.fill("#field", 'say "hi"');
  await page.press("#field", "Enter");
  await choose(page, { channels: "0" });
  await page.fill("#missing", "1");
  await expectAgreement(records);
  expect(pictures.size).toBe(4);
});

test("a file of gigabytes opens by reading little, in either order and with one plane or many", async ({ page }) => {
  await page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    Blob.prototype.arrayBuffer = function () {
      globalThis.bytesRead += this.size;
      return arrayBuffer.call(this);
    };
  });
  const bytesRead = () => page.evaluate(() => globalThis.bytesRead);
  await choose(page, PLAIN_LOOK);
  // The one value lies in the plane that the file should open with.
  const cases = [
    { shape: [40_000, 512, 512], order: "C", at: 20_000 * 512 * 512 + 5, slice: '(20000, ":", ":")', most: 1e6 },
    { shape: [512, 512, 40_000], order: "F", at: 20_000 * 512 * 512 + 5, slice: '(":", ":", 20000)', most: 1e6 },
    { shape: [2 ** 20, 8193], order: "C", at: 2 ** 19 * 8193 + 9, slice: '("::1024", "::9")', most: 1e7 },
  ];
  await withFolder(async (folder) => {
    for (const [i, { shape, order, at, slice, most }] of cases.entries()) {
      const path = sparseFile(join(folder, `${i}.npy`), shape, order, at);
      await page.evaluate(() => (globalThis.bytesRead = 0));
      await page.setInputFiles("#file", path);
      await settled(page);
      expect(await texts(page, "#file-facts, #greatest")).toEqual([expect.stringMatching(/ GB$/), "77"]);
      expect(await page.textContent("#picture-code")).toContain(`array.slice${slice}`);
      const read = await bytesRead();
      expect(read).toBeLessThan(most);
      await choose(page, { size: "224" });
      expect(await bytesRead()).toBe(read);
    }
    expect(await page.textContent("#canvas-caption")).toContain("read in steps of 1024 × 9");

    // A plane across the file's order needs all its bytes. The next choice, made in the same task, stops that.
    await page.setInputFiles("#file", join(folder, "0.npy"));
    await settled(page);
    await page.evaluate(() => {
      globalThis.bytesRead = 0;
      const columns = document.querySelector<HTMLSelectElement>("#columns");
      for (columns.value of ["0", "2"]) columns.dispatchEvent(new Event("change"));
    });
    await settled(page);
    expect(await texts(page, "#picture-error, #greatest")).toEqual(["", "77"]);
    expect(await bytesRead()).toBeLessThan(1e8);
  });
});

test("a plane that is slow to read comes after a preview", async ({ page }) => {
  await page.evaluate(() => {
    globalThis.captions = [];
    const note = (changes: MutationRecord[]) =>
      globalThis.captions.push(...changes.map(({ addedNodes }) => addedNodes[0].textContent));
    new MutationObserver(note).observe(document.querySelector("#canvas-caption"), { childList: true });
  });
  await withFolder(async (folder) => {
    await page.setInputFiles("#file", sparseFile(join(folder, "wide.npy"), [96, 1024, 1024], "C", 0));
    await settled(page);
    await choose(page, { columns: "0" });
  });
  expect(await page.evaluate(() => globalThis.captions)).toEqual([
    "A plane of 1024 × 1024, resized to 512 × 512.",
    "A plane of 1024 × 96, read in steps of 22 × 2 to save time, resized to 512 × 48.",
    "A plane of 1024 × 96, resized to 512 × 48.",
  ]);
});

test("a file that has no picture gets its reason, in which its name and its header stay text", async ({ page }) => {
  const markup = "<img src=x>";
  const refusals: [Uint8Array, string][] = [
    [new Uint8Array(), "cut short"],
    [strToU8("1,2,3\n4,5,6\n"), "The file must be a .npy file"],
    [zipSync({ "a.npy": npy("'|u1'", [0]) }), "unzip it first"],
    [npy("'<f4'", [100, 100], new Uint8Array(8)), "cut short"],
    [npy("'|O'", [2, 2]), "Python objects"],
    [npy("'<M8[s]'", [1, 1], new Uint8Array(8)), "holds dates"],
    [npy("'<c8'", [1, 1], new Uint8Array(8)), "needs real numbers"],
    [npy("'|u1'", [4], new Uint8Array(4)), "needs two axes or more, and its shape is [4]"],
    [npy("'|u1'", [3, 0]), "is empty"],
    [npy(`'${markup}'`, [1, 1]), `"${markup}"`],
    [npy(`[('${markup}', '|u1')]`, [1, 1], new Uint8Array(1)), `give a \`field\` from ["${markup}"]`],
  ];
  await page.setViewportSize(PHONE);
  const name = `${markup}${"long".repeat(40)}.npy`;
  for (const [content, reason] of refusals) {
    await pick(page, content, name);
    const message = await page.textContent("#picture-error");
    expect([message.startsWith(`Cannot show ${name}. `), message]).toEqual([true, expect.stringContaining(reason)]);
    expect(message).not.toMatch(/openNpy|`store`|`dtype/);
    expect(await page.locator("#canvas:visible, #picture-copy:visible, #picture-settings:visible, img").count()).toBe(
      0,
    );
  }
  await expectNoSidewaysScroll(page);

  await page.fill("#field", markup);
  await page.press("#field", "Enter");
  await settled(page);
  const shown = await texts(page, "#file-facts, #picture-error, #picture-code");
  expect(shown).toEqual([expect.stringContaining(name), "", expect.stringContaining(`field: "${markup}"`)]);
  expect([await page.locator("img").count(), await page.isVisible("#canvas")]).toEqual([0, true]);
  await expectNoSidewaysScroll(page);
});

test("it works by keyboard alone on a phone, and leaves the editor's URL as it is", async ({ page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.setViewportSize(PHONE);
  // Chromium starts to report its file dialogs a little after it is asked to, so that comes well before the key.
  const choosing = page.waitForEvent("filechooser");
  await page.fill("#source", '"int16"');
  await page.press('a[href="#picture"]', "Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  const chooser = await choosing;
  await chooser.setFiles({
    name: "mine.npy",
    mimeType: "",
    buffer: npy("'|u1'", [5, 6, 7], Uint8Array.from(range(210))),
  });
  await page.getByText("mine.npy: uint8").waitFor();

  const stops = [
    ["Sample"],
    ["Index on axis 0", "End"],
    ["Index on axis 0", "ArrowDown"],
    ["Down", "ArrowDown"],
    ["Across"],
    ["Stretch", "ArrowDown"],
    ["Palette", "ArrowDown"],
    ["Missing", "9"],
    ["Size", "ArrowDown"],
    ["Filter", "ArrowDown"],
    ["Copy", "Enter"],
  ];
  for (const [name, key] of stops) {
    await page.keyboard.press("Tab");
    const nameOf = (input: HTMLInputElement) => input.ariaLabel ?? (input.labels[0] ?? input).textContent;
    expect(await page.$eval(":focus", nameOf)).toBe(name);
    if (key) await page.keyboard.press(key);
    await settled(page);
  }
  await page.getByText("Copied.").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /slice\(3, ":", ":"\)\.transpose\(1, 0\).*Infinity, 9\].*\[0.01, 0.99\].*51, 51, 51.*\[1024, 878, 4\].*"cubic"/s,
  );
  expect(await page.evaluate(() => location.hash)).toBe("#source=%22int16%22");
  await expectNoSidewaysScroll(page);
});
