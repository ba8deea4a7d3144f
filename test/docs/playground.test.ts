import { expect, test } from "vitest";
import { EXAMPLES } from "../../docs/playground/examples.js";
import { playgroundFiles } from "../../scripts/playground/files.js";
import { withChromium, withSite } from "../runtimes/browser.js";
import { skipWithout } from "../runtimes/programs.js";

function withPlayground(context, use) {
  skipWithout("chromium", context);
  return withSite({ files: playgroundFiles() }, (url) =>
    withChromium(async (page) => {
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      await page.goto(url);
      await use(page);
      expect(errors).toEqual([]);
    }),
  );
}

test("it draws every example, and fits a phone", (context) =>
  withPlayground(context, async (page) => {
    await page.setViewportSize({ width: 360, height: 700 });
    for (const name of Object.keys(EXAMPLES)) {
      await page.selectOption("#examples", name);
      expect([await page.textContent("#error"), await page.textContent("#plan")]).toEqual([
        "",
        expect.stringContaining("path"),
      ]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    }
  }));

test("it draws what is typed, shows errors in place, and takes no text for markup", (context) =>
  withPlayground(context, async (page) => {
    await page.fill("#source", '{ "kind": "indexedBlock", "type": "uint8", "displacements": [3, 0, 3, 1] }');
    expect(await page.locator(".byte").allTextContents()).toEqual(["1", "3", "", "0+"]);
    await page.fill("#source", '{ "kind": "<img src=x onerror=alert(1)>" }');
    expect(await page.textContent("#error")).toContain("<img src=x");
    expect(await page.locator("img").count()).toBe(0);
    await page.fill("#source", '{ "kind": "vector", "type": "uint8", "count": 1e12, "stride": 0 }');
    expect(await page.textContent("#caption")).toContain("Only the start");
  }));

test("it times five jobs", (context) =>
  withPlayground(context, async (page) => {
    await page.click("#time");
    await page.getByText('Done, on the "simd" backend').waitFor({ timeout: 50_000 });
    expect(await page.locator("#times td:last-child").allTextContents()).toEqual(
      Array(5).fill(expect.stringMatching(/s \(.*×\)$/)),
    );
  }));
