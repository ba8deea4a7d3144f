// The playground's editor and its drawings, in Chromium.
import { expect } from "vitest";
import { EXAMPLES } from "../../docs/playground/examples.js";
import { range } from "../helpers.js";
import { PATIENCE, PHONE, expectNoSidewaysScroll, files, settled, test, texts } from "./playground-page.js";

const NARROW_PHONE = { width: 360, height: 700 };
const TURNED_PHONE = { width: PHONE.height, height: PHONE.width };
const FRAME = { view: { shape: [1080, 1920, 4] }, slice: ["...", ":3"], transpose: [2, 0, 1] };
const PLANES = { view: { shape: [64, 64, 4] }, slice: [null, null, { stop: 3 }], transpose: [2, 0, 1] };
const WINDOW = {
  view: { shape: [256, 256] },
  slice: [
    { start: 100, stop: 120 },
    { start: 50, stop: 52 },
  ],
};

async function type(page, json: unknown) {
  await page.fill("#source", typeof json === "string" ? json : JSON.stringify(json));
  await settled(page);
}
async function goTo(page, picture: string, address: number) {
  await page.fill(`${picture} input`, `${address}`);
  await page.keyboard.press("Enter");
}
const firstAddress = async (page, picture: string) => Number(await page.textContent(`${picture} .address`));
const focused = (page) => page.evaluate(() => document.activeElement.title);
/** Whether nothing covers an element, and it lies in the window. */
const isInSight = (page, selector: string) =>
  page.$eval(selector, (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const detail = document.getElementById("detail").getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight && (bottom <= detail.top || top >= detail.bottom);
  });
/** The squares' labels, with a dot for each blank one. */
const labels = async (page, picture: string) =>
  (await texts(page, `${picture} .square`)).map((label) => label || ".").join(" ");

test("it draws every example, and fits a phone with no number cut or wrapped", async ({ page }) => {
  async function expectFit() {
    const misfits = await page.$$eval(".square, .address", (all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth || each.clientHeight > 24).map((each) => each.title),
    );
    expect(misfits).toEqual([]);
    await expectNoSidewaysScroll(page);
  }
  await type(page, PLANES);
  await page.setViewportSize(NARROW_PHONE);
  await expect.poll(() => page.locator("#memory .row:first-child .square").count(), PATIENCE).toBe(4);
  await expectFit();
  for (const length of [100, 1000, 10_000, 2_000_000]) {
    await type(page, { view: { shape: [length] }, flip: 0 });
    await expectFit();
  }
  await type(page, { unpackBits: { shape: [500_000], bits: 4, bitOrder: "little" } });
  await goTo(page, "#memory", 1_600_002);
  await goTo(page, "#result", 400_000);
  expect(await labels(page, "#memory")).toMatch(/^400000 400000 400000 400000 400003 /);
  await expectFit();
  for (const name of Object.keys(EXAMPLES)) {
    await page.selectOption("#examples", name);
    await settled(page);
    expect(await texts(page, "#error, #code")).toEqual(["", expect.stringContaining('from "restride"')]);
    expect(await page.locator("#result .selected").count()).toBeGreaterThan(0);
    await expectFit();
  }
});

test("every byte in sight says whether and where it is selected", async ({ page }) => {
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
});

test("it draws each array of a mosaic, its constants, and packed bits in both orders", async ({ page }) => {
  const triple = { view: { shape: [3] } };
  await type(page, {
    concat: [{ ...triple, slice: { start: 1 } }, 9, { pad: triple, widths: [[0, 1]], mode: "edge" }],
  });
  expect(await labels(page, "#memory figure:first-child")).toBe(". 0 1");
  expect(await labels(page, "#memory figure:last-child")).toBe("3 4 5");
  expect(await labels(page, "#result")).toBe("a1 a2 =9 b0 b1 b2 b2");
  expect([await texts(page, "#memory .repeated"), await texts(page, "#result .square.constant")]).toEqual([
    ["5"],
    ["=9"],
  ]);

  const samples = { shape: [4], bits: 3, bitOffset: 1 };
  await type(page, { unpackBits: { ...samples, bitOrder: "big" } });
  expect(await labels(page, "#memory")).toBe(". 0 0 0 1 1 1 2 2 2 3 3 3 . . .");
  await type(page, { unpackBits: { ...samples, bitOrder: "little" } });
  expect(await labels(page, "#memory")).toBe("2 1 1 1 0 0 0 . . . . 3 3 3 2 2");
  expect(await labels(page, "#result")).toBe("1 4 7 10");
  await page.hover("#result .square >> nth=2");
  expect(await texts(page, "#memory .linked")).toEqual(["2", "2", "2"]);
});

