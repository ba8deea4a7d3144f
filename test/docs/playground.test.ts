import { expect, test } from "vitest";
import { EXAMPLES } from "../../docs/playground/examples.js";
import { playgroundFiles } from "../../scripts/playground/files.js";
import { range } from "../helpers.js";
import { withChromium, withSite } from "../runtimes/browser.js";
import { skipWithout } from "../runtimes/programs.js";

const files = playgroundFiles();
const PHONE = { width: 360, height: 700 };
const PLANES = { view: { shape: [64, 64, 4] }, slice: [null, null, { stop: 3 }], transpose: [2, 0, 1] };
const WINDOW = {
  view: { shape: [256, 256] },
  slice: [
    { start: 100, stop: 120 },
    { start: 50, stop: 52 },
  ],
};

function withPlayground(context, use) {
  skipWithout("chromium", context);
  return withSite({ files }, (url) =>
    withChromium(async (page) => {
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      await page.goto(url);
      await use(page);
      expect(errors).toEqual([]);
    }),
  );
}

const type = (page, json: unknown) => page.fill("#source", JSON.stringify(json));
const texts = (page, selector: string) => page.locator(selector).allTextContents();
/** The squares' labels, with a dot for each blank one. */
const labels = async (page, picture: string) =>
  (await texts(page, `${picture} .square`)).map((label) => label || ".").join(" ");

test("it draws every example, and fits a phone with no number cut or wrapped", (context) =>
  withPlayground(context, async (page) => {
    async function expectFit() {
      const misfits = await page.$$eval(".square, .address", (all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth || each.clientHeight > 24).map((each) => each.title),
      );
      expect(misfits).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
    }
    await type(page, PLANES);
    await page.setViewportSize(PHONE);
    await expect.poll(() => page.locator("#memory .row:first-child .square").count(), { timeout: 30_000 }).toBe(4);
    await expectFit();
    for (const length of [100, 1000, 10_000, 2_000_000]) {
      await type(page, { view: { shape: [length] }, flip: 0 });
      await expectFit();
    }
    for (const name of Object.keys(EXAMPLES)) {
      await page.selectOption("#examples", name);
      expect(await texts(page, "#error, #code")).toEqual(["", expect.stringContaining('from "restride"')]);
      expect(await page.locator("#result .selected").count()).toBeGreaterThan(0);
      await expectFit();
    }
  }));

test("every byte in sight says whether and where it is selected", (context) =>
  withPlayground(context, async (page) => {
    await type(page, { kind: "indexedBlock", type: "uint8", displacements: [3, 0, 3, 1] });
    expect([await labels(page, "#memory"), await labels(page, "#result")]).toEqual(["1 3 . 0", "3 0 3 1"]);
    expect(await page.textContent("#plan")).toContain("path");
    await page.hover("#memory .repeated");
    expect(await page.textContent("#detail")).toBe("a, byte 3 → result, byte 0, 2");
    expect(await texts(page, "#result .linked")).toEqual(["3", "3"]);

    await type(page, PLANES);
    // Five digits leave room for 8 squares in each of the 16 rows.
    const pixels = range(32).map((i) => `${i} ${4096 + i} ${8192 + i} .`);
    expect(await labels(page, "#memory")).toBe(pixels.join(" "));
    const colours = await page.$$eval("#memory .square", (all) =>
      all.slice(0, 4).map((square) => getComputedStyle(square).backgroundColor),
    );
    expect(new Set(colours).size).toBe(4);

    await type(page, { kind: "vector", type: "float32", count: 2000, stride: -4 });
    const column = range(16).flatMap((row) => range(4, 4 * (1999 - row)).map(String));
    expect(await texts(page, "#memory .selected")).toEqual(column);

    await type(page, { kind: "vector", type: "uint8", count: 1e12, stride: 0 });
    expect(await page.textContent("#too-large")).toContain("has 1000000000000 bytes");
    expect([await page.isVisible("#pictures"), await page.isVisible("#facts")]).toEqual([false, true]);
  }));

test("it draws each array of a mosaic, its constants, and packed bits in both orders", (context) =>
  withPlayground(context, async (page) => {
    const triple = { view: { shape: [3] } };
    await type(page, {
      concat: [{ ...triple, slice: { start: 1 } }, 9, { pad: triple, widths: [[0, 1]], mode: "edge" }],
    });
    expect(await labels(page, "#memory figure:first-child")).toBe(". 0 1");
    expect(await labels(page, "#memory figure:last-child")).toBe("3 4 5");
    expect(await labels(page, "#result")).toBe("a1 a2 . b0 b1 b2 b2");
    expect([await texts(page, "#memory .repeated"), await texts(page, "#result .constant")]).toEqual([["5"], [""]]);

    const samples = { shape: [4], bits: 3, bitOffset: 1 };
    await type(page, { unpackBits: { ...samples, bitOrder: "big" } });
    expect(await labels(page, "#memory")).toBe(". 0 0 0 1 1 1 2 2 2 3 3 3 . . .");
    await type(page, { unpackBits: { ...samples, bitOrder: "little" } });
    expect(await labels(page, "#memory")).toBe("2 1 1 1 0 0 0 . . . . 3 3 3 2 2");
    expect(await labels(page, "#result")).toBe("1 4 7 10");
    await page.hover("#result .square >> nth=2");
    expect(await texts(page, "#memory .linked")).toEqual(["2", "2", "2"]);
  }));

test("it starts at the selection, and moves through memory", (context) =>
  withPlayground(context, async (page) => {
    const selected = async () => (await texts(page, "#memory .selected")).map(Number);
    await type(page, WINDOW);
    expect([await selected(), await page.textContent("#memory .fold")]).toEqual([range(16), "25648 bytes of gaps"]);
    await page.focus("#memory .next");
    // The last press is past the end.
    for (const expected of [range(16, 16), range(8, 32), range(8, 32)]) {
      await page.keyboard.press("Enter");
      expect(await selected()).toEqual(expected);
    }
    await page.click("#memory .previous");
    expect(await selected()).toEqual(range(16, 16));
    for (const address of [118 * 256 + 50, 65536]) {
      await page.fill("#memory input", `${address}`);
      await page.keyboard.press("Enter");
      expect(await selected()).toEqual(range(4, 36));
    }
    expect(await page.locator("#memory input:invalid").count()).toBe(1);
  }));

test("the URL keeps the edit, and nothing in it is taken for markup or code", (context) =>
  withPlayground(context, async (page) => {
    const text = '{ "kind": "struct",\n"fields": [{ "type": "int16", "name": "<img src=x> & 100% + #é" }] }';
    await page.fill("#source", text);
    await page.reload();
    expect([await page.inputValue("#source"), await page.inputValue("#examples")]).toEqual([text, ""]);
    expect(await page.textContent("#code")).toContain("<img src=x>");
    expect(await page.locator("img").count()).toBe(0);

    await page.selectOption("#examples", { index: 2 });
    await page.goBack();
    await expect.poll(() => page.inputValue("#source"), { timeout: 30_000 }).toBe(text);

    for (const [source, message] of [
      ['{ "kind": "<img src=x>" }', "<img src=x>"],
      ["document.body.remove()", "not JSON"],
      ["%E0%A4%A", "not JSON"],
    ]) {
      await page.goto(new URL(`#source=${source}`, page.url()).href);
      await page.reload();
      expect(await page.textContent("#error")).toContain(message);
      expect(await page.locator("img").count()).toBe(0);
    }
  }));

test("it copies its code, and each link reaches its place in the manual", (context) =>
  withPlayground(context, async (page) => {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.click("#copy");
    await page.getByText("Copied.").waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(await page.textContent("#code"));

    for (const link of await page.$$eval("a", (all) => all.map((a) => a.href))) {
      const { pathname, hash } = new URL(link);
      expect(files[pathname], link).toContain(hash ? `id="${hash.slice(1)}"` : "<h1");
    }
    await page.click("nav >> text=Concepts");
    await page.waitForURL(/concepts/);
    expect(await page.$eval("img", (image) => image.naturalWidth)).toBeGreaterThan(0);
  }));

test("it times five jobs, shows both times of each gain, and keeps the focus", (context) =>
  withPlayground(context, async (page) => {
    await page.setViewportSize(PHONE);
    await page.press("#time", "Enter");
    await page.getByText('Done, on the "simd" backend').waitFor({ timeout: 50_000 });
    const [time, gain] = [expect.stringMatching(/^[\d.]+ .s$/), expect.stringMatching(/^[\d.]+×$/)];
    const rows = ["plain", time, time, gain, "arena", time, time, gain];
    expect(await texts(page, "#times td")).toEqual(range(5).flatMap(() => rows));
    expect(await page.evaluate(() => document.activeElement.id)).toBe("time");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
  }));