test("it starts at the selection, and moves through memory", async ({ page }) => {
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
    await goTo(page, "#memory", address);
    expect(await selected()).toEqual(range(4, 36));
  }
  expect(await page.locator("#memory input:invalid").count()).toBe(1);
});

test("turning a phone keeps every row within reach, and turning it back returns to the page", async ({ page }) => {
  const squareCount = () => page.locator("#memory .square").count();
  await page.setViewportSize(PHONE);
  await type(page, { view: { shape: [16, 16] } });
  await page.click("#memory .next");
  expect([await firstAddress(page, "#memory"), await squareCount()]).toEqual([128, 128]);
  await page.setViewportSize(TURNED_PHONE);
  await expect.poll(() => labels(page, "#memory"), PATIENCE).toBe(range(256).join(" "));
  await page.setViewportSize(PHONE);
  await expect.poll(() => firstAddress(page, "#memory"), PATIENCE).toBe(128);
  await page.click("#memory .previous");
  expect(await labels(page, "#memory")).toBe(range(128).join(" "));
});

test("Go to works for the same address twice, and marks its square", async ({ page }) => {
  await type(page, PLANES);
  await goTo(page, "#memory", 4001);
  expect(await page.textContent("#detail")).toBe("a, byte 4001 → result, byte 5096");
  for (const submit of [() => page.press("#memory input", "Enter"), () => page.click("#memory .go")]) {
    await page.click("#memory .next");
    expect(await firstAddress(page, "#memory")).toBe(4128);
    await submit();
    expect(await firstAddress(page, "#memory")).toBe(4000);
  }
});

test("the keyboard reaches every square, over folds and pages, and crosses to its twin", async ({ page }) => {
  await type(page, WINDOW);
  await page.focus("#memory .go");
  const visits = [
    ["Tab", "a, byte 25648: a gap"],
    ["ArrowUp", "a, byte 25648: a gap"],
    ["End", "a, byte 25663: a gap"],
    ["ArrowRight", "a, byte 25904: a gap"],
    ["ArrowRight", "a, byte 25905: a gap"],
    ["ArrowRight", "a, byte 25906 → result, byte 2"],
    ["PageDown", "a, byte 30002 → result, byte 34"],
    ["ArrowDown", "a, byte 30258 → result, byte 36"],
    ["Enter", "result, byte 36 ← a, byte 30258"],
    ["PageUp", "result, byte 4 ← a, byte 26162"],
    ["ArrowLeft", "result, byte 3 ← a, byte 25907"],
    ["Enter", "a, byte 25907 → result, byte 3"],
    ["Home", "a, byte 25904: a gap"],
    // A figure is one stop, and keeps its square.
    ["Tab", "result, byte 3 ← a, byte 25907"],
  ];
  for (const [key, detail] of visits) {
    await page.keyboard.press(key);
    expect([await focused(page), await page.textContent("#detail")], key).toEqual([detail, detail]);
    expect(await isInSight(page, ":focus"), key).toBe(true);
  }
  expect(await texts(page, "#memory .linked")).toEqual(["3"]);
});

test("a click on a square brings its twin into sight, on another page and outside the window", async ({ page }) => {
  await page.setViewportSize({ ...PHONE, height: 500 });
  await type(page, PLANES);
  await page.click("#memory .square >> nth=2");
  expect(await page.textContent("#detail")).toBe("a, byte 2 → result, byte 8192");
  expect([await texts(page, ".linked"), await isInSight(page, "#result .linked")]).toEqual([["8192", "2"], true]);
  await page.click("#result .square >> nth=-1");
  expect([await texts(page, ".linked"), await isInSight(page, "#memory .linked")]).toEqual([["8319", "510"], true]);
});

test("a sample that overlaps others outlines all its bits, and a bit all its samples", async ({ page }) => {
  const linked = (picture: string) =>
    page.$$eval(`${picture} .square`, (all) => all.flatMap((each, i) => (each.matches(".linked") ? [i] : [])));
  await type(page, { unpackBits: { shape: [5], bits: 4, bitOrder: "big", bitStrides: [1] } });
  await page.hover("#result .square >> nth=2");
  expect([await linked("#memory"), await linked("#result")]).toEqual([[2, 3, 4, 5], [2]]);
  await page.hover("#memory .square >> nth=6");
  expect([await page.textContent("#detail"), await linked("#result")]).toEqual([
    "a, bit 6 → result, sample 3, 4",
    [3, 4],
  ]);
});

test("constants show their bytes and their values", async ({ page }) => {
  const part = { concat: [{ view: { dtype: "int16", shape: [1] } }, -1000] };
  await type(page, { pad: part, widths: [[0, 1]], flip: 0 });
  expect(await labels(page, "#result")).toBe("=0 =0 =24 =252 0 1");
  expect(await page.innerText("#result .constants")).toMatch(/: 0, -1000$/);
  await page.hover("#result .square >> nth=3");
  expect(await page.textContent("#detail")).toBe("result, byte 3 ← byte 1 of the constant -1000");
});

test("an edit of a whole frame leaves the tracing to a worker, and keeps the place", async ({ page }) => {
  await type(page, FRAME);
  await goTo(page, "#memory", 4_000_000);
  await goTo(page, "#result", 3_000_000);
  // The edits are made in one task, so what the page shows after them was not traced on its thread.
  const edits = [{ view: { shape: [8] } }, FRAME, { ...FRAME, flip: 0 }].map((json) => JSON.stringify(json));
  const atOnce = await page.evaluate((all) => {
    const editor = document.querySelector("textarea");
    for (const text of all) {
      editor.value = text;
      editor.dispatchEvent(new Event("input"));
    }
    return ["#code", "#memory .square"].map((selector) => document.querySelector(selector).textContent);
  }, edits);
  expect(atOnce).toEqual([expect.stringContaining(".flip(0)"), "1000000"]);
  await settled(page);
  expect(await page.textContent("#memory .square")).toBe(`${2 * 1080 * 1920 + 1_000_000}`);
  // The workers of the two outdated edits have been ended.
  await expect.poll(() => page.workers().length, PATIENCE).toBe(1);

  // On the way to its next value, a number that is being typed is often small, or missing.
  for (const json of ["{", { view: { shape: [1000] } }, { view: { shape: [5_000_000] } }]) await type(page, json);
  expect([await firstAddress(page, "#memory"), await firstAddress(page, "#result")]).toEqual([4_000_000, 3_000_000]);
  await page.selectOption("#examples", "View: a window in a large image");
  await settled(page);
  expect(await firstAddress(page, "#memory")).toBe(0);
});

test("a mistake in the JSON names its line, leads there, and leaves nothing to copy", async ({ page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("before"));
  await type(page, '{\n  "view": {\n    "shape": [4, x]\n  }\n}');
  expect(await page.textContent("#error")).toBe("Line 3, column 18: this is not JSON. Expected a value, got `x`");
  await page.press("#copy", "Enter");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("before");
  expect(await page.textContent("#copied")).toBe("Nothing to copy while there is an error.");

  await page.click("#to-error");
  await page.keyboard.press("2");
  await page.click("#copy");
  await page.getByText("Copied.").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("shape: [4, 2]");
  expect(await page.isVisible("#to-error")).toBe(false);
});

test("the URL keeps the edit, and nothing in it is taken for markup or code", async ({ page }) => {
  const text = '{ "kind": "struct",\n"fields": [{ "type": "int16", "name": "<img src=x> & 100% + #é" }] }';
  await page.fill("#source", text);
  await page.reload();
  expect([await page.inputValue("#source"), await page.inputValue("#examples")]).toEqual([text, ""]);
  expect(await page.textContent("#code")).toContain("<img src=x>");
  expect(await page.locator("img").count()).toBe(0);

  await page.selectOption("#examples", { index: 2 });
  await page.goBack();
  await expect.poll(() => page.inputValue("#source"), PATIENCE).toBe(text);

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
});

test("it copies its code, and each link reaches its place in the manual", async ({ page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.click("#copy");
  await page.getByText("Copied.").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(await page.textContent("#code"));

  for (const link of await page.$$eval("a:not([href^='#'], [download])", (all) => all.map((a) => a.href))) {
    const { pathname, hash } = new URL(link);
    expect(files[pathname], link).toContain(hash ? `id="${hash.slice(1)}"` : "<h1");
  }
  await page.click("nav >> text=Concepts");
  await page.waitForURL(/concepts/);
  expect(await page.$eval("img", (image) => image.naturalWidth)).toBeGreaterThan(0);
});

test("it times five jobs, shows both times of each gain, and keeps the focus", async ({ page }) => {
  await page.setViewportSize(NARROW_PHONE);
  await page.press("#time", "Enter");
  await page.getByText('Done, on the "simd" backend').waitFor({ timeout: 50_000 });
  const [time, gain] = [expect.stringMatching(/^[\d.]+ .s$/), expect.stringMatching(/^[\d.]+×$/)];
  const rows = ["plain", time, time, gain, "arena", time, time, gain];
  expect(await texts(page, "#times td")).toEqual(range(5).flatMap(() => rows));
  expect(await page.evaluate(() => document.activeElement.id)).toBe("time");
  await expectNoSidewaysScroll(page);
  const wrapped = await page.$$eval("#times :is(th, td)", (cells) =>
    cells.flatMap(({ firstChild: text }) =>
      [...text.textContent.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
        const range = document.createRange();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1 ? [word] : [];
      }),
    ),
  );
  expect(wrapped).toEqual([]);
});
